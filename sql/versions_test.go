package sql_test

import (
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/testkit/pgtest"
	"sverka/sql"
)

func TestEveryWayToFindVersionsGivesTheSameRows(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	fillHistory(t, pool)
	pgtest.Exec(t, pool, `
		INSERT INTO sverka.batches (bucket, id, expires_at, recheck, code_ids)
		VALUES (1, 1, now(), true, '{257}'), (2, 1, now(), true, '{513}')`) // The second lease is about another bucket's code 513.
	codes := pgtest.Column[string](t, pool, "SELECT cis FROM sverka.codes WHERE bucket = 1")
	read := func(statement string) string {
		t.Helper()
		query := "SELECT found::text FROM (" + strings.TrimSuffix(statement, ";") + ") found ORDER BY cis"
		args := pgx.NamedArgs{"bucket": 1, "codes": append(codes, "unknown"), "states_from": time.Time{}, "with_bases": true}
		return strings.Join(pgtest.Column[string](t, pool, query, args), "\n")
	}

	byScan := read(sql.Query("read_records"))
	pgtest.Equal(t, "rows", strings.Count(byScan, "INTRODUCED"), len(codes))
	pgtest.Equal(t, "rows in a batch", strings.Count(byScan, "PROCESSING"), 1)
	pgtest.Equal(t, "across buckets", read(sql.AcrossBuckets("read_records")), byScan)
	pgtest.Exec(t, pool, "UPDATE sverka.buckets SET last_code_id = 20000") // The codes are now too few for a scan.
	pgtest.Equal(t, "one by one", read(sql.Query("read_records")), byScan)
}
