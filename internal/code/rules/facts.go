package rules

import (
	"time"

	"sverka/internal/code/field"
	"sverka/internal/config/calendar"
)

// Facts are all that the rules know when they judge one code.
type Facts struct {
	// State is from a fresh answer of the registry. It is nil if there is no such answer.
	// A check leaves out its field Child, which takes a megabyte for a pallet.
	State *field.State
	Now   time.Time

	// ExpectedOwner is the tax number that the code should belong to. If it is empty, any owner will do.
	ExpectedOwner string
	// MinShelfLife decides the reason "expiring": it applies if less time than this is left until the expiration date.
	MinShelfLife time.Duration

	// Unreadable is set if the user's text is not a code.
	Unreadable bool
	// Duplicate is set if the user's list has the same code on an earlier line.
	Duplicate bool
}

func (f *Facts) status() string { return f.State.Status() }

func (f *Facts) owner() string { return f.State.Text(field.OwnerINN) }

func (f *Facts) isExpired() bool {
	if f.State.Text(field.ExpirationDate) == "" {
		return false
	}
	end, readable := calendar.ParseDate(f.State.Text(field.ExpirationDate))
	return readable && !end.After(f.Now)
}

// isExpiring is also true for a date that cannot be read, which must not count as a good one.
func (f *Facts) isExpiring() bool {
	if f.State.Text(field.ExpirationDate) == "" {
		return false
	}
	end, readable := calendar.ParseDate(f.State.Text(field.ExpirationDate))
	return !readable || (end.After(f.Now) && end.Sub(f.Now) < f.MinShelfLife)
}
