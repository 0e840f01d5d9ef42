package pgtest

import (
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

// SetClockBack leaves the database as it is when its clock was ahead until now, and has just been corrected.
// It moves every stored time forward. A negative length lets that time pass.
// The sums are in UTC, because Citus refuses an update that depends on the time zone.
func SetClockBack(t TB, pool *pgxpool.Pool, length time.Duration) {
	t.Helper()
	statements := Column[string](t, pool, `
		SELECT format('UPDATE %s SET %s', attrelid::regclass,
		              string_agg(format('%1$I = timezone(''UTC'', timezone(''UTC'', %1$I) + $1::interval)', attname), ', '))
		FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
		WHERE relnamespace = 'sverka'::regnamespace AND relkind = 'r' AND atttypid = 'timestamptz'::regtype AND NOT attisdropped
		GROUP BY attrelid`)
	for _, statement := range statements {
		Exec(t, pool, statement, length)
	}
}
