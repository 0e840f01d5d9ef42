package rules

import "slices"

// Counts holds the number of lines with each verdict.
type Counts struct {
	OK      int `json:"ok"`
	Warn    int `json:"warn"`
	Unknown int `json:"unknown"`
	Bad     int `json:"bad"`
}

// Of returns a pointer to the count of one verdict.
func (c *Counts) Of(v Verdict) *int {
	return [...]*int{&c.OK, &c.Warn, &c.Unknown, &c.Bad}[slices.Index(Verdicts, v)]
}

// Add adds other counts to these.
func (c *Counts) Add(other Counts) {
	for _, v := range Verdicts {
		*c.Of(v) += *other.Of(v)
	}
}

// Total returns the number of lines that have a verdict.
func (c *Counts) Total() int { return c.OK + c.Warn + c.Unknown + c.Bad }

// Worst returns the worst verdict that any line has, or OK if there are no lines.
func (c *Counts) Worst() Verdict {
	for _, v := range slices.Backward(Verdicts) {
		if *c.Of(v) > 0 {
			return v
		}
	}
	return OK
}
