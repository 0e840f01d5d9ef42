package batch

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/internal/code/field"
	"sverka/internal/config"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/queue/lease"
)

// outdatedHash stands in for a hash that does not cover all the tracked fields. No answer has it. So the
// client keeps each answer's Info, which it drops when the hashes are equal, and which Finish then needs.
const outdatedHash = 3

// notFoundHash is never outdated, because such a state has no field but its status.
var notFoundHash = field.HashOfStatus(api.StatusNotFound)

// A Lane is one of the two queues.
type Lane string

const (
	// New holds the codes to check on demand, by priority.
	New Lane = "new"
	// Recheck holds the answered codes that are due again, and their retries.
	Recheck Lane = "recheck"
)

// Options tune a Queue. A zero field takes its default.
type Options struct {
	// Account is the one whose codes the queue adds, claims and counts. The default is the account "default".
	Account string
	// Lease is how long a batch stays claimed without a renewal. The default is 30 seconds.
	Lease time.Duration
	// Backoff is the wait before a code's first retry, which then doubles. The default is 30 seconds.
	Backoff time.Duration
	// Attempts is the number of failures that puts a code in ERROR. The default is 5.
	Attempts int
}

// Queue hands out batches. It is safe for concurrent use.
type Queue struct {
	pool    *pgxpool.Pool
	opts    Options
	account string
	// cursor holds one value, which a claim takes and puts back. So a process makes one claim at
	// a time. Concurrent claims would split the last codes into many small requests.
	cursor chan *cursor
}

// NewQueue returns a queue on a database whose schema is up to date.
func NewQueue(pool *pgxpool.Pool, opts Options) *Queue {
	opts.Lease = cmp.Or(opts.Lease, 30*time.Second)
	opts.Backoff = cmp.Or(opts.Backoff, 30*time.Second)
	opts.Attempts = cmp.Or(opts.Attempts, 5)
	account := cmp.Or(opts.Account, config.DefaultAccount)
	q := &Queue{pool: pool, opts: opts, account: account, cursor: make(chan *cursor, 1)}
	q.cursor <- newCursor()
	return q
}

// Batch is a set of claimed codes under a lease.
type Batch struct {
	queue     *Queue
	id        int64
	claimedAt time.Time
	rows      []row // in the order of their buckets
}

// row is a claimed code's row in current_versions.
type row struct {
	history.HashedCode
	ctid         pgtype.TID // PostgreSQL's physical address of the row at the claim; the row may have moved since
	scheduledAt  time.Time  // zero unless the code was waiting
	id           int32
	lifecycleNum int32
	bucket       int16
	priority     int16
	attempts     int16
}

// wasWaiting reports whether the code was NEW when it was claimed, and not PROCESSED.
func (r *row) wasWaiting() bool { return !r.scheduledAt.IsZero() }

func (r *row) version(number int32) history.VersionKey {
	return history.VersionKey{Bucket: r.bucket, CodeID: r.id, Number: number, CIS: r.CIS}
}

func (r *row) lane() Lane {
	if r.wasWaiting() && r.priority != queue.RetryPriority {
		return New
	}
	return Recheck
}

// Len returns the number of codes.
func (b *Batch) Len() int { return len(b.rows) }

// Codes returns the codes to ask about, in the order in which Finish wants their answers.
func (b *Batch) Codes() []api.Code {
	codes := make([]api.Code, len(b.rows))
	for i := range b.rows {
		r := &b.rows[i]
		codes[i] = r.Code
		if r.unconfirmed() && r.Hash != history.Unconfirmed && r.Hash != notFoundHash {
			codes[i].Hash = outdatedHash
		}
	}
	return codes
}

// Differs reports whether an answer about the i-th code differs from its last one, in a field that was tracked then.
// What other fields show may have gathered over months, and says nothing about the registry today.
// Any answer differs from an imported state.
func (b *Batch) Differs(i int, answer api.Answer) bool { return b.rows[i].Differs(answer) }

// Lane returns the lane that the i-th code came from.
func (b *Batch) Lane(i int) Lane { return b.rows[i].lane() }

// Urgent returns the number of urgent codes.
func (b *Batch) Urgent() int {
	return b.count(func(r *row) bool { return r.priority == queue.UrgentPriority })
}

// Holds reports whether any of the codes came from the lane.
func (b *Batch) Holds(lane Lane) bool {
	return b.count(func(r *row) bool { return r.lane() == lane }) > 0
}

func (b *Batch) count(match func(*row) bool) (n int) {
	for i := range b.rows {
		if match(&b.rows[i]) {
			n++
		}
	}
	return n
}

// Renew extends the lease. Once the batch has been rescued, it does nothing.
func (b *Batch) Renew(ctx context.Context) error {
	err := postgres.Send(ctx, b.queue.pool, func(tx *postgres.Tx) {
		for _, part := range b.parts() {
			b.leaseIn(part.bucket).Renew(tx, b.queue.opts.Lease)
		}
	})
	if err != nil {
		return fmt.Errorf("renew lease: %w", err)
	}
	return nil
}

func (b *Batch) leaseIn(bucket int16) lease.Key { return lease.Key{Bucket: bucket, BatchID: b.id} }

// part is the range of a batch's rows that lie in one bucket.
type part struct {
	bucket   int16
	from, to int
}

func (b *Batch) parts() []part {
	var parts []part
	for i := range b.rows {
		bucket := b.rows[i].bucket
		if i == 0 || bucket != b.rows[i-1].bucket {
			parts = append(parts, part{bucket: bucket, from: i})
		}
		parts[len(parts)-1].to = i + 1
	}
	return parts
}
