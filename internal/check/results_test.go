package check

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/testkit/pgtest"
)

func TestPagingThroughTheLines(t *testing.T) {
	t.Parallel()
	f := newFixture(t, time.Minute)
	sound := spell("$milk1")
	f.answer([]string{sound}, nil)
	check, err := f.submit(Request{MaxAge: time.Hour}, append(slices.Repeat([]string{"x"}, 2100), sound)...)
	pgtest.Must(t, err)
	pgtest.Equal(t, "with fresh answers it is done at once", check.State, "done")
	for verdict, want := range map[rules.Verdict]string{"": "[1000 1000 101]", rules.Bad: "[1000 1000 100]", rules.OK: "[1]", rules.Warn: "[0]"} {
		var sizes []int
		for from := int64(0); from > 0 || sizes == nil; {
			items, next, err := f.Items(t.Context(), check, ItemFilter{Verdict: verdict}, from)
			pgtest.Must(t, err)
			sizes, from = append(sizes, len(items)), next
		}
		pgtest.Equal(t, "pages of verdict "+string(verdict), fmt.Sprint(sizes), want)
	}
	_, _, err = f.Items(t.Context(), check, ItemFilter{}, 3)
	pgtest.Equal(t, "a fourth page", err, ErrPastLast)
}
