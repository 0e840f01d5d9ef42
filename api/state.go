package api

import "sverka/internal/code/field"

// StatusNotFound is the status of a code that the registry does not know. Such
// a state has no other tracked field.
const StatusNotFound = field.NotFound

// State is the tracked fields of a code, and its GTIN. Absent, null, empty,
// false and "EMPTY" are all the zero value, and lists are sorted.
type State struct {
	Status         string
	StatusEx       string
	OwnerINN       string
	OGVs           []string // the authorities that block the code
	Parent         string
	Child          []string
	ExpirationDate string
	WithdrawReason string
	MarkWithdraw   bool   // sold by a non-owner
	GTIN           string // not tracked

	// other holds the fields that have no member above, so that Hash covers them too. It is
	// empty for an answer without such fields, whose state therefore equals a literal.
	other field.State
}

// ParseState reads the Status and Info of an Answer, also after a trip through
// jsonb. An empty info gives a state with only its status.
func ParseState(status string, info []byte) (State, error) {
	all, err := field.Parse(status, info)
	if err != nil {
		return State{}, err
	}
	all.Known = nil
	for _, f := range field.Decoded {
		if f.Hidden {
			all.Clear(f)
		}
	}
	return State{
		Status: all.Status(), StatusEx: all.Text(field.StatusEx), OwnerINN: all.Text(field.OwnerINN), OGVs: all.List(field.OGVs),
		Parent: all.Text(field.Parent), Child: all.List(field.Child), ExpirationDate: all.Text(field.ExpirationDate),
		WithdrawReason: all.Text(field.WithdrawReason), MarkWithdraw: all.Flag(field.MarkWithdraw), GTIN: all.Text(field.GTIN),
		other: State{other: *all}.allFields(), // This empties the fields that have members.
	}, nil
}

// Hash identifies the tracked fields, and is never 0. For a state from ParseState, it equals Answer.Hash.
func (s State) Hash() int64 {
	all := s.allFields()
	return all.Hash()
}

// allFields returns the other fields together with the values of the members.
func (s State) allFields() field.State {
	all := s.other
	all.SetText(field.Status, s.Status)
	all.SetText(field.StatusEx, s.StatusEx)
	all.SetText(field.OwnerINN, s.OwnerINN)
	all.SetList(field.OGVs, s.OGVs)
	all.SetText(field.Parent, s.Parent)
	all.SetList(field.Child, s.Child)
	all.SetText(field.ExpirationDate, s.ExpirationDate)
	all.SetText(field.WithdrawReason, s.WithdrawReason)
	all.SetFlag(field.MarkWithdraw, s.MarkWithdraw)
	all.SetText(field.GTIN, s.GTIN)
	return all
}
