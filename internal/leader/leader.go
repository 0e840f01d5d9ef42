// Package leader elects the one process that does the upkeep, and keeps the settings that all
// processes share. There is one rule for them: the leader's settings hold.
//
// Only `sverka serve` and `sverka run` stand for election. A worker that another program starts
// through the library never does. The upkeep stays right if two processes do it for a moment, as
// they may while the lead changes hands.
package leader

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var readLeader = sql.Query("read_leader")

// Leader is the process that leads, or that led last.
type Leader struct {
	Node int64
	// Daemon is set for `sverka serve`, and not for `sverka run`.
	Daemon bool
	// Alive is false while nobody leads.
	Alive bool
	// Settings are those in force.
	Settings Settings
}

// IsLiveDaemon reports whether a `sverka serve` leads now.
func (l Leader) IsLiveDaemon() bool { return l.Alive && l.Daemon }

// Is reports whether the node leads now.
func (l Leader) Is(node int64) bool { return l.Alive && l.Node == node }

// Read returns the present leader.
func Read(ctx context.Context, pool *pgxpool.Pool) (Leader, error) {
	var l Leader
	if err := postgres.Send(ctx, pool, l.Read); err != nil {
		return Leader{}, fmt.Errorf("read who leads: %w", err)
	}
	return l, nil
}

// Read queues a read of the present leader, which the next Flush puts in l.
func (l *Leader) Read(tx *postgres.Tx) {
	tx.Scan([]any{&l.Node, &l.Daemon, &l.Alive, &l.Settings}, readLeader)
}
