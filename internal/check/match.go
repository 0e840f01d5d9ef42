package check

import (
	"slices"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
)

// Matched counts how a delivery's scans compare with its document. It counts the codes that hold no others.
type Matched struct {
	Listed  int `json:"listed" doc:"Items in the document, with those inside its boxes"`
	Scanned int `json:"scanned" doc:"Of those, the ones that were scanned, themselves or by a box"`
	Missing int `json:"missing"`
	Extra   int `json:"extra"`
}

// A scan is a code that was scanned and not undone.
type scan struct {
	cis string // empty for the unreadable lines of a file
	key uint64
	// lookups ask about a code that the document lacks. For a box there is one for each spelling.
	lookups []*lookup
}

// A lookup is a check of scanned codes that the document lacks. Such a code may be a box of the document's items.
type lookup struct {
	id   string
	done bool
	// lines leaves out the codes that the document has.
	lines      map[uint64]Item
	children   map[uint64][]uint64
	unreadable []Item
}

// lookup returns the one in which the registry knows the code, or one that is not done.
func (s scan) lookup() *lookup {
	for _, l := range s.lookups {
		if line := l.lines[s.key]; !l.done || !line.has(rules.NotFound) {
			return l
		}
	}
	return s.lookups[0]
}

// A matching is the result of some scans against a manifest. It does not change once it is made.
type matching struct {
	*manifest
	Matched
	// A code is covered if it or a box around it was scanned, and touched if that holds for it or for anything inside it.
	covered, touched []bool
	// added are the lines of the scanned codes that the document lacks, and of their contents.
	added    []Item
	unlisted map[uint64]unlistedCode
	// awaited is a lookup that is not done.
	awaited string
	latest  []scan
}

// An unlistedCode sums up a code that the document lacks, with its contents.
type unlistedCode struct {
	product     string
	reasons     rules.Set
	units       int32
	holdsListed bool
}

// latestScans is the number of scans that a matching remembers, for undoing them.
const latestScans = 20

func match(m *manifest, scans []scan) *matching {
	r := &matching{manifest: m, covered: make([]bool, len(m.codes)), touched: make([]bool, len(m.codes)), unlisted: map[uint64]unlistedCode{}}
	for _, s := range scans {
		if id, isListed := m.byKey[s.key]; isListed {
			r.covered[id] = true
		} else if l := s.lookup(); !l.done {
			r.awaited = l.id
		} else if s.cis == "" {
			r.added = append(r.added, l.unreadable...)
		} else {
			r.open(l, s.key)
		}
	}
	r.spread()
	r.latest = slices.Clone(scans[max(0, len(scans)-latestScans):])
	return r
}

// open covers the document's codes inside a scanned code, and adds a line for each other one.
// A box is extra only if it holds nothing of the document.
func (r *matching) open(l *lookup, key uint64) unlistedCode {
	if id, isListed := r.byKey[key]; isListed {
		r.covered[id] = true
		return unlistedCode{reasons: r.codes[id].reasons, units: r.codes[id].units, holdsListed: true}
	}
	if sum, seen := r.unlisted[key]; seen {
		return sum
	}
	line, at := l.lines[key], len(r.added)
	sum := unlistedCode{product: line.Product}
	r.unlisted[key], r.added = sum, append(r.added, line)
	for _, child := range l.children[key] {
		inside := r.open(l, child)
		sum.reasons, sum.units, sum.holdsListed = sum.reasons|inside.reasons, sum.units+inside.units, sum.holdsListed || inside.holdsListed
	}
	// The contents have lines of their own, as in a document.
	own := rules.SetOf(line.Reasons...) &^ rules.SetOf(rules.BadContents)
	if !sum.holdsListed {
		own |= rules.SetOf(rules.Extra)
	}
	if len(l.children[key]) == 0 {
		sum.units = 1
		r.Extra++
	}
	r.added[at].setReasons(own)
	r.added[at].Scanned, r.added[at].Inside = true, nil
	sum.reasons |= own
	r.unlisted[key] = sum
	return sum
}

