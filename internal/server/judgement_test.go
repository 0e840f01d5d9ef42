package server_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
	"sverka/internal/simulator"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

const us, them = simulator.Owner, "7700000009"

// goods is a registry's answer about one code.
type goods struct {
	Status       string        `json:"status"`
	Owner        string        `json:"ownerInn"`
	OGVs         []string      `json:"ogvs,omitempty"`
	Child        []string      `json:"child,omitempty"`
	Expires      string        `json:"expirationDate,omitempty"`
	Withdrawal   string        `json:"withdrawReason,omitempty"`
	Group        string        `json:"productGroup,omitempty"`
	Parent       string        `json:"parent,omitempty"`
	Special      string        `json:"statusEx,omitempty"`
	Pieces       int           `json:"quantityInPack,omitempty"`
	Certificates []certificate `json:"certDoc,omitempty"`
}

type certificate struct {
	StatusGroup int `json:"statusGroup"`
}

var (
	sound   = goods{Status: "INTRODUCED", Owner: us}
	blocked = goods{Status: "INTRODUCED", Owner: us, OGVs: []string{"RPN"}}
)

func holding(codes ...string) goods { return goods{Status: "INTRODUCED", Owner: us, Child: codes} }

func shoe(n int) string { return fmt.Sprintf("010460999000001221shoe%09d", n) }

// A company is a node whose registry knows only the codes that the test gives it.
type company struct {
	*node
	truth sync.Map
}

func newCompany(t *testing.T) *company {
	t.Helper()
	c := newStoppedCompany(t)
	c.start()
	return c
}

func newStoppedCompany(t *testing.T, settings ...string) *company {
	t.Helper()
	c := &company{node: newStoppedNode(t)}
	c.env = c.env.With("DATABASE_POOL_SIZE", "6", "ACCOUNTS_DEFAULT_INN", us).With(settings...)
	c.registryIsUp()
	return c
}

func (c *company) registryIsUp() {
	c.registry.Rewrite(func(code string, _ json.RawMessage) json.RawMessage {
		g, isKnown := c.truth.Load(code)
		if !isKnown {
			return fmt.Appendf(nil, `{"cisInfo": {"requestedCis": %q}, "errorCode": "404", "errorMessage": "not found"}`, code)
		}
		info, _ := json.Marshal(g)
		return fmt.Appendf(nil, `{"cisInfo": {"requestedCis": %q, "cis": %[1]q, %s}`, code, info[1:])
	})
}

func (c *company) knows(g goods, codes ...string) {
	for _, code := range codes {
		c.truth.Store(code, g)
	}
}

// pipe runs a command on codes, and returns all that it prints.
func (c *company) pipe(codes []string, exit int, args ...string) string {
	c.Helper()
	p := c.env.StartOn(c.T, c.pool, strings.Join(codes, "\n"), args...)
	return p.Exits(c.T, exit) + p.Err.String()
}

// check returns the path of a finished check.
func (c *company) check(query string, codes ...string) string {
	c.Helper()
	return "/v1/checks/" + c.call("POST /v1/checks?wait=50s&open_boxes=true&"+query, body(codes...)).is(202, `"state":"done"`).fields().ID
}

// awaitRows waits until a query, which joins the columns of each row, gives these rows in any order.
func (c *company) awaitRows(query string, want ...string) {
	c.Helper()
	slices.Sort(want)
	var got []string
	defer func() { pgtest.Equal(c, query, fmt.Sprint(got), fmt.Sprint(want)) }()
	pgtest.Await(c, query, func() bool {
		got = slices.Sorted(slices.Values(pgtest.Column[string](c, c.pool, query)))
		return slices.Equal(got, want)
	})
}

const (
	stockRows       = "SELECT concat_ws(' ', cis, place, box) FROM sverka.stock"
	discrepancyRows = "SELECT concat_ws(' ', cis, reason) FROM sverka.discrepancies"
	trackedRows     = "SELECT DISTINCT cis FROM sverka.code_history WHERE NOT forgotten"
)

