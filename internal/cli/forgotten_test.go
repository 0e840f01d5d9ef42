package cli_test

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/testkit/pgtest"
)

// exportedTable is a table for the CSV of `export --all-columns`.
const exportedTable = `CREATE TABLE marks (cis text, lifecycle_num int, is_current bool, record_status text, status text, status_ex text,
	owner_inn text, gtin text, parent text, first_seen_at timestamptz, updated_at timestamptz, info jsonb, forgotten bool,
	blocked bool, expires_at timestamptz, product_name text, product_group text, ref text, valid_to timestamptz, account text)`

// another returns the site with a new, empty database.
func (s *site) another() *site { return s.at(pgtest.URL(s)) }

func (o source) copyIn(csv string) source {
	o.Helper()
	pgtest.Must(o, o.db.AcquireFunc(o.Context(), func(conn *pgxpool.Conn) error {
		_, err := conn.Conn().PgConn().CopyFrom(o.Context(), strings.NewReader(csv), "COPY marks FROM STDIN CSV HEADER")
		return err
	}))
	return o
}

func TestACheckAnswersForForgottenCodesAndLeavesThemSo(t *testing.T) {
	s := newSite(t)
	s.pipe(goodCode, 0, "check", "-")
	s.pipe(goodCode, 0, "forget", "-")
	asked := len(s.registry.Lookups())

	s.pipe(goodCode, 0, "check", "--max-age=0", "--json", "-").prints(`"verdict":"ok"`)
	pgtest.Equal(t, "look-ups", len(s.registry.Lookups()), asked+1)
	s.sverka(0, "show", "--json", goodCode).prints(`"forgotten":true`)
	s.sverka(0, "run", "--all", "--dry-run", "--json").prints(`"due":0`)
	pgtest.Audit(t, s.pool)
}

func TestForgottenCodesStaySoThroughExportAndImport(t *testing.T) {
	s := newSite(t)
	s.add(20)
	s.sverka(0, "run")
	s.add(30)
	earlier := s.sverka(0, "export", "--history", "--all-columns").stdout
	s.pipe(list(15, 25), 0, "forget", "-") // Half of them were never answered.
	s.sverka(0, "export").prints("updated_at,info\n").warns("10 rows of forgotten codes", "--all-columns")
	s.sverka(0, "export", "--json").prints(`"forgotten":true`)
	later := s.sverka(0, "export", "--history", "--all-columns")
	pgtest.Equal(t, "warning", later.stderr, "")

	imports := func(into *site, csv string, forgotten int) {
		t.Helper()
		into.newSource(exportedTable).copyIn(csv).load(0)
		pgtest.Equal(t, "forgotten", into.count("current_codes WHERE forgotten"), forgotten)
		pgtest.Audit(t, into.pool)
	}
	imports(s, earlier, 10)
	imports(s.another(), later.stdout, 10)
	catchingUp := s.another()
	imports(catchingUp, earlier, 0)
	imports(catchingUp, later.stdout, 5)
}

func TestTextLikeAFormulaSurvivesExportAndImport(t *testing.T) {
	s := newSite(t)
	const rest = "BOX-ABCDEFGHIJKLMNOPQ"
	for _, start := range []string{"-", "=", "+", "'", "'-", "''="} {
		s.pipe(start+rest+"\n", 0, "add", "-")
	}
	s.sverka(0, "run")
	pgtest.Exec(t, s.pool, `UPDATE sverka.states SET status = 'INTRODUCED', base_id = NULL, diff = NULL,
		whole = '{"parent": "-`+rest+`", "statusEx": "@A"}'`)
	s.pipe("'+"+rest+"\n", 0, "add", "-") // This one has no answer.
	csv := s.sverka(0, "export", "--all-columns").prints("\n'-"+rest, "\n'="+rest, "\n''-"+rest, ",'-"+rest, ",'@A,").stdout

	other := s.another()
	other.newSource(exportedTable).copyIn(csv).load(0)
	const all = `SELECT string_agg((cis, parent, status_ex)::text, ' ' ORDER BY cis) FROM sverka.current_codes`
	pgtest.Equal(t, "the codes", pgtest.Value[string](t, other.pool, all), pgtest.Value[string](t, s.pool, all))

	exact := s.newSource(`CREATE TABLE marks AS SELECT '''-` + rest + `X' AS cis, '{"cis": "''-` + rest + `X"}' AS info`)
	exact.load(0)
	pgtest.Equal(t, "a code whose answer has the apostrophe", s.count("codes WHERE cis = '''-"+rest+"X'"), 1)
}
