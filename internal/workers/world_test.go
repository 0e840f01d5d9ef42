package workers_test

import (
	"context"
	"flag"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/batch"
	"sverka/dispatcher"
	"sverka/internal/code/cis"
	"sverka/internal/control"
	"sverka/internal/queue"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
	"sverka/internal/workers"
	"sverka/token"
)

func TestMain(m *testing.M) {
	checks, steps := "2", "20"
	if pgtest.Full {
		checks, steps = "12", "40"
	}
	flags := map[string]string{"rapid.seed": "1", "rapid.checks": checks, "rapid.steps": steps, "rapid.nofailfile": "true"}
	for name, value := range flags {
		_ = flag.Set(name, value)
	}
	pgtest.Main(m)
}

// testCodes are made-up codes of only a few buckets. A batch takes a transaction for each of its
// buckets, so scattered codes would make every test several times slower.
var testCodes = sync.OnceValue(func() []string {
	var codes []string
	for n := 0; len(codes) < 1000; n++ {
		if code := simulator.Code(n); cis.Bucket(code) < 3 {
			codes = append(codes, code)
		}
	}
	return codes
})

func nthCode(n int) string { return testCodes()[n] }

func codesFrom(from, to int) []string { return slices.Clone(testCodes()[from:to]) }

// world is a database and a registry.
type world struct {
	t        pgtest.TB
	pool     *pgxpool.Pool
	registry *apitest.Registry
	api      api.Options
	opts     dispatcher.Options
}

func newWorld(t pgtest.TB, codes int) *world {
	w := &world{t: t, pool: pgtest.New(t), registry: apitest.New(t, simulator.Options{})}
	w.api = api.Options{URL: w.registry.URL}
	w.opts = dispatcher.Options{
		Workers: 2, Backoff: 10 * time.Millisecond, Lease: 30 * time.Second, RequestsPerSecond: 1000,
		// No test meets midnight.
		Timezone: time.FixedZone("noon", (12-time.Now().UTC().Hour())*3600),
		Log:      slog.New(slog.DiscardHandler),
	}
	w.add(codesFrom(0, codes), queue.AddOptions{})
	return w
}

// checkedWorld is a world whose codes had their first check yesterday.
func checkedWorld(t pgtest.TB, codes int) *world {
	w := newWorld(t, codes)
	w.checkYesterday()
	return w
}

// checkYesterday checks the codes as if a day ago, and goes on with a registry that has seen no request.
func (w *world) checkYesterday() {
	w.mustRun(due)
	pgtest.PassDays(w.t, w.pool, 1)
	w.registry = apitest.New(w.t, simulator.Options{})
	w.api.URL = w.registry.URL
}

func (w *world) add(codes []string, terms queue.AddOptions) {
	_, err := queue.Add(w.t.Context(), w.pool, codes, terms)
	pgtest.Must(w.t, err)
}

func (w *world) client() *api.Client {
	client, err := api.New(token.Static(simulator.StaticToken), w.api)
	pgtest.Must(w.t, err)
	return client
}

func (w *world) run(opts dispatcher.RunOptions) (batch.Result, error) {
	result, err := dispatcher.New(w.pool, w.client(), w.opts).Run(w.t.Context(), opts)
	result.Released = 0
	return result, err
}

func (w *world) mustRun(opts dispatcher.RunOptions) batch.Result {
	w.t.Helper()
	result, err := w.run(opts)
	pgtest.Must(w.t, err)
	return result
}

// background runs do until it returns or the test ends. Its result comes through wait.
func (w *world) background(do func(context.Context) error) (stop context.CancelFunc, wait func() error) {
	ctx, stop := context.WithCancel(w.t.Context())
	done := make(chan error, 1)
	go func() { done <- do(ctx) }()
	wait = sync.OnceValue(func() error { return <-done })
	w.t.Cleanup(func() { _ = wait() })
	return stop, wait
}

// startRun starts a run of all that is due, and returns the function that waits for its result.
func (w *world) startRun() (wait func() batch.Result) {
	var result batch.Result
	_, done := w.background(func(context.Context) (err error) {
		result, err = w.run(due)
		return err
	})
	return func() batch.Result {
		w.t.Helper()
		pgtest.Must(w.t, done())
		return result
	}
}

// serve starts a node, and returns the function that stops it.
func (w *world) serve() (stop func()) {
	cancel, wait := w.background(dispatcher.New(w.pool, w.client(), w.opts).Serve)
	return func() {
		cancel()
		pgtest.Must(w.t, wait())
	}
}

func (w *world) count(from string) int {
	w.t.Helper()
	return pgtest.Value[int](w.t, w.pool, "SELECT count(*) FROM sverka."+from)
}

func (w *world) await(from string, n int) {
	w.t.Helper()
	pgtest.Await(w.t, from, func() bool { return w.count(from) == n })
}

func (w *world) state() *control.AccountState {
	state, err := control.Read(w.t.Context(), w.pool)
	pgtest.Must(w.t, err)
	return state.Of("default")
}

// hold keeps the look-ups for which held is true unanswered until release is called.
func (w *world) hold(held func(codes []string) bool) (release func()) {
	released := make(chan struct{})
	w.registry.Intercept(func(_ http.ResponseWriter, r *http.Request, codes []string) bool {
		if held(codes) {
			select {
			case <-released:
			case <-r.Context().Done():
			}
		}
		return false
	})
	release = sync.OnceFunc(func() { close(released) })
	w.t.Cleanup(release)
	return release
}

// probeNow spares the test the wait for the next probe.
func (w *world) probeNow() {
	pgtest.Must(w.t, control.Request{Accounts: []string{"default"}, Lanes: []string{}}.Resume(w.t.Context(), w.pool))
}

func (w *world) awaitLookups(n int) {
	pgtest.Await(w.t, "look-ups arrive", func() bool { return len(w.registry.Lookups()) >= n })
}

func always([]string) bool { return true }

func is(n int) func(string) bool { return func(code string) bool { return code == nthCode(n) } }

// shortLease makes the workers' loops quick. A test that uses it must also pass if a lease runs out.
const shortLease = 300 * time.Millisecond

const (
	processed = "current_codes WHERE record_status = 'PROCESSED'"
	blamed    = "versions WHERE attempts > 0"
)

var (
	due     = dispatcher.RunOptions{}
	onlyNew = dispatcher.RunOptions{Lanes: []batch.Lane{batch.New}}
)

// plan counts what a run would check under the cadences, or with nil under the stored ones.
func (w *world) plan(every map[string]int) (workers.Plan, error) {
	return workers.PlanRun(w.t.Context(), w.pool, workers.PlanOptions{Account: "default", Timezone: w.opts.Timezone, Every: every})
}

func (w *world) setCadences(every map[string]int) {
	pgtest.Must(w.t, queue.SetCadences(w.t.Context(), w.pool, every))
}
