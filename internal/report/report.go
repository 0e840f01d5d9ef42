// Package report writes a check's verdicts, or a day's changes, for a person with Excel.
package report

import (
	"io"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/report/words"
)

// A Format is a file's extension.
type Format string

// The formats. A CSV file holds only the table of codes.
const (
	XLSX Format = "xlsx"
	CSV  Format = "csv"
)

// Options are all required.
type Options struct {
	Format Format
	Lang   words.Lang
	Zone   *time.Location
}

// A book takes a report. Its methods keep their first error for close.
type book interface {
	// table starts one of so many rows, each of which row then adds.
	table(t table)
	row(cells ...cell)
	// close is given the summary, which comes first in the file.
	close(title string, summary [][]cell) error
}

type table struct {
	name    string
	columns []column
	rows    int
	aside   bool // from the table of codes
}

type column struct {
	title string
	width float64 // in characters
}

// A cell is text, unless number or time is set.
type cell struct {
	text   string
	number *int
	time   time.Time
	look   look
}

// A look is a verdict's colour, or one of these.
type look string

const (
	plain   look = ""
	code    look = "code"
	wrapped look = "wrapped"
	strong  look = "strong"
)

func text(s string) cell { return cell{text: s} }
func number(n int) cell  { return cell{number: &n} }

func (o Options) open(w io.Writer) book {
	if o.Format == CSV {
		return newCSV(w)
	}
	return newWorkbook(w, o.Lang.Say("summary"))
}

func (o Options) say(key string, values ...string) string { return o.Lang.Say(key, values...) }

func (o Options) time(t *time.Time) cell {
	if t == nil {
		return cell{}
	}
	return cell{time: t.In(o.Zone).Truncate(time.Second)}
}

func (o Options) verdict(v rules.Verdict) cell {
	if v == "" {
		return cell{}
	}
	return cell{text: o.say("verdict." + string(v)), look: look(v)}
}

// made is the rows that end a summary.
func (o Options) made() [][]cell {
	return [][]cell{{text(o.say("made_at")), o.time(new(time.Now()))}, {text(o.say("time_zone")), text(o.Zone.String())}}
}
