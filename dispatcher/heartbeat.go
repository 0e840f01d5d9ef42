package dispatcher

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/wait"
)

// A stateListener is called after each heartbeat, with the shared state before and after it.
type stateListener func(old, now *control.State)

// heartbeat keeps this process listed as a live node, and keeps a copy of the state that all
// nodes share: the pauses, the circuit breaker and the daily run.
type heartbeat struct {
	*Dispatcher
	node      control.Node
	lanes     []batch.Lane
	listeners []stateListener
	abort     func(error)
	// connection is its own, as all those of the pool may be waiting for a frozen process.
	connection *pgxpool.Pool

	beating sync.Mutex
	latest  atomic.Pointer[control.State]
	early   wait.Signal // raised to beat before the interval is over
}

func newHeartbeat(d *Dispatcher, opts sessionOptions, abort func(error)) *heartbeat {
	host, _ := os.Hostname()
	node := control.Node{
		ID: rand.Int64(), Name: fmt.Sprintf("%s:%d", host, os.Getpid()), Serving: opts.daemon,
		Workers: d.settings.Dispatcher.Workers, RequestsPerSecond: d.settings.API.RequestsPerSecond,
	}
	if opts.daemon {
		node.ID = d.nodeID
	}
	h := &heartbeat{Dispatcher: d, node: node, lanes: opts.lanes, abort: abort, early: wait.NewSignal()}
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
	}
	return err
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
	if state := h.state(); state.Breaker.IsOpen() && state.Breaker.ProbeAt.After(state.Now) {
		return min(h.heartbeatInterval(), state.Breaker.ProbeAt.Sub(state.Now))
	}
	return h.heartbeatInterval()
}

func (h *heartbeat) beatSoon() { h.early.Raise() }

// beatNow returns once the shared state has been read anew. A worker calls it after it has paused
// a lane or opened the breaker, so that the codes which it then releases are not claimed again.
func (h *heartbeat) beatNow(ctx context.Context) { h.logError(ctx, h.beat(ctx)) }

func (h *heartbeat) beat(ctx context.Context) error {
	h.beating.Lock()
	defer h.beating.Unlock()
	node := h.node
	node.Load = h.activity.load()
	state, err := node.Heartbeat(h.withShortTimeout(ctx), h.connection, h.settings.Dispatcher.Lease)
	if postgres.IsNewerSchema(err) {
		h.abort(err)
	}
	if err != nil {
		return err
	}
	if host := h.account.Host; host != "" && state.Host != host {
		h.abort(&control.HostError{Known: state.Host, Given: host})
	}
	old := h.latest.Swap(state)
	h.logChanges(old, state)
	for _, listener := range h.listeners {
		listener(old, state)
	}
	return nil
}

func (h *heartbeat) logChanges(old, now *control.State) {
	switch b := now.Breaker; {
	case b.IsOpen() && (!old.Breaker.IsOpen() || b.Failures != old.Breaker.Failures):
		h.log.Warn("waiting for the registry; `sverka resume` probes it at once",
			"cause", b.Cause, "next_probe_in", max(0, b.ProbeAt.Sub(now.Now)).Round(time.Second))
	case old.Breaker.IsOpen() && !b.IsOpen():
		h.log.Info("the registry answers again")
	}
	for _, lane := range h.lanes {
		switch was, is := old.Paused(string(lane)), now.Paused(string(lane)); {
		case is != nil && was == nil:
			h.log.Warn(is.String())
		case is == nil && was != nil:
			h.log.Info("lane resumed", "lane", lane)
		}
	}
	from, to := now.Buckets(h.node.ID)
	if oldFrom, oldTo := old.Buckets(h.node.ID); from != oldFrom || to != oldTo {
		h.metrics.buckets.Set(float64(to - from))
		h.log.Info("owning buckets", "count", to-from, "first", from)
	}
}
