package history_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestBlockedAndExpiresAtReadEverySpelling(t *testing.T) {
	t.Parallel()
	pool, n := pgtest.New(t), 0
	for keys, want := range map[string]string{
		`"other": 1`: "false none", `"ogvs": null`: "false none", `"ogvs": []`: "false none", `"ogvs": "EMPTY"`: "false none",
		`"ogvs": ["", null, "EMPTY", false]`: "false none", `"ogvs": {}`: "false none",
		`"ogvs": ["RPN"]`: "true none", `"ogvs": "RPN"`: "true none", `"ogvs": [null, 7]`: "true none",

		`"expirationDate": "2026-03-01T10:00:00.000Z"`:  "false 2026-03-01 10:00:00",
		`"expirationDate": "2026-03-01T10:00:00+03:00"`: "false 2026-03-01 07:00:00",
		`"expirationDate": "2026-03-01T10:00:00"`:       "false 2026-03-01 10:00:00",
		`"expirationDate": " 2028-02-29 "`:              "false 2028-02-29 00:00:00",
		`"expirationDate": "1.03.2026 10:00"`:           "false 2026-03-01 10:00:00",
		`"expirationDate": "2026-02-29"`:                "false none",
		`"expirationDate": "2026-13-01"`:                "false none",
		`"expirationDate": "2026-00-00"`:                "false none",
		`"expirationDate": "2026-01-00"`:                "false none",
		`"expirationDate": "0000-01-01"`:                "false none",
		`"expirationDate": "2026-03-01T25:00:00Z"`:      "false none",
		`"expirationDate": "infinity"`:                  "false none",
		`"expirationDate": 20260301`:                    "false none",
		`"expirationDate": "EMPTY", "expirations": []`:  "false none",

		`"expirations": [{"expirationStorageDate": "2026-05-01"}, "2026-04-01", {}, "soon"]`:     "false none", // as for the rules
		`"expirations": [{"expirationStorageDate": "2026-05-01"}, "2026-04-01", {}]`:             "false 2026-05-01 00:00:00",
		`"expirations": {"expirationStorageDate": "2026-05-01"}, "expirationDate": "2026-04-01"`: "false 2026-04-01 00:00:00",
	} {
		for _, answer := range []string{"{" + keys + "}", string(histest.Long(keys))} {
			code := fmt.Sprint("code ", n)
			store(t, pool, n, []string{code}, []string{answer})
			n++
			var (
				blocked   bool
				expiresAt *time.Time
			)
			pgtest.Must(t, pool.QueryRow(t.Context(), "SELECT blocked, expires_at FROM sverka.current_codes WHERE cis = $1", code).Scan(&blocked, &expiresAt))
			got := fmt.Sprint(blocked, " none")
			if expiresAt != nil {
				got = fmt.Sprint(blocked, " ", expiresAt.UTC().Format(time.DateTime))
			}
			pgtest.Equal(t, answer, got, want)
		}
	}
	pgtest.Equal(t, "packed answers", pgtest.Value[int](t, pool, "SELECT count(diff) FROM sverka.states"), n/2)
}

func TestAQueryPaysOnlyForTheColumnsThatItNames(t *testing.T) {
	t.Parallel()
	if pgtest.Citus != "" {
		t.Skip("the plans are those of one server")
	}
	pool := pgtest.New(t)
	for _, from := range []string{"current_codes", "code_history", "codes_at(now())"} {
		reads := func(columns, part string) bool {
			return strings.Contains(strings.Join(pgtest.Column[string](t, pool, "EXPLAIN VERBOSE SELECT "+columns+" FROM sverka."+from), "\n"), part)
		}
		pgtest.Equal(t, from+": info unpacks", reads("info", "unpack"), true)
		pgtest.Equal(t, from+": other columns unpack", reads("owner_inn, blocked, expires_at, product_name", "unpack"), false)
		pgtest.Equal(t, from+": the status reads a base", reads("cis, status", "base_answers"), false)
	}
}
