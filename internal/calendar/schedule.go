// Package calendar reads times and schedules as people write them, and finds the start of a day.
package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

// Schedule says when daily runs start.
//
// It follows the clock on the wall: a time that a clock change skips fires right after
// the change, and one that comes twice fires once.
type Schedule struct {
	cron cron.Schedule
	spec string
}

// String returns the text that the schedule was read from, or "" for nil.
func (s *Schedule) String() string {
	if s == nil {
		return ""
	}
	return s.spec
}

// ParseSchedule reads five cron fields, or a word such as @daily. Its errors are written to
// follow the name of a setting.
func ParseSchedule(spec string) (*Schedule, error) {
	if strings.Contains(spec, "TZ=") {
		return nil, errors.New("must name no time zone: that is recheck.timezone")
	}
	parsed, err := cron.ParseStandard(withSundayAsZero(spec))
	if err != nil {
		return nil, fmt.Errorf("must be a cron schedule such as \"30 0 * * *\": %w", err)
	}
	if parsed.Next(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return nil, errors.New("names a day that never comes")
	}
	if every, ok := parsed.(cron.ConstantDelaySchedule); ok {
		parsed = interval(every.Delay)
	}
	return &Schedule{parsed, spec}, nil
}

// interval is "@every": the multiples of a duration. The library counts from whatever time it
// is asked about, so a long interval would always lie ahead.
type interval time.Duration

func (i interval) Next(t time.Time) time.Time {
	return t.Truncate(time.Duration(i)).Add(time.Duration(i))
}

var (
	weekdays = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}
	// toSunday matches a range of weekdays that ends on Sunday, with its first day and its step.
	toSunday = regexp.MustCompile(`^([0-7]|mon|tue|wed|thu|fri|sat)-(?:7|sun)(?:/([1-7]))?$`)
)

// withSundayAsZero rewrites the days of the week for the library, which does not take 7 for Sunday as crontab does.
func withSundayAsZero(spec string) string {
	fields := strings.Fields(spec)
	if len(fields) != 5 {
		return strings.TrimSpace(spec)
	}
	var days []string
	for part := range strings.SplitSeq(strings.ToLower(fields[4]), ",") {
		match := toSunday.FindStringSubmatch(part)
		switch {
		case part == "7":
			days = append(days, "0")
		case match == nil || part == "0-sun":
			days = append(days, part)
		default:
			first, _ := strconv.Atoi(match[1])
			step, _ := strconv.Atoi(cmp.Or(match[2], "1"))
			for day := max(first, slices.Index(weekdays, match[1])); day <= 7; day += step {
				days = append(days, strconv.Itoa(day%7))
			}
		}
	}
	fields[4] = strings.Join(days, ",")
	return strings.Join(fields, " ")
}

// Start returns the time after which a schedule that has never fired counts: the start of today,
// or for an interval so much earlier that its first run is due at once.
func (s *Schedule) Start(today time.Time) time.Time {
	every, _ := s.cron.(interval)
	return today.Add(-time.Second - time.Duration(every))
}

// Next returns the first time of the schedule after t, in t's zone.
func (s *Schedule) Next(t time.Time) time.Time {
	wall := wallClock(t)
	for {
		wall = s.cron.Next(wall)
		if wall.IsZero() {
			return wall
		}
		if next := fromWallClock(wall, t.Location()); next.After(t) {
			return next
		}
	}
}

// Latest returns the last time of the schedule in (after, now], or the zero time.
func (s *Schedule) Latest(after, now time.Time) (last time.Time) {
	for next := s.Next(after); !next.IsZero() && !next.After(now); next = s.Next(next) {
		last = next
	}
	return last
}

// FiresSeveralTimesOn reports whether the schedule has more than one time on the calendar day that holds t.
func (s *Schedule) FiresSeveralTimesOn(t time.Time) bool {
	day := DayOf(t)
	first := s.Next(day.Add(-time.Second))
	second := s.Next(first)
	return DayOf(second).Equal(day)
}

// wallClock returns what the clock shows at t, as a time in UTC, where clocks never change.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// fromWallClock returns a moment at which the zone's clock shows wall, or the one at which it skips it.
func fromWallClock(wall time.Time, zone *time.Location) time.Time {
	t := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), 0, zone)
	start, end := t.ZoneBounds()
	switch wallClock(t).Compare(wall) {
	case -1:
		return end
	case 1:
		return start
	}
	return t
}

// DayOf returns the start of the calendar day that holds t, in t's zone.
func DayOf(t time.Time) time.Time {
	return fromWallClock(wallClock(t).Truncate(24*time.Hour), t.Location())
}
