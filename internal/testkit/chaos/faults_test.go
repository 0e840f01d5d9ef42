//go:build unix

package chaos_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

// kinds are the faults. Those that last end by themselves, so they overlap the next ones.
var kinds = map[string]func(*cluster){
	"kill a node": func(c *cluster) { c.replace(syscall.SIGKILL) },
	"stop a node": func(c *cluster) { c.replace(syscall.SIGTERM) },
	"one node more or less": func(c *cluster) {
		if len(c.nodes) > usualNodes {
			c.remove(c.random.IntN(len(c.nodes)), syscall.SIGTERM)
		} else {
			c.join()
		}
	},
	"freeze a node past its lease": func(c *cluster) { c.freeze(c.anyNode(), c.between(2*lease, 4*lease)) },
	"freeze a node in a transaction": func(c *cluster) {
		n := c.anyNode()
		length := c.between(2*lease, 4*lease)
		n.proxy.arm(midTransaction, func(*link) { c.freeze(n, length) })
	},

	"crash PostgreSQL":      func(c *cluster) { c.crash(c.random.IntN(len(c.servers.All))) },
	"a read-only spell":     (*cluster).readOnlySpell,
	"cut connections":       func(c *cluster) { c.anyNode().proxy.each((*link).cut) },
	"silence connections":   func(c *cluster) { c.anyNode().proxy.each((*link).silence) },
	"silence a transaction": func(c *cluster) { c.anyNode().proxy.arm(midTransaction, (*link).silence) },
	"lose a commit's reply": func(c *cluster) { c.anyNode().proxy.arm(commitOfWrites, (*link).cut) },
	"set the clock back":    (*cluster).setClockBack,
	"revoke the token":      func(c *cluster) { c.registry.RevokeTokens() },
	"take the registry down": registryFault(simulator.Outage, simulator.Throttle, simulator.Hang, simulator.AllTimeOut,
		simulator.Forbidden),
	"break replies":   registryFault(simulator.CutOff, simulator.HTMLPage),
	"fail some items": registryFault(simulator.SomeTimeOut, simulator.SomeMissing),
	"poison a code": func(c *cluster) {
		code := simulator.Code(c.random.IntN(c.codes))
		c.registry.Poison(code, []simulator.Fault{simulator.ServerError, simulator.CutOff, simulator.Hang}[c.random.IntN(3)])
		c.after(c.between(3*lease, 6*lease), func() { c.registry.Poison(code, simulator.NoFault) })
	},
	"make the registry wrong": registryFault(simulator.AllUnknown, simulator.NoOwners),
	"purge":                   func(c *cluster) { c.purge(time.Minute) },
	"kill a purge":            func(c *cluster) { c.purge(c.between(lease/10, lease)) },
	"load stock":              func(c *cluster) { c.loadStock(time.Minute) },
	"kill a load of stock":    func(c *cluster) { c.loadStock(c.between(lease/20, lease)) },
	"add codes":               func(c *cluster) { c.add(c.anyCompany(), 50) },
	"move codes": func(c *cluster) {
		first := firstFreeCode + c.random.IntN(c.codes-firstFreeCode-100)
		c.give(c.anyCompany(), apitest.Codes(first, first+100))
	},
	"block one company": func(c *cluster) {
		blocked := c.registry.Participant(c.anyCompany().inn)
		blocked.SetFault([]simulator.Fault{simulator.Outage, simulator.Throttle, simulator.Hang, simulator.Forbidden}[c.random.IntN(4)])
		c.after(c.between(lease, 3*lease), func() { blocked.SetFault(simulator.NoFault) })
	},
	"reload new settings": func(c *cluster) { c.reload(fmt.Sprintf("X-Api-Key: secret-%d", c.random.Int())) },
	"reload a bad file":   func(c *cluster) { c.reload("{") },
}

func registryFault(choices ...simulator.Fault) func(*cluster) {
	return func(c *cluster) {
		c.registry.SetFault(choices[c.random.IntN(len(choices))])
		c.after(c.between(200*time.Millisecond, lease), func() { c.registry.SetFault(simulator.NoFault) })
	}
}

