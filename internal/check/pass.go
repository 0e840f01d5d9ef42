package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readPendingPages = sql.Query("read_pending_pages")
	savePage         = sql.Query("save_page")
	setProgress      = sql.Query("set_progress")
)

var errTakenOver = errors.New("another node has worked on the check, or deleted it")

// A pass goes once through the lines of a check that have no verdict, and stores those that it could give.
// If it is cut short, the registry's answers are stored, so the next pass does not ask again.
type pass struct {
	*runner
	sorter  sorter
	pages   []loadedPage
	pending int
	judged  atomic.Int64
}

type loadedPage struct{ number, lines, pending int }

func (r *runner) judgePending(ctx context.Context) error {
	p := pass{runner: r}
	defer p.sorter.close()
	for first := 0; first < r.check.pages; first += pagesAtOnce {
		if err := p.load(ctx, first); err != nil {
			return fmt.Errorf("read the check's lines: %w", err)
		}
	}
	if err := p.sorter.judge(ctx, p.judgeGroup); err != nil {
		return err
	}
	lines := p.sorter.merge()
	for pages := range slices.Chunk(p.pages, pagesAtOnce) {
		if err := p.save(ctx, pages, lines); err != nil {
			return fmt.Errorf("store verdicts: %w", err)
		}
	}
	return nil
}

// load gives the sorter some pages that have lines with no verdict.
func (p *pass) load(ctx context.Context, first int) error {
	var (
		page     loadedPage
		text     []byte
		items    []Item
		parseErr error
	)
	addPage := func() {
		var err error
		items, err = decodePage(items[:0], text)
		parseErr = cmp.Or(parseErr, err)
		for i := range items {
			if items[i].pending() {
				p.sorter.add(&items[i])
			} else {
				p.sorter.pass(&items[i], countedBefore)
			}
		}
		page.lines = len(items)
		p.pages = append(p.pages, page)
		p.pending += page.pending
	}
	err := postgres.Send(ctx, p.pool, func(tx *postgres.Tx) {
		tx.Each([]any{&page.number, &page.pending, &text}, addPage, readPendingPages, pgx.StrictNamedArgs{
			"bucket": cis.Bucket(p.check.ID), "check_id": p.check.ID, "first_page": first, "pages": pagesAtOnce,
		})
	})
	return cmp.Or(err, parseErr)
}

// judgeGroup ends a short pass as soon as it has some verdicts, so that those show while a slow code keeps the others waiting.
func (p *pass) judgeGroup(ctx context.Context, items []*Item) (err error) {
	if len(items) == p.pending && len(items) <= maxAsked {
		p.isAwaiting, err = p.askAndJudge(ctx, items, true)
		return err
	}
	for some := range slices.Chunk(items, maxAsked) {
		if _, err := p.askAndJudge(ctx, some, false); err != nil {
			return err
		}
		if err := p.showProgress(ctx, len(some)-len(pendingOf(some))); err != nil {
			return err
		}
	}
	return nil
}

// showProgress tells those who wait for the check that so many more lines have their verdicts, though no page has them yet.
func (p *pass) showProgress(ctx context.Context, lines int) error {
	judged := p.check.Counts.Total() + int(p.judged.Add(int64(lines)))
	return postgres.Send(ctx, p.pool, func(tx *postgres.Tx) {
		tx.Queue("SET LOCAL synchronous_commit = off")
		tx.Queue(setProgress, p.check.ID, judged)
		tx.Notify(progressTopic(p.check.ID))
	})
}

// save stores those of some pages that have new verdicts, with their counts.
func (p *pass) save(ctx context.Context, pages []loadedPage, lines *merger) error {
	id := p.check.ID
	return postgres.Transact(ctx, p.pool, func(tx *postgres.Tx) error {
		var (
			given          newVerdicts
			changed, saved int
		)
		for _, before := range pages {
			after, err := lines.nextPage(before.number, before.lines)
			if err != nil {
				return err
			}
			if after.pending == before.pending {
				continue
			}
			changed++
			given.add(after.given)
			tx.Count(&saved, savePage, pgx.StrictNamedArgs{
				"bucket": cis.Bucket(id), "check_id": id, "page": after.number, "pending_before": before.pending,
				"pending": after.pending, "items": after.text,
			})
		}
		if err := tx.Flush(ctx); err != nil || changed == 0 {
			return err
		}
		if saved < changed {
			return errTakenOver
		}
		given.queueCount(tx, id)
		tx.Notify(progressTopic(id))
		return nil
	})
}
