package cli_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/batch"
	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
	"sverka/internal/transfer/importer"
)

// source is another system's database.
type source struct {
	*site
	db      *pgxpool.Pool
	args    []string
	rejects string
}

func (s *site) newSource(schema string, args ...string) source {
	url := pgtest.EmptyURL(s)
	o := source{site: s, db: pgtest.Connect(s, url), rejects: filepath.Join(s.TempDir(), "rejects")}
	o.args = append([]string{"import", "--from", url, "--table", "marks", "--rejects", o.rejects, "--json"}, args...)
	pgtest.Exec(s, o.db, schema)
	return o
}

func (o source) load(code int, args ...string) output {
	o.Helper()
	return o.sverka(code, slices.Concat(o.args, args)...)
}

func (o source) imports(code int) (r importer.Result) {
	o.Helper()
	pgtest.Must(o, json.Unmarshal([]byte(o.load(code).stdout), &r))
	return r
}

func (s *site) history(code string) string {
	s.Helper()
	return pgtest.Value[string](s, s.pool, `
		SELECT coalesce(string_agg(format('%s %s %s-%s', lifecycle_num, status, to_char(first_seen_at AT TIME ZONE 'UTC', 'FMDD'),
		                           to_char(updated_at AT TIME ZONE 'UTC', 'FMDD')), ', ' ORDER BY lifecycle_num), '')
		FROM sverka.code_history WHERE cis = $1`, code)
}

// A scar is one kind of damage to a code's rows in the source, and the history that an import must make of them.
// A row is the code's spelling, the version's number, its state, whether it is current, the record's status,
// and the days on which it was first and last seen. The state T stands for the simulator's status on day 0.
type scar struct {
	rows    []string
	history string
}

var scars = []scar{
	{[]string{"_ 1 APPLIED f PROCESSED 1 2", "_ 2 T t PROCESSED 3 4"}, "1 APPLIED 1-2, 2 T 3-4"},
	{[]string{"_ 2 T t PROCESSED 3 4", "_ 1 APPLIED t PROCESSED 1 2"}, "1 APPLIED 1-2, 2 T 3-4"},
	{[]string{"_ 1 T f PROCESSED 1 2"}, "1 T 1-2"},
	{[]string{"_ 2 APPLIED f PROCESSED 1 2", "_ 7 T t PROCESSED 3 4"}, "1 APPLIED 1-2, 2 T 3-4"},
	{[]string{"_ 1 EMITTED f PROCESSED 1 2", "_ 2 APPLIED f PROCESSED 3 4", "_ 1 T t PROCESSED 5 6"}, "1 EMITTED 1-2, 2 APPLIED 3-4, 3 T 5-6"},
	{[]string{"_ 1 T t PROCESSING 1 2"}, "1 T 1-2"},
	{[]string{"]d2_ 1 EMITTED f PROCESSED 1 2", "_\x1d93Zz01 2 APPLIED f PROCESSED 3 4", "() 3 T t PROCESSED 5 6"}, "1 EMITTED 1-2, 2 APPLIED 3-4, 3 T 5-6"},
	{[]string{"_ 1 T f PROCESSED 1 2", "_ 2 T t PROCESSED 3 4"}, "1 T 1-4"},
	{[]string{"_ 1 - t NEW 1 1"}, "1  -"},
	{[]string{"_ 1 T t ERROR 1 2"}, "1 T 1-2"},
}

