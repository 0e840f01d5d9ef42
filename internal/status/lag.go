package status

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/feed"
	"sverka/internal/feed/index"
	"sverka/internal/postgres"
	"sverka/sql"
)

var sumParked = sql.Query("sum_parked")

// ConsumerLag is how far a consumer is behind, all its parts together.
type ConsumerLag struct {
	Name string `json:"name"`
	feed.Lag
	Parked     int64      `json:"parked"`
	DisabledAt *time.Time `json:"disabled_at,omitempty" doc:"When a webhook's receiver answered 410 Gone, if delivery has been off since"`
}

// IndexLag is how complete an index is.
type IndexLag index.Progress

func consumers(ctx context.Context, pool *pgxpool.Pool) ([]ConsumerLag, error) {
	parts, err := feed.List(ctx, pool)
	if err != nil {
		return nil, err
	}
	var (
		parked = map[string]int64{}
		name   string
		n      int64
	)
	err = postgres.Send(ctx, pool, func(tx *postgres.Tx) { tx.Each([]any{&name, &n}, func() { parked[name] = n }, sumParked) })

	lags := []ConsumerLag{}
	for i, part := range parts {
		if i == 0 || part.Name != parts[i-1].Name {
			lags = append(lags, ConsumerLag{Name: part.Name, Parked: parked[part.Name], DisabledAt: part.DisabledAt})
		}
		lag := &lags[len(lags)-1]
		lag.Seconds = max(lag.Seconds, part.Seconds)
		lag.FellOff = lag.FellOff || part.FellOff
		if part.PartBy == "" {
			lag.Events += part.Events
		} else { // Each part goes through every event.
			lag.Events = max(lag.Events, part.Events)
		}
	}
	slices.SortStableFunc(lags, func(a, b ConsumerLag) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return lags, err
}

func indexes(ctx context.Context, pool *pgxpool.Pool) ([]IndexLag, error) {
	all, err := index.All(ctx, pool)
	if err != nil {
		return nil, err
	}
	lags := make([]IndexLag, len(all))
	for i, x := range all {
		progress, err := x.Progress(ctx)
		if err != nil {
			return nil, err
		}
		lags[i] = IndexLag(progress)
	}
	return lags, nil
}
