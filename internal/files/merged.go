package files

// A mergedColumn is a column of places or of companies. A merged cell has its text only in
// its first row, so an empty cell takes the text above it.
type mergedColumn struct {
	number int    // counted from 1, or 0 if the table has no such column
	cell   string // the last one that was not empty, as the file has it
	text   string // the same in UTF-8

	filledCells, emptyCells int
}

// read returns the text that holds for the row.
func (c *mergedColumn) read(r row) string {
	cell := r.cellAt(c.number)
	if cell == "" {
		c.emptyCells++
		return c.text
	}
	c.filledCells++
	if cell != c.cell {
		c.cell = cell
		c.text = readable(cell)
	}
	return c.text
}

// end keeps the rows below from taking the text above.
func (c *mergedColumn) end() {
	c.cell = ""
	c.text = ""
}
