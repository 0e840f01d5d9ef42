package rules

import "sverka/internal/code/field"

// A Reason is one thing that is wrong with a code, or with a line of goods.
type Reason string

// The reasons that other packages refer to. Any other reason is named only in the table.
const (
	Expiring           Reason = "expiring"
	WrongOwner         Reason = "wrong_owner"
	Miswritten         Reason = "miswritten"
	Blocked            Reason = "blocked"
	CertificateRevoked Reason = "certificate_revoked"
	Expired            Reason = "expired"
	NotInPlace         Reason = "not_in_place"
	AlreadyInStock     Reason = "already_in_stock"
	WrongProduct       Reason = "wrong_product"
	BadContents        Reason = "bad_contents"
	Missing            Reason = "missing"
	Extra              Reason = "extra"
	NotFound           Reason = "not_found"
	Unreadable         Reason = "unreadable"
	NotChecked         Reason = "not_checked"
	ContentsUnknown    Reason = "contents_unknown"
	SpecialState       Reason = "special_state"
	UnknownStatus      Reason = "unknown_status"
	OwnerUntracked     Reason = "owner_untracked"
	QuantityDiffers    Reason = "quantity_differs"
	AlreadySigned      Reason = "already_signed"
	OtherBuyer         Reason = "other_buyer"
	NoCodes            Reason = "no_codes"
	Duplicate          Reason = "duplicate"
)