func TestAScanRestsOnTheNewestAnswer(t *testing.T) {
	c := newCompany(t)
	box := histest.SSCC(1)
	c.knows(sound, shoe(1), shoe(2), shoe(3), shoe(4))
	c.knows(holding(shoe(3), shoe(4)), box)
	document := c.check("", shoe(1), shoe(2), box)
	c.knows(blocked, shoe(1), shoe(3))
	c.check("max_age=0s", shoe(1), shoe(3))

	c.call("POST "+document+"/scans", body(shoe(1))).is(200, `"answers":[{"cis":"`+shoe(1)+`","verdict":"bad","reasons":["blocked"]`)
	c.call("POST "+document+"/scans", body(box)).is(200, `"answers":[{"cis":"`+box+`","verdict":"bad"`)
	c.call("POST "+document+"/scans", body(shoe(2))).is(200, `"answers":[{"cis":"`+shoe(2)+`","verdict":"ok"`)
	c.call("POST "+document+"/stock", `{"place": "Shop"}`).is(200)
	c.awaitRows(stockRows, shoe(2)+" Shop")
	pgtest.Equal(t, "blocked lines", len(c.call("GET "+document+"/items?reason=blocked", "").is(200).fields().Items), 2)
}

func TestGoodsThatWereBlockedAfterTheirScanStayOutOfStock(t *testing.T) {
	c := newCompany(t)
	c.knows(sound, shoe(1), shoe(2))
	document := c.check("", shoe(1), shoe(2))
	c.call("POST "+document+"/scans", body(shoe(1), shoe(2))).is(200, `"verdict":"ok"`)
	c.knows(blocked, shoe(1)) // Nobody tells sverka, but its answers grow too old for receiving.
	pgtest.Exec(t, c.pool, "UPDATE sverka.current_versions SET updated_at = now() - interval '16 minutes'")
	c.call("POST "+document+"/stock", `{"place": "Shop"}`).is(200, `"added":1`)
	c.awaitRows(stockRows, shoe(2)+" Shop")
}

func TestADocumentOpenedDuringAnOutageGetsItsVerdictsLater(t *testing.T) {
	c := newCompany(t)
	box := histest.SSCC(1)
	c.knows(sound, shoe(1), shoe(3))
	c.knows(blocked, shoe(2))
	c.knows(holding(shoe(3)), box)
	c.registry.Refuse(503, func(string) bool { return true })
	document := c.check("", shoe(1), shoe(2), "00"+box)
	c.call("GET "+document, "").is(200, `"unknown":3`)
	c.call("POST "+document+"/scans", body(shoe(1), shoe(3))).is(200, `"reasons":["not_checked"]`, `"not_checked_yet"`, `"checking":true`)

	c.registryIsUp()
	c.call("POST /v1/resume", "").is(204)
	c.awaitRows("SELECT name FROM sverka.accounts WHERE down_since IS NULL", "default")
	c.call("POST "+document+"/scans", body(shoe(2))).is(200)
	pgtest.Await(t, "every scan has its verdict", func() bool {
		return !strings.Contains(c.call("GET "+document+"/scans?wait=5s", "").is(200).body, `"checking"`)
	})
	c.call("GET "+document+"/scans", "").is(200, `"matched":{"listed":3,"scanned":3,"missing":0,"extra":0}`, `"reasons":["blocked"]`)
	c.call("POST "+document+"/stock", `{"place": "Shop"}`).is(200)
	c.awaitRows(stockRows, shoe(1)+" Shop", shoe(3)+" Shop")
}

func TestForgetPassesOverWhatIsInAPlace(t *testing.T) {
	c := newStoppedCompany(t)
	box := histest.SSCC(1)
	c.knows(sound, shoe(1), shoe(2), shoe(3))
	c.knows(holding(shoe(2)), box)
	c.pipe([]string{shoe(1), box}, 0, "stock", "load", "--place", "Shop", "-")
	c.pipe([]string{shoe(3)}, 0, "add", "-")
	c.sverka("run")
	pgtest.Contains(t, c.pipe([]string{shoe(1), shoe(2), shoe(3)}, 0, "forget", "-"), "1 forgotten", "Passed over 2 codes in stock")
	c.knows(blocked, shoe(1), shoe(2))
	c.sverka("run", "--all")
	pgtest.Contains(t, c.pipe(nil, 3, "reconcile"), "Open discrepancies: 2.", "blocked")
}

