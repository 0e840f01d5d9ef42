package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

// The dump and this test must never change: they are what users have. The dump has two accounts,
// packed answers, stock with a box, an accepted discrepancy, a scanned delivery and a pause.
func TestSchema12OpensWhole(t *testing.T) {
	t.Parallel()
	url, registry := pgtest.EmptyURL(t), apitest.New(t, clitest.TwoCompanies())
	pool := pgtest.Connect(t, url)
	pgtest.Exec(t, pool, read(t, "testdata/schema-12.sql"))
	const century = "876000h"
	env := clitest.Installed(url, registry.URL).WithDairy().With("CHECK_RETENTION", century, "FEED_RETENTION", century, "FEED_MAX_RETENTION", century)
	sverka := func(args ...string) string { return env.Start(t, "", args...).Exits(t, 0) }
	sverka("migrate")

	for _, view := range [][3]string{
		{"code_history", "cis, lifecycle_num, is_current, record_status, status, forgotten, account, extract(epoch FROM first_seen_at), extract(epoch FROM updated_at), info", "568 3fb52b5d700a2e12262e2acfc1f19c4d"},
		{"stock", "cis, place, extract(epoch FROM since), box", "61 a3a97a7c752e5bcfa67af28b80da4dd4"},
		{"discrepancies", "cis, place, reason, extract(epoch FROM since), accepted, note, account", "335 17cb538f56ad33825bbe163bb34facee"},
	} {
		pgtest.Equal(t, "the rows of "+view[0], pgtest.Value[string](t, pool, fmt.Sprintf(
			`SELECT count(*) || ' ' || md5(string_agg(line, '' ORDER BY line COLLATE "C")) FROM (SELECT concat_ws(' ', %s) AS line FROM sverka.%s) lines`, view[1], view[0])), view[2])
	}
	pgtest.Equal(t, "unread events", strings.Count(sverka("feed", "read", "--consumer", "tills"), "\n"), 173)
	pgtest.Equal(t, "the pause is kept", strings.Contains(sverka("status", "--account", "dairy"), "stocktaking"), true)
	sverka("index", "verify", "parent")

	// The stored hashes still mean the same, or every code would seem to have changed.
	stored := pgtest.Value[map[string]json.RawMessage](t, pool, "SELECT json_object_agg(cis, info) FROM sverka.current_codes")
	registry.Rewrite(func(code string, _ json.RawMessage) json.RawMessage {
		return fmt.Appendf(nil, `{"cisInfo": %s}`, stored[code])
	})
	sverka("resume")
	var run struct{ Unchanged int }
	pgtest.Must(t, json.Unmarshal([]byte(sverka("run", "--all", "--json")), &run))
	pgtest.Equal(t, "unchanged codes", run.Unchanged, 415)

	address := env.Start(t, "", "serve").Says(t, "address=")
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address+"/v1/checks/rqrzhnqu3yipmuwdbpswohonn6", nil)
	req.Header.Set("Authorization", "Bearer sverka_5LSZUQOWCS4LRTSR3YC47MOYLV")
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	pgtest.Must(t, err)
	defer resp.Body.Close()
	if check, _ := io.ReadAll(resp.Body); !strings.Contains(string(check), `"listed":133,"scanned":20,"missing":113,"extra":1`) {
		t.Errorf("the delivery is %s", check)
	}
}
