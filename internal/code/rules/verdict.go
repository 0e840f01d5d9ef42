package rules

import "slices"

// A Verdict says whether a code may be accepted.
type Verdict string

// The verdicts.
const (
	OK      Verdict = "ok"
	Warn    Verdict = "warn"
	Unknown Verdict = "unknown"
	Bad     Verdict = "bad"
)

// Verdicts lists the verdicts from the best to the worst.
var Verdicts = []Verdict{OK, Warn, Unknown, Bad}

// Worse returns the worse of two verdicts. An empty verdict counts as OK.
func Worse(a, b Verdict) Verdict {
	return Verdicts[max(0, slices.Index(Verdicts, a), slices.Index(Verdicts, b))]
}
