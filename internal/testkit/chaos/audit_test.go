//go:build unix

package chaos_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"sverka/internal/balance"
	"sverka/internal/code/field"
	"sverka/internal/feed"
	"sverka/internal/feed/index"
	"sverka/internal/reconcile"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func (c *cluster) count(from string) int {
	c.Helper()
	return pgtest.Value[int](c, c.pool, "SELECT count(*) FROM "+from)
}

// logged returns how often the nodes have logged the text.
func (c *cluster) logged(text string) (n int) {
	for _, node := range slices.Concat(c.nodes, c.gone) {
		n += strings.Count(node.Err.String(), text)
	}
	return n
}

func (c *cluster) audit() {
	stats := c.registry.Stats()
	c.Logf("%d nodes, %d codes, %d versions, %d daily runs", len(c.gone), c.codes, c.count("sverka.versions"), c.count("sverka.runs"))
	c.Logf("%d look-ups, %d sign-ins, at most %d requests in a second", stats.Lookups, stats.SignIns, stats.PeakPerSecond)
	c.Logf("%d rescues, %d frozen transactions ended", c.logged("rescued codes"), c.logged("ended transactions"))

	pgtest.Audit(c, c.pool)
	pgtest.Equal(c, "codes in ERROR", c.count("sverka.versions WHERE record_status = 'ERROR'"), 0)
	pgtest.Equal(c, "older answers after newer ones", c.count(`(
		SELECT (info -> 'served')::bigint - lag((info -> 'served')::bigint) OVER (PARTITION BY cis ORDER BY lifecycle_num) AS step
		FROM sverka.code_history) steps WHERE step < 0`), 0)
	// The guard needs some answers before it can tell that they are wrong. Until then,
	// each node writes fewer than 100 false versions for each account.
	falseVersions := c.count("sverka.code_history WHERE lifecycle_num > 1 AND owner_inn IS NULL")
	c.Logf("%d versions were purged", pgtest.Value[int](c, c.pool,
		"SELECT sum(lifecycle_num) FROM sverka.current_versions")-c.count("sverka.versions"))
	c.Logf("%d false versions, %d pauses", falseVersions, c.count("sverka.journal WHERE actor = 'sverka'"))
	if limit := 100 * (usualNodes + 1) * len(companies) * c.dealt["make the registry wrong"]; falseVersions > limit {
		c.Errorf("%d false versions were written, and the guard allows %d", falseVersions, limit)
	}
	c.auditTruth()
	c.auditFeed()
	c.auditIndexes()

	for _, company := range companies {
		if peak := c.registry.Participant(company.inn).Stats().PeakPerSecond; peak > company.quota {
			c.Errorf("%s made %d requests in one second, and its quota is %d", company.account, peak, company.quota)
		}
	}
	if c.count("sverka.versions WHERE lifecycle_num > 1") == 0 {
		c.Error("the truth never changed: the run proves nothing")
	}
}

// auditTruth compares the columns and every tracked field of each current version with the simulator's.
func (c *cluster) auditTruth() {
	stored := map[string]string{}
	for _, row := range pgtest.Column[string](c, c.pool, `
		SELECT format(e'%s %s %s %s %s\n%s', cis, status, status_ex, owner_inn, parent, info) FROM sverka.current_codes`) {
		columns, info, _ := strings.Cut(row, "\n")
		stored[columns] = info
	}
	pgtest.Equal(c, "current versions", len(stored), c.codes)
	for _, code := range apitest.Codes(0, c.codes) {
		truth := simulator.Truth(code, c.day)
		columns := fmt.Sprintf("%s %s %s %s %s", code, truth.Status, truth.StatusEx, truth.OwnerINN, truth.Parent)
		info, found := stored[columns]
		if !found {
			c.Fatalf("this state is not stored: %s", columns)
		}
		got, err := field.Parse(truth.Status, []byte(info))
		pgtest.Must(c, err)
		want, err := field.Parse(truth.Status, apitest.Info(truth))
		pgtest.Must(c, err)
		pgtest.Equal(c, "the tracked fields of "+info, got.Hash(), want.Hash())
	}
}

