package receipt

import (
	"sverka/internal/check"
	"sverka/internal/code/rules"
	"sverka/internal/known"
)

// A tally counts what has arrived against a document. Each change costs as much as the scanned
// code has contents, however long the document is.
type tally struct {
	*document
	// covers counts, for each code, the scans of it and of the boxes around it.
	covers []int32
	// touches counts the covered codes among a code and its contents. With none, the code is missing.
	touches []int32
	// unlisted are the codes that have arrived and that the document lacks.
	unlisted map[known.Key]*arrival

	matched check.Matched
	counts  rules.Counts // of all lines
	byGoods []int        // the scanned items on each line of goods
	// filling adds to those the goods by quantity. It is nil until it is made for the present scans.
	filling *filling
}

// An arrival is an unlisted code, as the last scan that brought it has found it.
type arrival struct {
	*unlistedCode
	scans int
}

func newTally(d *document) *tally {
	return &tally{
		document: d,
		covers:   make([]int32, len(d.codes)),
		touches:  make([]int32, len(d.codes)),
		unlisted: map[known.Key]*arrival{},
		matched:  check.Matched{Listed: d.units, Missing: d.units},
		counts:   rules.Counts{Bad: len(d.lines) + len(d.unreadable)},
		byGoods:  make([]int, len(d.goods)),
	}
}

// A sign says whether a scan is added or taken back.
type sign int32

const (
	plus  sign = 1
	minus sign = -1
)

// step changes a count, and reports whether it has left 0 or come to it.
func (s sign) step(count *int32) bool {
	*count += int32(s)
	return *count == 0 || *count == int32(s)
}

// cover counts a scan of one of the document's codes, with its contents.
func (t *tally) cover(scanned known.Node, s sign) {
	for _, node := range t.tree.WithContents(scanned) {
		if !s.step(&t.covers[node]) {
			continue
		}
		t.countUnit(&t.codes[node], s)
		t.touchWithBoxes(node, s)
	}
}

func (t *tally) touchWithBoxes(node known.Node, s sign) {
	t.touch(node, s)
	for box := range t.tree.Around(node) {
		t.touch(box, s)
	}
}

func (t *tally) countUnit(code *listedCode, s sign) {
	if !code.isUnit {
		return
	}
	t.matched.Scanned += int(s)
	if code.goods > 0 && !code.isBox {
		t.byGoods[code.goods-1] += int(s)
	}
}

// touch moves a code's lines between missing, which is bad, and their own verdicts.
func (t *tally) touch(node known.Node, s sign) {
	if !s.step(&t.touches[node]) {
		return
	}
	if t.codes[node].isUnit {
		t.matched.Missing -= int(s)
	}
	verdicts := &t.codes[node].verdicts
	t.counts.Bad -= int(s) * verdicts.Total()
	for _, v := range rules.Verdicts {
		*t.counts.Of(v) += int(s) * *verdicts.Of(v)
	}
}

// count counts the scan of a code that the document lacks.
func (t *tally) count(f *finding, s sign) {
	t.filling = nil
	for _, node := range f.listed {
		t.cover(node, s)
	}
	for _, scanned := range f.misscanned {
		for _, node := range t.tree.WithContents(scanned) {
			t.touchWithBoxes(node, s)
		}
	}
	for _, u := range f.unlisted {
		if u.item.Has(rules.Unreadable) {
			t.countUnlisted(u, s)
		} else {
			t.arrive(u, s)
		}
	}
}

// arrive counts an unlisted code once, however many scans have brought it.
func (t *tally) arrive(u *unlistedCode, s sign) {
	key := known.KeyOf(u.cis)
	a := t.unlisted[key]
	if a == nil {
		a = new(arrival)
		t.unlisted[key] = a
	} else {
		t.countUnlisted(a.unlistedCode, minus)
	}
	a.scans += int(s)
	if s == plus {
		a.unlistedCode = u
	}
	if a.scans == 0 {
		delete(t.unlisted, key)
	} else {
		t.countUnlisted(a.unlistedCode, plus)
	}
}

func (t *tally) countUnlisted(u *unlistedCode, s sign) {
	if u.fillsQuantity {
		return // The filling counts it.
	}
	*t.counts.Of(u.item.Verdict) += int(s)
	if u.isUnit && u.mark.Has(rules.Extra) {
		t.matched.Extra += int(s)
	}
}
