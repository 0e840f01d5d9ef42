package importer

import (
	"cmp"
	"slices"
	"strings"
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
	c.order(count)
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

// order sorts the rows by their numbers. If the numbers are missing, repeat or belong to several
// spellings of the code, and every row has a time, it sorts them by time.
func (c *code) order(count *Repairs) {
	rows := c.rows
	if len(rows) == 0 {
		return
	}
	byNumber := func(a, b *row) int { return cmp.Compare(a.number, b.number) }
	byTime := func(a, b *row) int { return cmp.Or(a.firstSeen.Compare(b.firstSeen), a.updated.Compare(b.updated)) }
	rest := func(a, b *row) int {
		byID := cmp.Or(len(a.id)-len(b.id), strings.Compare(a.id, b.id))
		return cmp.Or(oneIf(a.current)-oneIf(b.current), byID, cmp.Compare(a.hash, b.hash))
	}
	slices.SortFunc(rows, func(a, b *row) int { return cmp.Or(byNumber(a, b), byTime(a, b), rest(a, b)) })

	var (
		currents                 int
		gaps, repeats, spellings bool
		numbered, dated          = true, true
	)
	for i, r := range rows {
		currents += oneIf(r.current)
		numbered = numbered && r.numbered
		dated = dated && !r.firstSeen.IsZero()
		spellings = spellings || r.spellingHash != rows[0].spellingHash
		if i == 0 {
			gaps = r.number > 1
		} else if before := rows[i-1]; r.numbered && before.numbered {
			gaps = gaps || r.number > before.number+1
			repeats = repeats || r.number == before.number
		}
	}
	if dated && (repeats || spellings || !numbered) {
		slices.SortStableFunc(rows, byTime)
	}
	count.NumberingGaps += oneIf(gaps)
	count.RepeatedNumbers += oneIf(repeats)
	count.Spellings += oneIf(spellings)
	count.SeveralCurrent += oneIf(currents > 1)
	count.NoCurrent += oneIf(currents < 2 && !rows[len(rows)-1].current)
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
