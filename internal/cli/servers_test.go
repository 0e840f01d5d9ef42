package cli_test

import (
	"crypto/rand"
	"net/url"
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

func TestASchemaOfItsOwnIsAllThatItNeeds(t *testing.T) {
	if pgtest.Citus != "" || pgtest.Pooled {
		t.Skip("the tests' cluster and pooler know only one role")
	}
	s := newSite(t)
	role := "owner_" + strings.ToLower(rand.Text())
	pgtest.AddRole(t, s.pool, role)
	address, _ := url.Parse(pgtest.EmptyURL(t))
	admin := pgtest.Connect(t, address.String())
	address.User = url.UserPassword(role, role)
	s = s.with("DATABASE_URL", address.String())

	s.sverka(1, "migrate").warns("permission denied")
	pgtest.Exec(t, admin, "REVOKE ALL ON SCHEMA public FROM PUBLIC; CREATE SCHEMA sverka AUTHORIZATION "+role)
	s.add(100)
	s.sverka(0, "run", "--json").prints(`"first_seen":100`)
	s.sverka(0, "find", "parent", simulator.Box(0)).prints(simulator.Code(3))
	s.sverka(0, "status")
	s.sverka(0, "doctor")
	pgtest.Equal(t, "extensions", pgtest.Value[int](t, admin, "SELECT count(*) FROM pg_extension WHERE extname <> 'plpgsql'"), 0)
}

func TestMovingToCitus(t *testing.T) {
	s := newSite(t).with("DATABASE_URL", pgtest.EmptyURL(t))
	pool := pgtest.Connect(t, s.env["DATABASE_URL"])
	s.add(100)
	s.sverka(0, "run")
	if pgtest.Citus == "" {
		s.sverka(1, "migrate", "--citus").warns("CREATE EXTENSION citus")
		return
	}
	const digest = "SELECT md5(string_agg(h::text, '' ORDER BY cis, lifecycle_num)) FROM sverka.code_history h"
	before := pgtest.Value[string](t, pool, digest)
	s.sverka(0, "doctor").prints("migrate --citus")
	for range 2 {
		s.sverka(0, "migrate", "--citus", "--json").prints(`"distributed":true`)
	}
	pgtest.Equal(t, "the history", pgtest.Value[string](t, pool, digest), before)
	s.sverka(0, "status").prints("Citus", "3 shards on 127.0.0.1:")
	s.sverka(0, "doctor").prints("Citus: 3 shards")
	s.registry.SetDay(50)
	s.sverka(0, "run", "--all", "--json").prints(`"checked":100`)
	s.sverka(0, "index", "verify", "parent")
	pgtest.Audit(t, pool)
}