// auditFeed builds the history from the events that the reader printed. It must equal
// the stored history, apart from the versions that were purged.
func (c *cluster) auditFeed() {
	pgtest.Await(c, "the reader has caught up", func() bool {
		list, err := feed.List(c.Context(), c.pool)
		caughtUp := func(s feed.ConsumerStatus) bool { return s.Name == c.consumer && s.Events == 0 }
		return c.reader.Ended() || err == nil && slices.ContainsFunc(list, caughtUp)
	})
	c.reader.Signal(syscall.SIGTERM)

	oldest := map[string]int32{} // of each code's stored versions
	for _, row := range pgtest.Column[string](c, c.pool, "SELECT min(lifecycle_num) || ' ' || cis FROM sverka.code_history GROUP BY cis") {
		number, code, _ := strings.Cut(row, " ")
		n, _ := strconv.ParseInt(number, 10, 32)
		oldest[code] = int32(n)
	}
	var replayed []string
	seqs := map[int16]int64{}
	states := map[string]feed.Event{}
	for line := range strings.Lines(c.reader.Exits(c.T, 0)) {
		var e feed.Event
		pgtest.Must(c, json.Unmarshal([]byte(line), &e))
		if e.Seq <= seqs[e.Bucket] {
			continue // An event may be delivered more than once.
		}
		pgtest.Equal(c, "the next event", e.Seq, seqs[e.Bucket]+1)
		pgtest.Equal(c, "fields in which it does not follow the last", len(e.Old.Changed(states[e.CIS].New)), 0)
		seqs[e.Bucket] = e.Seq
		states[e.CIS] = e
		followsPurged := e.LifecycleNum > 1 && e.LifecycleNum <= oldest[e.CIS]
		if followsPurged && !e.At.Before(c.purgedBefore) {
			c.Fatalf("a version of %s that ended at %v is gone, but only those before %v were purged", e.CIS, e.At, c.purgedBefore)
		}
		if e.LifecycleNum < oldest[e.CIS] {
			continue
		}
		replayed = append(replayed, fmt.Sprintf("%s %d %s %s %s", e.CIS, e.LifecycleNum, e.New.Status(),
			e.New.Text(field.OwnerINN), e.New.Text(field.Parent)))
	}
	history := pgtest.Column[string](c, c.pool,
		"SELECT format('%s %s %s %s %s', cis, lifecycle_num, status, owner_inn, parent) FROM sverka.code_history")
	slices.Sort(history)
	slices.Sort(replayed)
	for i := range min(len(replayed), len(history)) {
		pgtest.Equal(c, "a version, as the feed replays it", replayed[i], history[i])
	}
	pgtest.Equal(c, "versions that the feed replays", len(replayed), len(history))
}

func (c *cluster) auditIndexes() {
	for _, name := range []string{"parent", "owner_inn"} {
		x, err := index.Open(c.Context(), c.pool, name)
		pgtest.Must(c, err)
		verdict, err := x.Verify(c.Context())
		pgtest.Must(c, err)
		entries := c.count("sverka.current_codes WHERE " + name + " IS NOT NULL")
		pgtest.Equal(c, "index "+name, verdict, index.Comparison{Codes: int64(c.codes), Entries: int64(entries)})
	}
}

// startStock gives both accounts a balance, and a place of the same name whose codes stay there for the whole test.
func (c *cluster) startStock() {
	for i, company := range companies {
		pgtest.Must(c, balance.Record(c.Context(), c.pool, company.account, "", balance.Result{}))
		codes := strings.Join(apitest.Codes(i*keptCodes/2, (i+1)*keptCodes/2), "\n")
		c.env.With("DATABASE_URL", c.database.String()).
			Start(c.T, codes, "stock", "load", "--place", "back room", "--account", company.account, "-").Exits(c.T, 0)
	}
}

// auditStock finishes the reviews that the nodes have left, and checks the stock and the discrepancies.
// That finds a half-done load too, since its place would have a wrong count.
func (c *cluster) auditStock() {
	_, err := reconcile.Reviewer{Pool: c.pool}.CatchUp(c.Context(), reconcile.Everything)
	pgtest.Must(c, err)
	c.Logf("%d codes in stock, %d discrepancies", c.count("sverka.stock"), c.count("sverka.discrepancies"))
	pgtest.AuditStock(c, c.pool, map[string]string{companies[0].account: companies[0].inn, companies[1].account: companies[1].inn})
	for _, code := range pgtest.Column[string](c, c.pool, "SELECT cis FROM sverka.discrepancies WHERE reason = 'sold_unfit'") {
		if !c.wasEverSold(code) {
			c.Errorf("%s has sold_unfit, but was never sold", code)
		}
	}
	for _, company := range companies {
		pgtest.Equal(c, "codes in the back room of "+company.account,
			c.count("sverka.stock WHERE place = 'back room' AND account = '"+company.account+"'"), keptCodes/2)
	}
	if c.count("sverka.discrepancies WHERE place IS NOT NULL") == 0 || c.count("sverka.discrepancies WHERE reason = 'not_in_stock'") == 0 {
		c.Error("there are no discrepancies in stock, or none out of it: the run proves nothing")
	}
}

// wasEverSold asks the simulator, since the version that showed the sale may have been purged.
func (c *cluster) wasEverSold(code string) bool {
	for day := range c.day + 1 {
		if simulator.Truth(code, day).Story&(simulator.Sold|simulator.SoldAtTill) != 0 {
			return true
		}
	}
	return false
}
