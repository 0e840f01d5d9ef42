package feed

import (
	"context"
	"time"

	"sverka/internal/postgres"
)

const (
	// longPollInterval is how often LongPoll reads the feed if no notification comes.
	longPollInterval = time.Second
	// minSearch is how long LongPoll may read through unwanted events for a filter's first match, even if its wait is over.
	minSearch = 10 * time.Second
)

// LongPoll returns the next page of up to limit events. If there are none, it waits
// for some until the waiting context ends, and then returns an empty page.
// It acknowledges the unwanted events before the page.
func (r *Reader) LongPoll(ctx, waiting context.Context, hub *postgres.Hub, limit int) (Page, error) {
	return r.longPoll(ctx, waiting, hub, r, limit)
}

// A pager gives the pages of a selection.
type pager interface {
	next(ctx context.Context, limit int) (Page, error)
	// pass makes the next page begin after the cursor.
	pass(ctx context.Context, cursor Cursor) error
}

func (r *Reader) next(ctx context.Context, limit int) (Page, error) { return r.Fetch(ctx, limit) }

func (r *Reader) pass(ctx context.Context, cursor Cursor) error { return r.Ack(ctx, cursor) }

func (s selection) longPoll(ctx, waiting context.Context, hub *postgres.Hub, pages pager, limit int) (Page, error) {
	began := time.Now()
	for {
		waitForAnswers := hub.Subscribe(postgres.Answers)
		page, err := pages.next(ctx, limit)
		if err != nil || len(page.Events) > 0 {
			return page, err
		}
		if err := pages.pass(ctx, page.Cursor); err != nil {
			return page, err
		}
		searchedEnough := s.filter.narrows() && waiting.Err() != nil && time.Since(began) > minSearch
		if searchedEnough {
			return page, nil
		}
		if !page.More && !waitForAnswers(waiting, longPollInterval) {
			return page, nil
		}
	}
}
