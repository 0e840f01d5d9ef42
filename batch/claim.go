package batch

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"sverka/api"
	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	claimWaiting   = sql.Query("claim_waiting")
	claimProcessed = sql.Query("claim_processed")
	takeLease      = sql.Query("take_lease")
)

// Want says what a claim may take.
type Want struct {
	// Lanes are drawn on in this order until the batch is full.
	Lanes []Lane
	// UrgentOnly leaves the new lane's other codes alone, and NoUrgent its urgent ones.
	UrgentOnly, NoUrgent bool
	// Due is what the recheck lane holds beside its retries.
	Due Due
	// Size is the most codes to take, api.MaxCodes by default.
	Size int
	// Owns, if set, names the buckets to draw on before the others.
	Owns func(bucket int16) bool
}

// sweep is what one claim leaves for the next.
type sweep struct {
	// next is the bucket at which each lane's next claim starts. Moving on after every
	// batch walks the table once, in the order in which intake wrote it.
	next map[Lane]int16
	// places are where codes may still be due by due. Keeping them spares each claim a survey.
	places []place
	due    Due
	// waiting are where the last claim of the new lane left codes, all of one priority.
	waiting []place
}

func newSweep() *sweep {
	start := rand.N[int16](cis.Buckets) // so that processes start apart
	return &sweep{next: map[Lane]int16{New: start, Recheck: start}}
}

// claim is a batch being filled.
type claim struct {
	*Batch
	*sweep
	tx   *postgres.Tx
	want Want
}

