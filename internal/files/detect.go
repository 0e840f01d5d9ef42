package files

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"sverka/internal/code/cis"
)

// chooseSeparator finds the separator in a sample of lines.
func chooseSeparator(sample []line, p cis.Parser) splitSample {
	if sample[0].cells != nil {
		return trySeparator(sample, ";", p) // When Excel opens a list, it splits codes into cells at ";".
	}
	best := trySeparator(sample, wholeLines, p)
	for separator := range strings.SplitSeq(separators, "") {
		if !slices.ContainsFunc(sample, func(l line) bool { return strings.Contains(l.text, separator) }) {
			continue
		}
		// Whole lines of a table can parse as codes too: a short code and its price are as long as
		// a longer code, and any text after a GS looks like a crypto tail. On equal counts, prefer the table.
		r := trySeparator(sample, separator, p)
		if r.known > best.known || (r.known == best.known && r.isTable() && best.separator == wholeLines) {
			best = r
		}
	}
	return best
}

// layout chooses the column of codes, unless the options name one.
func (r splitSample) layout(opts Options) (layout, error) {
	l := layout{parser: opts.Parser, separator: r.separator, column: opts.Column - 1}
	if opts.Column == 0 {
		var err error
		if l.column, err = r.findColumn(); err != nil {
			return layout{}, err
		}
	}
	if c := r.columns[l.column]; c != nil && len(c.widths) > 0 {
		slices.Sort(c.widths)
		l.width, l.hasCodes = c.widths[(len(c.widths)-1)/2], true // the median width
	}
	return l, nil
}

// A splitSample is what a sample holds when it is split at one separator.
type splitSample struct {
	separator     string
	rows          int
	multiCellRows int // rows of more than one cell
	known         int // rows with a code of a known shape
	columns       map[int]*column
}

type column struct {
	known    map[string]bool // codes of a known shape
	possible map[string]bool // all codes, and the cells that are clearly damaged codes
	damaged  int
	widths   []int // of the rows that have a code here
}

func trySeparator(sample []line, separator string, p cis.Parser) splitSample {
	r := splitSample{separator: separator, columns: map[int]*column{}}
	lines := lineReader{ahead: sample, err: io.EOF}
	for row := range lines.rows(separator) {
		known, width := false, row.width()
		for i, cell := range row.cells[:min(len(row.cells), maxColumns)] {
			code, err := parse(p, cell)
			if err != nil && !damagedCode.MatchString(cell) {
				continue
			}
			if r.columns[i] == nil {
				r.columns[i] = &column{known: map[string]bool{}, possible: map[string]bool{}}
			}
			r.columns[i].add(cell, code, width)
			known = known || code.KnownShape
		}
		r.rows++
		if known {
			r.known++
		}
		if len(row.cells) > 1 {
			r.multiCellRows++
		}
	}
	return r
}

// add counts a cell; a zero code means that the cell is damaged.
func (c *column) add(cell string, code cis.Code, width int) {
	if code.CIS == "" {
		c.damaged++
		if longNumber.MatchString(cell) {
			c.possible[cell] = true
		}
		return
	}
	c.widths = append(c.widths, width)
	c.possible[code.CIS] = true
	if code.KnownShape {
		c.known[code.CIS] = true
	}
}

// isTable reports whether the separator is too common to be part of the codes.
func (r splitSample) isTable() bool {
	return 2*r.multiCellRows > r.rows && (r.multiCellRows > 1 || r.separator == "\t")
}

// findColumn returns the column with the most distinct codes. Known shapes
// count first, since any long article number looks like a transport code.
// If there are no codes at all, damaged ones count, so that rejections give the true cause.
func (r splitSample) findColumn() (int, error) {
	order := slices.Sorted(maps.Keys(r.columns))
	if len(order) == 0 {
		return 0, nil
	}
	first := slices.MaxFunc(order, func(i, j int) int {
		a, b := r.columns[i], r.columns[j]
		return cmp.Or(len(a.known)-len(b.known), len(a.possible)-len(b.possible), a.damaged-b.damaged)
	})
	for _, i := range order {
		if i != first && r.columns[i].competesWith(r.columns[first]) {
			return 0, fmt.Errorf("columns %d and %d could both hold the codes: choose one with --column", min(i, first)+1, max(i, first)+1)
		}
	}
	return first, nil
}

// competesWith reports whether c may be the column of codes too. Either it has as many codes as
// the best column, or it has so many more possible codes that the best column may list their boxes.
func (c *column) competesWith(best *column) bool {
	if len(best.known) == 0 {
		return len(c.possible) > 0 && len(c.possible) == len(best.possible)
	}
	return len(c.known) == len(best.known) || len(c.possible) > 2*len(best.possible)
}
