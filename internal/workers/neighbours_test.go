package workers_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/batch"
	"sverka/dispatcher"
	"sverka/internal/account"
	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/queue"
	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
	"sverka/internal/workers"
)

// These tests are about what a node may do to the others on its database.

// addDaemon lists a live daemon for the default account, which does no work.
func (w *world) addDaemon(lease time.Duration) {
	accounts := map[string]control.NodeAccount{"default": {RequestsPerSecond: 1000, Lease: lease}}
	_, err := control.Node{ID: 1, Serving: true, Accounts: accounts}.Heartbeat(w.t.Context(), w.pool, time.Hour)
	pgtest.Must(w.t, err)
}

// serveAsDaemon starts the workers as sverka itself does, and returns once they have started.
func (w *world) serveAsDaemon(lease time.Duration) {
	opts := account.Options{Pool: w.pool, Settings: config.Default(), Log: w.opts.Log}
	opts.Settings.Dispatcher.Lease = lease
	opts.Settings.Recheck.Schedule.Schedule = nil
	company := account.WithRegistry(opts, opts.Settings.AllAccounts()[0], w.client())
	engine := workers.New(workers.Options{Pool: w.pool, Settings: opts.Settings, NodeID: 2, Log: opts.Log}, company)
	var started atomic.Bool
	stop, wait := w.background(func(ctx context.Context) error { return engine.Serve(ctx, func() { started.Store(true) }) })
	w.t.Cleanup(func() {
		stop()
		pgtest.Must(w.t, wait())
	})
	pgtest.Await(w.t, "the workers have started", started.Load)
	pgtest.Equal(w.t, "the node is listed at its start", w.count("nodes WHERE id = 2"), 1)
}

// silentTransaction holds a lock and sends nothing. It returns a function that reports whether it is still open.
func (w *world) silentTransaction() (isOpen func() bool) {
	conn, err := pgx.ConnectConfig(w.t.Context(), w.pool.Config().ConnConfig)
	pgtest.Must(w.t, err)
	w.t.Cleanup(func() { _ = conn.Close(context.Background()) })
	_, err = conn.Exec(w.t.Context(), "BEGIN; SELECT FROM sverka.buckets WHERE bucket = 0 FOR UPDATE")
	pgtest.Must(w.t, err)
	return func() bool {
		return w.count("buckets WHERE bucket = 0 AND xmax::text IN (SELECT backend_xid::text FROM pg_stat_activity)") == 1
	}
}

// awaitShortLeases returns once the nodes with a short lease have kept up their heartbeats for two such leases.
func (w *world) awaitShortLeases() {
	began := pgtest.Value[time.Time](w.t, w.pool, "SELECT now()")
	pgtest.Await(w.t, "two leases have passed", func() bool {
		const renewed = "SELECT EXISTS (SELECT FROM sverka.nodes WHERE id <> 1 AND expires_at > $1)"
		return pgtest.Value[bool](w.t, w.pool, renewed, began.Add(3*shortLease))
	})
}

func TestOnceStartedServeOutlastsTheLossOfItsConnections(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 0)
	w.serveAsDaemon(shortLease)
	pgtest.AlterDatabase(t, w.pool.Config().ConnString())
	w.pool.Reset() // The test's own statements must not meet a dead connection.
	w.add(codesFrom(0, 5), queue.AddOptions{})
	w.await(processed, 5)
}

func TestATransactionIsFrozenAfterTheLongestLeaseOfALiveNode(t *testing.T) {
	t.Parallel()
	if pgtest.Pooled || pgtest.Citus != "" {
		t.Skip("the test must see its own transaction in pg_stat_activity")
	}
	w := newWorld(t, 0)
	w.addDaemon(time.Hour)
	isOpen := w.silentTransaction()
	w.serveAsDaemon(shortLease)
	w.awaitShortLeases()
	pgtest.Equal(t, "open while that node is alive", isOpen(), true)

	w.opts.Lease = time.Hour // A library's lease does not count.
	defer w.serve()()
	w.await("nodes", 3)
	pgtest.Exec(t, w.pool, "UPDATE sverka.nodes SET expires_at = now() WHERE id = 1")
	pgtest.Await(t, "the transaction is ended", func() bool { return !isOpen() })
}

func TestALibrarysShortLeaseEndsNoTransactionOfACommand(t *testing.T) {
	t.Parallel()
	if pgtest.Pooled || pgtest.Citus != "" {
		t.Skip("the test must see its own transaction in pg_stat_activity")
	}
	w := newWorld(t, 0)
	isOpen := w.silentTransaction()
	w.opts.Lease = shortLease
	defer w.serve()()
	w.awaitShortLeases()
	pgtest.Equal(t, "open", isOpen(), true)
}

func TestALibraryDoesNotMoveALiveNodeToAnotherHost(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 0)
	pgtest.Must(t, control.BindHost(t.Context(), w.pool, "live", ""))
	w.addDaemon(time.Minute)
	w.opts.Account = "dairy"
	w.opts.APIHost = "sandbox"
	_, err := w.run(due)
	wantError(t, err, "comes from live")
	pgtest.Equal(t, "the host", pgtest.Value[string](t, w.pool, "SELECT host FROM sverka.registry"), "live")
}

func TestALibrarysWorkersLeaveOtherAccountsAlone(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 50)
	w.setCadences(map[string]int{"INTRODUCED": 30})
	w.add(codesFrom(50, 60), queue.AddOptions{})
	w.addDaemon(time.Hour)
	_, err := batch.NewQueue(w.pool, batch.Options{Lease: time.Hour}).Claim(t.Context(), batch.Want{Lanes: []batch.Lane{batch.New}, Size: 5})
	pgtest.Must(t, err)
	defaultsRows := func() (rows string) {
		for _, from := range []string{
			"current_versions t WHERE account = 'default'", "accounts t WHERE name = 'default'", "quota t WHERE account = 'default'",
			"pauses t WHERE account = 'default'", "runs t WHERE account = 'default'", "token t WHERE account = 'default'",
			"batches t WHERE expires_at > now() + interval '10 minutes'",
		} {
			digest := pgtest.Value[string](t, w.pool, "SELECT md5(coalesce(string_agg(t::text, '' ORDER BY t::text), '')) FROM sverka."+from)
			rows += fmt.Sprintln(from, digest)
		}
		return rows
	}
	before := defaultsRows()

	w.opts.Account = "dairy"
	w.add(codesFrom(100, 220), queue.AddOptions{Account: "dairy"})
	stop := w.serve()
	w.await(processed, 50+120)
	state, err := control.Read(t.Context(), w.pool)
	pgtest.Must(t, err)
	pgtest.Equal(t, "the daemon's buckets", fmt.Sprint(state.Buckets(1, "default")), "0 256")
	stop()

	w.opts.Lease = shortLease
	w.registry.SetFault(simulator.AllUnknown)
	_, err = w.run(dispatcher.RunOptions{All: true})
	wantError(t, err, "came back NOT_FOUND")

	w.registry.SetFault(simulator.Throttle)
	w.add(codesFrom(220, 221), queue.AddOptions{Account: "dairy"})
	stop = w.serve()
	w.await("accounts WHERE down_since IS NOT NULL", 1)
	stop()
	pgtest.Equal(t, "the rows of the account default", defaultsRows(), before)
}