// setClockBack moves stored times three hours ahead, as if the database's clock had been wrong when they were stored.
func (c *cluster) setClockBack() {
	statements := []string{
		"UPDATE sverka.quota SET last_turn = last_turn + interval '3h'",
		"UPDATE sverka.accounts SET down_since = down_since + interval '3h', probe_at = probe_at + interval '3h'",
		"UPDATE sverka.token SET signing_until = signing_until + interval '3h'",
		"UPDATE sverka.nodes SET beat_at = beat_at + interval '3h', expires_at = expires_at + interval '3h'",
		"UPDATE sverka.leader SET renewed_at = renewed_at + interval '3h'",
	}
	for range 16 {
		bucket := c.random.IntN(cis.Buckets)
		statements = append(statements,
			fmt.Sprint("UPDATE sverka.batches SET renewed_at = renewed_at + interval '3h', expires_at = expires_at + interval '3h' WHERE bucket = ", bucket),
			fmt.Sprint("UPDATE sverka.current_versions SET updated_at = updated_at + interval '3h' WHERE bucket = ", bucket,
				" AND code_id NOT IN (SELECT unnest(code_ids) FROM sverka.batches WHERE bucket = ", bucket, ")"))
	}
	c.lasting.Add(1)
	go func() {
		defer c.lasting.Add(-1)
		for _, statement := range statements {
			_, _ = c.pool.Exec(c.Context(), statement) // It fails while another fault keeps the database down.
		}
	}()
}

// reload has every node read new headers for the registry.
func (c *cluster) reload(headers string) {
	for _, n := range c.nodes {
		pgtest.Must(c, os.WriteFile(n.headers, []byte(headers), 0o600))
		n.Signal(syscall.SIGHUP)
	}
}

// purge starts a purge of all the history so far, and kills it if it takes longer than the limit.
func (c *cluster) purge(limit time.Duration) {
	c.purgedBefore = time.Now()
	p := clitest.Env{"DATABASE_URL": c.database.String()}.Spawn(c.T, "", "purge", "--yes", "--before",
		c.purgedBefore.Format(time.RFC3339Nano))
	c.killAfter(limit, p)
}

// loadStock starts two loads that want the same codes, and kills each that takes longer than the limit.
func (c *cluster) loadStock(limit time.Duration) {
	first := firstFreeCode + c.random.IntN(c.codes-firstFreeCode-2*loadSize)
	for i := range 2 {
		c.killAfter(limit, c.startLoad(first+i*loadSize/2))
	}
}

func (c *cluster) startLoad(first int) *clitest.Process {
	c.loads++
	codes := strings.Join(apitest.Codes(first, first+loadSize), "\n")
	return c.env.With("DATABASE_URL", c.database.String()).
		Spawn(c.T, codes, "stock", "load", "--force", "--place", fmt.Sprint("place ", c.loads%3), "--account", c.anyCompany().account, "-")
}

func (c *cluster) killAfter(limit time.Duration, p *clitest.Process) {
	c.lasting.Add(1)
	go func() {
		defer c.lasting.Add(-1)
		defer time.AfterFunc(limit, func() { p.Signal(syscall.SIGKILL) }).Stop()
		<-p.Done
	}()
}

func (c *cluster) freeze(n *node, length time.Duration) {
	n.Signal(syscall.SIGSTOP)
	c.after(length, func() { n.Signal(syscall.SIGCONT) })
}

func (c *cluster) replace(signal syscall.Signal) {
	c.remove(c.random.IntN(len(c.nodes)), signal)
	c.join()
}

// readOnlySpell makes the server refuse writes for a while, on its open connections too.
func (c *cluster) readOnlySpell() {
	set := func(value string) {
		for _, statement := range []string{"ALTER SYSTEM SET default_transaction_read_only = " + value, "SELECT pg_reload_conf()"} {
			c.persist(func() error {
				_, err := c.pool.Exec(c.Context(), statement)
				return err
			})
		}
	}
	set("on")
	c.after(c.between(lease/2, 3*lease), func() { set("off") })
}

// crash kills a process that holds one server's shared memory. PostgreSQL then ends all
// the others, and recovers from its WAL.
func (c *cluster) crash(server int) {
	var pid int
	c.persist(func() error {
		conn, err := pgx.Connect(c.Context(), c.servers.All[server].URL)
		if err != nil {
			return err
		}
		defer conn.Close(c.Context())
		return conn.QueryRow(c.Context(), "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'").Scan(&pid)
	})
	_ = syscall.Kill(pid, syscall.SIGKILL)
}