func TestALookUpSaysWhyItDoesNotTrustAnAnswer(t *testing.T) {
	c := newStoppedCompany(t, "RECHECK_SCHEDULE", "")
	failing, old, theirs, box := shoe(1), shoe(2), shoe(3), histest.SSCC(1)
	c.knows(sound, failing, old)
	c.knows(goods{Status: "INTRODUCED", Owner: them}, theirs)
	c.knows(holding(old), box)
	c.pipe([]string{failing, theirs, box}, 0, "stock", "load", "--place", "Shop", "-")
	c.sverka("run")
	c.registry.FailItems("403", func(code string) bool { return code == failing })
	c.pipe([]string{failing}, 3, "check", "--max-age", "0s", "-")
	pgtest.Exec(t, c.pool, "UPDATE sverka.current_versions SET updated_at = now() - interval '200 days' WHERE cis = $1", old)
	c.start()

	for code, parts := range map[string][]string{
		failing: {`"verdict":"unknown","reasons":["not_checked"]`, `"status":"INTRODUCED"`, "doubt_in_error"},
		old:     {`"verdict":"unknown","reasons":["not_checked"]`, `"status":"INTRODUCED"`, "doubt_too_old", `"age_seconds":1728`},
		box:     {`"verdict":"unknown","reasons":["contents_unknown"]`},
		theirs:  {`"discrepancies":[{"reason":"wrong_owner"`},
	} {
		c.call("POST /v1/codes/lookup", body(code)).is(200, parts...)
		c.call("GET /v1/codes?cis="+url.QueryEscape(code), "").is(200, parts...)
	}
	pgtest.Contains(t, c.sverka("show", old), "unknown: not_checked", "too old; the state below is 200")
	pgtest.Contains(t, c.sverka("show", theirs), "discrepancy", "wrong_owner, since")
}

func TestOldAnswersInStockAreNotCheckedOrAnOutage(t *testing.T) {
	c := newStoppedCompany(t)
	var codes []string
	for n := range 150 {
		codes = append(codes, shoe(n))
	}
	c.knows(sound, codes...)
	c.knows(blocked, shoe(1))
	c.pipe(codes, 0, "stock", "load", "--place", "Shop", "-")
	c.sverka("run")
	const age = "UPDATE sverka.current_versions SET updated_at = now() - interval '4 days' WHERE cis = ANY ($1)"
	pgtest.Exec(t, c.pool, age, codes[:2])
	pgtest.Lacks(t, c.pipe(nil, 3, "reconcile"), "missed two")
	c.awaitRows(discrepancyRows, shoe(0)+" not_checked", shoe(1)+" blocked", shoe(1)+" not_checked")

	pgtest.Exec(t, c.pool, age, codes)
	pgtest.Contains(t, c.pipe(nil, 3, "reconcile"), "Many codes have missed two of their checks")
	pgtest.Contains(t, c.pipe(nil, 3, "reconcile", "--json", "--reason", "expired"), "Many codes have missed two of their checks")
	c.awaitRows(discrepancyRows, shoe(1)+" blocked")

	c.knows(sound, shoe(1))
	c.sverka("run")
	pgtest.Lacks(t, c.sverka("reconcile"), "missed two")
}

