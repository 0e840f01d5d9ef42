package receipt

import (
	"context"
	"slices"
	"time"

	"sverka/internal/check"
	"sverka/internal/code/rules"
	"sverka/internal/known"
)

// outcomeWait is how long goods wait for fresh verdicts before they are moved.
const outcomeWait = 30 * time.Second

// An Outcome is what a check and its scans allow to be moved, by the newest answers.
type Outcome struct {
	// Check has the differences of its scans, if it has any.
	Check     *check.Check
	Documents *check.Documents
	// DocumentOf has each code that the documents account for, with the index of its document.
	DocumentOf map[string]int
	// Accepted are those of them that may go into stock. A box stands for its contents.
	Accepted []string
	// Absent says of each of them whether it was not scanned, if there are scans. It also has the codes
	// that the documents do not name, and whose scans were taken back: an earlier call may have accepted those.
	Absent map[string]bool
}

// Outcome waits until the check's verdicts rest on the newest answers. With judgeAgain, they rest on the newest stock too.
func (d *Desk) Outcome(ctx context.Context, id string, judgeAgain bool) (*Outcome, error) {
	waiting, stop := context.WithTimeout(ctx, outcomeWait)
	defer stop()
	if judgeAgain {
		if err := d.refresh(ctx, waiting, id); err != nil {
			return nil, err
		}
	}
	o := &Outcome{DocumentOf: map[string]int{}, Absent: map[string]bool{}}
	var undone []check.ScanRow
	err := d.whenSettled(ctx, waiting, id, (*receipt).allLines, func(r *receipt) {
		undone = slices.Clone(r.undone)
		if r.isSettled() {
			o.Check, o.Accepted = r.final(), r.accepted()
		}
	})
	if err != nil {
		return nil, err
	}
	if o.Check == nil {
		return nil, check.ErrRunning
	}
	takenBack, err := d.withContents(ctx, undone)
	if err != nil {
		return nil, err
	}
	for _, code := range takenBack {
		o.Absent[code] = true // unless it has a line again
	}
	goodsOf := map[string]int{}
	o.Documents, err = d.checks.Documents(ctx, o.Check, func(item *check.Item) {
		isQuantity := item.Has(rules.Missing) && item.CheckedAt == nil
		if item.Has(rules.Unreadable) || item.Has(rules.Extra) || isQuantity || item.Scanned && o.Check.Delivery && item.Goods == 0 {
			return
		}
		goodsOf[item.CIS] = item.Goods
		o.Absent[item.CIS] = o.Check.Matched != nil && !item.Scanned
	})
	for code, goods := range goodsOf {
		o.DocumentOf[code] = o.Documents.IndexOf(goods)
	}
	return o, err
}

// withContents returns the codes of some scans, and all that their inquiries have found inside them.
func (d *Desk) withContents(ctx context.Context, rows []check.ScanRow) (codes []string, err error) {
	inquiries := map[string]*inquiry{}
	for _, row := range rows {
		if inquiries[row.Inquiry] == nil {
			if inquiries[row.Inquiry], err = readInquiry(ctx, d.checks, row.Inquiry); err != nil {
				return nil, err
			}
		}
		codes = append(codes, inquiries[row.Inquiry].codesWithin(row.CIS)...)
	}
	return codes, nil
}

func (d *Desk) refresh(ctx, waiting context.Context, id string) error {
	stored, err := d.checks.Read(ctx, id)
	if err != nil {
		return err
	}
	if !stored.Done() {
		return check.ErrRunning
	}
	refresh, err := d.checks.Refresh(ctx, stored)
	if err != nil {
		return err
	}
	if refreshed, err := d.checks.Wait(ctx, waiting, refresh); err != nil || refreshed.Done() {
		return err
	}
	return check.ErrRunning
}

// final returns the check, with its scans if it has any.
func (r *receipt) final() *check.Check {
	if r.isScanned {
		return r.result()
	}
	return r.check
}

func isFit(reasons rules.Set) bool { return !reasons.Any(rules.Bad) && !reasons.Any(rules.Unknown) }

// accepted returns the codes that go into stock. Each was scanned itself, or in a box that the document lacks, and nothing
// in what was scanned is bad or unknown. So a box with a bad item stays out whole, unless its items were scanned one by one.
// With no scans, the document's outermost codes count as scanned.
func (r *receipt) accepted() (codes []string) {
	goes := make([]bool, len(r.codes))
	for node := range known.Node(len(r.codes)) {
		goes[node] = !r.isScanned && r.tree.Parent(node) == known.NoNode && isFit(r.codes[node].withContents)
	}
	filling, isTaken := r.fillQuantities(), map[string]bool{}
	r.eachScan(func(s *scan) {
		switch {
		case s.node != known.NoNode:
			goes[s.node] = goes[s.node] || isFit(r.codes[s.node].withContents)
		case s.found != nil && isFit(r.reasonsOf(s.found)&^rules.SetOf(rules.Extra)):
			for _, node := range s.found.listed {
				goes[node] = true
			}
			for _, u := range s.found.unlisted {
				if u.fillsQuantity && filling.markOf(u) == 0 && !isTaken[u.cis] {
					isTaken[u.cis] = true
					codes = append(codes, u.cis)
				}
			}
		}
	})
	for node := range known.Node(len(r.codes)) {
		goesByItself := goes[node]
		for box := range r.tree.Around(node) {
			goesByItself = goesByItself && !goes[box]
		}
		if goesByItself {
			codes = append(codes, r.codes[node].cis)
		}
	}
	return codes
}
