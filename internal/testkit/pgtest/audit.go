package pgtest

import (
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"
)

// faults are queries that find inconsistent rows. None may find any while no batch is under way.
var faults = map[string]string{
	"codes without exactly one current version": `
		SELECT c.cis FROM sverka.codes c
		LEFT JOIN sverka.versions v ON (v.bucket, v.code_id) = (c.bucket, c.id) AND v.is_current
		GROUP BY c.bucket, c.cis HAVING count(v.code_id) <> 1`,
	"versions numbered with gaps, or the current one not last": `
		SELECT max(cis) FROM sverka.versions GROUP BY bucket, code_id
		HAVING max(lifecycle_num) - min(lifecycle_num) + 1 <> count(*) OR count(DISTINCT lifecycle_num) <> count(*)
		    OR max(lifecycle_num) <> max(lifecycle_num) FILTER (WHERE is_current)`,
	"first versions gone with no purge": `
		SELECT max(cis) FROM sverka.versions GROUP BY bucket, code_id
		HAVING min(lifecycle_num) > 1 AND NOT (SELECT count(*) > 0 FROM sverka.journal WHERE action = 'purge')`,
	"packed answers without their base": `
		SELECT s.code_id::text FROM sverka.states s LEFT JOIN sverka.base_answers b ON b.id = s.base_id
		WHERE s.diff IS NOT NULL AND b.id IS NULL`,
	"answers without a state, or states without an answer": `
		SELECT coalesce(v.cis, s.code_id::text) FROM sverka.versions v
		FULL JOIN sverka.states s USING (bucket, code_id, lifecycle_num)
		WHERE (v.state_hash IS NULL) <> (s.status IS NULL)`,
	"an older answer after a newer one, or a version equal to the last": `
		SELECT cis FROM (
			SELECT v.cis, v.updated_at, v.state_hash, s.first_seen_at,
			       lag(v.updated_at) OVER code AS previous_at, lag(v.state_hash) OVER code AS previous_hash
			FROM sverka.versions v JOIN sverka.states s USING (bucket, code_id, lifecycle_num)
			WINDOW code AS (PARTITION BY bucket, code_id ORDER BY lifecycle_num)
		) v -- A time in the future was stored before the clock was set back.
		WHERE first_seen_at < previous_at AND previous_at <= now() OR updated_at < first_seen_at AND first_seen_at <= now()
		   OR state_hash = previous_hash AND state_hash <> 2`,
	"leases left": `SELECT id::text FROM sverka.batches`,
	"buckets whose counters differ from their rows": `
		SELECT bucket || ' of ' || account FROM sverka.counters c FULL JOIN (
			SELECT bucket, account,
			       count(*) FILTER (WHERE NOT forgotten AND record_status = 'NEW') AS waiting,
			       count(*) FILTER (WHERE NOT forgotten AND record_status = 'PROCESSED') AS processed,
			       count(*) FILTER (WHERE NOT forgotten AND record_status = 'ERROR') AS errors,
			       count(*) FILTER (WHERE forgotten) AS forgotten
			FROM sverka.current_versions GROUP BY bucket, account
		) v USING (bucket, account)
		WHERE coalesce(c.waiting, 0) <> coalesce(v.waiting, 0) OR coalesce(c.processed, 0) <> coalesce(v.processed, 0)
		   OR coalesce(c.errors, 0) <> coalesce(v.errors, 0) OR coalesce(c.forgotten, 0) <> coalesce(v.forgotten, 0)`,
}

// Audit ends the test unless the tables are consistent and at rest.
func Audit(t TB, pool *pgxpool.Pool) {
	t.Helper()
	Exec(t, pool, "ANALYZE sverka.counters, sverka.codes, sverka.versions, sverka.states")
	for fault, query := range faults {
		if found := Column[string](t, pool, query); len(found) > 0 {
			t.Fatalf("audit: %s: %d, such as %s", fault, len(found), found[0])
		}
	}
}

// PassDays moves every time in the history back, as if that many days had passed.
func PassDays(t TB, pool *pgxpool.Pool, days int) {
	t.Helper()
	Backdate(t, pool, days, "versions", "updated_at", "scheduled_at", "failed_at", "due_at")
	Backdate(t, pool, days, "states", "first_seen_at")
}

// Backdate moves the times in a table's columns back. It goes through UTC, or Citus would refuse.
func Backdate(t TB, pool *pgxpool.Pool, days int, table string, columns ...string) {
	t.Helper()
	var moves []string
	for _, column := range columns {
		moves = append(moves, fmt.Sprintf("%s = (%[1]s AT TIME ZONE 'UTC' - $1 * interval '24h') AT TIME ZONE 'UTC'", column))
	}
	Exec(t, pool, "UPDATE sverka."+table+" SET "+strings.Join(moves, ", "), days)
}
