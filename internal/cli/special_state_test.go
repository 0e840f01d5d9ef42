package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"sverka/internal/testkit/pgtest"
)

func TestReportsGiveTheSpecialState(t *testing.T) {
	s := newShop(t)
	s.answerWith(`"status": "INTRODUCED", "ownerInn": "7700000001"`)
	s.pipe(goodCode, 0, "stock", "load", "--place", "Shop", "-")
	s.sverka(0, "run")
	s.answerWith(`"status": "INTRODUCED", "ownerInn": "7700000001", "statusEx": "LOST_INVENTORY"`)
	s.sverka(0, "run", "--all")
	day := pgtest.Value[string](t, s.pool, "SELECT (max(first_seen_at) AT TIME ZONE 'UTC')::date::text FROM sverka.code_history")

	path := filepath.Join(t.TempDir(), "report.csv")
	for _, command := range []struct {
		args []string
		exit int
	}{{[]string{"check", "-"}, 3}, {[]string{"report", "--day", day}, 0}, {[]string{"reconcile"}, 3}} {
		s.with("RECHECK_TIMEZONE", "UTC").pipe(goodCode, command.exit, append(command.args, "--lang", "en", "-o", path)...)
		report, err := os.ReadFile(path)
		pgtest.Must(t, err)
		pgtest.Contains(t, string(report), ";Special state\r\n", ";In circulation;", ";Not found at a stocktaking\r\n")
	}
}
