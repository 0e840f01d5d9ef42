package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"time"

	"sverka/internal/files"
)

// csvWriter writes what a Russian Excel opens by a double click: UTF-8 with a byte order mark, and semicolons.
type csvWriter struct {
	out      *csv.Writer
	skipping bool
	err      error
}

func newCSVWriter(w io.Writer) *csvWriter {
	b := &csvWriter{out: csv.NewWriter(w)}
	b.out.Comma = ';'
	b.out.UseCRLF = true
	_, b.err = io.WriteString(w, "\ufeff")
	return b
}

func (b *csvWriter) table(t table) {
	b.skipping = t.xlsxOnly
	if t.continues {
		return
	}
	var titles []cell
	for _, c := range t.columns {
		titles = append(titles, text(c.title))
	}
	b.row(titles...)
}

func (b *csvWriter) row(cells ...cell) {
	if b.skipping {
		return
	}
	fields := make([]string, len(cells))
	for i, c := range cells {
		switch {
		case c.number != nil:
			fields[i] = strconv.Itoa(*c.number)
		case !c.time.IsZero():
			fields[i] = c.time.Format(time.DateTime)
		default:
			fields[i] = keepAsText(c.text)
		}
	}
	b.err = cmp.Or(b.err, b.out.Write(fields))
}

var numeric = regexp.MustCompile(`^[\d(][\d .,:/%()eE+-]*$`)

// keepAsText stops Excel from taking text for a formula, or for a number that it would round.
func keepAsText(s string) string {
	if numeric.MatchString(s) {
		return s + "\t"
	}
	return files.EscapeFormula(s)
}

func (b *csvWriter) close(string, [][]cell) error {
	b.out.Flush()
	return cmp.Or(b.err, b.out.Error())
}
