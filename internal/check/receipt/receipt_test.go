package receipt

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"sverka/internal/check"
	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/known"
	"sverka/internal/roster"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

// warehouse is pallets of boxes of items, boxes on no pallet, and loose items.
type warehouse struct {
	codes    []string
	children map[string][]string
}

func newWarehouse(f fixture) warehouse {
	w := warehouse{children: map[string][]string{}}
	var pack func(depth int) string
	pack = func(depth int) string {
		n := len(w.codes)
		code := []string{fmt.Sprintf("010460999000001221%013d", n), histest.SSCC(n), box(n)}[min(depth, 1+n%2)]
		w.codes = append(w.codes, code)
		for range min(depth, 1) * (2 + n%2) {
			w.children[code] = append(w.children[code], pack(depth-1))
		}
		return code
	}
	for _, depth := range []int{2, 2, 1, 1, 0, 0, 0} {
		pack(depth)
	}
	answers := map[string]histest.Info{}
	for code, inside := range w.children {
		readings, _ := known.ReadingsOf(code)
		answers[code] = holding(inside...)
		answers[readings.Other(code)] = histest.Info{Status: "NOT_FOUND"}
	}
	f.answer(slices.Concat(w.codes, slices.Collect(maps.Keys(answers))), answers)
	return w
}

// withContents returns the codes and all that they hold.
func (w warehouse) withContents(codes ...string) map[string]bool {
	all := map[string]bool{}
	for _, code := range codes {
		all[code] = true
		maps.Copy(all, w.withContents(w.children[code]...))
	}
	return all
}

// lacking returns those of some codes of which nothing, at any depth, is among the others.
func (w warehouse) lacking(codes, others map[string]bool) (lacking []string) {
	for code := range codes {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(w.withContents(code))), func(c string) bool { return others[c] }) {
			lacking = append(lacking, code)
		}
	}
	return slices.Sorted(slices.Values(lacking))
}

func (w warehouse) pick(random *rand.Rand, atMost int) (codes []string) {
	for _, i := range random.Perm(len(w.codes))[:1+random.IntN(atMost)] {
		codes = append(codes, w.codes[i])
	}
	return codes
}

func asScanned(random *rand.Rand, codes []string) func(func(files.Entry, error) bool) {
	var texts []string
	for _, code := range codes {
		if box := cis.SSCC(code); box != "" {
			texts = append(texts, []string{box, "00" + box, "]C100" + box, "(00)" + box}[random.IntN(4)])
		} else {
			texts = append(texts, []string{code, "]d2" + code + "\x1d93Zz01", code + "93Zz01"}[random.IntN(3)])
		}
	}
	return files.List(texts, files.Options{})
}

func TestScansMatchAsPlainSetsDo(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	w, random := newWarehouse(f), rand.New(rand.NewPCG(19, 1))
	f.keepRunning()
	for round := range 40 {
		listed, scanned := w.pick(random, 6), map[string]bool{}
		entries := documentOf(listed...)
		if round%3 == 0 {
			entries = asScanned(random, listed)
		}
		c, err := f.checks.Submit(f.Context(), check.Request{MaxAge: time.Hour, OpenBoxes: true}, entries)
		pgtest.Must(t, err)
		f.wait(c.ID)
		for step := range 4 {
			codes := w.pick(random, 5)
			if step == 2 {
				codes = append(codes, slices.Sorted(maps.Keys(scanned))[0])
				_, err = f.Undo(f.Context(), c.ID, files.List(codes, files.Options{}))
			} else {
				_, err = f.Scan(f.Context(), c.ID, Sender{}, asScanned(random, codes))
			}
			pgtest.Must(t, err)
			for _, code := range codes {
				if scanned[code] = true; step == 2 {
					delete(scanned, code)
				}
			}
		}
		inDocument, arrived := w.withContents(listed...), w.withContents(slices.Collect(maps.Keys(scanned))...)
		want := fmt.Sprint(w.lacking(inDocument, arrived), w.lacking(arrived, inDocument))
		pgtest.Equal(t, fmt.Sprint("missing and extra of ", listed, scanned), f.missingAndExtra(c.ID), want)
		restarted := fixtureOn(t, f.pool)
		pgtest.Equal(t, "the same in another process", restarted.missingAndExtra(c.ID), want)

		outcome, err := f.Outcome(f.Context(), c.ID, false)
		pgtest.Must(t, err)
		maps.DeleteFunc(arrived, func(code string, _ bool) bool { return !inDocument[code] })
		pgtest.Equal(t, "what is accepted", fmt.Sprint(w.withContents(outcome.Accepted...)), fmt.Sprint(arrived))
	}
}

// missingAndExtra also compares the check's counts with its lines.
func (f fixture) missingAndExtra(id string) string {
	f.Helper()
	var (
		c      = f.wait(id)
		having = map[rules.Reason][]string{}
		counts rules.Counts
	)
	pgtest.Must(f, f.checks.Each(f.Context(), c, func(item check.Item) error {
		*counts.Of(item.Verdict)++
		for _, reason := range item.Reasons {
			having[reason] = slices.Sorted(slices.Values(append(having[reason], item.CIS)))
		}
		return nil
	}))
	pgtest.Equal(f, "the counts", counts, c.Counts)
	pgtest.Equal(f, "the verdict is bad", c.Verdict == rules.Bad, counts.Bad > 0)
	return fmt.Sprint(having[rules.Missing], having[rules.Extra])
}

func TestAScannedBoxAnswersForItsContents(t *testing.T) {
	t.Parallel()
	const good, retired, stray = "0104609990000012215Ab3dE7gH9jK1", "0104609990000012215Ab3dE7gH9jK2", "0104609990000012215Ab3dE7gH9jK3"
	f := newFixture(t)
	f.answer([]string{good, retired, stray, box(1)}, map[string]histest.Info{box(1): holding(good, retired), retired: {Status: "RETIRED", OwnerINN: seller}})
	f.keepRunning()
	c := f.checkDocument(box(1))
	r, err := f.Scan(f.Context(), c.ID, Sender{}, files.List([]string{histest.SSCC(1), stray, "junk", box(1)}, files.Options{}))
	pgtest.Must(t, err)
	var answers []string
	for _, s := range r.Answers {
		answers = append(answers, fmt.Sprint(s.Verdict, s.Reasons, s.Repeated))
	}
	pgtest.Equal(t, "the answers", strings.Join(answers, "; "), "bad[retired] false; bad[extra] false; bad[unreadable] false; bad[retired] true")

	pgtest.Equal(t, "matched", *f.wait(c.ID).Matched, check.Matched{Listed: 2, Scanned: 2, Extra: 1})
	outcome, err := f.Outcome(f.Context(), c.ID, false)
	pgtest.Must(t, err)
	pgtest.Equal(t, "accepted of a box with a bad item", fmt.Sprint(outcome.Accepted), "[]")
	recent, err := f.List(f.Context(), roster.Everyone, 10)
	pgtest.Must(t, err)
	pgtest.Equal(t, "recent checks", len(recent), 1)
	pgtest.Must(t, f.checks.Delete(f.Context(), c.ID))
	pgtest.Equal(t, "rows left", pgtest.Value[int](t, f.pool, "SELECT (SELECT count(*) FROM sverka.checks) + (SELECT count(*) FROM sverka.scans)"), 0)
}
