package calendar

import (
	"testing"
	"time"
)

func TestAClampedTimeFitsJSON(t *testing.T) {
	t.Parallel()
	east, west := time.FixedZone("", 3*3600), time.FixedZone("", -5*3600)
	for want, given := range map[string]time.Time{
		"2026-12-25T09:00:00+03:00": time.Date(2026, 12, 25, 9, 0, 0, 0, east),
		"9999-12-31T23:59:59Z":      time.Date(10000, 1, 1, 22, 59, 59, 0, time.UTC),
		"9999-12-31T23:00:00Z":      time.Date(10000, 1, 1, 2, 0, 0, 0, east),
		"0000-01-01T00:00:00Z":      time.Date(-1, 12, 31, 1, 0, 0, 0, time.UTC),
		"0000-01-01T01:00:00Z":      time.Date(-1, 12, 31, 20, 0, 0, 0, west),
	} {
		if got, err := Clamp(given).MarshalText(); string(got) != want {
			t.Errorf("%v: got %s, %v; want %s", given, got, err, want)
		}
	}
}

func TestParse(t *testing.T) {
	t.Parallel()
	moscow := time.FixedZone("MSK", 3*3600)
	const refused, never = "", "0001-01-01T00:00:00Z"
	for _, tt := range []struct{ text, parsed, timestamp string }{
		{"2026-12-25T09:00:00.000Z", "2026-12-25T09:00:00Z", "2026-12-25T09:00:00Z"},
		{"2026-12-25 09:00:00.1234567+05", "2026-12-25T04:00:00.1234567Z", "2026-12-25T04:00:00.123456Z"},
		{"2026-12-25 09:00:00 MSK", "2026-12-25T06:00:00Z", "2026-12-25T06:00:00Z"},
		{"2026-12-25 09:00:00 UTC", "2026-12-25T09:00:00Z", "2026-12-25T09:00:00Z"},
		{"2026-12-25 09:00:00 EST", refused, refused},
		{" 2026-12-25T09:00 ", "2026-12-25T06:00:00Z", "2026-12-25T06:00:00Z"},
		{"2026-12-25", "2026-12-24T21:00:00Z", "2026-12-24T21:00:00Z"},
		{"1.2.2026 9:30", "2026-02-01T06:30:00Z", "2026-02-01T06:30:00Z"},
		{"12/25/2026", refused, refused},
		{"1798189200", refused, "2026-12-25T09:00:00Z"},
		{"1798189200500", refused, "2026-12-25T09:00:00.5Z"},
		{"0", refused, never},
		{"", refused, never},
	} {
		format := func(parsed time.Time, ok bool) string {
			if !ok {
				return refused
			}
			return parsed.UTC().Format(time.RFC3339Nano)
		}
		if got := format(Parse(tt.text, moscow)); got != tt.parsed {
			t.Errorf("Parse(%q) = %q, want %q", tt.text, got, tt.parsed)
		}
		if got := format(ParseTimestamp(tt.text, moscow)); got != tt.timestamp {
			t.Errorf("ParseTimestamp(%q) = %q, want %q", tt.text, got, tt.timestamp)
		}
	}
}
