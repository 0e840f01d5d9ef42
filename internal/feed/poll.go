package feed

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
)

// longPollInterval is how often LongPoll reads the feed if no notification comes.
const longPollInterval = time.Second

// LongPoll returns the consumer's next page of up to limit events. If there are none, it waits
// for some until the waiting context ends, and then returns an empty page.
func (c Consumer) LongPoll(ctx, waiting context.Context, pool *pgxpool.Pool, hub *postgres.Hub, limit int) (Page, error) {
	reader, err := c.Open(ctx, pool, false)
	if err != nil {
		return Page{}, err
	}
	defer reader.Close()
	for {
		waitForAnswers := hub.Subscribe(postgres.Answers)
		page, err := reader.Fetch(ctx, limit)
		if err != nil || len(page.Events) > 0 {
			return page, err
		}
		// An empty page may have skipped the events of other parts, which need not be read again.
		if err := reader.Ack(ctx, page.Cursor); err != nil {
			return page, err
		}
		if !page.More && !waitForAnswers(waiting, longPollInterval) {
			return page, nil
		}
	}
}
