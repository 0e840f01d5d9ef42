package check

import (
	"cmp"
	"strings"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
)

// An ItemFilter chooses a check's lines. The zero value chooses all.
type ItemFilter struct {
	Verdict rules.Verdict
	Reason  rules.Reason
	// Find is a part of the code, or of the product's name in any letter case.
	Find string
}

// Matches reports whether the filter chooses the line.
func (f ItemFilter) Matches(item *Item) bool {
	if f.Verdict != "" && item.Verdict != f.Verdict || f.Reason != "" && !item.Has(f.Reason) {
		return false
	}
	return f.Find == "" || strings.Contains(item.CIS, cmp.Or(cis.SSCC(f.Find), f.Find)) ||
		strings.Contains(strings.ToLower(item.Product), strings.ToLower(f.Find))
}
