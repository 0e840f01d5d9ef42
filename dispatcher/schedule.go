package dispatcher

import (
	"time"

	"sverka/internal/calendar"
)

// Schedule says when daily runs start.
//
// It follows the clock on the wall: a time that a clock change skips fires right after
// the change, and one that comes twice fires once.
type Schedule struct{ times *calendar.Schedule }

// ParseSchedule reads five cron fields, or a word such as @daily. Its errors are written to
// follow the name of a setting.
func ParseSchedule(spec string) (*Schedule, error) {
	times, err := calendar.ParseSchedule(spec)
	if err != nil {
		return nil, err
	}
	return &Schedule{times}, nil
}

// Next returns the first time of the schedule after t, in t's zone.
func (s *Schedule) Next(t time.Time) time.Time { return s.times.Next(t) }

// DayOf returns the start of the calendar day that holds t, in t's zone.
func DayOf(t time.Time) time.Time { return calendar.DayOf(t) }

// today returns the start of the day that holds now, in recheck.timezone.
func (d *Dispatcher) today(now time.Time) time.Time { return DayOf(d.inZone(now)) }

func (d *Dispatcher) inZone(t time.Time) time.Time { return t.In(d.settings.Recheck.Timezone.Location) }
