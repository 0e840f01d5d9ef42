package importer

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const causeNoOrder = "the code has different rows, and no column says which came first: " +
	"name one that does with --column first_seen_at=NAME, lifecycle_num=NAME or id=NAME"

// openEnd is the end of a version that no other has replaced. It is later than any time that can be read.
var openEnd = time.Date(10001, 1, 1, 0, 0, 0, 0, time.UTC)

// A rowOrder compares two rows of one code.
type rowOrder func(a, b *row) int

func byNumber(a, b *row) int { return cmp.Compare(a.number, b.number) }

func byTime(a, b *row) int {
	return cmp.Or(a.stated.firstSeen.Compare(b.stated.firstSeen), a.stated.updated.Compare(b.stated.updated))
}

func byEnd(a, b *row) int { return a.validTo.Compare(b.validTo) }

func byCurrent(a, b *row) int { return oneIf(a.current) - oneIf(b.current) }

func byID(a, b *row) int { return cmp.Or(len(a.id)-len(b.id), strings.Compare(a.id, b.id)) }

// hasSerialID reports whether the row's id is a whole number. Other ids, such as UUIDs, say nothing about the order.
func (r *row) hasSerialID() bool { return r.id != "" && strings.Trim(r.id, "0123456789") == "" }

// order sorts the rows, and counts what is wrong with them. It reports false if the source leaves
// the order of two different states open. The order in which a table gives its rows means nothing.
func (c *code) order(count *Repairs) bool {
	rows := c.rows
	if len(rows) == 0 {
		return true
	}
	slices.SortFunc(rows, byNumber)
	gaps, repeats := numberingFaults(rows)
	spellings := slices.ContainsFunc(rows, func(r *row) bool { return r.spellingHash != rows[0].spellingHash })
	compare := c.chooseOrder(repeats || spellings)
	// Rows that are equal in that order still get the same places in every import.
	slices.SortFunc(rows, func(a, b *row) int { return cmp.Or(compare(a, b), byID(a, b), cmp.Compare(a.hash, b.hash)) })
	if hasTie(rows, compare) {
		return false
	}

	currents := 0
	for _, r := range rows {
		currents += oneIf(r.current)
	}
	count.NumberingGaps += oneIf(gaps)
	count.RepeatedNumbers += oneIf(repeats)
	count.Spellings += oneIf(spellings)
	count.SeveralCurrent += oneIf(currents > 1)
	count.NoCurrent += oneIf(currents < 2 && !rows[len(rows)-1].current)
	return true
}

// numberingFaults takes rows that are sorted by number.
func numberingFaults(rows []*row) (gaps, repeats bool) {
	gaps = rows[0].number > 1
	for i, r := range rows[1:] {
		if before := rows[i]; r.numbered && before.numbered {
			gaps = gaps || r.number > before.number+1
			repeats = repeats || r.number == before.number
		}
	}
	return gaps, repeats
}

// chooseOrder returns the order by the columns that all the code's states have. The rows must be sorted by number.
func (c *code) chooseOrder(numbersInDoubt bool) rowOrder {
	allStates := func(has func(*row) bool) bool {
		return !slices.ContainsFunc(c.rows, func(r *row) bool { return r.state != nil && !has(r) })
	}
	var times []rowOrder
	if allStates(func(r *row) bool { return !r.firstSeen.IsZero() }) {
		times = []rowOrder{byTime}
	}
	hints := []rowOrder{byEnd, byCurrent}
	if allStates((*row).hasSerialID) {
		hints = append(hints, byID)
	}
	numbers := []rowOrder{byNumber}
	switch {
	case !allStates(func(r *row) bool { return r.numbered }):
		return firstThatDiffers(times, hints)
	case hasTie(c.rows, byNumber): // The numbering may have started again.
		return firstThatDiffers(times, hints, numbers)
	case numbersInDoubt, slices.ContainsFunc(c.rows, func(r *row) bool { return !r.numbered }):
		return firstThatDiffers(times, numbers, hints)
	}
	return firstThatDiffers(numbers, times, hints)
}

func firstThatDiffers(groups ...[]rowOrder) rowOrder {
	orders := slices.Concat(groups...)
	return func(a, b *row) int {
		for _, order := range orders {
			if result := order(a, b); result != 0 {
				return result
			}
		}
		return 0
	}
}

// hasTie reports whether two different states share a place among the sorted rows.
func hasTie(rows []*row, compare rowOrder) bool {
	var before *row
	for _, r := range rows {
		if r.state == nil {
			continue
		}
		if before != nil && compare(before, r) == 0 && !agree(before.state, r.state) {
			return true
		}
		before = r
	}
	return false
}
