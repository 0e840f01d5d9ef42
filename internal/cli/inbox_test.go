package cli_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

func TestTheInbox(t *testing.T) {
	s := newSite(t)
	pgtest.Exec(t, s.pool, `
		INSERT INTO sverka.inbox (code, priority, scheduled_at, ref) VALUES
		($1, NULL, NULL, 'order 7'), ($1, 9, NULL, NULL), ($2, NULL, now() + interval '1 day', NULL),
		($3, 256, NULL, NULL), ('junk', NULL, NULL, NULL), (NULL, NULL, NULL, NULL), ($4, NULL, 'infinity', NULL)`,
		simulator.Code(0), simulator.Code(1), simulator.Code(2)+"\x1d91EE10\x1d92"+strings.Repeat("Tail", 11), simulator.Code(3))
	s.sverka(3, "run", "--json").prints(`"checked":1`).warns("inbox_rejected")
	s.sverka(0, "show", simulator.Code(0)).prints("order 7")
	pgtest.Equal(t, "rows left", s.count("inbox"), 0)
	pgtest.Equal(t, "codes scheduled later", s.count("current_codes WHERE record_status = 'NEW'"), 1)
	pgtest.Equal(t, "rows put aside", s.count("inbox_rejected WHERE cause <> ''"), 4)
	pgtest.Equal(t, "for their priority",
		s.count("inbox_rejected WHERE cause LIKE 'priority%' AND code = '"+strings.ReplaceAll(simulator.Code(2), "'", "''")+"'"), 1)

	// A row that commits after a later one is not skipped.
	s.env.Start(t, "", "serve")
	slow, err := s.pool.Begin(t.Context())
	pgtest.Must(t, err)
	_, err = slow.Exec(t.Context(), "INSERT INTO sverka.inbox (code) VALUES ($1)", simulator.Code(4))
	pgtest.Must(t, err)
	pgtest.Exec(t, s.pool, "INSERT INTO sverka.inbox (code) VALUES ($1)", simulator.Code(5))
	pgtest.Await(t, "the later row is checked", func() bool { return s.count("current_codes WHERE status IS NOT NULL") == 2 })
	pgtest.Must(t, slow.Commit(t.Context()))
	pgtest.Await(t, "the earlier one is", func() bool { return s.count("current_codes WHERE status IS NOT NULL") == 3 })
}

func TestTheGrantsInTheManual(t *testing.T) {
	s := newSite(t)
	s.add(1)
	manual, err := os.ReadFile("../../docs/integration.md")
	pgtest.Must(t, err)
	if pgtest.Citus != "" {
		more, err := os.ReadFile("../../docs/operations.md")
		pgtest.Must(t, err)
		manual = append(manual, more...)
	}
	grants := strings.Join(regexp.MustCompile(`(?m)^GRANT [^;]*;`).FindAllString(string(manual), -1), "\n")

	const insert = "INSERT INTO sverka.inbox (code, priority, scheduled_at, ref) VALUES ('x', 1, now(), 'y')"
	allowedTo := map[string]string{
		"SELECT * FROM sverka.current_codes": "reporting", "SELECT * FROM sverka.code_history": "reporting",
		"SELECT * FROM sverka.stock": "reporting", "SELECT * FROM sverka.stock_history": "reporting",
		"SELECT * FROM sverka.discrepancies": "reporting", "SELECT * FROM sverka.discrepancy_history": "reporting",
		"SELECT * FROM sverka.documents":      "reporting",
		"SELECT * FROM sverka.inbox_rejected": "reporting", insert: "warehouse",
		"SELECT * FROM sverka.token": "", "SELECT * FROM sverka.api_keys": "", "SELECT * FROM sverka.inbox": "",
		"DELETE FROM sverka.inbox": "", "DELETE FROM sverka.versions": "",
	}
	own := "_" + strings.ToLower(rand.Text()) // Roles belong to the whole server.
	for _, role := range []string{"reporting", "warehouse"} {
		pgtest.AddRole(t, s.pool, role+own)
	}
	pgtest.Exec(t, s.pool, strings.NewReplacer("reporting", "reporting"+own, "warehouse", "warehouse"+own).Replace(grants))
	for statement, allowed := range allowedTo {
		for _, role := range []string{"reporting", "warehouse"} {
			tx, err := s.pool.Begin(t.Context())
			pgtest.Must(t, err)
			_, err = tx.Exec(t.Context(), "SET LOCAL ROLE "+role+own)
			pgtest.Must(t, err)
			_, err = tx.Exec(t.Context(), statement)
			if role == allowed {
				pgtest.Must(t, err)
			} else {
				pgtest.Contains(t, fmt.Sprintf("%s as %s: %v", statement, role, err), "permission denied")
			}
			pgtest.Must(t, tx.Rollback(t.Context()))
		}
	}
}
