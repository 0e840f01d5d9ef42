package receipt

import (
	"container/list"
	"context"
	"slices"
	"sync"
	"time"

	"sverka/internal/check"
	"sverka/internal/code/rules"
	"sverka/internal/known"
)

// A receipt is a check's document and scans, as one process has read them. The database has them
// all, so any process can take the next scan. When the check is refreshed, the receipt is read anew.
type receipt struct {
	mu sync.Mutex
	*tally
	isScanned bool // scanning has begun
	rowsRead  int  // of the log of scans
	scans     map[known.Key]*list.Element
	order     list.List // of *scan, the oldest first
	// marks are all that were made, the oldest first.
	marks    []*mark
	markByID map[string]*mark
	// suspects are the scans of unfit codes, and of those that the document lacks.
	suspects []*scan
	// undone are the scans of codes that the document lacks, which were taken back.
	undone []check.ScanRow

	// waiting are the scans whose inquiries are not done, by those inquiries.
	waiting map[string][]*scan
	// outdated has today's reasons of the lines that were found to be out of date.
	outdated map[*line]rules.Set
	// needsRefresh is set if some of those lines are the document's.
	needsRefresh bool
	comparedAt   time.Time // when all lines were last compared with their records
}

// A scan is a code that was scanned and not undone.
type scan struct {
	cis  string     // empty for the unreadable lines of a file
	node known.Node // NoNode if the document lacks it
	// inquiry is the newest one about an unlisted code, and found is what the last finished one has said.
	inquiry string
	found   *finding

	marks      []*mark
	lastMark   int // the place of its newest mark among the receipt's
	isSetAside bool
}

// catchUp reads what has been stored since the last call. The caller holds the lock.
func (r *receipt) catchUp(ctx context.Context, checks *check.Checker, stored *check.Check) error {
	if r.tally == nil || !stored.JudgedAt().Equal(r.check.JudgedAt()) {
		d, err := readDocument(ctx, checks, stored)
		if err != nil {
			return err
		}
		r.begin(d)
	}
	rows, hasBegun := stored.ScanRows()
	r.isScanned = r.isScanned || hasBegun
	if rows > r.rowsRead {
		added, err := checks.ReadScanRows(ctx, stored.ID, r.rowsRead)
		if err != nil {
			return err
		}
		for _, row := range added {
			r.apply(row)
		}
		r.rowsRead += len(added)
	}
	return r.takeInquiries(ctx, checks)
}

func (r *receipt) begin(d *document) {
	r.tally = newTally(d)
	r.rowsRead = 0
	r.scans = map[known.Key]*list.Element{}
	r.order.Init()
	r.marks, r.suspects, r.undone = nil, nil, nil
	r.markByID = map[string]*mark{}
	r.waiting = map[string][]*scan{}
	r.outdated = map[*line]rules.Set{}
	r.needsRefresh = false
	r.comparedAt = time.Time{}
}

func (r *receipt) scanOf(code string) *scan {
	if element := r.scans[known.KeyOf(code)]; element != nil {
		return element.Value.(*scan)
	}
	return nil
}

func (r *receipt) countScan(s *scan, sign sign) {
	switch {
	case s.node != known.NoNode:
		r.cover(s.node, sign)
	case s.found != nil:
		r.count(s.found, sign)
	}
}

// takeInquiries counts the scans whose inquiries have ended.
func (r *receipt) takeInquiries(ctx context.Context, checks *check.Checker) error {
	for id, scans := range r.waiting {
		scans = slices.DeleteFunc(slices.Clone(scans), func(s *scan) bool { return s.inquiry != id })
		if len(scans) == 0 {
			delete(r.waiting, id)
			continue
		}
		q, err := readInquiry(ctx, checks, id)
		if err != nil {
			return err
		}
		if q == nil {
			continue
		}
		for _, s := range scans {
			r.countScan(s, minus)
			s.found = q.find(r.document, s.cis)
			r.countScan(s, plus)
		}
		delete(r.waiting, id)
	}
	return nil
}

// eachScan visits the scans, the oldest first.
func (r *receipt) eachScan(visit func(*scan)) {
	for element := r.order.Front(); element != nil; element = element.Next() {
		visit(element.Value.(*scan))
	}
}

// eachUnlisted visits each line that the document lacks once, in the order of the scans.
func (r *receipt) eachUnlisted(visit func(*unlistedCode)) {
	isVisited := map[known.Key]bool{}
	r.eachScan(func(s *scan) {
		if s.found == nil {
			return
		}
		for _, u := range s.found.unlisted {
			switch key := known.KeyOf(u.cis); {
			case u.item.Has(rules.Unreadable):
				visit(u)
			case !isVisited[key]:
				isVisited[key] = true
				visit(r.unlisted[key].unlistedCode)
			}
		}
	})
}

// linesOf returns the lines that a scan's verdict rests on.
func (r *receipt) linesOf(s *scan) []*line {
	switch {
	case s.node != known.NoNode:
		return r.linesWithin(s.node)
	case s.found != nil:
		lines := s.found.ownLines()
		for _, node := range s.found.listed {
			lines = append(lines, r.linesWithin(node)...)
		}
		return lines
	}
	return nil
}

// anyInquiry returns the id of an inquiry that is not done, or "".
func (r *receipt) anyInquiry() string {
	for id := range r.waiting {
		return id
	}
	return ""
}

// isSettled reports whether the result rests on today's answers, as far as the receipt knows.
func (r *receipt) isSettled() bool { return !r.needsRefresh && len(r.waiting) == 0 }
