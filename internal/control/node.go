package control

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	heartbeat = sql.Query("heartbeat")
	leave     = sql.Query("leave")
)

// Node is a process that works on codes, as of its last heartbeat.
type Node struct {
	ID      int64
	Name    string
	Serving bool
	Workers int
	// Accounts are those that it works for, by name.
	Accounts map[string]NodeAccount
	Reload
}

// NodeAccount is a node's work for one account. It is stored as JSON, where the rate limiter reads the limit.
type NodeAccount struct {
	INN               string  `json:"inn,omitempty"`
	StaticToken       bool    `json:"static_token,omitempty"`
	RequestsPerSecond float64 `json:"requests_per_second"`
	// Lease is the node's dispatcher.lease, or 0 for the workers of a library.
	Lease time.Duration `json:"lease_ns,omitempty"`
	Load
}

// Reload is the result of a node's last attempt to take up changed settings.
type Reload struct {
	Error        string   `json:"reload_error,omitempty" doc:"Why its last reload changed nothing"`
	NeedsRestart []string `json:"needs_restart,omitempty" doc:"The changed settings that it takes up only at a restart"`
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

	UnansweredSince time.Time `json:"unanswered_since,omitzero" doc:"Set while requests hang, and the registry has answered none since then"`
}

// MostlyIdle reports whether the workers have done little but look for work.
func (l Load) MostlyIdle() bool { return l.Idle > 0.95 }

// Heartbeat records the node, as alive for the given time. It returns the present state.
func (n Node) Heartbeat(ctx context.Context, pool *pgxpool.Pool, life time.Duration) (*State, error) {
	accounts, err := json.Marshal(n.Accounts)
	if err != nil {
		return nil, err
	}
	return read(ctx, pool, func(tx *postgres.Tx) {
		tx.Queue("SET LOCAL synchronous_commit = off")
		tx.Queue(heartbeat, pgx.StrictNamedArgs{
			"id": n.ID, "name": n.Name, "serving": n.Serving, "workers": n.Workers, "life": life,
			"accounts": string(accounts), "reload_error": n.Error, "needs_restart": n.NeedsRestart,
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
