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
//
// With mayAck it acknowledges the unwanted events before the page. Otherwise only the page's cursor passes them,
// so that a caller who may only read cannot make a consumer miss events.
func (r *Reader) LongPoll(ctx, waiting context.Context, hub *postgres.Hub, limit int, mayAck bool) (Page, error) {
	began := time.Now()
	for {
		waitForAnswers := hub.Subscribe(postgres.Answers)
		page, err := r.Fetch(ctx, limit)
		if err != nil || len(page.Events) > 0 {
			return page, err
		}
		if !mayAck {
			r.passed = page.Cursor
		} else if err := r.Ack(ctx, page.Cursor); err != nil {
			return page, err
		}
		searchedEnough := r.filter.narrows() && waiting.Err() != nil && time.Since(began) > minSearch
		if searchedEnough {
			return page, nil
		}
		if !page.More && !waitForAnswers(waiting, longPollInterval) {
			return page, nil
		}
	}
}