func TestADamagedHistoryComesWholeThroughAKill(t *testing.T) {
	pgtest.Slow(t)
	const each = 300
	s := newSite(t)
	o := s.newSource(`CREATE TABLE marks (id serial, km text, lifecycle_num int, "Status" varchar(30), "ownerInn" bigint,
		is_current bool, record_status text, created_at timestamp, updated_at timestamptz, note text)`, "--column", "cis=km", "--timezone", "UTC")
	rows := [][]string{{"junk", "1", "RETIRED", "", "t", "NEW", "2026-01-01", "2026-01-01"}}
	// These codes can be spelt with brackets, and their true status differs from the earlier ones of the scars.
	var codes []string
	for n := 0; len(codes) < each*len(scars); n++ {
		if code := simulator.Code(n); strings.HasPrefix(code, "01") && simulator.Truth(code, 0).Story&simulator.NotIntroduced == 0 {
			codes = append(codes, code)
		}
	}
	for n, code := range codes {
		truth := simulator.Truth(code, 0)
		for _, row := range scars[n%len(scars)].rows {
			f := strings.Split(row, " ")
			spelling := strings.NewReplacer("_", code, "()", " (01)"+code[2:16]+"(21)"+code[18:]).Replace(f[0])
			status := map[string]string{"T": strings.ToLower(truth.Status), "APPLIED": "APPLIED", "EMITTED": "EMITTED"}[f[2]]
			rows = append(rows, []string{spelling, f[1], status, truth.OwnerINN, f[3], f[4], "2026-01-0" + f[5], "2026-01-0" + f[6] + " 00:00Z"})
		}
	}
	var text strings.Builder
	pgtest.Must(t, csv.NewWriter(&text).WriteAll(rows))
	pgtest.Must(t, o.db.AcquireFunc(t.Context(), func(conn *pgxpool.Conn) error {
		_, err := conn.Conn().PgConn().CopyFrom(t.Context(), strings.NewReader(text.String()),
			`COPY marks (km, lifecycle_num, "Status", "ownerInn", is_current, record_status, created_at, updated_at) FROM STDIN CSV`)
		return err
	}))
	pgtest.Exec(t, o.db, "ALTER DATABASE "+o.db.Config().ConnConfig.Database+" SET default_transaction_read_only = on")
	s.sverka(0, "index", "add", "owner_inn")
	s.sverka(0, "index", "build", "owner_inn")

	o.load(0, "--dry-run").prints(`"cis":"km"`, `"unused":["note"]`, `"APPLIED":1500`, `"imported":5100,"merged":300`,
		"estimated_seconds")
	pgtest.Equal(t, "codes after a dry run", s.count("codes"), 0)

	// The last bucket is held, so the kill comes with the others written.
	held, err := s.pool.BeginTx(t.Context(), pgx.TxOptions{})
	pgtest.Must(t, err)
	defer func() { _ = held.Rollback(t.Context()) }()
	_, err = held.Exec(t.Context(), "UPDATE sverka.buckets SET last_seq = last_seq WHERE bucket = 255")
	pgtest.Must(t, err)
	killed := s.env.Spawn(t, "", o.args...)
	pgtest.Await(t, "two transactions of three are in", func() bool { return 3*s.count("codes") > 2*each*len(scars) })
	killed.Signal(os.Kill)
	killed.Exits(t, -1)
	pgtest.Must(t, held.Rollback(t.Context()))
	before := s.count("versions")
	o.load(3, "--verify").prints(fmt.Sprintf(`"missing":%d`, each*len(scars)-s.count("codes")))

	r := o.imports(3)
	pgtest.Equal(t, "read, imported, merged, rejected, queued", [5]int{r.Read, r.Imported, r.Merged, r.Rejected, r.Queued},
		[5]int{len(rows), 17*each - before, each + before, 1, 3 * each})
	pgtest.Equal(t, "repairs", r.Repairs, importer.Repairs{
		SeveralCurrent: each, NoCurrent: each, NumberingGaps: each, RepeatedNumbers: each,
		Spellings: each, StuckProcessing: each, EqualNeighbours: each,
	})
	rejects, _ := os.ReadFile(o.rejects)
	pgtest.Equal(t, "rejects", string(rejects), `{"id":"1","code":"junk","cause":"too short for a marking code"}`+"\n")
	for n, code := range codes[:5*len(scars)] {
		pgtest.Equal(t, code, s.history(code),
			strings.Replace(scars[n%len(scars)].history, " T ", " "+simulator.Truth(code, 0).Status+" ", 1))
	}
	o.load(0, "--verify").prints(`"same":3000`)
	s.sverka(0, "index", "verify", "owner_inn")
	pgtest.Equal(t, "events of the import", s.count("events"), 0)
	pgtest.Audit(t, s.pool)

	// The source had only the status and the owner, so only a difference in those counts as a change.
	changed := 0
	for n, code := range codes {
		a, b := simulator.Truth(code, 0), simulator.Truth(code, 10)
		hadAnswer := scars[n%len(scars)].history != "1  -"
		if hadAnswer && (a.Status != b.Status || a.OwnerINN != b.OwnerINN) {
			changed++
		}
	}
	s.registry.SetDay(10)
	s.sverka(0, "run", "--json").prints(fmt.Sprintf(`"first_seen":%d,"unchanged":%d,"changed":%d`, each, 9*each-changed, changed))
	pgtest.Equal(t, "events of the first re-check", s.count("events"), each+changed)
	for line := range strings.Lines(s.sverka(0, "feed", "read", "--consumer", "a").stdout) {
		var e struct {
			Kind    string
			Changed []string
		}
		pgtest.Must(t, json.Unmarshal([]byte(line), &e))
		if e.Kind == "changed" && !slices.Contains([]string{"status", "owner_inn", "status owner_inn"}, strings.Join(e.Changed, " ")) {
			t.Fatalf("an invented change: %s", line)
		}
	}
	pgtest.Equal(t, "states not filled in", s.count("current_codes WHERE status <> 'NOT_FOUND' AND info ->> 'productName' IS NULL"), 0)
	s.sverka(0, "index", "verify", "parent")
	s.sverka(0, "index", "verify", "owner_inn")
	s.sverka(0, "run", "--all", "--json").prints(`"unchanged":3000`)
	pgtest.Equal(t, "imported by a last run", o.imports(3).Imported, 0)
	o.load(0, "--verify")
	pgtest.Audit(t, s.pool)
}

