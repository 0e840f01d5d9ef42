package files

import (
	"strings"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

var (
	errHeader = message.New("column_name", "a column name, not a code")
	errTotals = message.New("totals", "a row of totals")
	errTitle  = message.New("title", "a title, not a code")

	errBankAccount = message.New("bank_account", "the number of a bank account, not a code")
)

// A layout says where in a file's rows the codes are.
type layout struct {
	parser         cis.Parser
	separator      string
	column         int  // counted from 0
	width          int  // the usual number of cells in a row that has a code
	hasCodes       bool // the sample had a code in the column
	hasKnownShapes bool // some of those codes had a known shape
	numbered       bool // their rows start with a number
	usual          usualRow
	listsStock     bool // see Options.Stock
	bySverka       bool // sverka wrote the file, so its cells are properly quoted and its formulas are escaped
}

func (l layout) isTable() bool { return l.width > 1 }

// parseCell returns the codes in a cell, without the damaged ones.
func parseCell(p cis.Parser, cell string) (codes []cis.Code) {
	texts := p.Split(cell)
	if texts == nil {
		texts = []string{cell}
	}
	for _, text := range texts {
		if code, err := parse(p, text); err == nil {
			codes = append(codes, code)
		}
	}
	return codes
}

// parse is Parser.Parse, except that it does not take a column name for a code of no known shape.
func parse(p cis.Parser, cell string) (cis.Code, error) {
	code, err := p.Parse(cell)
	if err != nil {
		return code, err
	}
	if code.Shape == cis.Unrecognized && (isColumnName(cell) || joinedWords.MatchString(cell)) {
		return cis.Code{}, errHeader
	}
	return code, nil
}

// appendEntries appends an entry for each code in the row's cell of codes, or one rejection.
func (l layout) appendEntries(entries []Entry, r row) []Entry {
	texts := l.parser.Split(r.cell(l.column))
	if texts == nil {
		return append(entries, l.entry(r))
	}
	for _, text := range texts {
		entry := newEntry(l.parser, r.number, text)
		entry.Code.CIS = strings.Clone(entry.Code.CIS)
		entries = append(entries, entry)
	}
	return entries
}

func (l layout) entry(r row) Entry {
	cell := r.cell(l.column)
	if l.bySverka {
		cell = UnescapeFormula(cell)
	}
	code, err := parse(l.parser, cell)
	switch {
	case r.tooLong:
		cell = r.text
		err = errLongLine
	case cell == "":
		cell = r.text
		err = message.New("empty_cell", "no code in column %d", l.column+1)
	case err == nil && !l.bySverka && l.isSplitCode(r, code):
		err = errSplit
	}
	if err != nil {
		return Entry{Line: r.number, Text: cis.Redact(cell), Err: err, Given: cell}
	}
	if len(code.CIS) < len(r.text) {
		code.CIS = strings.Clone(code.CIS) // Otherwise the code keeps its whole line in memory, with the crypto tail.
	}
	return Entry{Line: r.number, Code: code, Given: cell}
}
