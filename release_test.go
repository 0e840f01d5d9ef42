package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// releasedRegistry repeats the answers that the release's simulator gave for the dump's codes on day 40, their last check.
func releasedRegistry(t *testing.T) *apitest.Registry {
	t.Helper()
	packed, err := os.ReadFile("testdata/schema-4.answers.json.gz")
	pgtest.Must(t, err)
	reply, err := gzip.NewReader(bytes.NewReader(packed))
	pgtest.Must(t, err)
	var items []json.RawMessage
	pgtest.Must(t, json.NewDecoder(reply).Decode(&items))
	recorded := map[string]json.RawMessage{}
	for _, item := range items {
		var named struct{ CisInfo struct{ RequestedCis string } }
		pgtest.Must(t, json.Unmarshal(item, &named))
		recorded[named.CisInfo.RequestedCis] = item
	}

	registry := apitest.New(t, simulator.Options{})
	registry.Intercept(func(w http.ResponseWriter, _ *http.Request, codes []string) bool {
		var answers []json.RawMessage
		for _, code := range codes {
			if recorded[code] == nil {
				t.Errorf("no answer was recorded for %s", code)
			}
			answers = append(answers, recorded[code])
		}
		_ = json.NewEncoder(w).Encode(answers)
		return true
	})
	return registry
}

// The dump, what is expected of it, and this test must never change: they are what users have.
func TestAReleasedDatabaseOpensWhole(t *testing.T) {
	const (
		forgotten = "010460999000236821=s+SpRbLgY0&/"
		imported  = "010460999000042521.9Uh_!aHR:Gsk"
		boxed     = "010460999000236821/H7lAjJ/U042q"
		box       = "146099900000000002"
		owner     = "7700000001"
	)
	url := pgtest.EmptyURL(t)
	dump, err := os.ReadFile("testdata/schema-4.sql")
	pgtest.Must(t, err)
	pool := pgtest.Connect(t, url)
	pgtest.Exec(t, pool, string(dump))
	registry := releasedRegistry(t)
	const century = "876000h"
	env := clitest.Installed(url, registry.URL).With("CHECK_RETENTION", century, "FEED_RETENTION", century, "FEED_MAX_RETENTION", century)
	sverka := func(args ...string) string { return env.Start(t, "", args...).Exits(t, 0) }
	has := func(text string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if !strings.Contains(text, part) {
				t.Errorf("%q is not in %.2000s", part, text)
			}
		}
	}
	sverka("migrate")

	history, err := os.ReadFile("testdata/schema-4.history")
	pgtest.Must(t, err)
	pgtest.Equal(t, "the history", pgtest.Value[string](t, pool, `
		SELECT string_agg(concat_ws(' ', cis, lifecycle_num, is_current, record_status, status, owner_inn, parent,
		                            extract(epoch FROM first_seen_at), extract(epoch FROM updated_at), md5(info::text)) || e'\n',
		                  '' ORDER BY cis COLLATE "C", lifecycle_num)
		FROM sverka.code_history`), string(history))
	has(sverka("show", "--json", forgotten), `"forgotten":true`, `"ref":"order 7"`)
	has(sverka("show", "--json", imported), `"imported_fields":["status"]`)

	events := sverka("feed", "read", "--consumer", "tills")
	pgtest.Equal(t, "unread events by kind", fmt.Sprint(strings.Count(events, "first_seen"), strings.Count(events, `"kind":"changed"`), strings.Count(events, "forgotten")), "6 8 1")
	has(sverka("find", "parent", box), boxed)
	has(sverka("find", "owner_inn", owner), boxed)
	sverka("index", "verify", "parent")
	sverka("index", "verify", "owner_inn")

	node := env.Start(t, "", "serve")
	address := node.Says(t, "address=")
	get := func(path string) string {
		req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address+"/v1/checks/zqwu6n4y2etb7qbjtizuflo547"+path, nil)
		req.Header.Set("Authorization", "Bearer sverka_KCAQDFXPJA7YXHSJD6BBEMVDIZ")
		resp, err := http.DefaultClient.Do(req)
		pgtest.Must(t, err)
		defer http.DefaultClient.CloseIdleConnections()
		defer resp.Body.Close()
		text, _ := io.ReadAll(resp.Body)
		return string(text)
	}
	has(get(""), `"state":"done"`, `"lines":6`)
	has(get("/items"), `"verdict":"ok"`, `"cis":"0104609990000012215Ab3dE7gH9jKm"`)
	has(get("/goods"), `"name":"Товар 3"`, `"by_quantity":true`)

	// The stored hashes still mean the same, or every code would seem to have changed.
	has(sverka("run", "--all", "--json"), `"changed":0`)
	pgtest.Equal(t, "imported states left", pgtest.Value[int](t, pool, "SELECT count(*) FROM sverka.current_codes WHERE info ? 'sverkaImported'"), 0)
}
