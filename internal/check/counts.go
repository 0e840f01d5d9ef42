package check

import (
	"slices"

	"sverka/internal/code/rules"
)

// Counts holds the number of lines with each verdict.
type Counts struct {
	OK      int `json:"ok"`
	Warn    int `json:"warn"`
	Unknown int `json:"unknown"`
	Bad     int `json:"bad"`
}

// Of returns a pointer to the count of one verdict.
func (c *Counts) Of(v rules.Verdict) *int {
	return [...]*int{&c.OK, &c.Warn, &c.Unknown, &c.Bad}[slices.Index(rules.Verdicts, v)]
}

// Total returns the number of lines that have a verdict.
func (c *Counts) Total() int { return c.OK + c.Warn + c.Unknown + c.Bad }
