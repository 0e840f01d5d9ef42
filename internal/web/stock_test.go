package web_test

import (
	"encoding/json"
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func (v *visit) load(place string, codes ...string) {
	v.Helper()
	v.sverka(strings.Join(codes, "\n"), "stock", "load", "--force", "--place", place, "-").Exits(v.T, 0)
}

func TestTheStockFromALoadToAnAcceptedDiscrepancy(t *testing.T) {
	inBothLanguages(t, func(v *visit) {
		good, blocked, lost := looseItems(0, 1)[0], looseItems(simulator.Blocked, 12), looseItems(simulator.Lost, 1)[0]
		list := good + "\n" + strings.Join(blocked, "\n")
		v.open("#stock")
		v.shows("#stock-result", v.say("stock.empty"))
		v.set("#load-place", "Магазин 1")
		v.upload("#load-file", "shop.txt", []byte(list))
		v.shows("#load-result", v.say("load.preview", "Магазин 1"), v.say("moves.added"), "13", blocked[0])
		pgtest.Equal(v, "stock after a preview", v.sverka("", "stock", "list", "--json").Exits(v.T, 0), "")
		v.press("#load", v.say("load.go"))
		v.shows("#load-result", v.say("load.done", "Магазин 1"))
		v.set("#load-place", "Магазин 2")
		v.press("#load-compare", v.say("load.compare"))
		v.shows("#error", v.say("load.no_file"))
		v.load("Магазин 2", lost)
		v.sverka(list+"\n"+lost, "check", "-").Exits(v.T, 3)

		v.set("#load-place", "Магазин 1")
		v.upload("#load-file", "cut.txt", []byte(list[len(good):]+"\n0104609"))
		v.shows("#load-result", v.say("message.load_unreadable", "1", "1"), v.say("load.force"))

		pgtest.Backdate(v, v.pool, 3, "places", "loaded_at")
		v.sverka("", "pause", "recheck").Exits(v.T, 0)
		v.reload()
		v.shows("#stock-summary", v.say("stock.alarm_count", "13"), v.say("lane.recheck"), "Магазин 1")
		v.shows("#stock-result", v.say("stock.by_reason"), v.say("reason.blocked"), "12", v.say("chart.title"), "13",
			v.say("stock.by_place"), "Магазин 1", "12", v.say("stock.old_list"), "Магазин 2")
		v.press(`#stock-alarms a[href$="blocked"]`, v.say("reason.blocked"))
		v.press("#stock-report", v.say("filter.download"))
		rows, text := v.downloaded("discrepancies-*.xlsx")
		pgtest.Equal(v, "the report's rows", len(rows), 1+12)
		pgtest.Contains(v, text, v.say("filter.only", v.say("reason.blocked")))
		pgtest.Lacks(v, text, v.say("stock.none"))

		v.click("#stock-codes tr:nth-child(2) input")
		v.press("#stock-codes tbody a", "01")
		v.shows("#code-result", v.say("reason.blocked"), v.say("story.opened", v.say("reason.blocked")))
		v.evaluate("history.back()")
		v.counts("#stock-codes tr:nth-child(2) input:checked", 1)
		v.set("#accept-note", "вернём")
		v.evaluate(`["#choose-all", "#accept"].forEach((button) => document.querySelector(button).click())`) // before the page is drawn
		v.shows("#question", v.say("stock.accept_question", "12"))
		v.press("#question button", v.say("stock.accept"))
		v.shows("#stock-codes", v.say("stock.none"))
		v.click("#show-accepted")
		v.shows("#stock-codes", blocked[0], "вернём", v.say("actor.localhost"))
		v.await(`document.activeElement.id === "show-accepted"`)
		v.press("#stock-codes .reopen", v.say("stock.reopen"))
		v.counts("#stock-codes .reopen", 11)

		v.scan(blocked[0])
		v.shows("#code-result", v.say("code.unfit")+": "+v.say("reason.blocked"), "Магазин 1")
	}, "ACCOUNTS_DEFAULT_INN", clitest.DefaultINN)
}

func TestUnfitSalesComeFirstAndNoticesApart(t *testing.T) {
	inBothLanguages(t, func(v *visit) {
		blocked, sound := looseItems(simulator.Blocked, 2), looseItems(0, 2)
		shipped, foreign := sound[0], sound[1]
		v.load("Магазин", blocked[0], blocked[1], shipped, foreign)
		v.sverka(shipped, "ship", "--from", "Магазин", "--to", customer, "-").Exits(v.T, 0)
		v.sverka(blocked[0]+"\n"+blocked[1], "check", "-").Exits(v.T, 3)
		v.registry.Rewrite(func(code string, item json.RawMessage) json.RawMessage {
			var answer struct {
				Info map[string]any `json:"cisInfo"`
			}
			_ = json.Unmarshal(item, &answer)
			if code == foreign {
				answer.Info["ownerInn"] = customer
			} else {
				answer.Info["status"], answer.Info["withdrawReason"] = "RETIRED", "RETAIL"
			}
			changed, _ := json.Marshal(answer)
			return changed
		})
		v.sverka(blocked[0]+"\n"+foreign, "check", "--max-age", "0s", "-").Exits(v.T, 3)
		v.sverka("", "reconcile").Exits(v.T, 3)

		v.open("#stock")
		v.shows("#stock-summary", v.say("stock.alarm_count", "3"), v.say("reason.sold_unfit")+": 1")
		v.shows("#stock-alarms", v.say("reason.sold_unfit"), v.say("reason.blocked"))
		v.counts("#stock-alarms tbody tr", 3)
		v.shows("#stock-notices", v.say("reason.in_transit"))

		v.scan(foreign) // Its state is sound, and only the alarm says what is wrong.
		v.shows("#code-result .warn h2", v.say("verdict.warn")+": "+v.say("reason.wrong_owner"))
	}, "ACCOUNTS_DEFAULT_INN", clitest.DefaultINN)
}

func TestALoadAppliesOnlyTheDifferenceThatIsShown(t *testing.T) {
	inBothLanguages(t, func(v *visit) {
		v.stop()
		v.env = v.env.WithDairy()
		v.start()
		codes := soundItems(1200)
		const mistyped = "0104609990000013215Ab3dE7gH9jKm"
		v.open("#stock")
		v.set("#account", "default")
		v.set("#load-place", "Склад")
		v.upload("#load-file", "all.txt", []byte(strings.Join(codes, "\n")+"\n"+mistyped))
		v.shows("#load-result", v.say("load.preview", "Склад (default)"), v.say("load.warnings_hint", "1"),
			mistyped, v.say("message.gtin_check_digit"))
		v.shows("#load-moves .notice", "000", "201")
		v.press("#load-report", v.say("load.report"))
		rows, text := v.downloaded("load-*.xlsx")
		pgtest.Equal(v, "the differences, under a header", len(rows), 1+1201)
		pgtest.Contains(v, text, v.say("message.gtin_check_digit"))

		v.set("#account", "dairy")
		v.counts("#load", 0)
		v.upload("#load-file", "few.txt", []byte(strings.Join(codes[:3], "\n")))
		v.shows("#load-result", v.say("load.preview", "Склад (dairy)"))
		v.sverka(codes[3], "stock", "add", "--account", "dairy", "--place", "Склад", "-").Exits(v.T, 0)
		v.press("#load", v.say("load.go"))
		v.shows("#load-result", v.say("load.changed"), codes[3])
		pgtest.Equal(v, "the stock", v.value("SELECT string_agg(cis, ' ') FROM sverka.stock"), codes[3])
		v.click("#load")
		v.shows("#load-result", v.say("load.done", "Склад (dairy)"))
		pgtest.Equal(v, "the stock", v.value("SELECT count(*) FROM sverka.stock WHERE account = 'dairy'"), "3")
	})
}
