package files

import "testing"

func TestEscapingCanBeUndone(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"": "", "a-b": "a-b", "'a": "'a", "'": "'",
		"=1": "'=1", "+1": "'+1", "-1": "'-1", "@a": "'@a", "\t=1": "'\t=1", "\u00a0=1": "'\u00a0=1", "'-1": "''-1",
	} {
		if got := EscapeFormula(text); got != want || UnescapeFormula(got) != text {
			t.Errorf("%q is escaped as %q, want %q, and read back as %q", text, got, want, UnescapeFormula(got))
		}
	}
}
