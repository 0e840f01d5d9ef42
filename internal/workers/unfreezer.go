package workers

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/wait"
)

// unfreezer ends the transactions of processes that have stood still inside one for a whole
// lease. That frees their locks.
type unfreezer struct {
	// heartbeat has the live nodes, and a connection that never waits for those locks.
	heartbeat   *heartbeat
	lease       lease
	frozenAfter time.Duration // unless a live node has a longer lease
	ended       prometheus.Counter
	faults      faultLog
	log         *slog.Logger
}

func (u unfreezer) run(ctx context.Context) {
	for ctx.Err() == nil {
		limit := max(u.frozenAfter, longestLease(u.heartbeat.state().Nodes))
		queue := batch.NewQueue(u.heartbeat.connection, batch.Options{Lease: limit})
		ended, err := queue.EndFrozen(u.lease.withShortTimeout(ctx))
		u.faults.note(ctx, err)
		if ended > 0 {
			u.ended.Add(float64(ended))
			u.log.Warn("ended transactions of a frozen process", "count", ended)
		}
		wait.For(ctx, u.lease.renewalInterval())
	}
}

// longestLease returns the longest lease that the nodes report. A transaction does not show which
// node it belongs to, so it may be that node's.
func longestLease(nodes []control.Node) time.Duration {
	var longest time.Duration
	for _, node := range nodes {
		for _, a := range node.Accounts {
			longest = max(longest, a.Lease)
		}
	}
	return longest
}