func TestWorkGoesOnAfterTheClockIsSetBack(t *testing.T) {
	c := newStoppedCompany(t)
	c.knows(sound, shoe(1), shoe(2), shoe(3), shoe(4))
	c.pipe([]string{shoe(1), shoe(2)}, 0, "stock", "load", "--place", "Shop", "-")
	c.sverka("run")
	c.sverka("run", "--all")
	c.pipe([]string{shoe(3)}, 0, "add", "-")
	c.pipe([]string{shoe(4)}, 0, "add", "--at", time.Now().Add(time.Hour).Format(time.RFC3339), "-")
	pgtest.SetClockBack(t, c.pool, 3*time.Hour)
	c.knows(blocked, shoe(1), shoe(2))

	pgtest.Contains(t, c.sverka("show", "--json", shoe(1)), `"verdict":"unknown"`, "doubt_from_future")
	pgtest.Contains(t, c.pipe(nil, 3, "reconcile"), "not_checked")
	c.sverka("doctor")
	pgtest.Contains(t, c.pipe([]string{shoe(1)}, 3, "check", "--json", "-"), `"reasons":["blocked"]`, `"age_seconds":0`)
	pgtest.Contains(t, c.sverka("run", "--json"), `"first_seen":1`, `"changed":1`)
	c.awaitRows(discrepancyRows, shoe(1)+" blocked", shoe(2)+" blocked")
	pgtest.Audit(t, c.pool)

	pgtest.SetClockBack(t, c.pool, 3*time.Hour)
	c.knows(sound, shoe(1), shoe(2))
	c.start()
	c.awaitRows(discrepancyRows)
	c.awaitRows("SELECT cis FROM sverka.current_codes WHERE status = 'INTRODUCED' AND NOT blocked AND updated_at <= now()", shoe(1), shoe(2), shoe(3))
}

func TestABoxIsFoundInEitherSpelling(t *testing.T) {
	c := newCompany(t)
	var tracked []string
	for n, way := range []string{"check", "check", "scan", "scan", "stock", "stock", "inbox", "inbox"} {
		known, given := histest.SSCC(n), "00"+histest.SSCC(n)
		if n%2 == 1 {
			known, given = given, known
		}
		c.knows(holding(shoe(n)), known)
		c.knows(blocked, shoe(n))
		switch way {
		case "check":
			c.call("GET "+c.check("", given)+"/items", "").is(200, `"cis":"`+known+`","verdict":"bad","reasons":["bad_contents"]`)
		case "scan":
			document := c.check("", shoe(n))
			c.call("POST "+document+"/scans", body(given)).is(200)
			c.call("GET "+document+"/scans?wait=50s", "").is(200, `"scanned":1,"missing":0,"extra":0`, `"cis":"`+known+`","verdict":"bad"`)
			tracked = append(tracked, shoe(n))
			continue
		case "stock":
			c.call("POST /v1/stock/add?place=Shop", body(given)).is(200, `"added":1`, `"queued":1`)
		case "inbox":
			pgtest.Exec(t, c.pool, "INSERT INTO sverka.inbox (code, place) VALUES ($1, 'Shop')", given)
		}
		tracked = append(tracked, known, shoe(n))
	}
	c.awaitRows(discrepancyRows, shoe(4)+" blocked", shoe(5)+" blocked", shoe(6)+" blocked", shoe(7)+" blocked")
	c.awaitRows(trackedRows, tracked...)
	c.awaitRows("SELECT cis FROM sverka.code_history WHERE status = 'NOT_FOUND'")
	c.call("POST /v1/codes/lookup", body("00"+histest.SSCC(4))).is(200, `"cis":"`+histest.SSCC(4)+`"`, `"place":"Shop"`, "bad_contents")
	pgtest.AuditStock(t, c.pool, map[string]string{"default": us})

	unknown := "00" + histest.SSCC(99)
	c.call("GET "+c.check("", unknown)+"/items", "").is(200, `"cis":"`+unknown+`","verdict":"bad","reasons":["not_found"]`)
}

func TestABoxThatIsStoredInBothSpellingsIsOneBox(t *testing.T) {
	c := newStoppedCompany(t)
	box, label := histest.SSCC(1), "00"+histest.SSCC(1)
	c.knows(holding(shoe(1)), box)
	c.knows(sound, shoe(1))
	c.pipe([]string{box, label}, 0, "add", "-")
	c.sverka("run")
	c.pipe([]string{label}, 0, "stock", "add", "--place", "Shop", "-")
	c.pipe([]string{box}, 0, "stock", "add", "--place", "Depot", "-")
	c.awaitRows(stockRows, box+" Depot", shoe(1)+" Depot "+box)
	pgtest.Contains(t, c.pipe([]string{label}, 0, "stock", "remove", "--json", "-"), `"removed":1`)
	c.awaitRows(stockRows)

	// An earlier release has put the two spellings in two places.
	c.pipe([]string{box}, 0, "stock", "add", "--place", "Depot", "-")
	pgtest.Exec(t, c.pool, "UPDATE sverka.places SET listed = 1 WHERE name = 'Shop'")
	pgtest.Exec(t, c.pool, "INSERT INTO sverka.listed (bucket, cis, place, account, since) VALUES ($1, $2, 'Shop', 'default', now())",
		cis.Bucket(label), label)
	pgtest.Exec(t, c.pool, "UPDATE sverka.reviewer SET scope = ''")
	c.sverka("run")
	c.sverka("reconcile")
	c.awaitRows(stockRows, box+" Shop", shoe(1)+" Shop "+box)
	c.awaitRows(trackedRows, box, shoe(1))
	pgtest.AuditStock(t, c.pool, map[string]string{"default": us})
}

