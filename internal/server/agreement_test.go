package server_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"slices"
	"testing"
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/known"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

// A sample is a code with a random state, and a random thing that has happened to its record.
type sample struct {
	code   string
	record string
	// isFit is the test's own truth: the state is sound, and its answer may be trusted. So are those of all its contents.
	isFit bool
}

// records are the things that can happen to a code's record, as changes to its row. Only "" leaves it trusted.
var records = map[string]string{
	"":          "updated_at = now() - interval '10 minutes'",
	"old":       "updated_at = now() - interval '5 days'",
	"very old":  "updated_at = now() - interval '200 days'",
	"future":    "updated_at = now() + interval '3 hours'",
	"imported":  "state_hash = 2",
	"forgotten": "",
	"in ERROR":  "",
}

// newSamples gives the registry items in all states, and boxes of them in either spelling.
func (c *company) newSamples(random *rand.Rand) (samples []sample) {
	past := time.Now().Add(-time.Hour).UTC().Format(time.RFC3339)
	states := []goods{blocked, {Status: "RETIRED", Owner: us}, {Status: "EMITTED", Owner: us}, {Status: "INTRODUCED", Owner: us, Expires: past}}
	kinds := slices.Sorted(maps.Keys(records))
	for n := range 90 {
		s, state := sample{code: shoe(n)}, sound
		isSound := random.IntN(4) > 0
		if !isSound {
			state = states[random.IntN(len(states))]
		}
		if random.IntN(3) == 0 {
			s.record = kinds[random.IntN(len(kinds))]
		}
		s.isFit = isSound && s.record == ""
		if n%3 == 2 {
			s.code = []string{"", "00"}[random.IntN(2)] + histest.SSCC(n)
			for _, inside := range samples[n-1-random.IntN(2):] {
				state.Child = append(state.Child, inside.code)
				s.isFit = s.isFit && inside.isFit
			}
		}
		c.knows(state, s.code)
		samples = append(samples, s)
	}
	return samples
}

func (c *company) store(samples []sample) {
	byRecord := map[string][]string{}
	var all []string
	for _, s := range samples {
		byRecord[s.record] = append(byRecord[s.record], s.code)
		all = append(all, s.code)
	}
	c.pipe(all, 0, "add", "-")
	c.sverka("run")
	c.registry.FailItems("403", func(code string) bool { return slices.Contains(byRecord["in ERROR"], code) })
	c.pipe(byRecord["in ERROR"], 3, "check", "--max-age", "0s", "-")
	c.pipe(byRecord["forgotten"], 0, "forget", "-")
	for record, change := range records {
		if change != "" {
			pgtest.Exec(c, c.pool, "UPDATE sverka.current_versions SET "+change+" WHERE cis = ANY ($1)", byRecord[record])
		}
	}
	c.sverka("pause") // From now on nobody gets a new answer, so every way in judges the same moment.
}

func TestNoWayInSaysOKWhereAnotherDoesNot(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			c := newStoppedCompany(t, "RECHECK_SCHEDULE", "") // An answer is then too old after two days.
			random := rand.New(rand.NewPCG(25, seed))
			samples := c.newSamples(random)
			c.store(samples)
			c.start()
			var texts []string
			for _, s := range samples {
				readings, hasTwo := known.ReadingsOf(s.code)
				if hasTwo && random.IntN(2) == 0 {
					s.code = readings.Other(s.code)
				}
				texts = append(texts, s.code)
			}

			lookedUp := c.call("POST /v1/codes/lookup", body(texts...)).is(200).fields().Items
			shown := make([]struct{ Verdict string }, len(texts))
			for i, text := range texts {
				c.call("GET /v1/codes?cis="+url.QueryEscape(text), "").is(200).decode(&shown[i])
			}
			document := c.check("max_age=48h", texts...)
			checked := c.call("GET "+document+"/items", "").is(200).fields().Items
			var scanned struct{ Answers []struct{ Verdict string } }
			c.call("POST "+document+"/scans", body(texts...)).is(200).decode(&scanned)
			c.call("POST "+document+"/stock", `{"place": "Dock"}`).is(200)
			c.call("GET /v1/discrepancies", "").is(200, `"items":[]`)
			received := pgtest.Column[string](t, c.pool, "SELECT cis FROM sverka.stock")

			for i, s := range samples {
				for way, isOK := range map[string]bool{
					"look-up": lookedUp[i].Verdict == "ok", "show": shown[i].Verdict == "ok", "check": checked[i].Verdict == "ok",
					"scan": scanned.Answers[i].Verdict == "ok", "receiving": slices.Contains(received, s.code),
				} {
					if isOK != s.isFit {
						t.Errorf("%s: ok is %v for %+v", way, isOK, s)
					}
				}
			}
			c.reconcileAgrees(samples)
		})
	}
}

// reconcileAgrees puts all in a place, where an item must have a discrepancy unless it is fit.
// Being put there brings a forgotten code back, and the daemon queues an answer from the future again.
func (c *company) reconcileAgrees(samples []sample) {
	var all []string
	for _, s := range samples {
		all = append(all, s.code)
	}
	c.call("POST /v1/stock/add?place=Shop", body(all...)).is(200)
	found := c.call("GET /v1/discrepancies", "").is(200).fields().Items
	for _, s := range samples {
		hasDiscrepancy := slices.ContainsFunc(found, func(d struct{ CIS, Verdict string }) bool { return d.CIS == s.code })
		if !cis.IsBox(s.code) && s.record != "forgotten" && hasDiscrepancy == s.isFit {
			c.Errorf("reconcile: a discrepancy is %v for %+v", hasDiscrepancy, s)
		}
	}
}
