// Package formula keeps a spreadsheet from taking a field of a CSV file for a formula.
package formula

import "regexp"

// start matches text that a spreadsheet would calculate, also behind apostrophes.
var start = regexp.MustCompile(`^'*[\s\v\pZ\x{85}]*[=+@-]`)

// Escape puts an apostrophe before a formula, which keeps it text in a spreadsheet. A formula that
// has apostrophes before it gets one more, so that Unescape can tell the two apart.
func Escape(text string) string {
	if start.MatchString(text) {
		return "'" + text
	}
	return text
}

// Unescape returns the text that Escape was given.
func Unescape[Text string | []byte](field Text) Text {
	if len(field) > 0 && field[0] == '\'' && start.MatchString(string(field)) {
		return field[1:]
	}
	return field
}
