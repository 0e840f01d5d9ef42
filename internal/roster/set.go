package roster

import (
	"database/sql/driver"
	"slices"
)

// A Set is some accounts, or all. The zero value has none, so a set that someone forgot to pass gives access to nothing.
type Set struct {
	isAll bool
	names []string
}

// Everyone is the set of all accounts, also of those that are added later.
var Everyone = Set{isAll: true}

// SetOf returns the set of the named accounts.
func SetOf(names ...string) Set { return Set{names: names} }

// OnlyOrEveryone returns the set of one account, or with "" that of all. It is for an operator's flag.
func OnlyOrEveryone(account string) Set {
	if account == "" {
		return Everyone
	}
	return SetOf(account)
}

// IsEveryone reports whether the set has no limit.
func (s Set) IsEveryone() bool { return s.isAll }

// Names returns the accounts of a limited set.
func (s Set) Names() []string { return s.names }

// Has reports whether the account is in the set.
func (s Set) Has(account string) bool { return s.isAll || slices.Contains(s.names, account) }

// Value gives the set to a statement as a text[], which is null only for Everyone.
func (s Set) Value() (driver.Value, error) {
	if s.isAll {
		return nil, nil
	}
	return append([]string{}, s.names...), nil
}
