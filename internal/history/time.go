package history

import "time"

// ClampTime returns the nearest time that JSON can hold. RFC 3339 has only the years 0 to 9999.
// PostgreSQL has more, and the local zone can move a time at either end past them.
func ClampTime(t time.Time) time.Time {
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
