package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"sverka/internal/check"
	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

var (
	goodCode    = simulator.FindItem(0, 0)
	retiredCode = simulator.FindItem(0, simulator.Sold)
	missingCode = simulator.FindItem(0, simulator.Unknown)
)

func (o output) items() (items []check.Item) {
	o.Helper()
	for line := range strings.Lines(o.stdout) {
		var item check.Item
		pgtest.Must(o, json.Unmarshal([]byte(line), &item))
		items = append(items, item)
	}
	return items
}

func (o output) verdicts(want ...string) output {
	o.Helper()
	var got []string
	for _, item := range o.items() {
		got = append(got, fmt.Sprint(item.Line, " ", item.Verdict, " ", item.Reasons))
	}
	pgtest.Equal(o, "verdicts", strings.Join(got, "; "), strings.Join(want, "; "))
	return o
}

func TestCheckGivesAVerdictForEachLineInOrder(t *testing.T) {
	s := newSite(t)
	lines := strings.Join([]string{retiredCode, goodCode + "\x1d93Zz01", "", "junk", missingCode, goodCode}, "\n")
	out := s.pipe(lines, 3, "check", "--json", "--owner", simulator.Owner, "-").
		verdicts("1 bad [retired]", "2 ok []", "4 bad [unreadable]", "5 bad [not_found]", "6 warn [duplicate]").
		prints(`"reasons":[]`, `"status":"RETIRED"`, `"owner_inn":"`+simulator.Owner+`"`, `"checked_at":"`)
	pgtest.Lacks(t, out.stdout, "Zz01")
	pgtest.Equal(t, "codes added", s.count("current_codes WHERE status IS NOT NULL"), 3)
	first := len(s.registry.Lookups())
	if pgtest.Citus == "" { // There a commit shows on one worker after another.
		pgtest.Equal(t, "requests for three codes", first, 1)
	}

	s.pipe(goodCode, 0, "check", "-").prints("ok", goodCode).warns("1 ok")
	s.pipe(goodCode, 3, "check", "--owner", "7700000009", "-").prints("wrong_owner (" + simulator.Owner + ")")
	pgtest.Equal(t, "requests while the answers are fresh", len(s.registry.Lookups()), first)
	s.pipe(goodCode, 0, "check", "--max-age", "0s", "-")
	pgtest.Equal(t, "requests after --max-age 0s", len(s.registry.Lookups()), first+1)

	s.pipe(goodCode, 2, "check", "--owner", "Ромашка", "-").warns("tax number")
	s.pipe("", 1, "check", "-").warns("no codes")
	pgtest.Equal(t, "checks left", s.count("checks"), 0)
	pgtest.Audit(t, s.pool)
}

func TestALongCheckLeavesTheBacklogAlone(t *testing.T) {
	s := newSite(t)
	s.pipe(list(20_000, 21_000), 0, "add", "-")
	items := s.pipe(list(0, 11_500), 3, "check", "--json", "-").items()
	pgtest.Equal(t, "lines", len(items), 11_500)
	for i, item := range items {
		if code := simulator.Code(i); item.CIS != code || string(item.Status) != simulator.Truth(code, 0).Status {
			t.Fatalf("line %d is %+v", i+1, item)
		}
	}
	pgtest.Equal(t, "codes sent", len(slices.Concat(s.registry.Lookups()...)), 11_500)
	pgtest.Audit(t, s.pool)
}

