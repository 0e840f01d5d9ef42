package dispatcher

import "sverka/internal/calendar"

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
