package files

import (
	"fmt"
	"slices"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

// otherColumns watches the columns beside the column of codes, so that the user hears of codes in them.
type otherColumns struct {
	layout  layout
	chosen  bool // the user named the column of codes
	columns []otherColumn
}

type otherColumn struct {
	// inUse is set if the column has text in a row with a code. If it has none, it is a second place
	// for a row's code, like the column of boxes in the registry's upload templates.
	inUse bool
	// related is set for a column of the packs around the codes, or of their contents.
	related bool
	// holdsCodes is set if text of no known shape counts as a code in this column.
	holdsCodes bool

	unread int
	first  Entry // of the unread codes
}

func newOtherColumns(l layout, sample splitSample, chosen bool) *otherColumns {
	o := &otherColumns{layout: l, chosen: chosen}
	for row := range sample.eachRow() {
		if len(parseCell(l.parser, row.cell(l.column))) > 0 {
			o.markInUse(row)
		}
	}
	for i, c := range sample.columns {
		o.at(i).related = c.repeats()
		o.at(i).holdsCodes = c.holdsCodes()
	}
	return o
}

func (o *otherColumns) at(i int) *otherColumn {
	if missing := i + 1 - len(o.columns); missing > 0 {
		o.columns = append(o.columns, make([]otherColumn, missing)...)
	}
	return &o.columns[i]
}

func (o *otherColumns) markInUse(r row) {
	for i, cell := range r.firstCells() {
		if cell != "" {
			o.at(i).inUse = true
		}
	}
}

func (o *otherColumns) readHeading(r row) {
	for i, cell := range r.firstCells() {
		if relatedColumn.MatchString(readable(cell)) {
			o.at(i).related = true
		}
		if namesMarkingCodes(cell) {
			o.at(i).holdsCodes = true
		}
	}
}

// read returns the row's entries, given those from the column of codes. It counts the codes that they leave out.
func (o *otherColumns) read(r row, entries []Entry) []Entry {
	if len(r.cells) == 1 && o.layout.column == 0 {
		return entries
	}
	if entries[0].Err == nil {
		o.markInUse(r)
	} else {
		entries = o.readSecondPlace(r, entries)
	}
	if entries[0].Err != nil {
		return entries // The rejection already points to the row.
	}
	for i, cell := range r.firstCells() {
		if i == o.layout.column || !cis.MayHoldCode(cell) || o.at(i).related {
			continue
		}
		for _, code := range parseCell(o.layout.parser, cell) {
			isTaken := slices.ContainsFunc(entries, func(e Entry) bool { return e.Code == code })
			isTheirBox := code.Shape == cis.Box && entries[0].Code.Shape != cis.Box
			if code.Shape == cis.Unrecognized || isTaken || isTheirBox {
				continue
			}
			c := o.at(i)
			if c.unread == 0 {
				c.first = Entry{Line: r.number, Text: cis.Redact(code.CIS)}
			}
			c.unread++
		}
	}
	return entries
}

// readSecondPlace looks for the row's code in the columns that other rows leave empty.
func (o *otherColumns) readSecondPlace(r row, rejected []Entry) []Entry {
	own := r.cell(o.layout.column)
	if o.chosen || len(rejected) > 1 || damagedCode.MatchString(own) {
		return rejected
	}
	for i, cell := range r.firstCells() {
		codes := parseCell(o.layout.parser, cell)
		if len(codes) == 0 || o.at(i).inUse {
			continue
		}
		if own == "" && o.at(i).holdsCodes || codes[0].Shape != cis.Unrecognized {
			second := o.layout
			second.column = i
			return second.appendEntries(nil, r)
		}
	}
	return rejected
}

// haveCode reports whether the row has a code of any shape in a column that is known to hold codes.
func (o *otherColumns) haveCode(r row) bool {
	for i, c := range o.columns {
		if c.holdsCodes && len(parseCell(o.layout.parser, r.cell(i))) > 0 {
			return true
		}
	}
	return false
}

// report gives a rejection for each column with unread codes. If the user chose another column, it gives only a note.
func (o *otherColumns) report(f file) error {
	for i, c := range o.columns {
		if c.unread == 0 {
			continue
		}
		entry := c.first
		unread := message.New("unread_column", "codes that were not read: %d; their column is %d, and not column %d",
			c.unread, i+1, o.layout.column+1)
		if o.chosen {
			f.skip(entry.Line, unread)
			continue
		}
		entry.Err = fmt.Errorf("%w; choose a column with --column", unread)
		if err := f.emit(entry); err != nil {
			return err
		}
	}
	return nil
}
