package server_test

import (
	"strings"
	"testing"

	"sverka/internal/testkit/pgtest"
)

func TestAReadOnlyDatabaseIsNotReadyAndComesBack(t *testing.T) {
	n := newNode(t)
	n.call("POST /v1/checks?wait=50s", codes(0, 1)).is(202, `"state":"done"`)
	up := func(value string) bool {
		return strings.Contains(n.call("GET /metrics", "").body, "\nsverka_database_up "+value)
	}
	pgtest.Equal(t, "up at first", up("1"), true)

	pgtest.AlterDatabase(t, n.env["DATABASE_URL"], "SET default_transaction_read_only = on")
	pgtest.Await(t, "it is not ready", func() bool { return strings.Contains(n.call("GET /readyz", "").body, "read-only") })
	n.call("GET /readyz", "").is(503)
	n.call("POST /v1/codes", codes(1, 2)).is(503, "database")
	pgtest.Equal(t, "down", up("0"), true)
	for _, command := range []string{"status", "export"} {
		n.sverka(command)
	}

	// The connections that were opened meanwhile stay read-only, and nobody ends them.
	pgtest.Exec(t, pgtest.New(t), "ALTER DATABASE "+n.pool.Config().ConnConfig.Database+" RESET default_transaction_read_only")
	pgtest.Await(t, "it is back", func() bool {
		return n.call("GET /readyz", "").status == 200 && up("1") && strings.Contains(n.call("POST /v1/checks?wait=50s", codes(2, 3)).body, `"state":"done"`)
	})
}
