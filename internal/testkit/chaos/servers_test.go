//go:build unix

package chaos_test

import (
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"sverka/internal/postgres/embedded"
	"sverka/internal/testkit/pgtest"
)

func TestAFailoverInTheMiddleOfARun(t *testing.T) {
	pgtest.Slow(t)
	if pgtest.Citus != "" {
		t.Skip("the standby is of one server")
	}
	t.Parallel()
	c := newCluster(t, rand.New(rand.NewPCG(*seed, 0)))
	wire := newProxy(t, c.database.Host)
	standby := c.startStandby(wire)
	c.standby = standby.Host
	c.start()
	c.work()
	standbyPool := pgtest.Connect(t, standby.String())
	written := pgtest.Value[string](t, c.pool, "SELECT pg_current_wal_flush_lsn()::text")
	pgtest.Await(t, "the standby has caught up", func() bool {
		return pgtest.Value[bool](t, standbyPool, "SELECT pg_last_wal_replay_lsn() >= $1::pg_lsn", written)
	})

	// From here on the standby gets nothing, so the failover loses commits that the reader has seen.
	wire.close()
	c.work()
	c.work()
	pgtest.Await(t, "the reader has seen more than the standby has", func() bool {
		return strings.Count(c.reader.Out.String(), "\n") > pgtest.Value[int](t, standbyPool, "SELECT count(*) FROM sverka.events")
	})
	c.inARun()
	pid, _ := strconv.Atoi(pgtest.Value[string](t, c.pool, `SELECT split_part(pg_read_file('postmaster.pid'), e'\n', 1)`))
	pgtest.Must(t, syscall.Kill(pid, syscall.SIGQUIT))
	pgtest.Exec(t, standbyPool, "SELECT pg_promote()")
	c.pool = standbyPool

	c.reader.Says(t, "gone back in time")
	c.reader.Exits(t, 1)
	c.follow("anew")
	c.settle() // This also fails if the failover has ended a node.
	c.audit()
}

// startStandby copies the primary, and streams from it through the proxy.
func (c *cluster) startStandby(wire *proxy) *url.URL {
	dir := c.TempDir()
	primary := *c.database
	primary.Host = wire.listener.Addr().String()
	home := filepath.Join(dir, "postgres")
	program := filepath.Join(pgtest.Value[string](c, c.pool, "SELECT setting FROM pg_config WHERE name = 'BINDIR'"), "pg_basebackup")
	out, err := exec.CommandContext(c.Context(), program, "-d", primary.String(), "-D", filepath.Join(home, "data"), "-R",
		"-N", "-c", "fast").CombinedOutput()
	if err != nil {
		c.Fatalf("%v: %s", err, out)
	}
	password, _ := primary.User.Password()
	pgtest.Must(c, os.WriteFile(filepath.Join(dir, "password"), []byte(password), 0o600))
	pgtest.Must(c, filepath.WalkDir(home, func(path string, _ fs.DirEntry, _ error) error { return embedded.ChownToServerUser(path) }))

	server, err := embedded.Open(c.Context(), embedded.Options{Dir: dir, Log: slog.Default()})
	pgtest.Must(c, err)
	c.Cleanup(func() { pgtest.Must(c, server.Close()) })
	address, _ := url.Parse(server.URL)
	address.Path = databaseName
	return address
}

func TestARebalanceInTheMiddleOfARun(t *testing.T) {
	if pgtest.Citus == "" {
		t.Skip("set SVERKA_TEST_CITUS, as docs/architecture.md says")
	}
	c := newCluster(t, rand.New(rand.NewPCG(*seed, 0)))
	c.start()
	c.work()
	c.inARun()
	c.crash(1)
	c.work()

	pgtest.Must(t, c.servers.AddWorker(databaseName))
	// To copy the base answers to the new worker, the coordinator connects to itself, which the tests' settings forbid.
	pgtest.Exec(t, c.pool, "ALTER SYSTEM SET citus.local_shared_pool_size = 0")
	pgtest.Exec(t, c.pool, "SELECT pg_reload_conf()")
	c.inARun()
	pgtest.Exec(t, c.pool, "SELECT citus_rebalance_start(rebalance_strategy => 'by_shard_count', shard_transfer_mode => 'block_writes')")
	pgtest.Await(t, "the shards have moved", func() bool {
		c.goOn()
		return c.count("citus_shards WHERE table_name = 'sverka.buckets'::regclass GROUP BY nodeport ORDER BY 1 DESC LIMIT 1") == 2
	})
	c.settle()
	c.audit()
}

// work lets a whole daily run pass, on a new day of the registry's.
func (c *cluster) work() {
	c.goOn()
	c.awaitRest()
}

// inARun returns while a daily run has claimed batches.
func (c *cluster) inARun() {
	pgtest.Await(c, "a run is under way", func() bool {
		c.goOn()
		return c.count("sverka.batches WHERE recheck") > 0
	})
}
