// Package field is the one table of the fields that sverka reads from the registry's answers,
// and the State that holds their values.
//
// Decoding, hashes, JSON, SQL, imports, reports and the page all follow the table. To track one
// more field, add a row at its end, the words "field.NAME" to report/words/words.json, and its
// name to the list in docs/commands.md.
package field

// The table. The order of its rows is the order of the keys in JSON.
var (
	Status         = text(Field{Name: "status", Key: "status", Kind: Word, Position: 0, Aliases: []string{"cis_status"}})
	StatusEx       = text(Field{Name: "status_ex", Key: "statusEx", Kind: Word, Position: 1})
	OwnerINN       = text(Field{Name: "owner_inn", Key: "ownerInn", Kind: INN, Position: 2, Aliases: []string{"owner"}, Indexable: true, RarelyCleared: true})
	GTIN           = text(Field{Name: "gtin", Key: "gtin", Kind: Word, Position: untracked, Indexable: true})
	OGVs           = list(Field{Name: "ogvs", Key: "ogvs", Kind: Words, Position: 3}) // the authorities that block the code
	Parent         = text(Field{Name: "parent", Key: "parent", Kind: Code, Position: 4, Indexable: true})
	Child          = list(Field{Name: "child", Key: "child", Kind: Codes, Position: 5, Aliases: []string{"children"}})
	ExpirationDate = text(Field{Name: "expiration_date", Key: "expirationDate", Kind: Date, Position: 6, RarelyCleared: true})
	WithdrawReason = text(Field{Name: "withdraw_reason", Key: "withdrawReason", Kind: Word, Position: 7})
	MarkWithdraw   = flag(Field{Name: "mark_withdraw", Key: "markWithdraw", Kind: Bool, Position: 8}) // sold by a non-owner
)
