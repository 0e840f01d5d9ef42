package batch

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"sverka/api"
	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/internal/queue/lease"
	"sverka/sql"
)

var (
	claimWaiting   = sql.Query("claim_waiting")
	claimProcessed = sql.Query("claim_processed")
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
		// A claim need not survive a crash: its finish then finds no lease, and the codes are still due.
		tx.Queue("SET LOCAL synchronous_commit = off")
		c.tx = tx
		for _, lane := range want.Lanes {
			if err := c.claimFrom(ctx, lane); err != nil {
				return err
			}
		}
		c.batch.claimedAt = tx.Now
		slices.SortStableFunc(c.batch.rows, func(a, b row) int { return int(a.bucket - b.bucket) })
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
		picks := make([]pick, width)
		for i, p := range ranges[:width] {
			c.pick(p, limit, &picks[i])
		}
		if err := c.tx.Flush(ctx); err != nil {
			return nil, err
		}
		for i := width - 1; i >= 0; i-- {
			if len(picks[i].rows) < limit {
				ranges = slices.Delete(ranges, i, i+1)
			}
			c.take(picks[i])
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

// A pick is the rows that a claim has locked in one range.
type pick struct {
	rows []row
	// leased is read once the rows are locked. So it has the codes that another claim took while these were being found.
	leased lease.Set
}

// pick queues the statements that lock the first rows of a range.
func (c *claim) pick(p indexRange, limit int, picked *pick) {
	r := row{bucket: p.bucket}
	query := claimProcessed
	columns := []any{&r.ctid, &r.id, &r.lifecycleNum, &r.CIS, &r.Hash, &r.TrackedFields}
	if p.waiting {
		r.priority = p.key
		query = claimWaiting
		columns = append(columns, &r.attempts, &r.scheduledAt)
	}
	args := p.args(c.batch.queue.account)
	args["limit"] = limit
	picked.rows = make([]row, 0, limit)
	c.tx.Each(columns, func() { picked.rows = append(picked.rows, r) }, query, args)
	picked.leased = lease.ReadAll(c.tx, p.bucket)
}

// take adds those of the picked rows that are in no other batch, and queues their lease.
func (c *claim) take(picked pick) {
	rows := slices.DeleteFunc(picked.rows, func(r row) bool { return picked.leased[r.id] })
	if len(rows) == 0 {
		return
	}
	q := c.batch.queue
	taken := lease.Claim{CodeIDs: postgres.Column(rows, func(r row) int32 { return r.id }), Account: q.account, Lasts: q.opts.Lease}
	if first := rows[0]; first.lane() == New {
		taken.ScheduledAt = first.scheduledAt
	}
	c.batch.leaseIn(rows[0].bucket).Take(c.tx, taken)
	c.batch.rows = append(c.batch.rows, rows...)
}