func TestBeerWithoutItsSeparatorKeepsNoTail(t *testing.T) {
	c := newCompany(t)
	var beer, scans []string
	for n := range 30 {
		beer = append(beer, fmt.Sprintf("010460999000001221be%05d", n))
		scans = append(scans, beer[n]+"93TaiL")
	}
	shoeLikeBeer := "010460999000001221shoe00093abcd"
	c.knows(sound, append(beer, shoeLikeBeer)...)
	document := c.check("", append(beer[:10:10], shoeLikeBeer)...)
	c.call("POST "+document+"/scans", body(append(scans[:12:12], shoeLikeBeer)...)).is(200)
	c.call("GET "+document+"/scans?wait=50s", "").is(200, `"matched":{"listed":11,"scanned":11,"missing":0,"extra":2}`)
	c.call("GET "+c.check("", scans[12:20]...), "").is(200, `"ok":8`)
	c.call("POST /v1/stock/add?place=Bar", body(scans[20:]...)).is(200)
	c.awaitRows("SELECT cis FROM sverka.stock JOIN sverka.current_codes USING (cis) WHERE status = 'INTRODUCED'", beer[20:]...)
	c.awaitRows(discrepancyRows)

	for _, table := range pgtest.Column[string](t, c.pool, "SELECT tablename FROM pg_tables WHERE schemaname = 'sverka'") {
		c.awaitRows("SELECT r::text FROM sverka." + table + " r WHERE r::text LIKE '%TaiL%'")
	}
	pgtest.Lacks(t, fmt.Sprint(c.registry.Lookups())+c.process.Err.String(), "TaiL")
}

func TestItemsStayInStockIfTheirBoxListsNothing(t *testing.T) {
	c := newStoppedCompany(t)
	box := histest.SSCC(1)
	c.knows(sound, shoe(1))
	c.knows(holding(shoe(1)), box)
	c.pipe([]string{box}, 0, "stock", "load", "--place", "Shop", "-")
	c.sverka("run")
	c.knows(sound, box)
	c.sverka("run", "--all")
	c.awaitRows(stockRows, box+" Shop", shoe(1)+" Shop "+box)
	c.awaitRows(discrepancyRows, box+" contents_unknown")

	c.sverka("purge", "--yes", "--before", time.Now().Format(time.RFC3339Nano))
	c.pipe([]string{box}, 0, "stock", "add", "--place", "Depot", "-")
	c.awaitRows(stockRows, box+" Depot", shoe(1)+" Depot "+box)
}

// A test cannot fill a disk. So one half shows that the probe needs room, and the other what is said when there is none.
func TestAFullDiskIsNotReady(t *testing.T) {
	c := newCompany(t)
	c.call("GET /readyz", "").is(200)
	config := c.pool.Config()
	config.ConnConfig.RuntimeParams["temp_file_limit"] = "512kB"
	cramped, err := pgxpool.NewWithConfig(t.Context(), config)
	pgtest.Must(t, err)
	defer cramped.Close()
	pgtest.Contains(t, fmt.Sprint(postgres.CheckWritable(t.Context(), cramped)), "temp_file_limit")

	if pgtest.Citus != "" {
		return // It takes no trigger.
	}
	pgtest.Exec(t, c.pool, `
		CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
		CREATE TRIGGER no_room BEFORE DELETE ON sverka.nodes EXECUTE FUNCTION no_room()`)
	c.call("GET /readyz", "").is(503, "the database's disk is full")
	pgtest.Contains(t, c.pipe(nil, 3, "doctor"), "the database's disk is full")
}
