package importer

import (
	"cmp"
	"time"

	"sverka/internal/code/field"
)

// Repairs count what was wrong with the source: the first five in codes, the rest in rows.
type Repairs struct {
	SeveralCurrent  int `json:"several_current"`
	NoCurrent       int `json:"no_current"` // also counts a code whose current row is not its last
	NumberingGaps   int `json:"numbering_gaps"`
	RepeatedNumbers int `json:"repeated_numbers"`
	Spellings       int `json:"spellings"`
	StuckProcessing int `json:"stuck_processing"`
	EqualNeighbours int `json:"equal_neighbours"`
	FutureTimes     int `json:"future_times"`
}

// unknownTime is the time of a state for which the source has none. It makes the code due at once.
var unknownTime = time.Unix(0, 0)

// code is everything that the source has about one code.
type code struct {
	cis       string
	account   string // as its last row that names one says
	rows      []*row
	versions  []version
	queued    bool
	forgotten bool // as its last row says
	// unordered has the rows in place of rows, if the source does not say in which order they came.
	unordered []*row
}

type version struct {
	*field.State
	firstSeen, updated time.Time
	rows               []*row // of the source
	best               *row   // the row with the most known fields
}

// agree reports whether two states are equal in all the fields that both know.
func agree(a, b *field.State) bool { return len(a.Changed(b)) == 0 }

// repair orders the rows, and makes them into versions.
func (c *code) repair(count *Repairs) {
	if !c.order(count) {
		c.setRowsAside()
	}
	at := unknownTime
	for i, r := range c.rows {
		count.FutureTimes += oneIf(r.future)
		count.StuckProcessing += oneIf(r.recordStatus == "PROCESSING")
		c.queued = r.state == nil || r.recordStatus == "NEW" || r.recordStatus == "ERROR" || r.recordStatus == "PROCESSING"
		c.forgotten = r.forgotten
		c.account = cmp.Or(r.account, c.account)
		if r.state == nil {
			continue
		}
		first := cmp.Or(r.firstSeen, at)
		at = cmp.Or(r.updated, at)
		if n := len(c.versions); n > 0 && agree(c.versions[n-1].State, r.state) {
			v := &c.versions[n-1]
			v.updated = later(v.updated, at)
			v.rows = append(v.rows, r)
			if len(r.state.Known) >= len(v.Known) {
				v.State = r.state
				v.best = r
			}
			count.EqualNeighbours++
		} else {
			c.versions = append(c.versions, version{State: r.state, firstSeen: first, updated: at, rows: c.rows[i : i+1 : i+1], best: r})
		}
	}
	c.queued = c.queued || len(c.rows) == 0
}

// setRowsAside leaves the code with no history, so that the registry is asked about it.
func (c *code) setRowsAside() {
	for _, r := range c.rows {
		c.account = cmp.Or(r.account, c.account)
	}
	c.unordered = c.rows
	c.rows = nil
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
