package workers

import (
	"context"
	"fmt"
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
// nodes share: the pauses, the circuit breakers and the daily runs.
type heartbeat struct {
	pool   *pgxpool.Pool
	nodeID int64
	lease  lease
	host   string // if set, the session ends when the database is tied to another
	// describe returns the node as it is now.
	describe func() control.Node
	// changed is called after each beat, with the shared state before and after it.
	changed func(old, now *control.State)
	// abort ends the session.
	abort  func(error)
	faults faultLog
	early  wait.Signal // raised to beat before the interval is over

	// connection is the heartbeat's own, as all those of the pool may be waiting for a frozen process.
	connection *pgxpool.Pool
	beating    sync.Mutex
	latest     atomic.Pointer[control.State]
}

// state returns the shared state as the last beat read it.
func (h *heartbeat) state() *control.State { return h.latest.Load() }

// join opens the connection, and sends the first beat.
func (h *heartbeat) join(ctx context.Context) error {
	connection, err := postgres.SingleConnection(ctx, h.pool)
	if err != nil {
		return err
	}
	h.connection = connection
	h.latest.Store(new(control.State))
	if err := h.beat(ctx); err != nil {
		connection.Close()
		return err
	}
	if err := checkTaxNumbers(h.describe(), h.state().Nodes); err != nil {
		h.leave(ctx)
		return err
	}
	return nil
}

// checkTaxNumbers refuses a company that another node knows under another name. It would get its limit twice.
func checkTaxNumbers(own control.Node, nodes []control.Node) error {
	for _, node := range nodes {
		for theirName, theirs := range node.Accounts {
			for ourName, ours := range own.Accounts {
				if ours.INN == "" || ours.INN != theirs.INN || ourName == theirName {
					continue
				}
				problem := fmt.Sprintf("is also that of the account %s on the node %s: give a company the same name on every node",
					theirName, node.Name)
				return &config.Error{Key: "accounts." + ourName + ".inn", Problem: problem}
			}
		}
	}
	return nil
}

// leave hands the node's buckets to the others at once, and closes the connection.
func (h *heartbeat) leave(ctx context.Context) {
	_ = control.Node{ID: h.nodeID}.Leave(h.lease.withShortTimeout(ctx), h.pool) // If this fails, the node's row expires.
	h.connection.Close()
}

func (h *heartbeat) run(ctx context.Context) {
	for h.early.Wait(ctx, h.untilNextBeat()) {
		h.beatNow(ctx)
	}
}

// untilNextBeat returns the usual interval, or less if a probe of the registry falls due before that.
func (h *heartbeat) untilNextBeat() time.Duration {
	until := h.lease.heartbeatInterval()
	state := h.state()
	for _, node := range state.Nodes {
		if node.ID != h.nodeID {
			continue
		}
		for name := range node.Accounts {
			breaker := state.Of(name).Breaker
			if breaker.IsOpen() && breaker.ProbeAt.After(state.Now) {
				until = min(until, breaker.ProbeAt.Sub(state.Now))
			}
		}
	}
	return until
}

func (h *heartbeat) beatSoon() { h.early.Raise() }

// beatNow returns once the shared state has been read anew. A worker calls it after it has paused
// a lane or opened the breaker, so that the codes which it then releases are not claimed again.
func (h *heartbeat) beatNow(ctx context.Context) { h.faults.note(ctx, h.beat(ctx)) }

func (h *heartbeat) beat(ctx context.Context) error {
	h.beating.Lock()
	defer h.beating.Unlock()
	state, err := h.describe().Heartbeat(h.lease.withShortTimeout(ctx), h.connection, time.Duration(h.lease))
	if postgres.IsNewerSchema(err) {
		h.abort(err)
	}
	if err != nil {
		return err
	}
	if h.host != "" && state.Host != h.host {
		h.abort(&control.HostError{Known: state.Host, Given: h.host})
	}
	old := h.latest.Swap(state)
	h.changed(old, state)
	return nil
}

// accountView is one account's part of what the heartbeat has read.
type accountView struct {
	heartbeat *heartbeat
	account   string
}

func (v accountView) state() *control.AccountState { return v.heartbeat.state().Of(v.account) }

// buckets returns the range of the account's buckets that this node owns, without its end.
func (v accountView) buckets() (from, to int16) { return v.bucketsIn(v.heartbeat.state()) }

func (v accountView) bucketsIn(state *control.State) (from, to int16) {
	return state.Buckets(v.heartbeat.nodeID, v.account)
}

// refresh returns once the state has been read anew.
func (v accountView) refresh(ctx context.Context) { v.heartbeat.beatNow(ctx) }

// refreshSoon has the state read anew, and does not wait for that.
func (v accountView) refreshSoon() { v.heartbeat.beatSoon() }
