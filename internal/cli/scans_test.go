package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

func TestScansAgainstADocumentThatListsOnlyItems(t *testing.T) {
	s := newSite(t)
	box := simulator.Find(0, func(s simulator.State) bool { return s.Sound() && len(s.Child) == 20 && len(s.Code) == 18 })
	loose := simulator.Find(0, func(s simulator.State) bool { return s.IsItem() && s.Sound() && s.Parent == "" }).Code
	list := filepath.Join(t.TempDir(), "list.txt")
	pgtest.Must(t, os.WriteFile(list, []byte(strings.Join(append(box.Child, loose), "\n")), 0o600))

	s.pipe("00"+box.Code+"\n"+loose+"\n"+box.Child[0], 0, "check", list, "--scanned", "-").
		warns("Scanned 21 of 21 items: 0 missing, 0 extra")
	s.pipe("00"+box.Code+"\n"+retiredCode+"\n0104609", 3, "check", list, "--scanned", "-").
		prints("missing", "retired, extra", "unreadable").warns("Scanned 20 of 21 items: 1 missing, 1 extra")
	s.pipe("", 3, "check", list, "--scanned", "-").warns("21 missing")
	s.pipe("", 2, "check", "-", "--scanned", "-").warns("not both")
	pgtest.Equal(t, "checks left", s.count("checks"), 0)
}

func TestABoxIsFoundAsItsLabelScans(t *testing.T) {
	s := newSite(t).with("ACCOUNTS_DEFAULT_INN", simulator.Owner)
	box := simulator.Find(0, func(s simulator.State) bool { return s.Sound() && len(s.Child) == 20 && len(s.Code) == 18 }).Code
	s.pipe(box, 0, "check", "-")
	s.pipe("00"+box, 0, "check", "-")
	s.pipe("00"+box, 0, "stock", "add", "--place", "shop", "-")
	s.sverka(0, "show", "00"+box).prints("verdict", "ok", "shop")
	s.pipe("00"+box, 0, "stock", "remove", "-").prints("1 removed")
	s.pipe("00"+box, 0, "forget", "-").prints("1 forgotten")
	pgtest.Equal(t, "records of the box", s.count("codes WHERE cis LIKE '%"+box+"'"), 1)
}

func TestAPlainListLosesNoLineUnseen(t *testing.T) {
	s := newSite(t)
	s.pipe("01 0460 9990 0000 12 21 5Ab3dE\n"+goodCode, 3, "check", "--json", "-").verdicts("1 bad [unreadable]", "2 ok []")
	s.pipe("ыфва\n"+goodCode, 0, "check", "-").warns("skipped standard input, line 1: a title")
	s.pipe(goodCode+"\n"+goodCode, 0, "check", "-").prints("duplicate (first at 1)")
	s.pipe("0104609990000012215Ab3dE,gH9jKm\n0104609990000012215Ab3dF,gH9jKm\x1d93Zz01", 3, "check", "-").
		prints("5Ab3dE,gH9jKm", "5Ab3dF,gH9jKm")
}
