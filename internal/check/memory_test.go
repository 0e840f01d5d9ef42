package check

import (
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

// liveBytes measures the whole process, so a test that calls it must not run in parallel.
func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // The second one empties each sync.Pool.
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestRecordsDoNotHoldTheContentsOfPallets(t *testing.T) {
	f, pallets := newFixture(t, time.Minute), []string{box(1), box(2), box(3), box(4)}
	pgtest.Must(t, histest.Check(t.Context(), f.pool, pallets, histest.All(histest.Pallet("INTRODUCED"))))
	records, err := known.Read(t.Context(), f.pool, known.Query{Codes: pallets})
	pgtest.Must(t, err)
	held := liveBytes()
	for _, pallet := range pallets {
		pgtest.Equal(t, "codes inside", records.Of(pallet).Holds, 30_000)
		pgtest.Equal(t, "owner", records.Of(pallet).State.Text(field.OwnerINN), seller)
	}
	if held -= liveBytes(); held > 500_000 {
		t.Errorf("the records held %d bytes", held)
	}
}

func TestLargeBoxesAreOpenedInSmallGroups(t *testing.T) {
	t.Parallel()
	for holds, want := range map[int]int{10: maxGroupBoxes, 1000: 50, 30_000: 1, 200_000: 1} {
		pgtest.Equal(t, "boxes in a group", groupSize(slices.Repeat([]Item{{Holds: holds}}, 200)), want)
	}
	pgtest.Equal(t, "boxes in the last group", groupSize([]Item{{Holds: 1}, {Holds: 1}}), 2)
}

func TestContentsOfMoreThanAWindowAreAllChecked(t *testing.T) {
	t.Parallel()
	const size = (pagesAtOnce+1)*pageSize + 1
	f, contents := newFixture(t, time.Minute), make([]string, size)
	for i := range contents {
		contents[i] = "x" + strconv.Itoa(i) // An unreadable code needs no answer.
	}
	f.answer([]string{box(1)}, map[string]histest.Info{box(1): holding(contents...)})
	check := f.checkDelivery(box(1))
	var got []string
	pgtest.Must(t, f.Each(t.Context(), check, func(item Item) error {
		if item.Verdict == rules.Bad {
			got = append(got, item.CIS)
		}
		return nil
	}))
	slices.Sort(contents)
	pgtest.Equal(t, "the lines are the contents", slices.Equal(got, contents), true)
	pgtest.Equal(t, "counts", check.Counts, rules.Counts{OK: 1, Bad: size})
}
