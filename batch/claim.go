package batch

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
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

// Want holds the options of a claim: which codes it may take, and how many.
type Want struct {
	// Lanes are claimed from in this order until the batch is full.
	Lanes []Lane
	// UrgentOnly takes only urgent codes from the new lane, and NoUrgent only the others.
	UrgentOnly, NoUrgent bool
	// Due says which answered codes the recheck lane gives. It always gives its retries.
	Due Due
	// Size is the maximum number of codes. The default, and the limit, is api.MaxCodes.
	Size int
	// Owns, if set, names the buckets to claim from before the others.
	Owns func(bucket int16) bool
}

// cursor is where the last claim stopped, so that the next one need not search again.
type cursor struct {
	// next is the bucket at which each lane's next claim starts. It moves on after every
	// batch, so the table is read once, in the order in which it was written.
	next map[Lane]int16
	// processed are the ranges that may still hold re-checks. They are valid only for the value in due.
	processed []indexRange
	due       Due
	// waiting has, for each kind of claim from the new lane, the ranges that may still hold codes. They are all of one priority.
	waiting map[priorityRange][]indexRange
}

func newCursor() *cursor {
	start := rand.N[int16](cis.Buckets) // So processes usually start at different buckets.
	return &cursor{next: map[Lane]int16{New: start, Recheck: start}, waiting: map[priorityRange][]indexRange{}}
}

// claim fills a batch.
type claim struct {
	batch  *Batch
	cursor *cursor
	tx     *postgres.Tx
	want   Want
}