// spread passes each scan on to the contents of its code, and to the boxes around it.
func (r *matching) spread() {
	for i, c := range r.codes {
		for at := range r.outwards(nodeID(i)) {
			r.covered[i] = r.covered[i] || r.covered[at]
		}
		if r.covered[i] {
			for at := range r.outwards(nodeID(i)) {
				r.touched[at] = true
			}
		}
		if !c.isUnit {
			continue
		}
		if r.Listed++; r.covered[i] {
			r.Scanned++
		}
	}
	r.Missing = r.Listed - r.Scanned
}

func (r *matching) reasonsOf(line listedLine) rules.Set {
	if line.code == noNode || r.touched[line.code] {
		return line.reasons
	}
	return line.reasons | rules.SetOf(rules.Missing)
}

// has reports whether a code is counted already, because it or a box around it was scanned.
func (r *matching) has(key uint64) bool {
	if id, isListed := r.byKey[key]; isListed {
		return r.covered[id]
	}
	_, isOpened := r.unlisted[key]
	return isOpened
}

// describe says what a scan of the code means.
func (r *matching) describe(code string) Scan {
	s, key := Scan{CIS: code}, codeKey(code)
	var reasons rules.Set
	if id, isListed := r.byKey[key]; isListed {
		c := r.codes[id]
		reasons, s.Items, s.Product, s.Goods = c.reasons, int(c.units), c.product, int(c.goods)
	} else if c, isOpened := r.unlisted[key]; isOpened {
		reasons, s.Items, s.Product = c.reasons, int(c.units), c.product
	} else if s.Checking = true; r.parents[key] || cis.GTIN(code) == "" {
		s.Reasons = []rules.Reason{}
		return s // It may hold the document's items.
	} else {
		reasons = rules.SetOf(rules.Extra)
	}
	s.Verdict, s.Reasons = reasons.Verdict(), reasons.List()
	return s
}

// scannedByGoods returns the number of scanned items on each line of goods.
func (r *matching) scannedByGoods() []int {
	counts := make([]int, r.goods)
	for i, c := range r.codes {
		if c.goods > 0 && c.isUnit && !c.isBox && r.covered[i] {
			counts[c.goods-1]++
		}
	}
	return counts
}

// amendCheck, amendItems and amendGoods turn the document's result into that of the delivery.

func (r *matching) amendCheck(c *Check) {
	c.matching, c.Matched, c.Lines, c.Counts = r, &r.Matched, c.Lines+len(r.added), Counts{}
	var all rules.Set
	for _, line := range r.lines {
		all |= r.reasonsOf(line)
		*c.Counts.Of(r.reasonsOf(line).Verdict())++
	}
	for _, item := range r.added {
		all |= rules.SetOf(item.Reasons...)
		*c.Counts.Of(item.Verdict)++
	}
	if c.Verdict = rules.Worse(c.Verdict, all.Verdict()); r.awaited != "" {
		c.State, c.Verdict, c.EndedAt = running, "", nil
	}
}

func (r *matching) amendItems(items []Item) {
	for i := range items {
		item := &items[i]
		if id, isListed := r.byKey[codeKey(item.CIS)]; isListed && !item.has(rules.Unreadable) {
			item.Scanned = r.covered[id]
			item.setReasons(r.reasonsOf(listedLine{code: id, reasons: rules.SetOf(item.Reasons...)}))
		}
	}
}

func (r *matching) amendGoods(goods []Goods) {
	for i, n := range r.scannedByGoods() {
		goods[i].Scanned, goods[i].Counts, goods[i].reasons = &n, Counts{}, rules.SetOf(goods[i].Reasons...)
	}
	for _, line := range r.lines {
		if line.goods > 0 {
			goods[line.goods-1].reasons |= r.reasonsOf(line)
			*goods[line.goods-1].Counts.Of(r.reasonsOf(line).Verdict())++
		}
	}
	for i := range goods {
		if goods[i].reasons != 0 {
			goods[i].setReasons()
		}
	}
}

// isAccepted reports whether a code goes into stock: it was scanned, all is well with it and
// its contents, and no box around it goes there in its place.
func (r *matching) isAccepted(id nodeID) bool {
	for at := range r.outwards(id) {
		reasons := r.codes[at].reasons
		if isFit := r.covered[at] && !reasons.Any(rules.Bad) && !reasons.Any(rules.Unknown); isFit != (at == id) {
			return false
		}
	}
	return true
}
