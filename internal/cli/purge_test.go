package cli_test

import (
	"strings"
	"testing"
	"time"

	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

// passDays checks all codes on a later day of the registry's, and returns a time after that check.
func (s *site) passDays(day int) string {
	s.Helper()
	s.registry.SetDay(day)
	s.sverka(0, "run", "--all")
	return pgtest.Value[time.Time](s, s.pool, "SELECT now()").Format(time.RFC3339Nano)
}

func TestAPurgeAsksFirstAndShowSaysWhatIsGone(t *testing.T) {
	s := newSite(t)
	s.add(100)
	start := s.passDays(0)
	before := s.passDays(30)
	past := s.count("past_versions")
	code := pgtest.Value[string](t, s.pool, "SELECT min(cis) FROM sverka.current_codes WHERE lifecycle_num = 2")
	copied := s.sverka(0, "export", "--history", "--until", before, "--all-columns").stdout

	s.sverka(2, "purge").warns("before")
	s.sverka(0, "purge", "--before", before, "--dry-run", "--yes").prints("would delete")
	s.sverka(2, "purge", "--before", before).warns("past versions", "nothing was deleted", "--yes")
	s.pipe("n\n", 2, "purge", "--before", before)
	pgtest.Equal(t, "past versions", s.count("past_versions"), past)

	s.pipe("y\n", 0, "purge", "--before", before).prints("Deleted")
	pgtest.Equal(t, "versions", s.count("code_history"), 100)
	s.sverka(0, "show", code).prints("1 earlier version purged", "\n2 ")
	s.sverka(0, "show", code, "--at", start).prints("not known for that time", "purged")
	s.sverka(0, "show", code, "--json").prints(`"purged_versions":1`, `"lifecycle_num":2`)
	s.sverka(0, "runs", "--journal").prints("purge")

	// An import does not bring the purged versions back, or take them for missing.
	source := s.newSource(exportedTable).copyIn(copied)
	pgtest.Equal(t, "imported", source.imports(0).Imported, 0)
	source.load(0, "--verify")
	pgtest.Audit(t, s.pool)
}

func TestExportAtAPastTimeAndOfOneProduct(t *testing.T) {
	s := newSite(t)
	s.add(400)
	start := s.passDays(0)
	s.passDays(30)
	then := s.sverka(0, "export", "--at", start, "--json").
		prints(`"is_current":false`, `"valid_to":"20`, `"blocked":false`, `"product_group":"milk"`).stdout
	pgtest.Equal(t, "first versions", strings.Count(then, `"lifecycle_num":1,`), 400)
	pgtest.Equal(t, "rows", strings.Count(then, "\n"), 400)
	pgtest.Equal(t, "rows before the first check", s.sverka(0, "export", "--at", "2020-01-01", "--json").stdout, "")

	gtin := simulator.Truth(simulator.Code(0), 0).GTIN
	ofProduct := s.sverka(0, "export", "--gtin", strings.TrimPrefix(gtin, "0"), "--json").stdout
	pgtest.Equal(t, "rows of the product", strings.Count(ofProduct, "\n"), s.count("current_codes WHERE info ->> 'gtin' = '"+gtin+"'"))
	if rows := strings.Count(ofProduct, "\n"); rows == 0 || rows == 400 {
		t.Errorf("%d of 400 rows are of the product, so the filter was not tested", rows)
	}
	s.sverka(2, "export", "--gtin", "milk").warns("digits")
	s.sverka(2, "export", "--at", start, "--history")
}

func TestARunAndADaemonForgetOldStates(t *testing.T) {
	s := newSite(t)
	s.add(200)
	s.passDays(60)
	pgtest.PassDays(t, s.pool, 2)
	s.with("RETENTION_FORGET_AFTER", "retired: 24h").sverka(0, "run", "--dry-run")
	pgtest.Equal(t, "forgotten by a dry run", s.count("current_codes WHERE forgotten"), 0)
	s.with("RETENTION_FORGET_AFTER", "retired: 24h").sverka(0, "run").warns("retention.forget_after")
	if s.count("current_codes WHERE forgotten") == 0 {
		t.Fatal("no code was forgotten")
	}
	pgtest.Equal(t, "the wrong ones", s.count("current_codes WHERE forgotten <> (status = 'RETIRED')"), 0)

	s.with("RETENTION_FORGET_AFTER", "INTRODUCED: 24h").env.Start(t, "", "serve").Says(t, "forgot codes")
	pgtest.Equal(t, "left by the daemon", s.count("current_codes WHERE status = 'INTRODUCED' AND NOT forgotten"), 0)
	s.with("RETENTION_FORGET_AFTER", "RETIRED: 90").sverka(2, "run").warns("retention.forget_after", "2160h")
}