// Claim takes due codes under a lease. It returns nil if there are none.
func (q *Queue) Claim(ctx context.Context, want Want) (*Batch, error) {
	want.Size = min(cmp.Or(want.Size, api.MaxCodes), api.MaxCodes)
	c := claim{batch: &Batch{queue: q, id: rand.Int64()}, want: want}
	select {
	case c.cursor = <-q.cursor:
		defer func() { q.cursor <- c.cursor }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	err := postgres.Transact(ctx, q.pool, func(tx *postgres.Tx) error {
		// A claim need not survive a crash: its finish then finds no row to write, and the codes are still due.
		tx.Queue("SET LOCAL synchronous_commit = off")
		c.tx = tx
		for _, lane := range want.Lanes {
			if err := c.claimFrom(ctx, lane); err != nil {
				return err
			}
		}
		c.batch.claimedAt = tx.Now
		c.takeLeases()
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("claim: %w", err)
	}
	if c.batch.Len() == 0 {
		return nil, nil
	}
	return c.batch, nil
}

// room returns how many more codes the batch can take.
func (c *claim) room() int { return c.want.Size - c.batch.Len() }

func (c *claim) claimFrom(ctx context.Context, lane Lane) error {
	switch {
	case lane == Recheck:
		if _, err := c.claimByPriority(ctx, lane, retriesOnly); err != nil {
			return err
		}
		return c.claimRechecks(ctx)
	case c.want.UrgentOnly:
		return c.claimNew(ctx, urgentOnly)
	case c.want.NoUrgent:
		return c.claimNew(ctx, notUrgent)
	default:
		return c.claimNew(ctx, anyPriority)
	}
}

// claimNew continues where the last claim stopped, unless a higher priority waits. Searching
// again each time would be slow: in every bucket, it skips the index entries of finished codes.
func (c *claim) claimNew(ctx context.Context, allowed priorityRange) (err error) {
	if ranges := c.cursor.waiting[allowed]; len(ranges) > 0 {
		higher := priorityRange{ranges[0].key + 1, allowed.high}
		if _, err := c.claimByPriority(ctx, New, higher); err != nil {
			return err
		}
		c.cursor.waiting[allowed], err = c.fill(ctx, New, ranges)
		if err != nil || c.room() == 0 {
			return err
		}
	}
	c.cursor.waiting[allowed], err = c.claimByPriority(ctx, New, allowed)
	return err
}

// claimByPriority takes each priority from all buckets before any lower one. It returns the
// ranges of the last priority that may hold more codes.
func (c *claim) claimByPriority(ctx context.Context, lane Lane, priorities priorityRange) (ranges []indexRange, err error) {
	for c.room() > 0 {
		ranges, err = priorities.nextDue(ctx, c.tx, c.batch.queue.account, time.Time{})
		if err != nil || len(ranges) == 0 {
			return nil, err
		}
		ranges, err = c.fill(ctx, lane, ranges)
		if err != nil {
			return nil, err
		}
	}
	return ranges, nil
}

// claimRechecks continues where the last claim stopped, and searches again when those ranges are empty.
func (c *claim) claimRechecks(ctx context.Context) (err error) {
	if c.cursor.due != c.want.Due {
		c.cursor.due = c.want.Due
		c.cursor.processed = nil
	}
	c.cursor.processed, err = c.fill(ctx, Recheck, c.cursor.processed)
	if err != nil || c.room() == 0 {
		return err
	}
	ranges, err := c.want.Due.ranges(ctx, c.tx, c.batch.queue.account)
	if err != nil {
		return err
	}
	c.cursor.processed, err = c.fill(ctx, Recheck, ranges)
	return err
}

// fill takes codes from the ranges until the batch is full, and returns the ranges that may
// hold more. Usually the first range has enough. If not, each round trip reads up to as many ranges
// as all earlier ones together, so codes that are scattered over 256 buckets take about ten round trips.
func (c *claim) fill(ctx context.Context, lane Lane, ranges []indexRange) ([]indexRange, error) {
	if len(ranges) == 0 || c.room() == 0 {
		return ranges, nil
	}
	slices.SortFunc(ranges, func(a, b indexRange) int { return c.distance(lane, a) - c.distance(lane, b) })
	c.cursor.next[lane] = (ranges[0].bucket + 1) % cis.Buckets

	sizeBefore := c.batch.Len()
	rangesRead := 0
	for len(ranges) > 0 && c.room() > 0 {
		// Each range may give twice the average so far. A lower limit would split many buckets between two batches.
		average := (c.batch.Len() - sizeBefore) / max(rangesRead, 1)
		width := max(1, min(rangesRead, len(ranges), c.room()/max(2*average, 1)))
		limit := c.room() / width
		taken := make([]int, width)
		for i, p := range ranges[:width] {
			c.take(p, limit, &taken[i])
		}
		if err := c.tx.Flush(ctx); err != nil {
			return nil, err
		}
		for i := width - 1; i >= 0; i-- {
			if taken[i] < limit {
				ranges = slices.Delete(ranges, i, i+1)
			}
		}
		rangesRead += width
	}
	return ranges, nil
}

// distance is the sort key of a range. This node's own buckets come first, from the cursor on.
// The others follow in reverse order, so that this node rarely competes with the nodes that own them.
func (c *claim) distance(lane Lane, p indexRange) int {
	ahead := int(p.bucket-c.cursor.next[lane]+cis.Buckets) % cis.Buckets
	if c.want.Owns != nil && !c.want.Owns(p.bucket) {
		return 2*cis.Buckets - ahead
	}
	return ahead
}

// take queues the claim of one range's codes, and counts them in *taken.
func (c *claim) take(p indexRange, limit int, taken *int) {
	r := row{bucket: p.bucket}
	query := claimProcessed
	columns := []any{&r.ctid, &r.id, &r.lifecycleNum, &r.CIS, &r.Hash, &r.TrackedFields}
	if p.waiting {
		r.priority = p.key
		query = claimWaiting
		columns = append(columns, &r.attempts, &r.scheduledAt)
	}
	c.batch.rows = slices.Grow(c.batch.rows, c.room())
	keep := func() {
		c.batch.rows = append(c.batch.rows, r)
		*taken++
	}
	args := p.args(c.batch.queue.account)
	args["batch_id"] = c.batch.id
	args["limit"] = limit
	c.tx.Each(columns, keep, query, args)
}

// takeLeases queues a lease for each bucket that gave codes.
func (c *claim) takeLeases() {
	slices.SortStableFunc(c.batch.rows, func(a, b row) int { return int(a.bucket - b.bucket) })
	for _, part := range c.batch.parts() {
		var (
			ids      = make([]int32, 0, part.to-part.from)
			earliest pgtype.Timestamptz
			recheck  bool
		)
		for _, r := range c.batch.rows[part.from:part.to] {
			ids = append(ids, r.id)
			if r.lane() == Recheck {
				recheck = true
			} else if !earliest.Valid || r.scheduledAt.Before(earliest.Time) {
				earliest = pgtype.Timestamptz{Time: r.scheduledAt, Valid: true}
			}
		}
		c.tx.Queue(takeLease, pgx.StrictNamedArgs{
			"bucket": part.bucket, "batch_id": c.batch.id, "lease": c.batch.queue.opts.Lease, "code_ids": ids,
			"scheduled_at": earliest, "recheck": recheck, "account": c.batch.queue.account,
		})
	}
}
