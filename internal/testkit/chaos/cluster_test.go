//go:build unix

package chaos_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/control"
	"sverka/internal/feed/index"
	"sverka/internal/queue"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

const (
	usualNodes = 3
	lease      = time.Second
	firstCodes = 999
	loadSize   = 200
	keptCodes  = 20 // are never loaded elsewhere, or moved to another account
	// firstFreeCode follows those, and the travellers.
	firstFreeCode = keptCodes + 20

	databaseName = "chaos"
)

// A company is an account, and its limit in requests a second.
type company struct {
	account, inn string
	quota        int
}

var companies = []company{{"default", "7700000001", 10}, {"dairy", "7700000002", 5}}

// cluster is a PostgreSQL of its own, a registry, and nodes that serve.
type cluster struct {
	*testing.T
	random   *rand.Rand
	servers  *pgtest.Servers
	database *url.URL
	standby  string // its host
	pool     *pgxpool.Pool
	registry *apitest.Registry
	env      clitest.Env

	nodes, gone  []*node
	reader       *clitest.Process // follows the feed throughout
	consumer     string
	codes, day   int
	loads        int
	moves        []*move
	dealt        map[string]int // faults by kind
	purgedBefore time.Time      // of the last purge
	lasting      atomic.Int32   // faults that have yet to end
}

type node struct {
	*clitest.Process
	proxy   *proxy
	headers string // the file of api.headers
}

func newCluster(t *testing.T, random *rand.Rand) *cluster {
	t.Helper()
	servers, err := pgtest.StartServers(t.TempDir())
	t.Cleanup(func() { pgtest.Must(t, servers.Close()) })
	pgtest.Must(t, err)
	pgtest.Must(t, servers.Install(databaseName))

	address := servers.URL(0, databaseName)
	c := &cluster{T: t, random: random, dealt: map[string]int{}, servers: servers, pool: pgtest.Connect(t, address)}
	c.database, _ = url.Parse(address)
	c.add(companies[0], firstCodes*2/3)
	c.add(companies[1], firstCodes/3)

	// Each item is numbered as it is served, so that the audit can tell an older answer from a newer.
	var served atomic.Int64
	var participants []simulator.Participant
	for _, company := range companies {
		participants = append(participants, simulator.Participant{INN: company.inn})
	}
	c.registry = apitest.New(t, simulator.Options{Latency: 150 * time.Millisecond, Participants: participants})
	c.registry.Rewrite(func(_ string, item json.RawMessage) json.RawMessage {
		return bytes.Replace(item, []byte(`"requestedCis"`), fmt.Appendf(nil, `"served": %d, "requestedCis"`, served.Add(1)), 1)
	})
	c.env = clitest.Env{
		"API_URL": c.registry.URL, "API_TIMEOUT": "3s",
		"DISPATCHER_WORKERS": "2", "DISPATCHER_BATCH_SIZE": "100", "DISPATCHER_LEASE": lease.String(), "DISPATCHER_GRACE": "500ms",
		"RETRY_BACKOFF": "50ms", "RETRY_ATTEMPTS": "100", "HTTP_LISTEN": "127.0.0.1:0",
	}
	for _, company := range companies {
		key := "ACCOUNTS_" + strings.ToUpper(company.account)
		c.env = c.env.With(key+"_REQUESTS_PER_SECOND", fmt.Sprint(company.quota), key+"_TOKEN_INN", company.inn,
			key+"_TOKEN_SIGN_COMMAND", "base64")
	}
	_, err = index.Add(t.Context(), c.pool, "owner_inn")
	pgtest.Must(t, err)
	return c
}

// start starts the reader and the nodes.
func (c *cluster) start() {
	c.follow("audit")
	for range usualNodes {
		c.join()
	}
}

func (c *cluster) follow(consumer string) {
	c.consumer = consumer
	c.reader = clitest.Env{"DATABASE_URL": c.through(c.database.Host)}.Spawn(c.T, "", "feed", "read", "--consumer",
		consumer, "--follow")
	pgtest.Await(c, "the reader starts", func() bool {
		return c.count("sverka.consumers WHERE reader IS NOT NULL AND name = '"+consumer+"'") == 1
	})
}

// through returns the URL of the database at a host, and of the standby if there is one.
func (c *cluster) through(host string) string {
	address := *c.database
	address.Host = strings.Trim(c.standby+","+host, ",")
	return address.String()
}

// join starts a node. As under a service manager, one that cannot reach the database at its start tries again.
func (c *cluster) join() {
	for {
		n := &node{proxy: newProxy(c.T, c.database.Host), headers: filepath.Join(c.TempDir(), "headers")}
		pgtest.Must(c, os.WriteFile(n.headers, nil, 0o600))
		n.Process = c.env.With("API_HEADERS_FILE", n.headers, "DATABASE_URL", c.through(n.proxy.listener.Addr().String())).
			Spawn(c.T, "", "serve")
		pgtest.Await(c, "the node starts", func() bool { return n.Ended() || strings.Contains(n.Err.String(), "owning buckets") })
		if !n.Ended() {
			c.nodes = append(c.nodes, n)
			return
		}
		n.proxy.close()
		c.persist(func() error { return c.pool.Ping(c.Context()) })
	}
}

func (c *cluster) remove(i int, signal syscall.Signal) {
	n := c.nodes[i]
	if n.Ended() {
		c.Fatalf("a node ended by itself:\n%s", n.Err.String())
	}
	c.nodes = slices.Delete(c.nodes, i, i+1)
	c.gone = append(c.gone, n)
	n.Signal(signal)
	go func() {
		<-n.Done
		n.proxy.close()
	}()
}

func (c *cluster) anyNode() *node { return c.nodes[c.random.IntN(len(c.nodes))] }

