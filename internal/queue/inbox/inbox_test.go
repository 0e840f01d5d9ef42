package inbox

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"sverka/internal/code/cis"
	"sverka/internal/queue"
)

var now = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

func validRow() row { return row{Code: pgtype.Text{String: cis.Example + "\x1d93dGVz", Valid: true}} }

func TestARowGivesItsCodeAndOptions(t *testing.T) {
	t.Parallel()
	r := validRow()
	if code, opts, err := r.parse(now); code != cis.Example || opts != (queue.AddOptions{At: now}) || err != nil {
		t.Errorf("with no options: got %q, %+v, %v", code, opts, err)
	}
	want := queue.AddOptions{Priority: 255, At: now.Add(time.Hour), Ref: "delivery 41"}
	r.Priority.Int32, r.ScheduledAt, r.Ref = 255, pgtype.Timestamptz{Time: want.At, Valid: true}, want.Ref
	if _, opts, err := r.parse(now); opts != want || err != nil {
		t.Errorf("with all options: got %+v, %v", opts, err)
	}
}

func TestABadRowNamesItsCause(t *testing.T) {
	t.Parallel()
	scheduleIn := func(years int) func(*row) {
		return func(r *row) { r.ScheduledAt = pgtype.Timestamptz{Time: now.AddDate(years, 0, 0), Valid: true} }
	}
	for name, tt := range map[string]struct {
		spoil func(*row)
		want  string
	}{
		"no code":           {func(r *row) { r.Code = pgtype.Text{} }, "empty"},
		"priority too high": {func(r *row) { r.Priority.Int32 = 256 }, "priority must be from 0 to 255"},
		"negative priority": {func(r *row) { r.Priority.Int32 = -1 }, "priority must be"},
		"infinity":          {func(r *row) { r.ScheduledAt = pgtype.Timestamptz{InfinityModifier: pgtype.Infinity, Valid: true} }, "scheduled_at must be"},
		"too early":         {scheduleIn(-100), "scheduled_at must be"},
		"too late":          {scheduleIn(8000), "scheduled_at must be"},
		"long note":         {func(r *row) { r.Ref = strings.Repeat("x", 501) }, "ref must be"},
	} {
		r := validRow()
		tt.spoil(&r)
		if _, _, err := r.parse(now); !strings.Contains(fmt.Sprint(err), tt.want) {
			t.Errorf("%s: got %v, want %q", name, err, tt.want)
		}
	}
}

func TestARepeatedCodeGetsTheHigherPriorityAndEarlierTime(t *testing.T) {
	t.Parallel()
	got := mergeOptions(queue.AddOptions{Priority: 9, At: now.Add(time.Hour), Ref: "first"}, queue.AddOptions{Priority: 3, At: now, Ref: "second"})
	if want := (queue.AddOptions{Priority: 9, At: now, Ref: "first"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
