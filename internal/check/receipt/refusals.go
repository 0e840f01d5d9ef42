package receipt

import (
	"slices"

	"sverka/internal/code/rules"
	"sverka/internal/known"
)

// A reply lists refusals, and the faults in each box, up to these limits.
const (
	maxRefusals = 100
	maxFaults   = 20
)

// A Fault is a code inside a scanned box, because of which the box is refused.
type Fault struct {
	CIS     string         `json:"cis"`
	Product string         `json:"product,omitempty"`
	Reasons []rules.Reason `json:"reasons" nullable:"false"`
}

// doubtful returns the scans whose goods may be unfit. Its cost does not grow with the sound scans of the document's codes.
func (r *receipt) doubtful() (scans []*scan) {
	if r.needsRefresh {
		r.eachScan(func(s *scan) { scans = append(scans, s) })
		return scans
	}
	r.suspects = slices.DeleteFunc(r.suspects, func(s *scan) bool { return len(s.marks) == 0 })
	return r.suspects
}

// sortOut returns the scans whose goods may not be taken, the newest first, and counts those that have no verdict yet.
func (r *receipt) sortOut() (refused []*scan, unanswered int) {
	for _, s := range r.doubtful() {
		switch reasons, isKnown := r.reasonsOfScan(s); {
		case s.cis == "":
		case reasons.Any(rules.Bad):
			refused = append(refused, s)
		case !isKnown || reasons.Has(rules.NotChecked):
			unanswered++
		case !isFit(reasons):
			refused = append(refused, s)
		}
	}
	slices.SortFunc(refused, func(a, b *scan) int { return b.lastMark - a.lastMark })
	return refused, unanswered
}

// eachInside visits the lines of all that a scanned code holds, with today's reasons.
func (r *receipt) eachInside(s *scan, visit func(l *line, product string, reasons rules.Set)) {
	outermost := []known.Node{s.node}
	if s.node == known.NoNode {
		if s.found == nil || len(s.found.unlisted) == 0 {
			return
		}
		outermost = s.found.listed
		for _, u := range s.found.unlisted[1:] {
			visit(&u.line, u.item.Product, r.reasonsOfUnlisted(u))
		}
	}
	for _, top := range outermost {
		for _, node := range r.tree.WithContents(top) {
			if code := &r.codes[node]; node != s.node {
				visit(&code.line, code.product, r.reasonsToday(&code.line))
			}
		}
	}
}

// addFaults says which of a box's contents are unfit. A box among them does not count for what it holds.
func (r *receipt) addFaults(answer *Scan, s *scan) {
	r.eachInside(s, func(l *line, product string, reasons rules.Set) {
		if isFit(reasons&^notChecked) || l.holdsAny {
			return
		}
		answer.Faulty++
		if answer.Faulty <= maxFaults {
			answer.Faults = append(answer.Faults, Fault{l.cis, product, reasons.List()})
		}
	})
}

// coversOfRefused counts, for each code, the refused boxes around it that were scanned.
func (r *receipt) coversOfRefused(refused []*scan) map[known.Key]int {
	covers := map[known.Key]int{}
	for _, s := range refused {
		r.eachInside(s, func(l *line, _ string, _ rules.Set) { covers[known.KeyOf(l.cis)]++ })
	}
	return covers
}

// boxesAround counts the scanned boxes that hold a scanned code.
func (r *receipt) boxesAround(s *scan) int {
	if s.node != known.NoNode {
		return int(r.covers[s.node]) - 1
	}
	switch a := r.unlisted[known.KeyOf(s.cis)]; {
	case a == nil:
		return 0
	case s.found == nil:
		return a.scans
	default:
		return a.scans - 1
	}
}
