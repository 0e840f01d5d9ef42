// Package field is the one table of the fields that sverka reads from the registry's answers,
// and the State that holds their values.
//
// Decoding, hashes, JSON, SQL, imports, reports and the page all follow the table. To track one
// more field, add a row with the next position, the words "field.NAME" to report/words/words.json,
// and its name to the list in docs/reference.md.
//
// No migration is needed. Each code records how many fields were tracked at its last check, and if there are
// more now, its next answer is compared with the stored one by State.Confirms. So a tracked
// field never gives up its position, and never changes the way in which its value is read.
// A new one needs a Kind that accepts any value, because stored answers may hold anything under its key.
package field

// basicFields is the number of tracked fields that the source of an import is taken to have kept up to date.
const basicFields = 9

// The table. The order of its rows is the order of the keys in JSON.
var (
	Status   = text(Field{Name: "status", Key: "status", Kind: Word, Position: 0, Aliases: []string{"cis_status"}})
	StatusEx = text(Field{Name: "status_ex", Key: "statusEx", Kind: Word, Position: 1})
	OwnerINN = text(Field{
		Name: "owner_inn", Key: "ownerInn", Kind: INN, Position: 2, Aliases: []string{"owner"}, Indexable: true, RarelyCleared: true,
	})
	GTIN           = text(Field{Name: "gtin", Key: "gtin", Kind: Word, Position: untracked, Indexable: true})
	OGVs           = list(Field{Name: "ogvs", Key: "ogvs", Kind: Words, Position: 3}) // the authorities that block the code
	Parent         = text(Field{Name: "parent", Key: "parent", Kind: Code, Position: 4, Indexable: true})
	Child          = list(Field{Name: "child", Key: "child", Kind: Codes, Position: 5, Aliases: []string{"children"}})
	ExpirationDate = text(Field{Name: "expiration_date", Key: "expirationDate", Kind: Date, Position: 6, RarelyCleared: true})
	WithdrawReason = text(Field{Name: "withdraw_reason", Key: "withdrawReason", Kind: Word, Position: 7})
	MarkWithdraw   = flag(Field{Name: "mark_withdraw", Key: "markWithdraw", Kind: Bool, Position: 8}) // sold by a non-owner

	// Expirations has a date for each storage condition.
	Expirations     = list(Field{Name: "expirations", Key: "expirations", Kind: Dates, Position: 9, RarelyCleared: true})
	PartialSaleInfo = counts(Field{
		Name: "partial_sale_info", Key: "partialSaleInfo", Kind: Sale, Position: 10, RarelyCleared: true, Alarming: showsSale,
	})
	// IsMultipleSales says that the code has left circulation more than once.
	IsMultipleSales = flag(Field{Name: "is_multiple_sales", Key: "isMultipleSales", Kind: LenientBool, Position: 11, Alarming: isSet})
	// IsTracking says that the registry traces the code.
	IsTracking = optionalFlag(Field{Name: "is_tracking", Key: "isTracking", Kind: OptionalBool, Position: 12, RarelyCleared: true})
	// Certificate says whether the documents that permit the goods' sale are annulled.
	Certificate = text(Field{
		Name: "certificate", Key: "certDoc", Kind: Certificates, Position: 13, Alarming: isAnyRed, Aliases: []string{"cert_doc"},
	})

	// QuantityInPack is the number of pieces under one code.
	QuantityInPack     = text(Field{Name: "quantity_in_pack", Key: "quantityInPack", Kind: Word, Position: untracked, Hidden: true})
	ProductName        = text(Field{Name: "product_name", Key: "productName", Kind: Word, Position: untracked, Hidden: true})
	ProductGroup       = text(Field{Name: "product_group", Key: "productGroup", Kind: Word, Position: untracked, Hidden: true})
	GeneralPackageType = text(Field{Name: "general_package_type", Key: "generalPackageType", Kind: Word, Position: untracked, Hidden: true})
	PackageType        = text(Field{Name: "package_type", Key: "packageType", Kind: Word, Position: untracked, Hidden: true}) // deprecated
)
