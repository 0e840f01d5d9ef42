// Package control keeps what all processes must agree on: which nodes are alive,
// what is paused, which host the registry is, and the daily runs.
package control

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/internal/quota"
	"sverka/sql"
)

var (
	heartbeat     = sql.Query("heartbeat")
	leave         = sql.Query("leave")
	liveNodes     = sql.Query("live_nodes")
	readRegistry  = sql.Query("read_registry")
	readPauses    = sql.Query("read_pauses")
	lastScheduled = sql.Query("last_scheduled")
)

// Node is a process that works on codes.
type Node struct {
	ID                int64   `json:"-"`
	Name              string  `json:"name"`
	Serving           bool    `json:"serving"`
	Workers           int     `json:"workers"`
	RequestsPerSecond float64 `json:"requests_per_second"`
	// Load is as of its last heartbeat.
	Load
}

// Load is what workers have been doing, over the last minute at most.
type Load struct {
	// The shares of their time, which add up to 1.
	Idle     float64 `json:"idle_share"`
	Quota    float64 `json:"quota_share"`
	API      float64 `json:"api_share"`
	Database float64 `json:"database_share"`

	SentPerSecond     float64 `json:"sent_per_second" doc:"Requests to the registry"`
	CodesPerSecond    float64 `json:"codes_per_second"`
	RechecksPerSecond float64 `json:"rechecks_per_second" doc:"Those of the codes that came from the recheck lane"`
	LatencySeconds    float64 `json:"latency_seconds" doc:"The registry's mean time per request"`
}

// MostlyIdle reports whether the workers have done little but look for work.
func (l Load) MostlyIdle() bool { return l.Idle > 0.95 }

// State is what all processes share, as it was at one moment.
type State struct {
	Now     time.Time
	Nodes   []Node
	Pauses  []Pause
	Breaker quota.BreakerState
	Host    string
	// These are set while an operator accepts that known codes vanish in bulk, or change in any way.
	AcceptNotFound, AcceptChanges bool
	// Run is the latest daily run, open or not.
	Run           *Run
	LastScheduled *time.Time
}

// Read returns the present state.
func Read(ctx context.Context, pool *pgxpool.Pool) (*State, error) {
	return read(ctx, pool, func(*postgres.Tx) {})
}

// Heartbeat records that the node is alive for the given time, and its load.
// It returns the present state.
func (n Node) Heartbeat(ctx context.Context, pool *pgxpool.Pool, life time.Duration) (*State, error) {
	return read(ctx, pool, func(tx *postgres.Tx) {
		tx.Queue("SET LOCAL synchronous_commit = off")
		tx.Queue(heartbeat, pgx.StrictNamedArgs{
			"id": n.ID, "name": n.Name, "serving": n.Serving, "workers": n.Workers, "requests_per_second": n.RequestsPerSecond, "life": life,
			"idle": n.Idle, "quota": n.Quota, "api": n.API, "database": n.Database,
			"sent": n.SentPerSecond, "codes": n.CodesPerSecond, "rechecks": n.RechecksPerSecond, "latency": n.LatencySeconds,
		})
	})
}

// Leave hands the node's buckets to the others at once.
func (n Node) Leave(ctx context.Context, pool *pgxpool.Pool) error {
	return postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		tx.Queue(leave, n.ID)
		tx.Notify(postgres.Control)
	})
}

func read(ctx context.Context, pool *pgxpool.Pool, first func(*postgres.Tx)) (*State, error) {
	var (
		s    State
		runs []Run
	)
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		first(tx)
		tx.Scan([]any{&s.Now}, "SELECT now()")
		postgres.Collect(tx, &s.Nodes, liveNodes)
		postgres.Collect(tx, &s.Pauses, readPauses)
		s.Breaker.Read(tx)
		tx.Scan([]any{&s.Host, &s.AcceptNotFound, &s.AcceptChanges}, readRegistry)
		postgres.Collect(tx, &runs, latestRuns, 1)
		tx.Scan([]any{&s.LastScheduled}, lastScheduled)
	})
	if err != nil {
		return nil, fmt.Errorf("read the shared state: %w", err)
	}
	if len(runs) > 0 {
		s.Run = &runs[0]
	}
	return &s, nil
}

// Daemons returns the nodes that run `serve`, in the order of their ids.
func (s *State) Daemons() []Node {
	return slices.DeleteFunc(slices.Clone(s.Nodes), func(n Node) bool { return !n.Serving })
}

// Buckets returns the range of buckets that a node owns, without its end. The daemons split
// the buckets evenly in the order of their ids, so each works out the same shares. Any other node
// owns none.
func (s *State) Buckets(node int64) (from, to int16) {
	serving := s.Daemons()
	i := slices.IndexFunc(serving, func(n Node) bool { return n.ID == node })
	if i < 0 {
		return 0, 0
	}
	return int16(i * cis.Buckets / len(serving)), int16((i + 1) * cis.Buckets / len(serving))
}

// HasDaemon reports whether any daemon is alive.
func (s *State) HasDaemon() bool {
	return slices.ContainsFunc(s.Nodes, func(n Node) bool { return n.Serving })
}

// Paused returns the lane's pause, or nil.
func (s *State) Paused(lane string) *Pause {
	if i := slices.IndexFunc(s.Pauses, func(p Pause) bool { return p.Lane == lane }); i >= 0 {
		return &s.Pauses[i]
	}
	return nil
}

// OpenRun returns the daily run that is under way, or nil.
func (s *State) OpenRun() *Run {
	if s.Run == nil || s.Run.EndedAt != nil {
		return nil
	}
	return s.Run
}
