package files

import (
	"regexp"
	"slices"
	"strings"

	"sverka/internal/code/cis"
)

var (
	// subtotalEnd is how Excel ends the name of a group in its row of totals.
	subtotalEnd = regexp.MustCompile(`(?i)\s(итого?|total):?$`)
	// totalInName may also be a product, such as "Colgate Total".
	totalInName = regexp.MustCompile(`(?i)^(total|sum) \pL|\pL total$`)
	// amount is a quantity or a sum of money. It is too short for a bar code, and does not start as a code does.
	amount = regexp.MustCompile(`^-?(0|[1-9]\d{0,6}|[1-9]\d{0,2}([ \x{A0},.]\d{3}){1,3})([.,]\d{1,3})?$`)
	rule   = regexp.MustCompile("^[\\s;,|+]*[-=_*`]{3}[-=_*`\\s;,|+]*$")
	// signatureWord starts a line below a report.
	signatureWord = regexp.MustCompile(`(?i)^(ответственн\pL+|исполнитель|руководитель|директор|(главный )?бухгалтер|кладовщик|` +
		`материально ответственн\pL+|м\. ?п\.|подпись|сдал|принял|составил|проверил|(отч[её]т )?сформирован\pL?|дата|инн|` +
		`signature|signed|generated|printed)([\s:(_]|$)`)
)

// A stockTable follows the rows of a table of stock. It gives each entry its place and its
// company, and tells goods that have no code from totals and repeated headers.
type stockTable struct {
	layout         layout
	others         *otherColumns
	headerLine     int
	place, account mergedColumn
	headings       map[string]bool // the rows above the goods, by their keys
	above          rowAbove
	// pastGoods is set from a signature to the next code.
	pastGoods bool
}

func newStockTable(l layout, others *otherColumns, chosen chosenColumns, headerLine int) *stockTable {
	return &stockTable{
		layout:     l,
		others:     others,
		headerLine: headerLine,
		place:      mergedColumn{number: chosen.place},
		account:    mergedColumn{number: chosen.account},
		headings:   map[string]bool{},
	}
}

// isUncodedGoods reports whether a row that lacks a code is a part of the table, even if no code stands above it.
func (t *stockTable) isUncodedGoods(r row) bool {
	switch {
	case r.number <= t.headerLine, !t.layout.lacksCode(r):
		return false
	case t.headerLine > 0:
		return true
	}
	isLabel := strings.HasSuffix(r.cell(0), ":")
	return r.filled() > 1 && !isLabel && !r.has(detailsWord) && !r.isSignature()
}

// readHeading takes note of a title or a header, which may come again on each page.
func (t *stockTable) readHeading(r row) {
	if t.layout.listsStock && len(t.headings) < sampleLines {
		t.headings[r.key()] = true
	}
	t.above = rowAbove{cells: len(r.cells)}
	t.endMergedCells()
}

// read returns a row's entries with their place and company. For a row of totals or
// a repeated heading it returns none. It must be given every row that is no heading, in order.
func (t *stockTable) read(r row, entries []Entry) []Entry {
	first := entries[0]
	switch {
	case !t.layout.listsStock, first.Cut:
	case first.Err == nil:
		t.pastGoods = false
	case t.headings[r.key()], r.isRule():
		t.pastGoods = false
		t.endMergedCells()
		return nil
	case t.layout.isSubtotal(r):
		t.readTotals(r)
		return nil
	case t.pastGoods, r.isSignature():
		t.pastGoods = true
		t.endMergedCells()
		return entries
	case r.tooLong, r.namesCodes() && !t.layout.lacksCode(r):
		t.endMergedCells()
		return entries
	}
	switch {
	case t.layout.listsStock && !first.Cut && t.isCut(r, first):
		return []Entry{{Line: r.number, Text: cis.Redact(first.Given), Err: errCut, Cut: true}}
	case first.Err != nil && !first.Cut && t.layout.lacksCode(r) && !t.others.haveCode(r):
		entries[0] = Entry{Line: r.number, NoCode: true}
	}
	place := t.place.read(r)
	account := t.account.read(r)
	for i := range entries {
		entries[i].Place = place
		entries[i].Account = account
	}
	t.above = rowAbove{text: r.text, cells: len(r.cells), hasCode: first.Err == nil}
	return entries
}

func (t *stockTable) endMergedCells() {
	t.place.end()
	t.account.end()
}

// readTotals ends the merged cells that a row of totals closes. The totals of a product
// lie inside its place's cell, and those of a place lie inside its company's.
func (t *stockTable) readTotals(r row) {
	at := slices.IndexFunc(r.cells, saysTotals)
	label := readable(r.cells[at])
	closes := func(c mergedColumn) bool { return at < c.number || r.cellAt(c.number) != "" }
	if closes(t.account) {
		t.account.end()
	}
	namesGroup := len(strings.Fields(label)) > 1
	namesPlace := anyPlaceWord.MatchString(label) || strings.Contains(nameKey(label), nameKey(t.place.text))
	if closes(t.place) || !namesGroup || namesPlace {
		t.place.end()
	}
}

// isSubtotal reports whether a row of a stock table has a word for totals, and nothing that may be left of a code.
func (l layout) isSubtotal(r row) bool {
	at := slices.IndexFunc(r.firstCells(), saysTotals)
	if at < 0 || r.showsCode(l.parser) {
		return false
	}
	if totalInName.MatchString(r.cells[at]) && !r.hasOnlyAmountsBeside(at+1) {
		return false
	}
	cell := r.cell(l.column)
	return l.lacksCode(r) || saysTotals(cell) || amount.MatchString(readable(cell))
}

func saysTotals(cell string) bool {
	text := readable(cell)
	return totalsWord.MatchString(text) || subtotalEnd.MatchString(text)
}

func (r row) isSignature() bool { return signatureWord.MatchString(readable(r.cell(0))) }

// isRule reports whether a row only draws a line, as under a header in a text report.
func (r row) isRule() bool { return !r.tooLong && rule.MatchString(r.text) }

// key returns the text by which two headings are compared.
func (r row) key() string { return nameKey(strings.Join(r.cells[:r.width()], ";")) }
