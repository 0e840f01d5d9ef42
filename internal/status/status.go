// Package status tells how the whole system is doing, from the database alone: for the
// command, the HTTP route and a scrape. It counts no large table.
package status

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/config/calendar"
	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/internal/status/citus"
	"sverka/sql"
)

var (
	sumLeases      = sql.Query("sum_leases")
	readSlowdown   = sql.Query("read_slowdown")
	tokenExpiry    = sql.Query("token_expiry")
	readInboxState = sql.Query("read_inbox_state")
)

// MaxRejected is where the count of the inbox's rejected rows stops.
const MaxRejected = 10_000

// Options are the settings that the database does not know.
type Options struct {
	// Schedule is nil if there is none.
	Schedule *calendar.Schedule
	// Timezone is UTC by default.
	Timezone *time.Location
	// RequestsPerSecond is reported as the quota while no node is alive.
	RequestsPerSecond float64
	StaticToken       bool
	MaxBacklog        int64
}

// Status is the whole system at one moment.
type Status struct {
	Now        time.Time  `json:"now" doc:"By the database's clock"`
	Bottleneck Bottleneck `json:"bottleneck"`
	Run        *LatestRun `json:"run,omitempty" doc:"The latest daily run, open or not"`
	NextRunAt  *time.Time `json:"next_run_at" doc:"The first time of the schedule that has had no run"`

	Codes   CodeCounts `json:"codes"`
	Backlog Backlogs   `json:"backlog"`
	Inbox   InboxState `json:"inbox"`

	Quota   QuotaState      `json:"quota"`
	Breaker BreakerState    `json:"breaker"`
	Token   TokenState      `json:"token"`
	Pauses  []control.Pause `json:"pauses" nullable:"false"`

	Nodes  []control.Node `json:"nodes" nullable:"false"`
	Load   control.Load   `json:"load" doc:"Of all the nodes that are at work, together"`
	Leases int64          `json:"leases" doc:"Batches that are claimed now"`

	Cluster citus.Nodes `json:"cluster,omitempty" doc:"On Citus, its workers"`

	Consumers []ConsumerLag `json:"consumers" nullable:"false" doc:"The furthest behind first"`
	Indexes   []IndexLag    `json:"indexes" nullable:"false"`
}

// CodeCounts are the codes by state.
type CodeCounts struct {
	Waiting   int64 `json:"waiting"`
	Processed int64 `json:"processed"`
	Error     int64 `json:"error"`
	Forgotten int64 `json:"forgotten"`
	InHand    int64 `json:"in_hand" doc:"In batches now; also counted where they were"`
}

// InboxState is what other applications have inserted.
type InboxState struct {
	OldestAt *time.Time `json:"oldest_at" doc:"When the first row that waits was added"`
	Rejected int64      `json:"rejected" doc:"Counted up to 10,000"`
}

// QuotaState is the pace that all processes keep.
type QuotaState struct {
	RequestsPerSecond float64 `json:"requests_per_second" doc:"The lowest limit of any live node, divided by the slowdown"`
	Slowdown          int     `json:"slowdown" doc:"Above 1 for a while after a 429"`
}

// BreakerState says whether the registry is being asked.
type BreakerState struct {
	Open    bool       `json:"open"`
	Since   *time.Time `json:"since,omitempty"`
	Cause   string     `json:"cause,omitempty"`
	ProbeAt *time.Time `json:"probe_at,omitempty"`
}

// TokenState describes the token, and never holds its value.
type TokenState struct {
	Static    bool       `json:"static"`
	ExpiresAt *time.Time `json:"expires_at" doc:"Null for a static token, or if none is held"`
}

// Read returns the present status.
func Read(ctx context.Context, pool *pgxpool.Pool, opts Options) (Status, error) {
	state, err := control.Read(ctx, pool)
	if err != nil {
		return Status{}, err
	}
	return read(ctx, pool, opts, state)
}

func read(ctx context.Context, pool *pgxpool.Pool, opts Options, state *control.State) (Status, error) {
	opts.Timezone = cmp.Or(opts.Timezone, time.UTC)
	s := Status{
		Now:    state.Now,
		Nodes:  append([]control.Node{}, state.Nodes...),
		Pauses: append([]control.Pause{}, state.Pauses...),
	}
	var total bucket.Counts
	err := postgres.Snapshot(ctx, pool, func(tx *postgres.Tx) error {
		total.Sum(tx)
		tx.Scan([]any{&s.Leases, &s.Codes.InHand, &s.Backlog.New.DueSince}, sumLeases)
		tx.Scan([]any{&s.Quota.Slowdown}, readSlowdown)
		tx.Scan([]any{&s.Token.ExpiresAt}, tokenExpiry)
		tx.Scan([]any{&s.Inbox.OldestAt, &s.Inbox.Rejected}, readInboxState, MaxRejected)
		return s.Backlog.findOldestDue(ctx, tx, opts.Timezone)
	})
	if err == nil {
		s.Consumers, err = consumers(ctx, pool)
	}
	if err == nil {
		s.Cluster, err = citus.Workers(ctx, pool)
	}
	if err == nil {
		s.Indexes, err = indexes(ctx, pool)
	}
	if err != nil {
		return Status{}, fmt.Errorf("read the status: %w", err)
	}

	s.Codes.Waiting, s.Codes.Processed, s.Codes.Error, s.Codes.Forgotten = total.Waiting, total.Processed, total.Errors, total.Forgotten
	s.Backlog.New.Codes, s.Backlog.Limit = total.Waiting, opts.MaxBacklog
	if since := s.Backlog.New.DueSince; since != nil { // It comes from a user's scheduled_at.
		*since = calendar.Clamp(*since)
	}
	if opts.StaticToken {
		s.Token = TokenState{Static: true}
	}
	if b := state.Breaker; b.IsOpen() {
		s.Breaker = BreakerState{Open: true, Since: b.DownSince, Cause: b.Cause, ProbeAt: b.ProbeAt}
	}
	s.Quota.RequestsPerSecond = lowestLimit(s.Nodes, opts.RequestsPerSecond) / float64(s.Quota.Slowdown)

	busy := sumBusyNodes(s.Nodes)
	s.Load = busy.Load
	s.Bottleneck = s.diagnose(state, busy)
	s.NextRunAt = nextRun(state, opts)
	if state.Run != nil {
		s.Run = forecast(state, busy.RechecksPerSecond)
		s.Backlog.Recheck.Codes = s.Run.Left
	}
	return s, nil
}

func lowestLimit(nodes []control.Node, otherwise float64) float64 {
	if len(nodes) == 0 {
		return otherwise
	}
	return slices.MinFunc(nodes, func(a, b control.Node) int { return cmp.Compare(a.RequestsPerSecond, b.RequestsPerSecond) }).RequestsPerSecond
}
