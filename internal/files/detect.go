package files

import (
	"cmp"
	"io"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

// chooseSeparator finds the separator in a sample of lines.
func (f file) chooseSeparator(sample []line) splitSample {
	if sample[0].cells != nil {
		return trySeparator(sample, ";", f.Parser) // When Excel opens a list, it splits codes into cells at ";".
	}
	best := trySeparator(sample, wholeLines, f.Parser)
	for separator := range strings.SplitSeq(separators, "") {
		if !slices.ContainsFunc(sample, func(l line) bool { return strings.Contains(l.text, separator) }) {
			continue
		}
		r := trySeparator(sample, separator, f.Parser)
		lastNamedColumn := max(f.chosen.codes, f.chosen.place, f.chosen.account)
		r.cutsSerials = lastNamedColumn == 0 && r.isListOfSerials(f.Parser)
		if r.isBetterThan(best, r.isTable() || r.hasWideHeader || lastNamedColumn > 1) {
			best = r
		}
	}
	return best
}

// isBetterThan reports whether r gives more codes of a known shape. Whole lines of a table can parse as
// codes too: a short code and its price are as long as a longer code, and any text after a GS
// looks like a crypto tail. So on equal counts a table wins, unless it cuts the serials of a plain list.
func (r splitSample) isBetterThan(best splitSample, isTable bool) bool {
	if gain := r.known - best.known; gain != 0 {
		// A small gain may be chance: cutting at a comma gives some serials of an unlisted length a listed one.
		return gain > 0 && (isTable || 2*gain > best.unlisted)
	}
	if best.separator == wholeLines && r.cutsSerials {
		return false
	}
	return isTable && (best.separator == wholeLines || r.unlisted > best.unlisted)
}

// layout chooses the column of codes, unless the user has chosen one.
func (r splitSample) layout(p cis.Parser, chosen int) (layout, error) {
	l := layout{parser: p, separator: r.separator, column: chosen - 1}
	if chosen == 0 {
		column, err := r.findColumn()
		if err != nil {
			return layout{}, err
		}
		l.column = column
	}
	if c := r.columns[l.column]; c != nil && len(c.widths) > 0 {
		slices.Sort(c.widths)
		l.width = c.widths[(len(c.widths)-1)/2] // the median
		l.hasCodes = true
		l.hasKnownShapes = c.hasKnownShapes()
		l.numbered = l.column > 0 && c.hasKnownShapes() && c.unnumbered == 0
	}
	return l, nil
}

// A splitSample is what a sample holds when it is split at one separator.
type splitSample struct {
	lines           []line
	separator       string
	rows            int
	multiCellRows   int  // rows of more than one cell
	tableRows       int  // rows of more than one cell that is not empty
	known, unlisted int  // codes of a known shape, and items with a serial of an unlisted length
	showsCodes      bool // something in it can only be a code, even if it is damaged
	hasWideHeader   bool // a row of several cells names a column of codes
	cutsSerials     bool // see isListOfSerials
	columns         map[int]*column
}

type column struct {
	items      map[string]bool
	boxes      map[string]bool // of a known shape
	possible   map[string]bool // all codes, and the cells that are clearly damaged codes
	codes      int             // without the others
	damaged    int
	fragments  int   // damaged cells that can only be codes
	numbered   int   // codes with a number in them
	unnumbered int   // codes of a known shape whose row does not start with a number
	inTable    int   // codes that have other text in their row
	others     int   // cells that are clearly something else, such as GUIDs
	widths     []int // for each code, the width of its row

	name name
}

var fourDigits = regexp.MustCompile(`\d{4}`)

func (r splitSample) eachRow() iter.Seq[row] {
	lines := lineReader{ahead: r.lines, err: io.EOF}
	return lines.rows(r.separator)
}

func trySeparator(sample []line, separator string, p cis.Parser) splitSample {
	r := splitSample{lines: sample, separator: separator, columns: map[int]*column{}}
	names := map[int]name{}
	for row := range r.eachRow() {
		isAboveCodes := r.known+r.unlisted == 0
		for i, cell := range row.firstCells() {
			codes := parseCell(p, cell)
			switch {
			case len(codes) > 0 || cell == "":
			case damagedCode.MatchString(cell):
				r.column(i).addDamaged(cell)
			case isAboveCodes:
				names[i] = names[i].with(cell, row)
			}
			for _, code := range codes {
				r.column(i).add(code, row)
				if code.Shape.Known() {
					r.known++
				} else if code.Shape == cis.UnlistedItem {
					r.unlisted++
				}
			}
		}
		r.rows++
		if len(row.cells) > 1 {
			r.multiCellRows++
		}
		if row.filled() > 1 {
			r.tableRows++
			r.hasWideHeader = r.hasWideHeader || isAboveCodes && row.namesCodes()
		}
	}
	for i, c := range r.columns {
		c.name = names[i]
	}
	r.showsCodes = r.known > 0 || slices.ContainsFunc(sample, line.looksLikeCode)
	return r
}

func (r splitSample) column(i int) *column {
	if r.columns[i] == nil {
		r.columns[i] = &column{items: map[string]bool{}, boxes: map[string]bool{}, possible: map[string]bool{}}
	}
	return r.columns[i]
}

func (c *column) add(code cis.Code, r row) {
	c.widths = append(c.widths, r.width())
	if code.Shape == cis.Unrecognized && isOtherText(code.CIS) {
		c.others++
		return
	}
	c.codes++
	c.possible[code.CIS] = true
	if r.filled() > 1 {
		c.inTable++
	}
	if code.Shape != cis.Unrecognized && !rowNumber.MatchString(r.cell(0)) {
		c.unnumbered++
	}
	switch {
	case code.Shape.IsItem():
		c.items[code.CIS] = true
	case code.Shape == cis.Box:
		c.boxes[code.CIS] = true
	case fourDigits.MatchString(code.CIS):
		c.numbered++
	}
}

func (c *column) addDamaged(cell string) {
	if isOtherText(cell) {
		c.others++
		return
	}
	c.damaged++
	if codeFragment.MatchString(cell) {
		c.fragments++
	}
	if longNumber.MatchString(cell) {
		c.possible[cell] = true
	}
}

// repeats reports whether a code stands in the column twice or more on average, as a pack does beside its items.
func (c *column) repeats() bool {
	return len(c.widths) > 0 && len(c.widths) >= 2*len(c.possible)
}

// isListOfSerials reports whether each line is a whole code of a known shape, and the separator is a part of some
// serial. What follows it there must not be a price or a count.
func (r splitSample) isListOfSerials(p cis.Parser) (found bool) {
	for _, l := range r.lines {
		code, _ := p.Parse(l.text)
		if !code.Shape.Known() {
			return false
		}
		_, rest, _ := strings.Cut(code.CIS, r.separator)
		found = found || strings.ContainsFunc(rest, unicode.IsLetter)
	}
	return found
}

// isTable reports whether the separator is too common to be part of the codes.
func (r splitSample) isTable() bool {
	return 2*r.multiCellRows > r.rows && (r.multiCellRows > 1 || r.separator == "\t")
}

// rank returns the columns' numbers, the likeliest first. Items count before boxes, and those before other
// text, since any long article number is accepted as a code of no known shape. If there are no codes at
// all, damaged ones count, so that rejections give the true cause. Columns of parents and children come last.
func (r splitSample) rank() []int {
	order := slices.Sorted(maps.Keys(r.columns))
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := r.columns[j], r.columns[i]
		return cmp.Or(
			compareBools(a.holdsOwnCodes(), b.holdsOwnCodes()),
			len(a.items)-len(b.items),
			len(a.boxes)-len(b.boxes),
			a.fragments-b.fragments,
			len(a.possible)-len(b.possible),
			a.damaged-b.damaged,
		)
	})
	return order
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// bestColumn returns the likeliest column, or an empty one.
func (r splitSample) bestColumn() *column {
	if len(r.columns) == 0 {
		return &column{}
	}
	return r.columns[r.rank()[0]]
}

// findColumn returns the number of the likeliest column, unless another is as likely.
func (r splitSample) findColumn() (int, error) {
	order := r.rank()
	if len(order) == 0 {
		return 0, nil
	}
	first := order[0]
	for _, i := range order[1:] {
		if r.columns[i].competesWith(r.columns[first]) {
			return 0, message.New("two_columns", "columns %d and %d could both hold the codes: choose one with --column",
				min(i, first)+1, max(i, first)+1)
		}
	}
	return first, nil
}

// competesWith reports whether c may be the column of codes too. Either it has as many other codes as
// the best column, or it has so many more possible codes that the best column may list their packs.
func (c *column) competesWith(best *column) bool {
	switch {
	case maps.Equal(c.possible, best.possible): // such as a full code and its identity
		return false
	case c.name == relatives && best.name != relatives:
		return false
	case !c.holdsCodes() && (best.isNamed() || !best.repeats()):
		return false
	case len(best.items) > 0:
		return len(c.items) == len(best.items) || len(c.possible)-len(c.boxes) > 2*len(best.possible)
	case len(best.boxes) > 0:
		return len(c.boxes) == len(best.boxes) || len(c.possible) > 2*len(best.possible)
	}
	return len(c.possible) == len(best.possible)
}
