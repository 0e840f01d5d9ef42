package queue_test

import (
	"testing"
	"time"
	_ "time/tzdata"

	"sverka/internal/queue"
	"sverka/internal/testkit/pgtest"
)

func TestACodeIsDueByCalendarDays(t *testing.T) {
	t.Parallel()
	berlin, err := time.LoadLocation("Europe/Berlin") // Its clocks go forward on 29 March 2026.
	pgtest.Must(t, err)
	march := func(day, hour, minute int) time.Time { return time.Date(2026, 3, day, hour, minute, 0, 0, berlin) }
	for _, tt := range []struct {
		answeredAt time.Time
		cadence    queue.Cadence
		want       time.Time
	}{
		{march(10, 0, 0), 1, march(11, 0, 0)},
		{march(10, 23, 59), 1, march(11, 0, 0)},
		{march(10, 12, 0), 7, march(17, 0, 0)},
		{march(28, 23, 30), 2, march(30, 0, 0)},
	} {
		due, ever := tt.cadence.DueAt(tt.answeredAt)
		pgtest.Equal(t, "due at "+due.String(), ever && due.Equal(tt.want), true)
		pgtest.Equal(t, "claimed on that day", tt.answeredAt.Before(tt.cadence.DueBefore(due)), true)
		pgtest.Equal(t, "claimed a day earlier", tt.answeredAt.Before(tt.cadence.DueBefore(due.AddDate(0, 0, -1))), false)
	}

	_, ever := queue.Cadence(0).DueAt(march(10, 0, 0))
	pgtest.Equal(t, "cadence 0 is ever due", ever, false)
	pgtest.Equal(t, "cadence 0 is claimed", march(10, 0, 0).Before(queue.Cadence(0).DueBefore(march(30, 0, 0))), false)
}
