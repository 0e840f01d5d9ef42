package calendar

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func schedule(t *testing.T, spec string) *Schedule {
	t.Helper()
	parsed, err := ParseSchedule(spec)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestClockChangesNeitherSkipNorDouble(t *testing.T) {
	for _, test := range []struct{ zone, spec string }{
		{"Europe/Berlin", "30 2 * * *"},
		{"America/New_York", "30 1 * * *"},
		{"America/New_York", "30 2 * * *"},
		{"America/Havana", "30 0 * * *"},
		{"America/Santiago", "0 0 * * *"},
		{"America/Santiago", "30 23 * * *"},
	} {
		zone, err := time.LoadLocation(test.zone)
		if err != nil {
			t.Fatal(err)
		}
		s, at := schedule(t, test.spec), time.Date(2025, 12, 31, 23, 59, 0, 0, zone)
		for day := 1; day <= 365; day++ {
			at = s.Next(at)
			if at.YearDay() != day {
				t.Fatalf("%v: run %d is at %v", test, day, at)
			}
		}
	}
}

func TestSchedulesThatCannotWork(t *testing.T) {
	for spec, words := range map[string]string{
		"CRON_TZ=UTC": "recheck.timezone",
		"0 0 30 2 *":  "never comes",
		"daily":       "30 0 * * *",
		"30 0 * * 8":  "cron",
	} {
		_, err := ParseSchedule(spec)
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, want %q", spec, err, words)
		}
	}
}

func TestSundayIsSevenToo(t *testing.T) {
	monday := time.Date(2026, 12, 21, 0, 0, 0, 0, time.UTC)
	for days, want := range map[string]string{
		"7":       "Sun",
		"0":       "Sun",
		"1,7":     "MonSun",
		"5-7":     "FriSatSun",
		"SAT-SUN": "SatSun",
		"1-7/2":   "MonWedFriSun",
		"0-7/3":   "WedSatSun",
		"7-7":     "Sun",
	} {
		s, got := schedule(t, "30 0 * * "+days), ""
		for at := s.Next(monday); at.Before(monday.AddDate(0, 0, 7)); at = s.Next(at) {
			got += at.Format("Mon")
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", days, got, want)
		}
	}
}
