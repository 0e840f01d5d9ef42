package cli_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sverka/internal/code/cis"
	"sverka/internal/queue"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

const formsDir = "../files/testdata/forms"

// hasCodes expects exactly these codes to be stored and not forgotten.
func (s *site) hasCodes(want []string) {
	s.Helper()
	got := pgtest.Value[[]string](s.T, s.pool,
		`SELECT array_agg(cis ORDER BY cis COLLATE "C") FROM sverka.current_codes WHERE NOT forgotten`)
	pgtest.Equal(s.T, "the stored codes", fmt.Sprint(got), fmt.Sprint(slices.Sorted(slices.Values(want))))
}

func TestEveryFormIsAddedAndChecked(t *testing.T) {
	s := newSite(t)
	var all []string
	for _, form := range clitest.Forms(t, formsDir) {
		if form.Refused {
			s.sverka(1, "add", form.Path).warns(form.Message)
			s.sverka(1, "check", form.Path).warns(form.Message)
			continue
		}
		exitCode := 0
		if form.Rejected > 0 {
			exitCode = 3
		}
		s.sverka(exitCode, "add", form.Path).warns(form.Message)
		all = append(all, form.Codes...)
		s.hasCodes(all)

		// A code that is surely bad gives every check the same exit code.
		out := s.pipe(retiredCode, 3, "check", "--json", "--no-track", "-", form.Path)
		pgtest.Contains(t, out.stdout+out.stderr, form.Message)
		var checked []string
		for _, item := range out.items() {
			if item.File == form.Path && item.Depth == 0 && item.Status != "" {
				checked = append(checked, item.CIS)
			}
		}
		pgtest.Equal(t, form.Name, fmt.Sprint(checked), fmt.Sprint(form.Codes))
	}
}

func TestEveryFormOfASingleCodePassesTheInbox(t *testing.T) {
	s := newSite(t)
	var all []string
	for _, form := range clitest.Forms(t, formsDir) {
		if strings.HasSuffix(form.Path, ".txt") {
			pgtest.Exec(t, s.pool, "INSERT INTO sverka.inbox (code) SELECT unnest($1::text[])",
				strings.Split(strings.TrimSpace(form.Content), "\n"))
			all = append(all, form.Codes...)
		}
	}
	pgtest.Exec(t, s.pool, "INSERT INTO sverka.inbox (code, priority) VALUES ($1, 0), ($2, 300)", cis.Example[1:]+"93TAIL",
		cis.Example+"93TAIL")
	s.sverka(3, "run")
	s.hasCodes(all)
	pgtest.Equal(t, "rejected rows with no tail", s.count("inbox_rejected WHERE code LIKE '%jKm'"), 2)
}

func TestOddCodesGetAWarning(t *testing.T) {
	s := newSite(t)
	const mistyped = "0104609990000013215Ab3dE7gH9jKm"
	list := strings.Join([]string{goodCode, mistyped, goodCode[:len(goodCode)-1], "Total:1234567890123", retiredCode, cis.Example}, "\n")
	s.pipe(list, 0, "add", "-").warns("line 2: the check digit of the GTIN", "line 3: no known product group",
		"line 4: it has no known shape")
	s.pipe(mistyped, 3, "check", "-").prints("not_found: the check digit of the GTIN")
	s.pipe("0104609990000012215Фи3вУ7пР9оЛь93ЕФШД", 3, "check", "-").prints("оЛь ", "switch the layout")
	s.pipe(goodCode+";"+retiredCode, 0, "add", "--column", "2", "-").warns("codes that were not read: 1; their column is 1")
}

func TestCodesStoredWithATailAreFoundAndReplaced(t *testing.T) {
	s := newSite(t)
	const milk, box = "0104609990000012215Ab3dE7g", "BOX-2026-000000000000001"
	_, err := queue.Add(t.Context(), s.pool, []string{milk + "93TAIL", cis.Example[1:] + "93TAIL", box, goodCode}, queue.AddOptions{})
	pgtest.Must(t, err)
	out := s.doctor(0, "codes warn: stored with a crypto tail, or misread in another way: 2").prints("forget --misread")
	pgtest.Lacks(t, out.stdout, "TAIL")
	s.sverka(0, "forget", "--misread", "--json").prints(`{"forgotten":2,"replaced":1}`).warns("1 code could not be told")
	s.hasCodes([]string{milk, box, goodCode})
	s.doctor(0, "codes ok")
	pgtest.Audit(t, s.pool)
}
