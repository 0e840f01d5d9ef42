package feed

import (
	"slices"
	"strings"

	"sverka/internal/roster"
)

// AccountsOf returns the accounts whose events a consumer gets. They follow an @ in its name,
// as in erp@dairy,water. A consumer with no @ gets the events of all accounts.
func AccountsOf(consumer string) roster.Set {
	if _, accounts, limited := strings.Cut(consumer, "@"); limited {
		return roster.SetOf(strings.Split(accounts, ",")...)
	}
	return roster.Everyone
}

// NameWithin returns the consumer that a name means to a caller who may see only the given accounts.
// It adds those accounts to a name that has none, and reports false if the name has any other.
// So such a caller can neither read nor move a consumer of other accounts.
func NameWithin(within roster.Set, name string) (consumer string, ok bool) {
	if !within.IsEveryone() && AccountsOf(name).IsEveryone() {
		name += "@" + strings.Join(within.Names(), ",")
	}
	return name, IsWithin(within, name)
}

// IsWithin reports whether a consumer gets no events but those of the given accounts.
func IsWithin(within roster.Set, consumer string) bool {
	if within.IsEveryone() {
		return true
	}
	accounts := AccountsOf(consumer)
	isOutside := func(account string) bool { return !within.Has(account) }
	return !accounts.IsEveryone() && !slices.ContainsFunc(accounts.Names(), isOutside)
}
