package known

import (
	"cmp"
	"errors"
	"testing"
	"time"

	"sverka/internal/calendar"
	"sverka/internal/code/field"
)

func TestAnAnswerIsTooOldAfterTwoMissedChecks(t *testing.T) {
	t.Parallel()
	monday := time.Date(2026, 12, 7, 1, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		spec    string
		cadence int16
		status  string
		// tooOldAfter is the time from the answer, which came on a Monday at 01:00. 0 is never.
		tooOldAfter time.Duration
	}{
		"no schedule":                {"", 1, "INTRODUCED", 2 * day},
		"no schedule, weekly":        {"", 7, "INTRODUCED", 14 * day},
		"daily":                      {"30 0 * * *", 1, "INTRODUCED", 2*day + 150*time.Minute},
		"several runs a day":         {"0 */6 * * *", 1, "INTRODUCED", 2*day + 2*time.Hour},
		"runs only on Sundays":       {"30 0 * * 0", 1, "INTRODUCED", 13*day + 150*time.Minute},
		"monthly":                    {"30 0 * * *", 30, "RETIRED", 60*day + 150*time.Minute},
		"sound, and never checked":   {"", 0, "INTRODUCED", 2 * day},
		"retired, and never checked": {"", 0, "RETIRED", 0},
	} {
		times, _ := calendar.ParseSchedule(c.spec)
		schedule := Schedule{Times: times, Window: 3 * time.Hour}
		state, err := field.Parse(c.status, []byte("{}"))
		if err != nil {
			t.Fatal(err)
		}
		r := Record{Answer: Answer{State: state, CheckedAt: monday}, Queue: Queue{Cadence: c.cadence}}
		last := monday.Add(cmp.Or(c.tooOldAfter, 1000*day))
		if doubt := r.Doubt(schedule, last); doubt != nil {
			t.Errorf("%s: at the limit: %v", name, doubt)
		}
		after := last.Add(time.Minute)
		if c.tooOldAfter > 0 && (!errors.Is(r.Doubt(schedule, after), ErrTooOld) || schedule.TooOldBefore(c.cadence, after).Before(monday)) {
			t.Errorf("%s: after the limit: %v, and too old before %v", name, r.Doubt(schedule, after), schedule.TooOldBefore(c.cadence, after))
		}
	}
}
