package feed_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/feed"
	"sverka/internal/queue"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func ours() ([]string, error) { return []string{"7700000001"}, nil }

func TestFilters(t *testing.T) {
	f := setUp(t)
	const sound = `"status": "INTRODUCED", "ownerInn": "7700000001"`
	codes := apitest.Codes(0, 5)
	answer := func(answers ...string) {
		pgtest.Must(t, histest.CheckJSON(t.Context(), f.pool, codes, func(code string) json.RawMessage {
			return histest.Long(answers[slices.Index(codes, code)])
		}))
	}
	answer(sound, sound, sound+`, "ogvs": ["RPN"]`, sound+`, "productGroup": "milk"`, sound)
	answer(sound+`, "ogvs": ["RPN"]`, sound+`, "ogvs": ["RPN"]`, sound+`, "ogvs": ["FNS", "RPN"]`,
		`"status": "NOT_FOUND"`, `"status": "INTRODUCED", "ownerInn": "7700000002"`)
	_, err := queue.Forget(t.Context(), f.pool, codes[2:3])
	pgtest.Must(t, err)
	pgtest.Exec(t, f.pool, "INSERT INTO sverka.listed VALUES (now(), $1, $2, 'shop', 'default')", cis.Bucket(codes[0]), codes[0])
	pgtest.Exec(t, f.pool, "INSERT INTO sverka.contents VALUES (now(), $1, 1, $2, 'box', 'shop', 'default')",
		cis.Bucket(codes[4]), codes[4])

	one := func(word string) []string { return []string{word} }
	for want, conditions := range map[string]feed.Conditions{
		"0 changed, 1 changed, 2 changed, 2 forgotten, 3 changed, 4 changed": {Kinds: one("Changed, forgotten")},
		"2 forgotten, 3 changed, 4 changed":                                  {Kinds: []string{"changed", "forgotten"}, Fields: one("owner_inn")},
		"4 changed":                                                          {Owner: one("7700000002")},
		"3 changed, 3 first_seen":                                            {Owner: one("ours"), ProductGroup: one("MILK")},
		"0 changed, 1 changed, 2 first_seen":                                 {Becomes: one("blocked")},
		"0 changed":                                                          {Becomes: one("blocked"), InStock: "true"},
		"1 changed, 2 first_seen, 3 changed":                                 {Becomes: one("blocked,not_found"), InStock: "false"},
		"0 changed, 4 changed":                                               {Becomes: one("blocked,wrong_owner"), InStock: "true"},
		"":                                                                   {From: "end"},
	} {
		filter, err := conditions.Parse(rules.Policy{MinShelfLife: time.Hour}, ours)
		pgtest.Must(t, err)
		reader, err := whole("narrow").Open(t.Context(), f.pool, feed.Options{Filter: filter})
		pgtest.Must(t, err)
		var got []string
		for page := (feed.Page{More: true}); page.More; {
			page, err = reader.Fetch(t.Context(), 1)
			pgtest.Must(t, errors.Join(err, reader.Ack(t.Context(), page.Cursor)))
			for _, e := range page.Events {
				got = append(got, fmt.Sprint(slices.Index(codes, e.CIS), " ", e.Kind))
			}
			pgtest.Equal(t, "a page is within its limit", len(page.Events) <= 1, true)
		}
		reader.Close()
		slices.Sort(got)
		pgtest.Equal(t, fmt.Sprintf("%+v", conditions), strings.Join(got, ", "), want)
		pgtest.Equal(t, "events left for the consumer", len(f.read(whole("narrow"))), 0)
		pgtest.Must(t, feed.Drop(t.Context(), f.pool, "narrow"))
	}
}

func TestAWrongConditionIsNamed(t *testing.T) {
	unset := func() ([]string, error) { return nil, errors.New("accounts.default.inn is not set") }
	for want, conditions := range map[string]feed.Conditions{
		"kinds must be":           {Kinds: []string{"sold"}},
		"fields must be":          {Fields: []string{"colour"}},
		"becomes must be":         {Becomes: []string{"duplicate"}},
		"owner must be a tax":     {Owner: []string{"77"}},
		"owner ours needs":        {Owner: []string{"ours"}},
		"becomes needs a tax":     {Becomes: []string{"wrong_owner"}},
		"in_stock must be true":   {InStock: "maybe"},
		`from must be one of ["s`: {From: "now"},
	} {
		if _, err := conditions.Parse(rules.Policy{}, unset); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", conditions, err, want)
		}
	}
}
