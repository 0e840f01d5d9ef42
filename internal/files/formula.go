package files

import "regexp"

// formulaStart matches text that a spreadsheet would calculate, also behind apostrophes.
var formulaStart = regexp.MustCompile(`^'*[\s\v\pZ\x{85}]*[=+@-]`)

// EscapeFormula puts an apostrophe before a formula, which keeps it text in a spreadsheet. A formula that
// has apostrophes before it gets one more, so that UnescapeFormula can tell the two apart.
func EscapeFormula(text string) string {
	if formulaStart.MatchString(text) {
		return "'" + text
	}
	return text
}

// UnescapeFormula returns the text that EscapeFormula was given.
func UnescapeFormula[Text string | []byte](field Text) Text {
	if len(field) > 0 && field[0] == '\'' && formulaStart.MatchString(string(field)) {
		return field[1:]
	}
	return field
}
