package reconcile_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/balance"
	"sverka/internal/known"
	"sverka/internal/leader"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/reconcile"
	"sverka/internal/roster"
	"sverka/internal/stock"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const us, them = "7700000001", "7700000009"

type answer struct {
	Status   string   `json:"status"`
	StatusEx string   `json:"statusEx,omitempty"`
	Owner    string   `json:"ownerInn,omitempty"`
	OGVs     []string `json:"ogvs,omitempty"`
	Child    []string `json:"child,omitempty"`
	Expires  string   `json:"expirationDate,omitempty"`
	Reason   string   `json:"withdrawReason,omitempty"`
	Marked   bool     `json:"markWithdraw,omitempty"`
	Tracking *bool    `json:"isTracking,omitempty"`
	Padding  string   `json:"brand,omitempty"` // A long answer is stored packed.
}

var (
	sound    = answer{Status: "INTRODUCED", Owner: us}
	blocked  = answer{Status: "INTRODUCED", Owner: us, OGVs: []string{"RPN"}}
	sold     = answer{Status: "RETIRED", Owner: us, Reason: "RETAIL"}
	unpacked = answer{Status: "DISAGGREGATION", Owner: us}
)

func holding(codes ...string) answer { return answer{Status: "INTRODUCED", Owner: us, Child: codes} }

func expiresIn(d time.Duration) answer {
	return answer{Status: "INTRODUCED", Owner: us, Expires: time.Now().Add(d).UTC().Format("2006-01-02T15:04:05.000Z")}
}

func item(n int) string { return fmt.Sprintf("010460999000001221item%09d", n) }
func box(n int) string  { return fmt.Sprintf("1460999%011d", n) }

// world is a database, and a registry in which every code is sound until the test says otherwise.
type world struct {
	*testing.T
	pool  *pgxpool.Pool
	truth map[string]answer
}

func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	w := &world{t, pgtest.New(t), map[string]answer{}}
	w.setOwners(us)
	return w
}

// setOwners offers settings with our tax number, and those that we sell for, as a command does.
func (w *world) setOwners(owners ...string) {
	w.Helper()
	settings := leader.ReviewSettings{Expiring: 168 * time.Hour}
	if len(owners) > 0 {
		settings.Companies = map[string]leader.Company{"default": {TaxNumber: owners[0], SellsFor: owners[1:]}}
	}
	_, err := leader.Offer(w.Context(), w.pool, leader.Settings{Review: settings})
	pgtest.Must(w, err)
}

func (w *world) answer(code string) answer {
	if a, ok := w.truth[code]; ok {
		return a
	}
	return sound
}

// check adds the codes, and asks about all.
func (w *world) check(codes ...string) {
	w.Helper()
	pgtest.Must(w, histest.CheckJSON(w.Context(), w.pool, codes, func(code string) json.RawMessage {
		text, _ := json.Marshal(w.answer(code))
		return text
	}))
}

func (w *world) review() (queued int) {
	w.Helper()
	queued, err := reconcile.Reviewer{Pool: w.pool}.CatchUp(w.Context(), reconcile.Everything)
	pgtest.Must(w, err)
	return queued
}

// run is what `sverka run` does.
func (w *world) run() {
	w.Helper()
	for queued := 1; queued > 0; queued = w.review() {
		w.check()
	}
}

// change takes the codes out of stock if the place is "".
func (w *world) change(load bool, place string, codes []string) {
	w.Helper()
	var list stock.List
	if place != "" {
		pgtest.Must(w, list.Name(known.PlaceID{Place: place}))
	}
	for _, code := range codes {
		if place == "" {
			list.Remove(code)
		} else {
			pgtest.Must(w, list.Put(code, known.PlaceID{Place: place}))
		}
	}
	change := stock.Change{Accounts: roster.Roster{Pool: w.pool}, Within: roster.Everyone, List: &list, Load: load, Force: true}
	_, err := change.Apply(w.Context())
	pgtest.Must(w, err)
	w.settle()
}

// settle does what the workers and the next review do for new boxes. This registry knows each without 00.
func (w *world) settle() {
	w.Helper()
	questions, err := known.TakeQuestions(w.Context(), w.pool, "default", 1000)
	pgtest.Must(w, err)
	var boxes []string
	pgtest.Must(w, postgres.Send(w.Context(), w.pool, func(tx *postgres.Tx) {
		for _, q := range questions {
			q.Answer(tx, q.Shorter, func() { boxes = append(boxes, q.Shorter) })
		}
	}))
	_, err = queue.Add(w.Context(), w.pool, boxes, queue.AddOptions{})
	pgtest.Must(w, err)
}

func (w *world) load(place string, codes ...string) { w.change(true, place, codes) }
func (w *world) put(place string, codes ...string)  { w.change(false, place, codes) }

func (w *world) takeBalance() {
	w.Helper()
	pgtest.Must(w, balance.Record(w.Context(), w.pool, "default", "", balance.Result{}))
}

func (w *world) rowsAre(query string, want []string) {
	w.Helper()
	w.review()
	got := pgtest.Column[string](w, w.pool, query)
	pgtest.Equal(w, query, strings.Join(slices.Sorted(slices.Values(got)), "\n"), strings.Join(slices.Sorted(slices.Values(want)), "\n"))
	pgtest.AuditStock(w, w.pool, map[string]string{"default": us})
}

func (w *world) finds(want ...string) {
	w.Helper()
	w.rowsAre("SELECT concat_ws(' ', cis, place, reason, note) FROM sverka.discrepancies", want)
}

func (w *world) holds(want ...string) {
	w.Helper()
	w.rowsAre("SELECT concat_ws(' ', cis, place, box) FROM sverka.stock", want)
}
