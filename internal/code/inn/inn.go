// Package inn reads the tax numbers (INN) that users give.
package inn

import (
	"fmt"
	"slices"
	"strings"

	"sverka/internal/message"
)

const maxOwners = 100

// Ours stands for the tax numbers of all accounts that the caller may use.
const Ours = "ours"

// ParseList returns the tax numbers in some texts, each of which may hold several with commas or
// spaces between them. The caller puts the name of the flag or field before an error's text.
// The function ours is called only if a text has the word Ours.
func ParseList(texts []string, ours func() ([]string, error)) (owners []string, err error) {
	given := Split(strings.ToLower(strings.Join(texts, ",")))
	if slices.Contains(given, Ours) {
		owners, err = ours()
		if err != nil {
			return nil, fmt.Errorf("%s needs a tax number, but %w", Ours, err)
		}
	}
	for _, owner := range given {
		switch {
		case owner == Ours:
		case strings.Trim(owner, "0123456789") != "":
			return nil, message.New("not_tax_number", "must be a tax number (INN), such as 7700000001")
		case !hasOwnerLength(owner):
			return nil, message.New("tax_number_length",
				"must be a tax number (INN), such as 7700000001: it needs 10 or 12 digits, but has %d", len(owner))
		case len(owners) >= maxOwners:
			return nil, message.New("many_owners", "takes at most %d tax numbers", maxOwners)
		case !slices.Contains(owners, owner):
			owners = append(owners, owner)
		}
	}
	return owners, nil
}

// Split cuts a list at its commas and spaces.
func Split(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",; \t\n\u00a0", r) })
}

// hasOwnerLength reports whether a tax number has a length that some country of the registry uses:
// Russia has 10 or 12 digits, Armenia 8, Belarus 9, Kazakhstan 12 and Kyrgyzstan 14. Nine digits
// are more often a Russian number that lost one, so they must have the check digit of Belarus.
func hasOwnerLength(digits string) bool {
	if len(digits) != 9 {
		return slices.Contains([]int{8, 10, 12, 14}, len(digits))
	}
	sum := 0
	for i, weight := range []int{29, 23, 19, 17, 13, 7, 5, 3} {
		sum += weight * int(digits[i]-'0')
	}
	return sum%11 == int(digits[8]-'0')
}
