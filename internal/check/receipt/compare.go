package receipt

import (
	"context"
	"slices"
	"time"

	"sverka/internal/check"
	"sverka/internal/code/rules"
	"sverka/internal/known"
)

const (
	// compareSize is the number of lines whose records are read at once.
	compareSize = 10_000
	// A document of more lines than that is compared again only after this time for each line. So a page
	// that keeps asking for the totals takes about a tenth of a core.
	comparePause = 100 * time.Microsecond
	// A refresh that no line demands begins no sooner than this after the one before, and later in a long document.
	refreshPause, refreshPausePerLine = 10 * time.Second, time.Millisecond
)

// A comparison is what the newest records say about some lines.
type comparison struct {
	now time.Time // zero if there were no lines
	// outdated has today's reasons of the lines that are out of date.
	outdated map[*line]rules.Set
}

func (d *Desk) compare(ctx context.Context, lines []*line) (comparison, error) {
	result := comparison{outdated: map[*line]rules.Set{}}
	for part := range slices.Chunk(lines, compareSize) {
		codes := make([]string, len(part))
		for i, l := range part {
			codes[i] = l.cis
		}
		records, err := known.Read(ctx, d.pool, known.Query{Codes: codes})
		if err != nil {
			return comparison{}, err
		}
		result.now = records.Now
		for _, l := range part {
			if reasons, isOutdated := l.judgeNow(records.Of(l.cis), records.Now); isOutdated {
				result.outdated[l] = reasons
			}
		}
	}
	return result, nil
}

// withCompared is Desk.with for a receipt in which the lines that pick returns were just compared with
// their records. It starts a refresh if one is needed or due, and passes its id to use, or else "".
func (d *Desk) withCompared(ctx context.Context, id string, pick func(*receipt) []*line, use func(r *receipt, refresh string) error) error {
	for isUsed := false; !isUsed; {
		err := d.with(ctx, id, func(r *receipt, stored *check.Check) error {
			document, lines := r.document, pick(r)
			r.mu.Unlock() // Other scans go on while a long document is compared.
			found, err := d.compare(ctx, lines)
			r.mu.Lock()
			if err != nil || r.document != document {
				return err
			}
			isUsed = true
			r.note(lines, found)
			refresh := ""
			if r.needsRefresh || r.isRefreshDue(found.now) {
				if refresh, err = d.checks.Refresh(ctx, stored); err != nil {
					return err
				}
			}
			return use(r, refresh)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *receipt) note(lines []*line, found comparison) {
	for _, l := range lines {
		reasons, isOutdated := found.outdated[l]
		if !isOutdated {
			delete(r.outdated, l)
			continue
		}
		r.outdated[l] = reasons
		r.needsRefresh = r.needsRefresh || l.by == r.check
	}
}

// isRefreshDue reports whether some line deserves another try, or some answer will soon be too old.
func (d *document) isRefreshDue(now time.Time) bool {
	pause := refreshPause + time.Duration(len(d.lines))*refreshPausePerLine
	if now.IsZero() || now.Sub(d.check.JudgedAt()).Abs() < pause {
		return false
	}
	isAging := d.oldestAnswer != 0 && now.Sub(time.Unix(d.oldestAnswer, 0)) > d.check.ReceivingAge()*4/5
	return d.anyUnchecked || isAging
}

// allLines returns the lines of the document and of the codes that it lacks.
func (r *receipt) allLines() []*line {
	lines := make([]*line, len(r.codes))
	for i := range r.codes {
		lines[i] = &r.codes[i].line
	}
	r.eachScan(func(s *scan) {
		if s.found != nil {
			lines = append(lines, s.found.ownLines()...)
		}
	})
	return lines
}

// allLinesSparingly returns none if comparing them now would tell little.
func (r *receipt) allLinesSparingly() []*line {
	isRecent := time.Since(r.comparedAt) < time.Duration(len(r.codes))*comparePause
	if r.needsRefresh || len(r.codes) > compareSize && isRecent {
		return nil
	}
	r.comparedAt = time.Now()
	return r.allLines()
}

// toAskAgain returns the scanned codes that the document lacks, and about which no inquiry has an answer for today.
func (r *receipt) toAskAgain() (scans []*scan) {
	isOutdated := func(l *line) bool {
		_, found := r.outdated[l]
		return found
	}
	r.eachScan(func(s *scan) {
		if s.node != known.NoNode || r.waiting[s.inquiry] != nil {
			return
		}
		if s.found == nil || slices.ContainsFunc(s.found.ownLines(), isOutdated) {
			scans = append(scans, s)
		}
	})
	return scans
}
