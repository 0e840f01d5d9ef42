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

// table has a row for each reason, the worst first, in the same order as docs/checks.md.
// A new reason needs a row here, a row there and in docs/guide.ru.md, and its words in report/words/words.json.
var table = []rule{
	{"retired", Bad, aboutStatus, func(f *Facts) bool { return IsRetired(f.status()) }},
	{"sold", Bad, aboutStatus, func(f *Facts) bool { return f.State.Flag(field.MarkWithdraw) }},
	{"not_introduced", Bad, aboutStatus, func(f *Facts) bool { return isNotIntroduced(f.status()) }},
	{"disaggregated", Bad, aboutStatus, func(f *Facts) bool { return IsDisaggregated(f.status()) }},
	{"unusable", Bad, aboutStatus, func(f *Facts) bool { return isUnusable(f.statusEx()) }},
	{WrongOwner, Bad, aboutOwner, func(f *Facts) bool { return f.ownerDiffers() && f.isOwnerTracked() && !f.buyerOwns() }},
	{Blocked, Bad, aboutOther, func(f *Facts) bool { return len(f.State.List(field.OGVs)) > 0 }},
	{CertificateRevoked, Bad, aboutOther, func(f *Facts) bool { return f.State.Text(field.Certificate) == field.Revoked }},
	{Expired, Bad, aboutDate, (*Facts).isExpired},
	{Miswritten, Bad, aboutOther, func(f *Facts) bool { return f.Document.Miswritten }},
	{NotInPlace, Bad, aboutOtherCodes, func(f *Facts) bool { return f.around.NotInPlace }},
	{WrongProduct, Bad, aboutOtherCodes, func(f *Facts) bool { return f.around.OtherProduct }},
	{BadContents, Bad, aboutOtherCodes, func(f *Facts) bool { return f.badInside }},
	{Missing, Bad, aboutScans, nil},
	{Extra, Bad, aboutScans, nil},
	{NotFound, Bad, standsAlone, func(f *Facts) bool { return IsNotFound(f.status()) }},
	{Unreadable, Bad, standsAlone, func(f *Facts) bool { return f.Unreadable }},

	{NotChecked, Unknown, standsAlone, func(f *Facts) bool { return f.State == nil }},
	{ContentsUnknown, Unknown, aboutOtherCodes, func(f *Facts) bool { return f.isBoxWithNoContents() || f.unknownInside }},

	{Expiring, Warn, aboutDate, (*Facts).isExpiring},
	{"certificate_doubtful", Warn, aboutOther, func(f *Facts) bool { return f.State.Text(field.Certificate) == field.Doubtful }},
	{"partly_sold", Warn, aboutOther, func(f *Facts) bool { return f.State.PartlySold() }},
	{"multiple_sales", Warn, aboutOther, func(f *Facts) bool { return f.State.Flag(field.IsMultipleSales) }},
	{SpecialState, Warn, aboutOther, (*Facts).isInSpecialState},
	{UnknownStatus, Warn, aboutStatus, func(f *Facts) bool { return !IsKnownStatus(f.status()) }},
	{AlreadySigned, Warn, aboutOwner, func(f *Facts) bool { return f.ownerDiffers() && f.buyerOwns() }},
	{OtherBuyer, Warn, aboutOther, func(f *Facts) bool { return f.Document.OtherBuyer }},
	{AlreadyInStock, Warn, aboutOtherCodes, func(f *Facts) bool { return f.around.AlreadyInStock }},
	{OwnerUntracked, Warn, aboutOwner, func(f *Facts) bool { return f.ownerDiffers() && !f.isOwnerTracked() && !f.buyerOwns() }},
	{"owner_unknown", Warn, aboutOwner, func(f *Facts) bool { return len(f.ExpectedOwners) > 0 && f.owner() == "" }},
	{QuantityDiffers, Warn, aboutOtherCodes, func(f *Facts) bool { return f.around.OtherQuantity }},
	{NoCodes, Warn, aboutOtherCodes, func(f *Facts) bool { return f.around.NoCodes }},
	{Duplicate, Warn, aboutOther, func(f *Facts) bool { return f.Duplicate }},
}
