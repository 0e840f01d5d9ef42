package history

import (
	"testing"
	"time"
)

func TestAClampedTimeFitsJSON(t *testing.T) {
	east, west := time.FixedZone("", 3*3600), time.FixedZone("", -5*3600)
	for want, given := range map[string]time.Time{
		"2026-12-25T09:00:00+03:00": time.Date(2026, 12, 25, 9, 0, 0, 0, east),
		"9999-12-31T23:59:59Z":      time.Date(10000, 1, 1, 22, 59, 59, 0, time.UTC),
		"9999-12-31T23:00:00Z":      time.Date(10000, 1, 1, 2, 0, 0, 0, east),
		"0000-01-01T00:00:00Z":      time.Date(-1, 12, 31, 1, 0, 0, 0, time.UTC),
		"0000-01-01T01:00:00Z":      time.Date(-1, 12, 31, 20, 0, 0, 0, west),
	} {
		if got, err := ClampTime(given).MarshalText(); string(got) != want {
			t.Errorf("%v: got %s, %v; want %s", given, got, err, want)
		}
	}
}
