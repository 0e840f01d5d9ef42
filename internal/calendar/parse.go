package calendar

import (
	"strconv"
	"strings"
	"time"
)

// layouts start with the two that an import reads in bulk.
var layouts = []string{
	time.RFC3339, "2006-01-02 15:04:05Z07", time.DateTime, "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 MST",
	"2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02 15:04", time.DateOnly,
	"2.1.2006 15:04:05", "2.1.2006 15:04", "2.1.2006",
}

// Parse reads a date or a time as people and databases write it.
// A text that names no time zone is in the given one.
func Parse(text string, zone *time.Location) (time.Time, bool) {
	text = strings.TrimSpace(text)
	for _, layout := range layouts {
		t, err := time.ParseInLocation(layout, text, zone)
		if err != nil {
			continue
		}
		// Go reads an abbreviation that the zone does not have as if it meant UTC.
		unknownAbbreviation := strings.HasSuffix(layout, "MST") && t.Location() != zone && t.Location() != time.UTC
		if !unknownAbbreviation {
			return t, true
		}
	}
	return time.Time{}, false
}

// ParseTimestamp is Parse for a time that another program stored. It also reads seconds or milliseconds
// since 1970, and returns the zero time for what programs write to mean "never".
func ParseTimestamp(text string, zone *time.Location) (time.Time, bool) {
	const secondsDigits, millisecondsDigits = 10, 13
	if text == "" || text == "0" || strings.HasPrefix(text, "0001-") {
		return time.Time{}, true
	}
	if len(text) == secondsDigits || len(text) == millisecondsDigits {
		milliseconds := (text + "000")[:millisecondsDigits]
		if n, err := strconv.ParseInt(milliseconds, 10, 64); err == nil {
			return time.UnixMilli(n), true
		}
	}
	t, ok := Parse(text, zone)
	return t.Truncate(time.Microsecond), ok // PostgreSQL keeps no more.
}

// Clamp returns the nearest time that JSON can hold. RFC 3339 has only the years 0 to 9999.
// PostgreSQL has more, and the local zone can move a time at either end past them.
func Clamp(t time.Time) time.Time {
	switch year := t.UTC().Year(); {
	case year < 0:
		return time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)
	case year > 9999:
		return time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC)
	case t.Year() < 0 || t.Year() > 9999:
		return t.UTC()
	}
	return t
}
