package known

import (
	"slices"

	"sverka/internal/code/field"
	"sverka/internal/message"
	"sverka/internal/roster"
)

// ErrOtherAccount rejects a code that a Taker must leave. It does not say whose the code is.
var ErrOtherAccount = message.New("other_account", "the code belongs to another account, and your key may not take it")

// A Taker is someone who names codes, and may be limited to some accounts.
type Taker struct {
	Accounts roster.Set
	// TaxNumbers are those of all our companies, by account.
	TaxNumbers map[string]string
}

// TakerIn returns the taker who is limited to some of the accounts.
func TakerIn(accounts roster.Roster, within roster.Set) Taker {
	return Taker{within, accounts.TaxNumbers}
}

// Holder returns the account whose goods the code is: that of its place, or else its own. It is "" for a code that nobody has named.
func (r *Record) Holder() string {
	if r.Position != nil {
		return r.Position.Account
	}
	return r.Account
}

// MayTake reports whether the taker may give the code to one of its accounts. The record needs its state, position and journal.
// Another company keeps what lies in its place and what it owns, unless it has shipped that
// to the taker, or the registry names the taker as the owner.
func (t Taker) MayTake(r *Record) bool {
	holder := r.Holder()
	if holder == "" || t.Accounts.Has(holder) {
		return true
	}
	if s := r.Journal.Shipment; s != nil && s.ToAccount != "" && t.Accounts.Has(s.ToAccount) {
		return true
	}
	owner := r.State.Text(field.OwnerINN)
	isOwnedBy := func(account string) bool { return owner != "" && owner == t.TaxNumbers[account] }
	return slices.ContainsFunc(t.Accounts.Names(), isOwnedBy) || r.Position == nil && !isOwnedBy(holder)
}
