package workers_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"sverka/batch"
	"sverka/dispatcher"
	"sverka/internal/code/field"
	"sverka/internal/history"
	"sverka/internal/lookup"
	"sverka/internal/queue"
	"sverka/internal/roster"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

// answerAll makes the registry give every code the same keys. The status is INTRODUCED unless they have another.
func (w *world) answerAll(keys string) {
	w.registry.Intercept(func(out http.ResponseWriter, _ *http.Request, codes []string) bool {
		items := make([]string, len(codes))
		for i, code := range codes {
			items[i] = fmt.Sprintf(`{"cisInfo": {"requestedCis": %q, "status": "INTRODUCED", %s}}`, code, keys)
		}
		fmt.Fprintf(out, "[%s]", strings.Join(items, ","))
		return true
	})
}

// releasedWorld is a world whose codes the first release checked yesterday, and whose answers had these keys.
func releasedWorld(t *testing.T, codes int, keys string) *world {
	t.Helper()
	w := newWorld(t, codes)
	w.checkAsReleased(t, keys)
	return w
}

func (w *world) checkAsReleased(t *testing.T, keys string) {
	t.Helper()
	w.answerAll(keys)
	w.mustRun(due)
	pgtest.Exec(t, w.pool, "UPDATE sverka.versions SET state_hash = $1, tracked_fields = 9", stateWith(t, keys).HashOfFirst(9))
	pgtest.PassDays(t, w.pool, 1)
	w.opts.ChangedShare = 0.5
}

func stateWith(t *testing.T, keys string) *field.State {
	t.Helper()
	state, err := field.Parse("INTRODUCED", []byte("{"+keys+"}"))
	pgtest.Must(t, err)
	return state
}

// lastChange returns the changed fields of the first code's last version, and its state.
func (w *world) lastChange() (changed string, state *field.State) {
	code, err := (lookup.Judge{}).Show(w.t.Context(), w.pool, roster.Everyone, codesFrom(0, 1)[0], time.Time{})
	pgtest.Must(w.t, err)
	pgtest.Must(w.t, code.EachVersion(w.t.Context(), func(v lookup.Version, _ *field.State) error {
		changed = strings.Join(v.Changed, " ")
		return nil
	}))
	return changed, code.State
}

func keg(sold int) string {
	return fmt.Sprintf(`"partialSaleInfo": {"innerUnitCount": 15, "soldUnitCount": %d, "rest": %d}`, sold, 15-sold)
}

const (
	annulled      = `"certDoc": [{"statusGroup": 3}]`
	noLaterFields = `"brand": "a"`
	shelfLives    = `"expirations": [{"expirationStorageDate": "2030-02-01T00:00:00.000Z"}, {"expirationStorageDate": "2030-01-01T00:00:00.000Z"}]`
	oddFields     = `"expirations": [{"expirationStorageDate": 1e3}], "partialSaleInfo": {"rest": 1.50e1}, "isTracking": 0.0, "isMultipleSales": []`
)

func TestAnUpgradeInventsNoChanges(t *testing.T) {
	t.Parallel()
	const codes = 100 // enough for the guard to judge
	everyField := keg(2) + `, "isTracking": false, "isMultipleSales": true, ` + shelfLives
	for name, test := range map[string]struct{ stored, answered, changed string }{
		"no such fields":               {noLaterFields, noLaterFields, ""},
		"the same fields":              {everyField, everyField, ""},
		"the same odd values":          {oddFields, oddFields, ""},
		"fields that came since":       {noLaterFields, keg(0) + `, "isTracking": false, ` + shelfLives, ""},
		"fields that went since":       {everyField, noLaterFields, ""},
		"one came and another went":    {shelfLives, `"isTracking": true`, ""},
		"an untracked field differs":   {keg(2) + `, "gtin": "1"`, keg(2) + `, "gtin": "2"`, ""},
		"more was sold":                {keg(2), keg(14), "partial_sale_info"},
		"the first sale":               {noLaterFields, keg(1), "partial_sale_info"},
		"sold again":                   {`"isMultipleSales": false`, `"isMultipleSales": true`, "is_multiple_sales"},
		"a certificate that was red":   {annulled, annulled, ""},
		"one that was annulled since":  {`"certDoc": [{"statusGroup": 1}]`, annulled, "certificate"},
		"one that was suspended since": {`"certDoc": [{"statusGroup": 1}]`, `"certDoc": [{"statusGroup": 2}]`, ""},
		"no longer traced":             {`"isTracking": true`, `"isTracking": false`, "is_tracking"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := releasedWorld(t, codes, test.stored)
			w.answerAll(test.answered)
			want := batch.Result{Unchanged: codes}
			if test.changed != "" {
				want = batch.Result{Changed: codes}
			}
			pgtest.Equal(t, "the first run", w.mustRun(due), want)
			pgtest.Equal(t, "events", w.count("events"), codes+want.Changed)
			pgtest.Equal(t, "versions", w.count("code_history"), codes+want.Changed)

			changed, state := w.lastChange()
			hash := stateWith(t, test.answered).Hash()
			complete := fmt.Sprintf("current_versions WHERE tracked_fields = %d AND state_hash = %d", len(field.Tracked), hash)
			pgtest.Equal(t, "changed fields", changed, test.changed)
			pgtest.Equal(t, "the stored answer's hash", state.Hash(), hash)
			pgtest.Equal(t, "rows with the complete hash", w.count(complete), codes)
			pgtest.Equal(t, "the second run", w.mustRun(dispatcher.RunOptions{All: true}), batch.Result{Unchanged: codes})
			pgtest.Audit(t, w.pool)
		})
	}
}

