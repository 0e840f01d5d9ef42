package feed

import (
	"slices"
	"strings"

	"sverka/internal/roster"
)

// A consumer whose name ends in @ and some accounts, such as erp@dairy,water, gets only their events.

// AccountsOf returns the accounts whose events a consumer gets.
func AccountsOf(consumer string) roster.Set {
	if _, accounts, limited := strings.Cut(consumer, "@"); limited {
		return strings.Split(accounts, ",")
	}
	return nil
}

// NameWithin returns the consumer that a name means to a caller who may see only the given accounts.
// So such a caller can neither read nor move a consumer of other accounts. It reports false if the name lists one of those.
func NameWithin(within roster.Set, name string) (consumer string, ok bool) {
	if within != nil && AccountsOf(name) == nil {
		name += "@" + strings.Join(within, ",")
	}
	return name, IsWithin(within, name)
}

// IsWithin reports whether a consumer gets no events but those of the given accounts.
func IsWithin(within roster.Set, consumer string) bool {
	accounts := AccountsOf(consumer)
	return within == nil || accounts != nil && !slices.ContainsFunc(accounts, func(account string) bool { return !within.Has(account) })
}
