package cli_test

import (
	"fmt"
	"os"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

func TestAnImportOrdersVersionsByTheirPeriods(t *testing.T) {
	s := newSite(t)
	table, err := os.ReadFile("testdata/import-no-order.sql")
	pgtest.Must(t, err)
	const code = "0104609990000418215Lp0oKm9IjN8u"
	o := s.newSource(string(table), "--table", "marks_scd", "--timezone", "UTC")

	withoutPeriods := []string{"--column", "first_seen_at=", "--column", "valid_to="}
	o.load(3, withoutPeriods...).prints(`"imported":0`, `"rejected":3`, `"queued":1`).warns("--column first_seen_at=NAME")
	o.load(3, append(withoutPeriods, "--verify")...).prints(`"same":0`, `"different":1`)

	o.load(0).prints(`"imported":3`)
	pgtest.Equal(t, "the history", s.history(code), "1 INTRODUCED 10-10, 2 RETIRED 1-1, 3 INTRODUCED 9-9")
	o.load(0, "--verify")
}

func TestAnImportNeverGuessesTheOrder(t *testing.T) {
	s := newSite(t)
	o := s.newSource("SELECT")
	const rightOrder, rejected = "EMITTED RETIRED APPLIED", ""
	// Each table has the rows APPLIED, EMITTED and RETIRED, with these values in its other columns.
	for n, test := range []struct{ columns, applied, emitted, retired, want string }{
		{"valid_to", "NULL::date", "'2026-01-01'", "'2026-01-02'", rightOrder},
		{"valid_from, valid_to", "'2026-01-02'::date, 'infinity'::date", "'-infinity', '2026-01-01'", "'2026-01-01', '2026-01-02'", rightOrder},
		{"valid_from, valid_to", "'2026-01-02', '9999-12-31'", "'2026-01-01', '2026-01-02'", "'2026-01-02', '2026-01-02'", rightOrder},
		{"created_at, valid_from", "'2026-02-01', '2026-01-03'", "'2026-02-02', '2026-01-01'", "'2026-02-03', '2026-01-02'", rightOrder},
		{"created_at", "'2999-01-03'", "'2999-01-01'", "'2999-01-02'", rightOrder},
		{"version_no", "3", "1", "2", rightOrder},
		{"lifecycle_num, is_current", "1, true", "1, false", "2, false", rightOrder},
		{"id", "10", "8", "9", rightOrder},
		{"created_at, id", "NULL, 3", "'2026-01-01', 1", "'2026-01-02', 2", rightOrder},
		{"note", "3", "1", "2", rejected},
		{"id", "'a1'", "'b2'", "'c3'", rejected},
		{"created_at", "'2026-01-02'", "'2026-01-01'", "'2026-01-02'", rejected},
		{"created_at", "NULL", "'2026-01-01'", "'2026-01-02'", rejected},
		{"lifecycle_num", "2", "1", "2", rejected},
		{"lifecycle_num", "NULL::int", "1", "2", rejected},
		{"is_current", "true", "false", "false", rejected},
	} {
		code := simulator.Code(n)
		pgtest.Exec(t, o.db, fmt.Sprintf(`DROP TABLE IF EXISTS marks; CREATE TABLE marks (cis, status, %s) AS
			VALUES (NULL, 'APPLIED', %s), (NULL, 'EMITTED', %s), (NULL, 'RETIRED', %s)`, test.columns, test.applied, test.emitted, test.retired))
		pgtest.Exec(t, o.db, "UPDATE marks SET cis = $1", code)
		if test.want == rejected {
			o.load(3).warns("no column says which came first")
		} else {
			o.load(0)
		}
		got := pgtest.Value[string](t, s.pool,
			"SELECT coalesce(string_agg(status, ' ' ORDER BY lifecycle_num), '') FROM sverka.code_history WHERE cis = $1", code)
		pgtest.Equal(t, fmt.Sprint(test), got, test.want)
	}
}
