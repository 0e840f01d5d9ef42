package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"testing"

	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

// The dump and this test must never change: they are what users have. The dump has two accounts, a receipt,
// a shipment, a transfer, moves between places, acceptances with an end, and a list that is being scanned.
func TestSchema21OpensWhole(t *testing.T) {
	t.Parallel()
	url, registry := pgtest.EmptyURL(t), apitest.New(t, clitest.TwoCompanies())
	pool := pgtest.Connect(t, url)
	pgtest.Exec(t, pool, read(t, "testdata/schema-21.sql"))
	env := clitest.Installed(url, registry.URL).WithDairy().With("CHECK_RETENTION", "876000h")
	sverka := func(args ...string) string { return env.Start(t, "", args...).Exits(t, 0) }
	sverka("migrate")

	for _, view := range []struct{ name, columns, want string }{
		{"code_history", "cis, lifecycle_num, record_status, status, account, blocked, extract(epoch FROM expires_at), extract(epoch FROM updated_at), info", "345 0e6d2a19c8efee64d2028eb281eae10a"},
		{"stock_history", "cis, account, place, extract(epoch FROM since), extract(epoch FROM until), came_by, left_by", "283 6cbf7261abac281329aff78ef20673e8"},
		{"documents", "id, direction, number, seller, buyer, account, verdict, ok, bad, reasons, place, extract(epoch FROM moved_at)", "4 522848f9828891da9ce47a2ab0fa33ec"},
		{"discrepancy_history", "cis, account, place, reason, alarm, document, note, extract(epoch FROM accepted_until), extract(epoch FROM closed_at)", "38 a1db0ec23474f35a8dd2b9dfdf2a5a1e"},
	} {
		pgtest.Equal(t, "the rows of "+view.name, pgtest.Value[string](t, pool, fmt.Sprintf(`
			SELECT count(*) || ' ' || md5(string_agg(line, '' ORDER BY line COLLATE "C"))
			FROM (SELECT concat_ws(' ', %s) AS line FROM sverka.%s) lines`, view.columns, view.name)), view.want)
	}
	pgtest.Contains(t, sverka("show", "010460999010272321nWjy9I"), "shipped from Склад (default), document Transfer 1", "by clerk@office")

	// The stored hashes still mean the same, or every code would seem to have changed.
	stored := pgtest.Value[map[string]json.RawMessage](t, pool, "SELECT json_object_agg(cis, info) FROM sverka.current_codes WHERE info ? 'status'")
	registry.Rewrite(func(code string, _ json.RawMessage) json.RawMessage {
		if stored[code] == nil {
			return fmt.Appendf(nil, `{"cisInfo": {"requestedCis": %q}, "errorCode": "404"}`, code)
		}
		return fmt.Appendf(nil, `{"cisInfo": %s}`, stored[code])
	})
	const someFailed = 3 // The owner of one code hides it.
	pgtest.Contains(t, env.Start(t, "", "run", "recheck", "--all", "--json").Exits(t, someFailed), `"changed":0`, `"failed":1,`)

	address := env.Start(t, "", "serve").Says(t, "address=")
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address+"/v1/checks/m4jzomar7tfwxih5mii2thlhfp", nil)
	req.Header.Set("Authorization", "Bearer sverka_6XTLMOHPURJEQQRU7KP44GJBVA")
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	pgtest.Must(t, err)
	defer resp.Body.Close()
	check, _ := io.ReadAll(resp.Body)
	pgtest.Contains(t, string(check), `"listed":11,"scanned":4,"missing":7,"extra":0`)
}
