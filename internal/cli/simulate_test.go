package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sverka/internal/code/rules"
	"sverka/internal/testkit/pgtest"
)

func TestTheSampleDeliveryShowsEachKindOfFault(t *testing.T) {
	const soundLines, byQuantityLine = 10, 10
	s := newSite(t)
	name := filepath.Join(t.TempDir(), "upd.xml")
	s.sverka(0, "simulate", "delivery", "-o", name)
	written, err := os.ReadFile(name)
	pgtest.Must(t, err)
	pgtest.Equal(t, "standard output", s.sverka(0, "simulate", "delivery").stdout, string(written))

	s.registry.SetDay(20_813)
	var shown []rules.Reason
	for i, text := range slices.Collect(strings.Lines(s.sverka(3, "check", "--goods", "--json", name).stdout)) {
		var line struct {
			Verdict rules.Verdict
			Reasons []rules.Reason
		}
		pgtest.Must(t, json.Unmarshal([]byte(text), &line))
		if number := i + 1; number <= soundLines && number != byQuantityLine {
			pgtest.Equal(t, text, line.Verdict, rules.OK)
		}
		shown = append(shown, line.Reasons...)
	}
	for reason := range strings.FieldsSeq(`retired sold not_introduced disaggregated unusable wrong_owner blocked certificate_revoked
		expired miswritten wrong_product not_found unreadable not_checked contents_unknown expiring certificate_doubtful partly_sold
		multiple_sales special_state unknown_status owner_untracked owner_unknown quantity_differs no_codes duplicate`) {
		if !slices.Contains(shown, rules.Reason(reason)) {
			t.Errorf("no line has the reason %s, only %v", reason, shown)
		}
	}
}

func TestEveryOutputOfTheSimulatorSaysThatItIsMadeUp(t *testing.T) {
	s := newBareSite(t)
	pgtest.Embedded(t, filepath.Join(s.env["DATABASE_DIR"], "simulated"))
	dir := t.TempDir()
	s.pipe(goodCode, 0, "--simulate", "check", "--json", "-").prints(`"simulated":true`).warns("made up")
	for _, args := range [][]string{{"run"}, {"show", goodCode}, {"status"}, {"export"}} {
		s.sverka(0, append([]string{"--simulate"}, args...)...).warns("made up")
	}

	s.pipe(goodCode, 0, "--simulate", "check", "-o", filepath.Join(dir, "check.xlsx"), "-")
	_, sheet := openBook(t, filepath.Join(dir, "check.xlsx"))
	pgtest.Contains(t, sheet("Summary"), "Made up")
	pgtest.Contains(t, sheet("Codes"), "Made up")
	s.sverka(0, "--simulate", "report", "-o", filepath.Join(dir, "day.xlsx"))
	_, sheet = openBook(t, filepath.Join(dir, "day.xlsx"))
	pgtest.Contains(t, sheet("Summary"), "Made up")
}
