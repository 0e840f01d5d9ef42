package export

import "regexp"

// formula matches text that a spreadsheet would work out, also behind apostrophes.
var formula = regexp.MustCompile(`^'*[\s\v\pZ\x{85}]*[=+@-]`)

// escape puts an apostrophe before a formula, which keeps it text in a spreadsheet. A formula that
// has apostrophes before it gets one more, so that Unescape can tell the two apart.
func escape(text string) string {
	if formula.MatchString(text) {
		return "'" + text
	}
	return text
}

// Unescape returns the text that a field of an exported CSV stands for.
func Unescape(field []byte) []byte {
	if len(field) > 0 && field[0] == '\'' && formula.Match(field) {
		return field[1:]
	}
	return field
}