func TestAnImportCatchesUp(t *testing.T) {
	s := newSite(t)
	o := s.newSource("CREATE TABLE marks (code text, status text, parent text, created_at date, updated_at date)", "--timezone", "UTC")
	write := func(code, status, parent string, first, last int) {
		pgtest.Exec(t, o.db, "INSERT INTO marks VALUES ($1, nullif($2, ''), $3, make_date(2026, 1, $4), make_date(2026, 1, $5))",
			code, status, parent, first, last)
	}
	a := simulator.Code(1)
	b := simulator.Code(2)
	c := simulator.Code(4)
	box := simulator.Box
	write(a, "APPLIED", box(1), 1, 2)
	write(b, "", "", 1, 1)
	write(c, "APPLIED", "", 1, 2)
	o.imports(0)
	s.sverka(0, "find", "parent", box(1)).prints(a)

	pgtest.Exec(t, o.db, "UPDATE marks SET updated_at = '2026-01-03' WHERE code = $1", a)
	pgtest.Exec(t, o.db, "UPDATE marks SET updated_at = '2026-01-07', status = 'RETIRED' WHERE code = $1", c)
	write(a, "APPLIED", box(2), 4, 5)
	write(b, "EMITTED", "", 2, 3)
	o.load(3, "--verify").prints(`"different":3`)
	pgtest.Equal(t, "imported", o.imports(0).Imported, 3)
	pgtest.Equal(t, "histories", s.history(a)+"; "+s.history(b)+"; "+s.history(c),
		"1 APPLIED 1-3, 2 APPLIED 4-5; 1 EMITTED 2-3; 1 APPLIED 1-2, 2 RETIRED 7-7")
	pgtest.Equal(t, "imported again", o.imports(0).Imported, 0)
	o.load(0, "--verify")
	s.sverka(0, "index", "verify", "parent").prints("0 missing", "0 stale")
	pgtest.Equal(t, "events", s.count("events"), 0)

	// Once sverka has its own answer for a code, a later row of the source is a change, and an earlier one is rejected.
	s.pipe(goodCode, 0, "check", "-")
	pgtest.Exec(t, o.db, "TRUNCATE marks; ALTER TABLE marks ALTER created_at TYPE timestamptz")
	write(goodCode, "APPLIED", "", 1, 2)
	pgtest.Exec(t, o.db, "INSERT INTO marks VALUES ($1, 'RETIRED', '', now())", goodCode)
	o.load(3).prints(`"read":2,"imported":1,"merged":0,"rejected":1`).warns("older versions cannot go before")
	s.sverka(0, "feed", "read", "--consumer", "a").prints(`"changed":["status","parent"]`)
	pgtest.Audit(t, s.pool)
}

func TestAnImportedStateIsNoAnswer(t *testing.T) {
	s := newSite(t)
	o := s.newSource("CREATE TABLE marks (cis text, status text DEFAULT 'INTRODUCED', updated_at timestamptz DEFAULT now())")
	blocked := simulator.FindItem(0, simulator.Blocked)
	pgtest.Exec(t, o.db, "INSERT INTO marks (cis) VALUES ($1)", blocked)
	o.imports(0)
	s.sverka(0, "show", blocked).prints("imported")
	s.pipe(blocked, 3, "check", "--json", "-").verdicts("1 bad [blocked]")
	pgtest.Equal(t, "versions", s.count("code_history"), 1)
}