func TestAStaleAnswerIsNeverOK(t *testing.T) {
	s := newSite(t).with("RETRY_BACKOFF", "1h")
	s.pipe(goodCode, 0, "check", "-")
	pgtest.PassDays(t, s.pool, 1)

	s.registry.SetFault(simulator.Hang)
	s.with("CHECK_TIMEOUT", "300ms").pipe(goodCode, 3, "check", "--json", "-").verdicts("1 unknown [not_checked]").
		prints("check.timeout")

	s.registry.SetFault(simulator.Outage)
	item := s.pipe(goodCode, 3, "check", "--json", "-").verdicts("1 unknown [not_checked]").prints("the registry is down").items()[0]
	pgtest.Equal(t, "the last known status", item.Status, "INTRODUCED")
	pgtest.Equal(t, "its age in days", *item.AgeSeconds/86400, 1)
	s.pipe(goodCode, 0, "check", "--max-age", "48h", "-")

	s.registry.SetFault(simulator.NoFault)
	s.sverka(0, "resume")
	s.pipe(goodCode, 0, "check", "-")

	s.sverka(0, "pause")
	s.pipe(goodCode, 3, "check", "--max-age", "0s", "-").prints("unknown", "paused", "it was INTRODUCED")
}

func TestACodeThatFailsCostsOnlyItsOwnVerdict(t *testing.T) {
	s := newSite(t)
	s.registry.Refuse(http.StatusForbidden, func(code string) bool { return code == retiredCode })
	s.pipe(goodCode+"\n"+retiredCode, 3, "check", "--json", "-").verdicts("1 ok []", "2 unknown [not_checked]").prints("forbidden")
	// An earlier failure does not decide the next check.
	s.registry.Intercept(nil)
	s.pipe(retiredCode, 3, "check", "--json", "-").verdicts("1 bad [retired]")
	pgtest.Audit(t, s.pool)
}

func TestCheckBesideADaemonNeedsNoRegistry(t *testing.T) {
	s := newSite(t)
	bare := s.with("API_URL", "")
	bare.pipe(goodCode, 2, "check", "-").warns("api.url")
	s.env.Start(t, "", "serve").Says(t, "owning buckets")
	bare.pipe(goodCode, 0, "check", "--json", "-").verdicts("1 ok []")
}

func TestAnyOfSeveralOwnersWillDo(t *testing.T) {
	s := newSite(t)
	s.pipe(goodCode, 0, "check", "--owner", "7700000009", "--owner", simulator.Owner, "-")
	s.pipe(goodCode, 3, "check", "--json", "--owner", "7700000009", "--owner", "7700000008", "-").verdicts("1 bad [wrong_owner]")
	s.pipe(retiredCode, 2, "check", "--owner", simulator.Owner, "--owner", "77000000011", "-").warns("has 11")
	pgtest.Equal(t, "codes that were checked", s.count("codes"), 1)
}

func TestNoTrackKeepsOnlyNewCodesOutOfTheDailyRun(t *testing.T) {
	s := newSite(t)
	s.pipe(goodCode, 0, "add", "-")
	s.pipe(goodCode+"\n"+retiredCode, 3, "check", "--json", "--no-track", "-").verdicts("1 ok []", "2 bad [retired]")
	pgtest.Audit(t, s.pool)
	before := len(s.registry.Lookups())
	s.sverka(0, "run", "--all")
	pgtest.Equal(t, "codes in the run", fmt.Sprint(s.registry.Lookups()[before:]), "[["+goodCode+"]]")
	s.pipe(retiredCode, 0, "add", "--json", "-").prints(`"restored":1`)
}

func TestSettingsOfAProductGroup(t *testing.T) {
	s := newSite(t)
	water := simulator.Find(0, func(s simulator.State) bool {
		return s.IsItem() && s.Story == simulator.OwnerUntracked && s.Tracking == ""
	}).Code
	milk := simulator.Find(0, func(s simulator.State) bool { return s.IsItem() && s.Sound() && s.ProductGroup == "milk" }).Code
	lines := water + "\n" + milk
	args := []string{"check", "--json", "--owner", simulator.Owner, "-"}
	s.pipe(lines, 3, args...).verdicts("1 bad [wrong_owner]", "2 ok []")
	s.with("CHECK_OWNER_UNTRACKED_GROUPS", "[Water]", "CHECK_EXPIRING_BY_GROUP", "{milk: 900000h}").
		pipe(lines, 0, args...).verdicts("1 warn [owner_untracked]", "2 warn [expiring]")
}
