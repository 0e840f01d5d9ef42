package workers

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/wait"
)

// heartbeat keeps this process listed as a live node, and keeps a copy of the state that all
// nodes share: the pauses, the circuit breaker and the daily run.
type heartbeat struct {
	*session
	node control.Node
	// connection is its own, as all those of the pool may be waiting for a frozen process.
	connection *pgxpool.Pool

	beating sync.Mutex
	latest  atomic.Pointer[control.State]
	early   wait.Signal // raised to beat before the interval is over
}

func newHeartbeat(s *session) *heartbeat {
	host, _ := os.Hostname()
	node := control.Node{ID: rand.Int64(), Name: fmt.Sprintf("%s:%d", host, os.Getpid()), Serving: s.opts.daemon, Workers: s.settings.Dispatcher.Workers}
	if s.nodeID != 0 {
		node.ID = s.nodeID
	}
	h := &heartbeat{session: s, node: node, early: wait.NewSignal()}
	h.latest.Store(&control.State{})
	return h
}

// state returns the shared state as the last heartbeat read it.
func (h *heartbeat) state() *control.State { return h.latest.Load() }

// join opens the connection, and sends the first heartbeat.
func (h *heartbeat) join(ctx context.Context) (err error) {
	if h.connection, err = postgres.SingleConnection(ctx, h.pool); err != nil {
		return err
	}
	if err = h.beat(ctx); err != nil {
		h.connection.Close()
	} else if err = h.checkTaxNumbers(); err != nil {
		h.leave(ctx)
	}
	return err
}

// checkTaxNumbers refuses a company that another node knows under another name. It would get its limit twice.
func (h *heartbeat) checkTaxNumbers() error {
	for _, node := range h.state().Nodes {
		for name, theirs := range node.Accounts {
			for _, ours := range h.parts {
				if ours.account.INN != "" && ours.account.INN == theirs.INN && ours.account.Name != name {
					return &config.Error{Key: "accounts." + ours.account.Name + ".inn", Problem: fmt.Sprintf(
						"is also that of the account %s on the node %s: give a company the same name on every node", name, node.Name)}
				}
			}
		}
	}
	return nil
}

// leave hands the node's buckets to the others at once.
func (h *heartbeat) leave(ctx context.Context) {
	_ = h.node.Leave(h.withShortTimeout(ctx), h.pool) // If this fails, the node's row expires.
	h.connection.Close()
}

func (h *heartbeat) run(ctx context.Context) {
	for h.early.Wait(ctx, h.untilNextBeat()) {
		h.beatNow(ctx)
	}
}

// untilNextBeat is the usual interval, or less if a probe of the registry falls due before that.
func (h *heartbeat) untilNextBeat() time.Duration {
	until := h.heartbeatInterval()
	for _, a := range h.parts {
		if state := a.state(); state.Breaker.IsOpen() && state.Breaker.ProbeAt.After(state.Now) {
			until = min(until, state.Breaker.ProbeAt.Sub(state.Now))
		}
	}
	return until
}

func (h *heartbeat) beatSoon() { h.early.Raise() }

// beatNow returns once the shared state has been read anew. A worker calls it after it has paused
// a lane or opened the breaker, so that the codes which it then releases are not claimed again.
func (h *heartbeat) beatNow(ctx context.Context) { h.logError(ctx, h.beat(ctx)) }

func (h *heartbeat) beat(ctx context.Context) error {
	h.beating.Lock()
	defer h.beating.Unlock()
	node := h.node
	node.Reload, node.Accounts = *h.reload.Load(), map[string]control.NodeAccount{}
	for _, a := range h.parts {
		node.Accounts[a.account.Name] = a.account.Describe(a.activity.load())
	}
	state, err := node.Heartbeat(h.withShortTimeout(ctx), h.connection, h.settings.Dispatcher.Lease)
	if postgres.IsNewerSchema(err) {
		h.abortAll(err)
	}
	if err != nil {
		return err
	}
	if h.host != "" && state.Host != h.host {
		h.abortAll(&control.HostError{Known: state.Host, Given: h.host})
	}
	old := h.latest.Swap(state)
	for _, a := range h.parts {
		a.stateChanged(old.Of(a.account.Name), state.Of(a.account.Name))
	}
	h.logBuckets(old, state)
	return nil
}

func (h *heartbeat) logBuckets(old, now *control.State) {
	count, changed := 0, false
	for _, a := range h.parts {
		from, to := now.Buckets(h.node.ID, a.account.Name)
		count += int(to - from)
		if oldFrom, oldTo := old.Buckets(h.node.ID, a.account.Name); from != oldFrom || to != oldTo {
			changed = true
			a.log.Info("owning buckets", "count", to-from, "first", from)
		}
	}
	if changed {
		h.metrics.buckets.Set(float64(count) / float64(len(h.parts)))
	}
}
