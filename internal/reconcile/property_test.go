package reconcile_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"sverka/internal/queue"
	"sverka/internal/testkit/pgtest"
)

func TestAnySequenceGivesWhatAPlainQueryFinds(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := story{newWorld(t), rand.New(rand.NewPCG(seed, 0))}
			steps, reasons := s.steps(), map[string]bool{}
			s.put("back room", item(1000)) // So that the stock is never empty.
			for range 25 {
				for range 1 + s.IntN(8) {
					steps[s.IntN(len(steps))]()
				}
				s.review()
				pgtest.AuditStock(t, s.pool, map[string]string{"default": us})
				for _, reason := range pgtest.Column[string](t, s.pool, "SELECT reason FROM sverka.discrepancies") {
					reasons[reason] = true
				}
			}
			if len(reasons) < 10 {
				t.Errorf("the story met only %v", reasons)
			}
		})
	}
}

type story struct {
	*world
	*rand.Rand
}

const items, boxes = 30, 8

func (s story) anyBox() string   { return box(s.IntN(boxes)) }
func (s story) anyPlace() string { return []string{"depot", "shop", "shelf"}[s.IntN(3)] }

func (s story) someCodes(most int) (codes []string) {
	for _, n := range s.Perm(items + boxes)[:s.IntN(most+1)] {
		if n < boxes {
			codes = append(codes, box(n))
		} else {
			codes = append(codes, item(n))
		}
	}
	return codes
}

func (s story) changeStates() {
	states := []answer{
		sound, sound, sold, sold, blocked, expiresIn(-time.Hour), expiresIn(time.Hour), expiresIn(1000 * time.Hour),
		{Status: "NOT_FOUND"},
		{Status: "APPLIED", Owner: us},
		{Status: "WRITTEN_OFF", Owner: us},
		{Status: "INTRODUCED", Owner: us, Marked: true},
		{Status: "INTRODUCED", Owner: us, StatusEx: "LOST_INVENTORY", Padding: strings.Repeat("x", 300)},
		{Status: "INTRODUCED", Owner: us, StatusEx: "WAIT_SHIPMENT"},
		{Status: "INTRODUCED", Owner: them, StatusEx: "WAIT_TRANSFER_TO_OWNER"},
		{Status: "INTRODUCED", Owner: them, Padding: strings.Repeat("x", 300)},
		{Status: "INTRODUCED", Owner: them, Tracking: new(false)},
	}
	for _, code := range s.someCodes(12) {
		state := states[s.IntN(len(states))]
		if state.Status != "NOT_FOUND" {
			state.Child = s.answer(code).Child
		}
		s.truth[code] = state
	}
	s.check()
}

func (s story) steps() []func() {
	return []func(){
		func() { s.load(s.anyPlace(), s.someCodes(12)...) },
		func() { s.put(s.anyPlace(), s.someCodes(4)...) },
		func() { s.change(false, "", s.someCodes(6)) },
		func() { s.truth[s.anyBox()] = holding(s.someCodes(6)...) },
		func() { s.truth[s.anyBox()] = holding(append(s.someCodes(3), s.anyBox())...) },
		func() { s.truth[s.anyBox()] = unpacked },
		func() { s.truth[s.anyBox()] = answer{Status: "DISAGGREGATED", Owner: us, Child: s.someCodes(3)} },
		func() { s.check(s.someCodes(5)...) },
		func() {
			_, err := queue.Forget(s.Context(), s.pool, s.someCodes(2))
			pgtest.Must(s, err)
		},
		s.changeStates, s.changeStates, s.run, s.takeBalance,
	}
}
