package sql_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"sverka/internal/calendar"
	"sverka/internal/testkit/pgtest"
)

func TestTheViewsReadADateAsTheRulesDo(t *testing.T) {
	t.Parallel()
	pool, random := pgtest.New(t), rand.New(rand.NewPCG(25, 1))
	texts := []string{"2025-1-2", "2025-02-03T04:05:06.789Z", "2025-02-30T04:05:06.789Z", "0000-02-03T04:05:06.789Z", "soon", ""}
	for range 5000 {
		var text strings.Builder
		for _, choices := range [][]string{
			{"", "", " ", "\n"},
			{"2025-01-02", "2025-1-2", "2024-02-29", "2025-02-29", "2025-13-01", "2025-4-31", "0001-01-01", "9999-12-31", "2.1.2025", "31.12.2025", "25-01-02", "2025/01/02"},
			{"", "T03:04", " 3:04", "T03:04:05", " 23:59:59.9999999", "T03:04:05,5", "T03:04:05.678", "T24:00:00", "T03:04:60", "T03"},
			{"", "", "Z", "Z", "z", " UTC", "GMT", " MSK", "+03", "+03:00", "-0330", " -00:30", "+23:59", "+3", " "},
		} {
			text.WriteString(choices[random.IntN(len(choices))])
		}
		texts = append(texts, text.String())
	}
	readable := 0
	for i, inView := range pgtest.Column[*time.Time](t, pool, "SELECT sverka.time_of(to_jsonb(text)) FROM unnest($1::text[]) AS text", texts) {
		inRules, isReadable := calendar.ParseDate(texts[i])
		if isReadable != (inView != nil) || isReadable && !inRules.Equal(*inView) {
			t.Fatalf("%q: the rules read %v, and the views %v", texts[i], inRules, inView)
		}
		if isReadable {
			readable++
		}
	}
	if readable < 1000 {
		t.Errorf("only %d dates were readable", readable)
	}
	got, _ := calendar.ParseDate("2025-1-2")
	pgtest.Equal(t, "a date without zeros", got, time.Date(2025, 1, 2, 0, 0, 0, 0, time.UTC))
	const mixed = `SELECT sverka.last_time_of('[{"expirationStorageDate": "2020-01-01"}, {"expirationStorageDate": "soon"}]') IS NULL`
	pgtest.Equal(t, "one unreadable date leaves the last unknown", pgtest.Value[bool](t, pool, mixed), true)
}