// table has a row for each reason, the worst first. A new reason needs a row here, its words in report/words/words.json,
// and a case in check/reasons_test.go. Then `go generate` writes it into the manual, with the comment above its row.
var table = []rule{
	// The status is `RETIRED`, `WITHDRAWN` or `WRITTEN_OFF`.
	{"retired", Bad, aboutStatus, func(f *Facts) bool { return IsRetired(f.status()) }},
	// A till has sold the goods (`markWithdraw`), whatever the status says.
	{"sold", Bad, aboutStatus, func(f *Facts) bool { return f.State.Flag(field.MarkWithdraw) }},
	// The status is `EMITTED`, or starts with `APPLIED`.
	{"not_introduced", Bad, aboutStatus, func(f *Facts) bool { return isNotIntroduced(f.status()) }},
	// The box was unpacked.
	{"disaggregated", Bad, aboutStatus, func(f *Facts) bool { return IsDisaggregated(f.status()) }},
	// The special state is `LOST_INVENTORY` or `RESERVED_NOT_USED`.
	{"unusable", Bad, aboutStatus, func(f *Facts) bool { return isUnusable(f.statusEx()) }},
	// The owner is not an expected one.
	{WrongOwner, Bad, aboutOwner, func(f *Facts) bool { return f.ownerDiffers() && f.isOwnerTracked() && !f.buyerOwns() }},
	// A government authority has blocked the code (`ogvs`).
	{Blocked, Bad, aboutOther, func(f *Facts) bool { return IsBlocked(f.State) }},
	// Every certificate of the goods is annulled or invalid: its `statusGroup` in `certDoc` is 3, or 16 to 20.
	{CertificateRevoked, Bad, aboutOther, func(f *Facts) bool { return f.State.Text(field.Certificate) == field.Revoked }},
	// The expiration date has passed, or every date in `expirations` has. A date with no time zone is read as UTC.
	{Expired, Bad, aboutDate, (*Facts).isExpired},
	// A document writes the code with brackets, a crypto tail or an encoding, so the registry will refuse it once it is signed. The `00` of a
	// box is no such fault.
	{Miswritten, Bad, aboutOther, func(f *Facts) bool { return f.Document.Miswritten }},
	// An outgoing code is not in the place that it is shipped from, or in any place of the seller. `detail` says where it is, or by which
	// document it left. Only for a company that keeps stock.
	{NotInPlace, Bad, aboutOtherCodes, func(f *Facts) bool { return f.around.NotInPlace }},
	// The document's line names a GTIN that neither the code, a pack around it nor anything inside it has. A transport box never gets this
	// reason.
	{WrongProduct, Bad, aboutOtherCodes, func(f *Facts) bool { return f.around.OtherProduct }},
	// A box in a list holds a `bad` code, at any depth.
	{BadContents, Bad, aboutOtherCodes, func(f *Facts) bool { return f.badInside }},
	// With scans: the document has the code, and neither it, a box around it nor anything in it was scanned.
	{Missing, Bad, aboutScans, nil},
	// With scans: the code was scanned, and the document has neither it nor anything in it.
	{Extra, Bad, aboutScans, nil},
	// The registry does not know the code.
	{NotFound, Bad, standsAlone, func(f *Facts) bool { return IsNotFound(f.status()) }},
	// The line is not a code. `detail` says why.
	{Unreadable, Bad, standsAlone, func(f *Facts) bool { return f.Unreadable }},

	// Sverka could not get a fresh answer. `detail` says why.
	{NotChecked, Unknown, standsAlone, func(f *Facts) bool { return f.State == nil }},
	// The registry lists no contents for a box or a group pack, or some of the contents could not be checked.
	{ContentsUnknown, Unknown, aboutOtherCodes, func(f *Facts) bool { return f.isBoxWithNoContents() || f.unknownInside }},

	// A date is within `check.expiring` or cannot be read, or only some dates in `expirations` have passed.
	{Expiring, Warn, aboutDate, (*Facts).isExpiring},
	// Only some of the certificates are annulled or invalid.
	{"certificate_doubtful", Warn, aboutOther, func(f *Facts) bool { return f.State.Text(field.Certificate) == field.Doubtful }},
	// Part of a keg or pack has been sold (`partialSaleInfo`).
	{"partly_sold", Warn, aboutOther, func(f *Facts) bool { return f.State.PartlySold() }},
	// The code has left circulation more than once (`isMultipleSales`).
	{"multiple_sales", Warn, aboutOther, func(f *Facts) bool { return f.State.Flag(field.IsMultipleSales) }},
	// The code has any other `status_ex`, for example while it awaits shipment. In a document, beer that its seller has shipped does not
	// count.
	{SpecialState, Warn, aboutOther, (*Facts).isInSpecialState},
	// Sverka does not know this status.
	{UnknownStatus, Warn, aboutStatus, func(f *Facts) bool { return !IsKnownStatus(f.status()) }},
	// The owner is the document's buyer. It takes the place of `wrong_owner`.
	{AlreadySigned, Warn, aboutOwner, func(f *Facts) bool { return f.ownerDiffers() && f.buyerOwns() }},
	// Neither side of the document is one of your accounts. It needs their tax numbers, and does not apply with `--owner`.
	{OtherBuyer, Warn, aboutOther, func(f *Facts) bool { return f.Document.OtherBuyer }},
	// An incoming code lies in a place of the buyer, and did not come by this document.
	{AlreadyInStock, Warn, aboutOtherCodes, func(f *Facts) bool { return f.around.AlreadyInStock }},
	// The owner differs, but the registry does not follow the owner of these goods.
	{OwnerUntracked, Warn, aboutOwner, func(f *Facts) bool { return f.ownerDiffers() && !f.isOwnerTracked() && !f.buyerOwns() }},
	// An owner is expected, but the registry names no owner.
	{"owner_unknown", Warn, aboutOwner, func(f *Facts) bool { return len(f.ExpectedOwners) > 0 && f.owner() == "" }},
	// The codes of a line of goods do not add up to its quantity.
	{QuantityDiffers, Warn, aboutOtherCodes, func(f *Facts) bool { return f.around.OtherQuantity }},
	// A line of goods has no codes, or only a quantity that was not scanned. Nothing was checked there.
	{NoCodes, Warn, aboutOtherCodes, func(f *Facts) bool { return f.around.NoCodes }},
	// An earlier line has the same code. `first` says which.
	{Duplicate, Warn, aboutOther, func(f *Facts) bool { return f.Duplicate }},
}
