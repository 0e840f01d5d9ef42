// Package report writes a check's verdicts, or a day's changes, for a person with Excel.
package report

import (
	"io"
	"slices"
	"strings"
	"time"

	"sverka/internal/check"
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

// Options say how to write a report. Format, Lang and Zone are required.
type Options struct {
	Format Format
	Lang   words.Lang
	Zone   *time.Location
	// Simulated makes the report say that its data is made up.
	Simulated bool
	// Differences keeps only a check's bad and unknown codes, for the other side.
	Differences bool
	// Only keeps those of a check's codes that match it.
	Only check.ItemFilter

	outgoing bool // as in words.Voice
}

// A writer writes a report in one format. Its methods keep their first error, and close returns it.
type writer interface {
	// table starts a table. Each of its rows is then added with row.
	table(t table)
	row(cells ...cell)
	// close is given the summary, which comes first in the file.
	close(title string, summary [][]cell) error
}

type table struct {
	name     string
	columns  []column
	rows     int
	xlsxOnly bool // a CSV file leaves this table out
	// continues is set if it has the columns of the table before it. A CSV file joins the two.
	continues bool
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
	style  style
}

// A style is a verdict's colour, or one of these.
type style string

const (
	plain   style = ""
	code    style = "code"
	wrapped style = "wrapped"
	bold    style = "strong"
)

func text(s string) cell { return cell{text: s} }
func number(n int) cell  { return cell{number: &n} }

func (o Options) newWriter(out io.Writer) (w writer) {
	if o.Format == CSV {
		w = newCSVWriter(out)
	} else {
		w = newXLSXWriter(out, o.Lang.Say("summary"))
	}
	if o.Simulated {
		return simulatedWriter{w, o}
	}
	return w
}

func (o Options) voice() words.Voice { return words.Voice{Lang: o.Lang, Outgoing: o.outgoing} }

// toSeller is words.Voice.ToSeller for the cells of a row.
func (o Options) toSeller(isOutgoing bool) Options {
	o.outgoing = o.voice().ToSeller(isOutgoing).Outgoing
	return o
}

func (o Options) say(key string, values ...string) string { return o.voice().Say(key, values...) }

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
	return cell{text: o.say("verdict." + string(v)), style: style(v)}
}

// filterRows say that a report is not of everything, if any of the conditions is not empty.
func (o Options) filterRows(conditions ...string) [][]cell {
	conditions = slices.DeleteFunc(conditions, func(s string) bool { return s == "" })
	if len(conditions) == 0 {
		return nil
	}
	return [][]cell{{{text: o.say("filter.only", strings.Join(conditions, "; ")), style: style(rules.Warn)}}, nil}
}

// footer returns the rows that end a summary.
func (o Options) footer() [][]cell {
	return [][]cell{
		{text(o.say("made_at")), o.time(new(time.Now()))},
		{text(o.say("time_zone")), text(o.Zone.String())},
	}
}
