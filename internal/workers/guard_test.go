package workers_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"testing"

	"sverka/dispatcher"
	"sverka/internal/control"
	"sverka/internal/queue"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

var bothLanes = []string{"new", "recheck"}

func TestAWrongRegistryIsStopped(t *testing.T) {
	t.Parallel()
	fault := func(f simulator.Fault) func(*apitest.Registry) { return func(r *apitest.Registry) { r.SetFault(f) } }
	for name, test := range map[string]struct {
		goWrong func(*apitest.Registry)
		says    string
	}{
		"nothing is found":   {fault(simulator.AllUnknown), "came back NOT_FOUND"},
		"no owners":          {fault(simulator.NoOwners), "without their owner"},
		"all is written off": {fault(simulator.AllWrittenOff), "recheck.changed_share"},
		"no dates": {func(r *apitest.Registry) {
			r.Rewrite(func(_ string, item json.RawMessage) json.RawMessage {
				return bytes.Replace(item, []byte(`"expirationDate"`), []byte(`"other"`), 1)
			})
		}, "or expiration date"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := checkedWorld(t, 300)
			w.opts.BatchSize = 50
			w.opts.ChangedShare = 0.5
			test.goWrong(w.registry)
			_, err := w.run(due)
			wantError(t, err, test.says)
			if !regexp.MustCompile(`\d+ of the last \d+ known codes .* such as 01\S+ .*--accept-`).MatchString(err.Error()) {
				t.Errorf("no counts, examples or way to accept it: %v", err)
			}
			if written := w.count("code_history WHERE NOT is_current"); written >= 150 {
				t.Errorf("%d false versions", written)
			}

			w.registry.Intercept(nil)
			w.registry.SetFault(simulator.NoFault)
			pgtest.Must(t, control.Request{Accounts: []string{"default"}, Lanes: bothLanes}.Resume(t.Context(), w.pool))
			pgtest.Equal(t, "checked once it is right again", w.mustRun(dispatcher.RunOptions{All: true}).Checked(), 300)
			pgtest.Audit(t, w.pool)
		})
	}
}

func TestADaemonGoesOnOnceTheRegistryIsRightAgain(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 300)
	w.opts.BatchSize = 50
	w.opts.Schedule = schedule(t, "30 0 * * *")
	w.registry.SetFault(simulator.AllUnknown)
	defer w.serve()()
	w.await("pauses WHERE automatic", 1)
	w.await("batches", 0)
	w.registry.SetFault(simulator.NoFault)
	pgtest.Must(t, control.Request{Accounts: []string{"default"}, Lanes: bothLanes}.Resume(t.Context(), w.pool))
	w.await("runs WHERE complete", 1)
}

func TestMassChangesPassOnceAccepted(t *testing.T) {
	t.Parallel()
	w := checkedWorld(t, 300)
	owned := w.count("current_codes WHERE owner_inn <> ''")
	w.registry.SetFault(simulator.NoOwners)
	for _, order := range []control.Request{{AcceptNotFound: true}, {AcceptChanges: true}} {
		order.Accounts = []string{"default"}
		_, err := w.run(due)
		wantError(t, err, "--accept-changes")
		order.Lanes = bothLanes
		pgtest.Must(t, order.Resume(t.Context(), w.pool))
	}
	pgtest.Equal(t, "changed", w.mustRun(due).Changed, owned)
}

// The oldest goods are sold first, and re-checked first: whole batches of them change.
func TestATenthOfTheStockMayBeSoldTogether(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 0)
	sold := codesFrom(0, 150)
	w.add(sold, queue.AddOptions{})
	w.add(apitest.Codes(100_000, 101_350), queue.AddOptions{}) // A sample takes one code of each bucket.
	w.checkYesterday()
	pgtest.Exec(t, w.pool, "UPDATE sverka.current_versions SET updated_at = now() + interval '1 day' WHERE cis <> ALL ($1)", sold)
	w.registry.Rewrite(func(code string, item json.RawMessage) json.RawMessage {
		if slices.Contains(sold, code) {
			return bytes.Replace(item, []byte(`"INTRODUCED"`), []byte(`"RETIRED"`), 1)
		}
		return item
	})
	want := pgtest.Value[int](t, w.pool, "SELECT count(*) FROM sverka.current_codes WHERE status = 'INTRODUCED' AND cis = ANY ($1)", sold)
	w.opts.BatchSize = 50
	w.opts.ChangedShare = 0.5
	pgtest.Equal(t, "changed", w.mustRun(due).Changed, want)
	pgtest.Equal(t, "a sample was asked about", w.registry.Stats().Codes > len(sold), true)
}
