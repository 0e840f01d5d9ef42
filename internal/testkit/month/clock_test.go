package month_test

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/testkit/pgtest"
)

// Sverka takes the time from its database. These functions stand before PostgreSQL's own, so the test can
// put that clock forward. A date in a stored answer then passes as it does in life, with no change of state.
const clockSchema = `
CREATE SCHEMA clock;
CREATE TABLE clock.setting AS SELECT interval '0' AS ahead;
CREATE FUNCTION clock.now() RETURNS timestamptz STABLE LANGUAGE plpgsql
AS 'BEGIN RETURN pg_catalog.now() + ahead FROM clock.setting; END';
CREATE FUNCTION clock.clock_timestamp() RETURNS timestamptz VOLATILE LANGUAGE plpgsql
AS 'BEGIN RETURN pg_catalog.clock_timestamp() + ahead FROM clock.setting; END'`

// urlWithClock returns the address of an empty database whose clock can be set.
// Sverka must make its schema there itself, so that the defaults of columns use that clock too.
func urlWithClock(t *testing.T) string {
	t.Helper()
	if pgtest.Citus != "" {
		t.Skip("the workers of Citus would keep their own clocks")
	}
	url := pgtest.EmptyURL(t)
	pgtest.AlterDatabase(t, url, "SET search_path = clock, pg_catalog, public")
	pool := pgtest.Connect(t, url)
	pgtest.Exec(t, pool, clockSchema)
	pool.Close()
	return url
}

// setClock sets the database's clock, which then runs on.
func setClock(t *testing.T, pool *pgxpool.Pool, to time.Time) {
	t.Helper()
	pgtest.Exec(t, pool, "UPDATE clock.setting SET ahead = make_interval(secs => extract(epoch FROM $1 - pg_catalog.now()))", to)
}
