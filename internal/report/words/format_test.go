package words

import (
	"testing"
	"time"
)

func TestNumbersAndTimesAreWrittenAsEachLanguageDoes(t *testing.T) {
	t.Parallel()
	codes := func(lang Lang, n int) string { return lang.Format("terminal.show.codes", n) }
	moment := time.Date(2026, 3, 1, 9, 5, 0, 0, time.FixedZone("MSK", 3*60*60))
	for _, c := range []struct{ got, want string }{
		{codes(English, 0), "0 codes"},
		{codes(English, 1), "1 code"},
		{codes(English, 1001), "1,001 codes"},
		{codes(Russian, 0), "0 кодов"},
		{codes(Russian, 1), "1 код"},
		{codes(Russian, 4), "4 кода"},
		{codes(Russian, 5), "5 кодов"},
		{codes(Russian, 11), "11 кодов"},
		{codes(Russian, 22), "22 кода"},
		{codes(Russian, 114), "114 кодов"},
		{codes(Russian, 12001), "12\u00a0001 код"},
		{English.Time(moment), "2026-03-01 09:05:00 MSK"},
		{Russian.Time(moment), "01.03.2026 09:05:00 МСК"},
		{English.Age(51 * 60 * 60), "2d03h"},
		{Russian.Age(51 * 60 * 60), "2 дн. 3 ч"},
		{Russian.Format("terminal.wrote", "{0}.csv"), "Записан файл {0}.csv."},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
