package files

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

// A Column is a column of a table as a user gives it: its number, counted from 1, or the name in its header.
// "" and "0" mean that none is given.
type Column string

// IsGiven reports whether c is a number or a name of a column.
func (c Column) IsGiven() bool { return c.number() != 0 || c.isName() }

// number returns 0 for a name.
func (c Column) number() int {
	n, err := strconv.Atoi(strings.TrimSpace(string(c)))
	if err != nil {
		return 0
	}
	return n
}

func (c Column) isName() bool {
	text := strings.TrimSpace(string(c))
	_, err := strconv.Atoi(text)
	return text != "" && err != nil
}

func (o Options) givenColumns() []Column { return []Column{o.Column, o.PlaceColumn, o.AccountColumn} }

func (o Options) validateColumns() error {
	for _, c := range o.givenColumns() {
		if c.number() < 0 {
			return message.New("column_below_one", "columns count from 1, got %d", c.number())
		}
	}
	return nil
}

// chosenColumns are the given columns of one table, counted from 1. One that is not given is 0.
type chosenColumns struct {
	codes, place, account int
	headerLine            int // the line in which names were found, or 0
}

// chooseColumns turns the given columns into numbers. It looks for names in the sample's header.
func (o Options) chooseColumns(sample []line) (chosenColumns, error) {
	var h header
	if slices.ContainsFunc(o.givenColumns(), Column.isName) {
		h = o.likeliestHeader(sample)
	}
	codes, codesErr := h.find(o.Column)
	place, placeErr := h.find(o.PlaceColumn)
	account, accountErr := h.find(o.AccountColumn)
	chosen := chosenColumns{codes: codes, place: place, account: account, headerLine: h.number}
	return chosen, cmp.Or(codesErr, placeErr, accountErr)
}

// headerRows is how many rows a header may have. 1C writes one for each level of a report.
const headerRows = 3

// A header is the row that names a table's columns.
type header struct {
	row
	separator string
	near      []row // the rows around it that may be a part of it
}

// likeliestHeader returns the row above the codes that looks most like a header. The separator
// is not known yet, so it tries each. If the codes start at once, the header has no cells.
func (o Options) likeliestHeader(sample []line) header {
	var (
		best      header
		bestScore []int
	)
	for separator := range strings.SplitSeq(wholeLines+separators, "") {
		rows := rowsAboveCodes(splitSample{lines: sample, separator: separator}, o.Parser)
		for i, r := range rows {
			score := o.scoreAsHeader(r)
			if slices.Compare(score, bestScore) <= 0 {
				continue
			}
			bestScore = score
			near := rows[max(0, i-headerRows+1):min(len(rows), i+headerRows)]
			best = header{row: r, separator: separator, near: near}
		}
	}
	return best
}

func rowsAboveCodes(sample splitSample, p cis.Parser) (rows []row) {
	for r := range sample.eachRow() {
		if r.showsCode(p) {
			break
		}
		rows = append(rows, row{r.line, slices.Clone(r.firstCells())})
	}
	return rows
}

// scoreAsHeader counts the row's usual and given names of columns, and then its cells.
func (o Options) scoreAsHeader(r row) []int {
	known := 0
	for _, cell := range r.cells {
		if isColumnName(cell) || goodsName.MatchString(readable(cell)) {
			known++
		}
	}
	for _, c := range o.givenColumns() {
		if c.isName() && len(r.columnsNamed(c)) > 0 {
			known += 2 // A given name says more than a usual one.
		}
	}
	return []int{known, r.filled()}
}

// find returns the number of a given column.
func (h header) find(c Column) (int, error) {
	if !c.isName() {
		return c.number(), nil
	}
	found := h.columnsNamed(c)
	for _, r := range h.near {
		if len(found) == 0 {
			found = r.columnsNamed(c)
		}
	}
	name := shownName(string(c))
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, message.New("column_twice", "several columns are named %q: give the number of the right one. The headers are: %s",
			name, h.list())
	case h.filled() == 0:
		return 0, message.New("no_header", "no column is named %q, because the table has no header: give the column's number", name)
	}
	return 0, message.New("no_such_column", "no column is named %q: give one of these names, or its number: %s", name, h.list())
}

// list returns the header's names with their numbers.
func (h header) list() string {
	const maxListed = 50
	var names []string
	for i, cell := range h.cells {
		if cell != "" && len(names) < maxListed {
			names = append(names, fmt.Sprintf("%d %q", i+1, shownName(cell)))
		}
	}
	return strings.Join(names, ", ")
}

// shownName returns a name for a message. The text may be a code, so it loses any crypto tail.
func shownName(text string) string { return cleanName(cis.RedactWords(readable(text))) }

// columnsNamed returns the numbers of the cells that hold the name.
func (r row) columnsNamed(name Column) (numbers []int) {
	wanted := nameKey(string(name))
	for i, cell := range r.cells {
		if cell != "" && nameKey(cell) == wanted {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// nameKey returns the text by which names are compared. Letter case, spaces, invisible characters and ё for е do not count.
func nameKey(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r), unicode.Is(unicode.Cf, r):
			return -1
		case r == 'ё':
			return 'е'
		}
		return r
	}, strings.ToLower(norm.NFC.String(readable(name))))
}
