package status

import (
	"cmp"
	"time"

	"sverka/batch"
	"sverka/internal/calendar"
	"sverka/internal/control"
)

// maxETA keeps a rate near zero from overflowing a Duration.
const maxETA = 365 * 24 * time.Hour

// LatestRun is a daily run with its forecast.
type LatestRun struct {
	control.Run
	Left    int64      `json:"left" doc:"Codes; 0 once it has ended"`
	ETA     *time.Time `json:"eta" doc:"Null once it has ended, and until it has a rate"`
	Stalled bool       `json:"stalled" doc:"It is open and does not move. The ETA then supposes that it goes on as soon as it may, at its mean rate"`
}

// endsAfter reports whether the run ends later than the other, as far as that is known.
// An open run ends later than one that has ended.
func (r *LatestRun) endsAfter(other *LatestRun) bool {
	if (r.EndedAt == nil) != (other.EndedAt == nil) {
		return r.EndedAt == nil
	}
	return cmp.Or(r.EndedAt, r.ETA, &r.Deadline).After(*cmp.Or(other.EndedAt, other.ETA, &other.Deadline))
}

// forecast estimates when the latest run ends, given the re-checks per second.
func forecast(state *control.AccountState, rate float64) *LatestRun {
	r := &LatestRun{Run: *state.Run}
	if r.EndedAt != nil || r.Due == nil {
		return r
	}
	done := r.Checked + r.Failed
	r.Left = max(0, *r.Due-done)

	from := state.Now
	pause := state.Paused(string(batch.Recheck))
	if pause != nil && pause.Until != nil {
		from = *pause.Until
	}
	r.Stalled = rate == 0 || pause != nil || state.Breaker.IsOpen()
	if r.Stalled {
		secondsAtWork := state.Now.Sub(r.StartedAt).Seconds() - r.SecondsLostToOutages - r.SecondsLostToPauses
		rate = float64(done) / max(1, secondsAtWork)
	}
	if rate > 0 {
		secondsLeft := min(float64(r.Left)/rate, maxETA.Seconds())
		r.ETA = new(from.Add(time.Duration(secondsLeft * float64(time.Second))))
	}
	return r
}

// nextRun returns the first time of the schedule since the latest run began. A time that
// comes while today's run is open only waits for that run to end, so it does not count as late.
func nextRun(state *control.AccountState, opts Options) *time.Time {
	if opts.Schedule == nil {
		return nil
	}
	today := calendar.DayOf(state.Now.In(opts.Timezone))
	after := today.Add(-time.Second)
	if open := state.OpenRun(); open != nil && !open.Day.Before(today) {
		after = state.Now
	} else if state.Run != nil {
		after = state.Run.StartedAt
	}
	return new(opts.Schedule.Next(after.In(opts.Timezone)))
}
