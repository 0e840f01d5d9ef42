package known

import (
	"cmp"
	"errors"
	"sort"
	"time"

	"sverka/internal/calendar"
	"sverka/internal/code/rules"
	"sverka/internal/message"
)

// The reasons not to trust what sverka has stored of a code.
var (
	ErrNoAnswer   = message.New("doubt_no_answer", "the registry has not answered for this code yet")
	ErrInError    = message.New("doubt_in_error", "the last attempts to check this code have failed")
	ErrForgotten  = message.New("doubt_forgotten", "the code is forgotten, so its state is not kept up to date")
	ErrImported   = message.New("doubt_imported", "the state was imported, and the registry has not confirmed it yet")
	ErrFromFuture = message.New("doubt_from_future", "the answer's time lies in the future, so its age is unknown")
	ErrTooOld     = message.New("doubt_too_old", "the last answer is too old")
)

// Doubt is the one rule of trust. It returns why the last answer must not give `ok`, or nil if it may.
func (r *Record) Doubt(limit AgeLimit, now time.Time) error {
	switch {
	case r.Queue.hasFailed():
		return ErrInError
	case !r.IsAnswered():
		return ErrNoAnswer
	case r.Imported:
		return ErrImported
	case r.CheckedAt.After(now):
		return ErrFromFuture
	case r.Forgotten && !limit.askedFor(r):
		return ErrForgotten
	case limit.isTooOld(r, now):
		return ErrTooOld
	}
	return nil
}

// IsAboutAge reports whether a doubt can come and go while the code's state and its place in the queue stay the same.
func IsAboutAge(doubt error) bool {
	return errors.Is(doubt, ErrTooOld) || errors.Is(doubt, ErrFromFuture)
}

// An AgeLimit says how old an answer may be. It is Fresh for a check, and a Schedule elsewhere.
type AgeLimit interface {
	isTooOld(r *Record, now time.Time) bool
	// askedFor reports whether the answer was got for the one who now judges it.
	askedFor(r *Record) bool
}

// Fresh is the age limit of a check.
type Fresh struct {
	// After is the time of the oldest answer that may be used.
	After time.Time
	// AskedAt is when the check began. It asks anew about a forgotten code, and trusts that answer.
	AskedAt time.Time
}

// Stricter returns the limit that takes only the answers that both take.
func (f Fresh) Stricter(other Fresh) Fresh {
	if other.After.After(f.After) {
		f.After = other.After
	}
	if other.AskedAt.After(f.AskedAt) {
		f.AskedAt = other.AskedAt
	}
	return f
}

// HasTried reports whether a code's last failure came during the check. Each check gets an attempt of its own.
func (f Fresh) HasTried(failedAt, now time.Time) bool {
	return !failedAt.Before(f.AskedAt) && !failedAt.After(now)
}

// A check can ask again, so it also takes no answer in which some field may be out of date.
func (f Fresh) isTooOld(r *Record, _ time.Time) bool { return r.Partial || r.CheckedAt.Before(f.After) }

func (f Fresh) askedFor(r *Record) bool { return !r.CheckedAt.Before(f.AskedAt) }

// A Schedule is the age limit wherever sverka does not ask the registry first: an answer is too old
// when its code has missed two of its scheduled checks. The zero value counts days.
//
// Several runs on one day count as one check. A run that is within its window may pass over
// the next times of the schedule, and the answers must not become too old for that.
type Schedule struct {
	// Times are those of the daily runs, or nil if there are none.
	Times *calendar.Schedule
	// Timezone is UTC by default.
	Timezone *time.Location
	// Window is how long a run may take. A check counts as missed only after that.
	Window time.Duration
}

const (
	day          = 24 * time.Hour
	missedChecks = 2
)

func (Schedule) askedFor(*Record) bool { return false }

func (s Schedule) isTooOld(r *Record, now time.Time) bool {
	if r.Queue.Cadence == 0 && !MayBeFit(r.State.Status()) {
		return false
	}
	return s.hasMissed(r.CheckedAt, r.Queue.Cadence, now)
}

// MayBeFit reports whether goods with the status could be `ok` or `warn`. Only their answers grow old
// if they are never checked again: the others are refused anyway, as their owner has chosen.
func MayBeFit(status string) bool { return status == "INTRODUCED" || !rules.IsKnownStatus(status) }

// hasMissed takes a code that is never checked for one that is checked daily.
func (s Schedule) hasMissed(checkedAt time.Time, cadence int16, now time.Time) bool {
	days := max(int(cadence), 1)
	if s.Times == nil {
		return now.Sub(checkedAt) > time.Duration(missedChecks*days)*day
	}
	if now.Sub(checkedAt) < day-time.Hour { // This only saves time: two checks that count are on different days.
		return false
	}
	at := checkedAt.In(cmp.Or(s.Timezone, time.UTC))
	for range missedChecks {
		due := calendar.DayOf(at.AddDate(0, 0, days))
		at = s.Times.Next(due.Add(-time.Second))
	}
	return now.After(at.Add(s.Window))
}

// TooOldBefore returns the time before which the answers of codes with the cadence are too old, to the second.
func (s Schedule) TooOldBefore(cadence int16, now time.Time) time.Time {
	const maxSeconds = int(200 * 365 * day / time.Second)
	age := sort.Search(maxSeconds, func(seconds int) bool {
		return s.hasMissed(now.Add(-time.Duration(seconds)*time.Second), cadence, now)
	})
	return now.Add(-time.Duration(age) * time.Second)
}