// withoutLastField runs do as a release whose table lacks its last tracked field. No other test may run meanwhile.
func withoutLastField(do func()) {
	all := field.Tracked
	defer func() { field.Tracked = all }()
	field.Tracked = all[:len(all)-1]
	do()
}

// A release that does not track a field makes the database. The next one tracks it, and has no migration for it.
func TestANewTrackedFieldNeedsNoMigration(t *testing.T) {
	const (
		codes        = 100 // enough for the guard to judge
		yes, no      = `"isTracking": true`, `"isTracking": false`
		trackedCount = 13 // The test is about the last of these fields.
	)
	all := field.Tracked
	defer func() { field.Tracked = all }()
	field.Tracked = all[:trackedCount]
	again := dispatcher.RunOptions{All: true}
	unchanged, changed := batch.Result{Unchanged: codes}, batch.Result{Changed: codes}

	for name, test := range map[string]struct {
		stored, sinceThen string
		want              batch.Result
	}{
		"the same":       {yes, yes, unchanged},
		"it came":        {noLaterFields, yes, unchanged},
		"it went":        {yes, noLaterFields, unchanged},
		"it has changed": {yes, no, changed},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, codes)
			w.opts.ChangedShare = 0.5
			withoutLastField(func() {
				w.answerAll(test.stored)
				w.mustRun(due)
				w.answerAll(test.sinceThen)
				pgtest.Equal(t, "a run before the field is tracked", w.mustRun(again), unchanged)
			})

			pgtest.Equal(t, "the first run with the field", w.mustRun(again), test.want)
			pgtest.Equal(t, "events", w.count("events"), codes+test.want.Changed)
			_, state := w.lastChange()
			pgtest.Equal(t, "the stored answer's hash", state.Hash(), stateWith(t, test.sinceThen).Hash())

			// With no migration, nothing stops a node of the old release.
			withoutLastField(func() { pgtest.Equal(t, "a run of the old release", w.mustRun(again), unchanged) })
			pgtest.Equal(t, "the next run with the field", w.mustRun(again), unchanged)

			next := no
			if test.sinceThen == no {
				next = noLaterFields
			}
			w.answerAll(next)
			_, err := w.run(again)
			wantError(t, err, "recheck.changed_share") // From now on, the field counts as any other.
			pgtest.Audit(t, w.pool)
		})
	}
}

func TestTheGuardWorksOnTheFirstRunAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	w := releasedWorld(t, 300, keg(2))
	w.answerAll(keg(2) + `, "statusEx": "LOST_INVENTORY"`)
	_, err := w.run(due)
	wantError(t, err, "recheck.changed_share")
}

func TestTheGuardStopsARegistryThatLosesShelfLives(t *testing.T) {
	t.Parallel()
	w := releasedWorld(t, 300, shelfLives)
	w.mustRun(due)
	w.answerAll(noLaterFields)
	_, err := w.run(dispatcher.RunOptions{All: true})
	wantError(t, err, "or expiration date")
}

// Some of the codes truly change, so the guard asks about a sample of the others.
func TestTheGuardsSampleKnowsOfTheUpgrade(t *testing.T) {
	t.Parallel()
	w := newWorld(t, 150)
	w.add(apitest.Codes(100_000, 101_350), queue.AddOptions{}) // A sample takes one code of each bucket.
	w.checkAsReleased(t, keg(2))
	first := codesFrom(0, 150)
	pgtest.Exec(t, w.pool, "UPDATE sverka.current_versions SET updated_at = now() WHERE cis <> ALL ($1)", first)
	pgtest.Exec(t, w.pool, `
		WITH v AS (UPDATE sverka.current_versions SET state_hash = $2 WHERE cis = ANY ($1) RETURNING bucket, code_id)
		UPDATE sverka.states SET whole = whole || '{"parent": "a"}' WHERE (bucket, code_id) IN (SELECT * FROM v)`,
		first, stateWith(t, `"parent": "a"`).HashOfFirst(9))
	pgtest.Equal(t, "the run", w.mustRun(due), batch.Result{Changed: len(first)})
	pgtest.Equal(t, "a sample was asked about", len(w.registry.Lookups()[len(w.registry.Lookups())-1]) > len(first), true)
}

func TestAfterTheFirstAnswerEveryChangeOfALaterFieldCounts(t *testing.T) {
	t.Parallel()
	w := releasedWorld(t, 1, noLaterFields)
	w.mustRun(due)
	for _, step := range []struct{ keys, changed string }{
		{`"isTracking": false`, "is_tracking"},
		{shelfLives, "expirations is_tracking"},
		{keg(0), "expirations partial_sale_info"},
		{keg(1), "partial_sale_info"},
	} {
		w.answerAll(step.keys)
		pgtest.Equal(t, step.keys, w.mustRun(dispatcher.RunOptions{All: true}), batch.Result{Changed: 1})
		changed, _ := w.lastChange()
		pgtest.Equal(t, "changed fields", changed, step.changed)
	}
}

// An import keeps the fields that are not tracked yet, but does not list them as known.
func TestAStateThatWasImportedBeforeAFieldWasTracked(t *testing.T) {
	t.Parallel()
	for answered, want := range map[string]batch.Result{
		keg(2) + `, "isTracking": true`: {Unchanged: 1},
		keg(14):                         {Changed: 1},
	} {
		w := releasedWorld(t, 1, keg(2)+`, "sverkaImported": "status"`)
		pgtest.Exec(t, w.pool, "UPDATE sverka.versions SET state_hash = $1", history.Unconfirmed)
		w.answerAll(answered)
		pgtest.Equal(t, answered, w.mustRun(due), want)
		_, state := w.lastChange()
		pgtest.Equal(t, "the stored answer's hash", state.Hash(), stateWith(t, answered).Hash())
	}
}
