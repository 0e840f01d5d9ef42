package stock

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

// maxPlaceLength is in characters. It is small because every code keeps its own copy of the name.
const maxPlaceLength = 100

// ParsePlace returns a place's name without its extra spaces and its invisible characters.
func ParsePlace(text string) (string, error) {
	name := clean(text)
	switch {
	case !utf8.ValidString(text):
		return "", message.New("place_encoding", "the place's name is not in UTF-8")
	case name == "":
		return "", message.New("place_unnamed", "the place has no name")
	case utf8.RuneCountInString(name) > maxPlaceLength, strings.ContainsFunc(name, unicode.IsControl):
		return "", message.New("place_too_long", "a place's name is one line of at most %d characters", maxPlaceLength)
	case holdsItem(name):
		return "", message.New("place_is_code", "the place's name is a marking code")
	}
	return name, nil
}

func clean(text string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, text)
	return strings.Join(strings.Fields(norm.NFC.String(visible)), " ")
}

// holdsItem reports whether a name holds an item's code. That happens if the wrong column is taken
// for the places, and storing such a name could store a crypto tail.
func holdsItem(name string) bool {
	code, _ := cis.Parser{}.Parse(name)
	return code.Shape.IsItem() || cis.RedactWords(name) != name
}

var sameLetters = strings.NewReplacer(" ", "", "ё", "е")

// key returns a text that is equal for all spellings of a name.
func key(name string) string { return sameLetters.Replace(strings.ToLower(clean(name))) }

var digits = regexp.MustCompile(`[0-9]+`)

// sortKey returns a text by which names sort as people count: 1, 2, 10.
func sortKey(name string) string {
	const width = 20
	return digits.ReplaceAllStringFunc(strings.ReplaceAll(strings.ToLower(name), "ё", "е"), func(number string) string {
		return strings.Repeat("0", max(0, width-len(number))) + number
	})
}

// An Order compares names of places as people count: 1, 2, 10. It remembers the names, so make one for each sort.
type Order map[string]string

// Compare is for the functions of package slices.
func (o Order) Compare(a, b string) int {
	for _, name := range []string{a, b} {
		if _, isKnown := o[name]; !isKnown {
			o[name] = sortKey(name)
		}
	}
	return cmp.Or(cmp.Compare(o[a], o[b]), cmp.Compare(a, b))
}