func TestAnswersInEveryShape(t *testing.T) {
	s := newSite(t)
	o := s.newSource("CREATE TABLE marks (cis text, answer text, ogvs text[], expiration_date date)")
	const tail = "\x1d93Zz01"
	for n, answer := range []string{
		`{"status": "INTRODUCED", "ownerInn": 7700000001, "productName": "a\u0000b"}`,
		`{"cisInfo": {"status": "RETIRED", "requestedCis": "x\u001d93Zz01"}}`,
		`[{"cisInfo": {"status": "APPLIED"}}]`, `{"cisInfo": {}, "errorCode": "404"}`, `{"cisInfo": {}, "errorCode": "504"}`, `<html>`,
	} {
		pgtest.Exec(t, o.db, "INSERT INTO marks VALUES ($1, $2, '{RPN}', '2031-01-02')", simulator.Code(n)+tail, answer)
	}
	o.load(3).prints(`"read":6,"imported":5,"merged":0,"rejected":1,"codes":6,"queued":2`).warns("answer is not a JSON object")
	s.sverka(0, "show", "--json", simulator.Code(0)).
		prints(`"owner_inn":"7700000001"`, `"ogvs":["RPN"]`, `"expiration_date":"2031-01-02T00:00:00.000Z"`,
			`"imported_fields":["status","owner_inn","ogvs","expiration_date"]`)
	pgtest.Equal(t, "statuses", pgtest.Value[string](t, s.pool,
		"SELECT string_agg(status, ' ' ORDER BY status) FROM sverka.current_codes"), "APPLIED INTRODUCED NOT_FOUND RETIRED")
	pgtest.Equal(t, "tails", s.count("code_history h WHERE h::text LIKE '%Zz01%'"), 0)

	o.load(2, "--column", "status=state").warns("no such column, only cis, answer")
	o.load(2, "--column", "colour=cis").warns("must be one of")
	o.load(2, "--column", "cis=").warns("--column cis=NAME")
	s.sverka(2, "import", "--table", "marks; DROP TABLE x").warns("no table or view")
}

func TestOddlyTypedColumns(t *testing.T) {
	s := newSite(t)
	o := s.newSource(`CREATE TABLE "Marks" ("Code" char(90), lifecycle_num numeric(5, 1), "OwnerINN" numeric(14, 2), response json)`)
	pgtest.Exec(t, o.db, `INSERT INTO "Marks" VALUES ($1, 1, 770000001, to_json('{"status": "RETIRED"}'::text))`, goodCode)
	o.imports(0)
	s.sverka(0, "show", "--json", goodCode).prints(`"status":"RETIRED"`, `"owner_inn":"0770000001"`)
}

func TestTheWayOutAndBackIn(t *testing.T) {
	s := newSite(t)
	s.add(100)
	s.sverka(0, "run")
	pgtest.PassDays(t, s.pool, 2)
	s.registry.SetDay(30)
	s.sverka(0, "run")
	lines := func(args ...string) int {
		return strings.Count(s.sverka(0, append([]string{"export", "--json"}, args...)...).stdout, "\n")
	}
	pgtest.Equal(t, "current states", lines(), 100)
	pgtest.Equal(t, "by status and owner", lines("--status=retired,NOT_FOUND", "--owner="+simulator.Owner),
		s.count("current_codes WHERE status = 'RETIRED' AND owner_inn = '"+simulator.Owner+"'"))
	yesterday := pgtest.Value[string](t, s.pool, "SELECT (now() - interval '1 day')::text")
	pgtest.Equal(t, "until", lines("--history", "--until="+yesterday), 100)
	pgtest.Equal(t, "since", lines("--history", "--since="+yesterday), s.count("code_history")-100)

	other := s.another()
	o := other.newSource(`CREATE TABLE marks (cis text, lifecycle_num int, is_current bool, record_status text, status text, status_ex text,
		owner_inn text, gtin text, parent text, first_seen_at timestamptz, updated_at timestamptz, info jsonb)`)
	pgtest.Must(t, o.db.AcquireFunc(t.Context(), func(conn *pgxpool.Conn) error {
		_, err := conn.Conn().PgConn().CopyFrom(t.Context(), strings.NewReader(s.sverka(0, "export", "--history").stdout),
			"COPY marks FROM STDIN CSV HEADER")
		return err
	}))
	pgtest.Equal(t, "repairs", o.imports(0).Repairs, importer.Repairs{})
	const digest = `SELECT md5(string_agg((cis, lifecycle_num, is_current, status, status_ex, owner_inn, parent,
		first_seen_at, updated_at, info ->> 'brand')::text,
		'' ORDER BY cis, lifecycle_num)) FROM sverka.code_history`
	pgtest.Equal(t, "the history", pgtest.Value[string](t, other.pool, digest), pgtest.Value[string](t, s.pool, digest))

	// With whole answers, the first re-check finds just what any other would.
	s.registry.SetDay(60)
	counts := func(s *site) (result batch.Result) {
		pgtest.Must(t, json.Unmarshal([]byte(s.sverka(0, "run", "--all", "--json").stdout), &result))
		return result
	}
	pgtest.Equal(t, "the next run", counts(other), counts(s))
}
