package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"sverka/internal/queue"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestTheManualsQueriesGiveTheRightAnswers(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	now := time.Now().UTC()
	day := func(n int) string { return now.AddDate(0, 0, n).Format(time.DateOnly) }
	keys := map[string]string{
		"blocked": ``, "fresh": `, "expirationDate": "` + day(60) + `"`, "gone": ``, "passed on": ``, "passed on long ago": ``,
		"soon": `, "expirationDate": "` + day(10) + `T12:00:00.000Z"`,
	}
	check := func(daysAgo int) {
		pgtest.Must(t, histest.CheckJSON(t.Context(), pool, nil, func(code string) json.RawMessage {
			return histest.Long(`"gtin": "1", "productName": "Milk", "productGroup": "milk", "status": "INTRODUCED", "ownerInn": "7700000001"`, keys[code])
		}))
		pgtest.PassDays(t, pool, daysAgo)
	}
	for code := range keys {
		_, err := queue.Add(t.Context(), pool, []string{code}, queue.AddOptions{Ref: "order 7"})
		pgtest.Must(t, err)
	}
	check(10)
	keys["passed on long ago"], keys["gone"] = `, "ownerInn": "7700000002"`, `, "status": "RETIRED"`
	check(100)
	keys["passed on"], keys["blocked"] = `, "ownerInn": "7700000003"`, `, "ogvs": ["RPN"]`
	check(0)

	want := []string{
		`(blocked,Milk,"order 7")`,
		"(1,Milk,1," + day(10) + ")",
		`("passed on",7700000001,7700000003,` + day(0) + ")",
		"(milk,4)",
		"(INTRODUCED,1,10)",
		`("order 7",6,1,1)`,
	}
	text, _, _ := strings.Cut(read(t, "docs/recipes.md"), stockQuestions)
	queries := queriesIn(text)
	pgtest.Equal(t, "queries", len(queries), len(want))
	for i, query := range queries {
		rows := pgtest.Column[string](t, pool,
			fmt.Sprintf("SELECT found::text FROM (%s) found", strings.ReplaceAll(query, "::date", " AT TIME ZONE 'UTC'")))
		pgtest.Equal(t, query, regexp.MustCompile(`"([\d-]{10}) [\d:.]+"`).ReplaceAllString(strings.Join(rows, " "), "$1"), want[i])
	}
}