// Claim takes due codes under a lease. It returns nil if there are none.
func (q *Queue) Claim(ctx context.Context, want Want) (*Batch, error) {
	want.Size = min(cmp.Or(want.Size, api.MaxCodes), api.MaxCodes)
	c := claim{Batch: &Batch{queue: q, id: rand.Int64()}, want: want}
	select {
	case c.sweep = <-q.sweep:
		defer func() { q.sweep <- c.sweep }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	err := postgres.Transact(ctx, q.pool, func(tx *postgres.Tx) error {
		// A claim that a crash loses has lost nothing: its finish finds no row to write.
		tx.Queue("SET LOCAL synchronous_commit = off")
		c.tx = tx
		for _, lane := range want.Lanes {
			if err := c.drawOn(ctx, lane); err != nil {
				return err
			}
		}
		c.claimedAt = tx.Now
		c.lease()
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("claim: %w", err)
	}
	if c.Len() == 0 {
		return nil, nil
	}
	return c.Batch, nil
}

func (c *claim) room() int { return c.want.Size - c.Len() }

func (c *claim) drawOn(ctx context.Context, lane Lane) (err error) {
	switch {
	case lane == Recheck:
		if _, err = c.drawWaiting(ctx, lane, retriesOnly); err != nil {
			return err
		}
		return c.drawProcessed(ctx)
	case c.want.UrgentOnly:
		_, err = c.drawWaiting(ctx, lane, urgentOnly)
		return err
	default:
		return c.drawNew(ctx)
	}
}

// drawNew goes on where the last claim stopped, unless a higher priority waits. A survey
// of a long backlog would step over all of it that is done, in every bucket.
func (c *claim) drawNew(ctx context.Context) (err error) {
	allowed := anyPriority
	if c.want.NoUrgent {
		allowed.high--
	}
	if len(c.waiting) > 0 && c.waiting[0].rank <= allowed.high {
		if _, err = c.drawWaiting(ctx, New, priorities{c.waiting[0].rank + 1, allowed.high}); err != nil {
			return err
		}
		if c.waiting, err = c.fill(ctx, New, c.waiting); err != nil || c.room() == 0 {
			return err
		}
	}
	c.waiting, err = c.drawWaiting(ctx, New, allowed)
	return err
}

// drawWaiting takes each priority from all buckets before any lower one, and returns the
// places in the last that may hold more.
func (c *claim) drawWaiting(ctx context.Context, lane Lane, left priorities) (places []place, err error) {
	for c.room() > 0 {
		if places, err = left.next(ctx, c.tx, time.Time{}); len(places) == 0 {
			return nil, err
		}
		if places, err = c.fill(ctx, lane, places); err != nil {
			return nil, err
		}
	}
	return places, nil
}

// drawProcessed goes on where the last claim stopped, and surveys anew when that runs dry.
func (c *claim) drawProcessed(ctx context.Context) (err error) {
	if c.due != c.want.Due {
		c.due, c.places = c.want.Due, nil
	}
	if c.places, err = c.fill(ctx, Recheck, c.places); err != nil || c.room() == 0 {
		return err
	}
	if c.places, err = c.due.places(ctx, c.tx); err != nil {
		return err
	}
	c.places, err = c.fill(ctx, Recheck, c.places)
	return err
}

// fill takes codes from the places until the batch is full, and returns the places
// that may hold more. Usually the first has enough. Otherwise each round asks as many
// places as all rounds before it, so codes scattered over every bucket take nine.
func (c *claim) fill(ctx context.Context, lane Lane, places []place) ([]place, error) {
	if len(places) == 0 || c.room() == 0 {
		return places, nil
	}
	slices.SortFunc(places, func(a, b place) int { return c.distance(lane, a) - c.distance(lane, b) })
	c.next[lane] = (places[0].bucket + 1) % cis.Buckets

	for asked := 0; len(places) > 0 && c.room() > 0; {
		width := min(max(asked, 1), len(places), c.room())
		limit := c.room() / width
		taken := make([]int, width)
		for i, p := range places[:width] {
			c.take(p, limit, &taken[i])
		}
		if err := c.tx.Flush(ctx); err != nil {
			return nil, err
		}
		for i := width - 1; i >= 0; i-- {
			if taken[i] < limit {
				places = slices.Delete(places, i, i+1)
			}
		}
		asked += width
	}
	return places, nil
}

// distance orders places: the worker's own from the sweep's position on, then the
// others backwards, away from where their owners are heading.
func (c *claim) distance(lane Lane, p place) int {
	ahead := int(p.bucket-c.next[lane]+cis.Buckets) % cis.Buckets
	if c.want.Owns != nil && !c.want.Owns(p.bucket) {
		return 2*cis.Buckets - ahead
	}
	return ahead
}

// take queues the claim of one place's codes, and counts them in *taken.
func (c *claim) take(p place, limit int, taken *int) {
	r := row{bucket: p.bucket}
	query, columns := claimProcessed, []any{&r.address, &r.id, &r.lifecycleNum, &r.CIS, &r.Hash}
	if p.waiting {
		r.priority = p.rank
		query, columns = claimWaiting, append(columns, &r.attempts, &r.scheduledAt)
	}
	c.rows = slices.Grow(c.rows, c.room())
	c.tx.Each(columns, func() {
		c.rows = append(c.rows, r)
		*taken++
	}, query, p.bucket, p.rank, p.before, limit, c.id)
}

// lease queues a lease for each bucket that gave codes.
func (c *claim) lease() {
	slices.SortStableFunc(c.rows, func(a, b row) int { return int(a.bucket - b.bucket) })
	for _, part := range c.parts() {
		var (
			ids      = make([]int32, 0, part.to-part.from)
			earliest pgtype.Timestamptz
			recheck  bool
		)
		for _, r := range c.rows[part.from:part.to] {
			ids = append(ids, r.id)
			if r.lane() == Recheck {
				recheck = true
			} else if !earliest.Valid || r.scheduledAt.Before(earliest.Time) {
				earliest = pgtype.Timestamptz{Time: r.scheduledAt, Valid: true}
			}
		}
		c.tx.Queue(takeLease, part.bucket, c.id, c.queue.opts.Lease, ids, earliest, recheck)
	}
}