func (c *cluster) between(low, high time.Duration) time.Duration {
	return low + time.Duration(c.random.Int64N(int64(high-low)))
}

func (c *cluster) after(d time.Duration, end func()) {
	c.lasting.Add(1)
	time.AfterFunc(d, func() {
		end()
		c.lasting.Add(-1)
	})
}

// persist repeats one of the test's own statements until the database is back.
func (c *cluster) persist(do func() error) {
	c.Helper()
	pgtest.Await(c, "the database answers", func() bool { return do() == nil })
}

func (c *cluster) anyCompany() company { return companies[c.random.IntN(len(companies))] }

func (c *cluster) add(to company, n int) {
	c.give(to, apitest.Codes(c.codes, c.codes+n))
	c.codes += n
}

// give adds the codes to the company's account, or moves them there.
func (c *cluster) give(to company, codes []string) {
	priorities := []uint8{0, 127, 255}
	opts := queue.AddOptions{Account: to.account, Move: true, Priority: priorities[c.codes%len(priorities)]}
	c.persist(func() error {
		_, err := queue.Add(c.Context(), c.pool, codes, opts)
		return err
	})
}

// goOn moves the registry some days ahead, and lets the nodes make a few requests under the present faults.
func (c *cluster) goOn() {
	c.day += 5
	c.registry.SetDay(c.day)
	c.resume()
	_ = c.beginDay() // It is tried again after the next fault.
	enough := c.registry.Stats().Lookups + companies[0].quota/2
	deadline := time.Now().Add(lease)
	pgtest.Await(c, "work goes on", func() bool { return c.registry.Stats().Lookups >= enough || time.Now().After(deadline) })
}

// resume ends each pause that a wrong registry has caused, as an operator would.
// It ignores a database that is down, since its callers call it again.
func (c *cluster) resume() {
	state, err := control.Read(c.Context(), c.pool)
	if err != nil {
		return
	}
	for _, company := range companies {
		if len(state.Of(company.account).Pauses) > 0 {
			request := control.Request{Accounts: []string{company.account}, Lanes: []string{"new", "recheck"}}
			_ = request.Resume(c.Context(), c.pool)
		}
	}
}

// beginDay opens daily runs whose day starts now, which makes every code due. It skips an account whose run is open.
func (c *cluster) beginDay() error {
	state, err := control.Read(c.Context(), c.pool)
	if err != nil {
		return err
	}
	for _, company := range companies {
		if state.Of(company.account).OpenRun() != nil {
			continue
		}
		run := control.Run{Account: company.account, Day: state.Now, Deadline: state.Now.Add(time.Hour)}
		if err := run.Start(c.Context(), c.pool); err != nil {
			return err
		}
	}
	return nil
}

func (c *cluster) awaitRest() {
	defer c.explainFailure()
	pgtest.Await(c, "the run is complete and nothing waits", func() bool {
		c.resume()
		if c.retriesAwaitARun() {
			_ = c.beginDay() // It is tried again at the next look.
		}
		var open, waiting bool
		return c.pool.QueryRow(c.Context(), "SELECT count(*) > 0 FROM sverka.runs WHERE ended_at IS NULL").Scan(&open) == nil &&
			c.pool.QueryRow(c.Context(), "SELECT sum(waiting) > 0 FROM sverka.counters").Scan(&waiting) == nil && !open && !waiting
	})
}

// retriesAwaitARun reports whether all runs have ended while a code waits in the lane recheck.
// That happens if it moves to an account whose run is just ending, and only the next run takes it.
func (c *cluster) retriesAwaitARun() (found bool) {
	err := c.pool.QueryRow(c.Context(), `
		SELECT count(*) > 0 AND NOT EXISTS (SELECT FROM sverka.runs WHERE ended_at IS NULL)
		FROM sverka.current_versions WHERE record_status = 'NEW' AND priority = $1`, queue.RetryPriority).Scan(&found)
	return err == nil && found
}

// explainFailure logs what work is left, and what may hold it up.
func (c *cluster) explainFailure() {
	if !c.Failed() {
		return
	}
	for _, query := range []string{
		"SELECT now()",
		"SELECT * FROM sverka.runs WHERE ended_at IS NULL",
		"SELECT account, sum(waiting) AS waiting FROM sverka.counters GROUP BY 1",
		`SELECT account, record_status, priority, cause, max(scheduled_at) AS scheduled_at, max(updated_at) AS updated_at, count(*)
		 FROM sverka.current_versions GROUP BY 1, 2, 3, 4`,
		"SELECT bucket, id, renewed_at, expires_at FROM sverka.batches",
		"TABLE sverka.accounts", "TABLE sverka.quota", "TABLE sverka.pauses",
	} {
		c.Log(query, pgtest.Column[string](c, c.pool, "SELECT to_json(r)::text FROM ("+query+") r"))
	}
	for _, n := range c.nodes {
		log := n.Err.String()
		c.Logf("the end of a node's log:\n%s", log[max(0, len(log)-2000):])
	}
}

// settle ends the faults, and waits until the nodes have checked
// everything against the final truth. Then it stops them.
func (c *cluster) settle() {
	for _, n := range slices.Concat(c.nodes, c.gone) {
		n.proxy.trap.Store(nil)
	}
	pgtest.Await(c, "the faults are over", func() bool { return c.lasting.Load() == 0 })
	for range 2 {
		c.persist(c.beginDay)
		c.awaitRest()
	}
	last := slices.Clone(c.nodes)
	for range last {
		c.remove(0, syscall.SIGTERM)
	}
	for _, n := range last {
		n.Exits(c.T, 0)
	}
	for _, n := range c.gone {
		pgtest.Await(c, "every node has ended", n.Ended)
	}
	c.pool.Reset()
}
