package web_test

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func soundItems(n int) (codes []string) {
	for s := range simulator.Goods(0) {
		if s.IsItem() && s.Sound() {
			codes = append(codes, s.Code)
			if len(codes) == n {
				break
			}
		}
	}
	return codes
}

func (v *visit) check(lines ...string) {
	v.Helper()
	v.set("#codes", strings.Join(lines, "\n"))
	v.press("#check-go", v.say("check.go"))
}

func TestNoFalseGreenNoFalseRedAndNoLostInput(t *testing.T) {
	inBothLanguages(t, func(v *visit) {
		good := soundItems(30)
		v.open("")
		v.scan(good[0]) // with no click before it
		v.await(`document.querySelector("#codes").value.length > 20`)
		v.keepsNoTail()

		v.check(append([]string{"опечатка 01"}, good[1:]...)...)
		v.shows("#check-result", v.say("conclusion.bad", "1", "30"), v.say("owner.any"), v.say("reason.unreadable"))
		v.press("#check-codes .replace", v.say("check.replace"))
		v.scan(good[5])
		v.shows("#check-stale", v.say("check.stale"))
		v.press("#check-go", v.say("check.go"))
		v.shows("#check-result", v.say("reason.duplicate"), v.say("check.first", "1"))
		v.press("#check-codes .remove", v.say("check.remove"))
		v.shows("#check-result", v.say("conclusion.ok", "", "29"))

		prices := "Артикул;Товар;Цена\n" + strings.Repeat("4609990000012;Куртка;4990\n", 796)
		for name, content := range map[string]string{
			"message.no_codes_in_file": prices,
			"message.binary_file":      "GIF89a\x01\x02abc",
			"message.other_xml":        "<shop><offer>x</offer></shop>",
		} {
			v.upload("#file", "wrong", []byte(content))
			v.shows("#error", v.say(name))
		}
		v.reload()
		v.await(`document.querySelector("#codes").value.trim().split("\n").length === 29`)

		v.set("#owner", "770000001")
		v.check("0104609990000012215Ab3dE,gH9jKm", "0104609990000012215Ab3dF,gH9jKm")
		v.shows("#question", v.say("owner.odd", "770000001", "9"))
		v.press("#question button", v.say("owner.correct"))
		v.set("#owner", "7700000009")
		v.press("#check-go", v.say("check.go"))
		v.shows("#check-result", v.say("checked_at"), v.say("owner.given", "7700000009"), "Ab3dE,gH9jKm", "Ab3dF,gH9jKm")

		var archive bytes.Buffer
		members := zip.NewWriter(&archive)
		for name, content := range map[string][]byte{"upd.xml": apitest.SmallDelivery(), "scan.pdf": []byte("%PDF-1.4")} {
			member, _ := members.Create(name)
			_, _ = member.Write(content)
		}
		pgtest.Must(v, members.Close())
		v.upload("#file", "all.zip", archive.Bytes())
		v.shows("#question", v.say("owner.left", "7700000009"))
		v.press("#question button + button", v.say("owner.drop"))
		v.shows("#check-result", v.say("owner.seller", simulator.Owner), v.say("status_ex.WAIT_TRANSFER_TO_OWNER"))
		v.evaluate("sessionStorage.clear(), localStorage.clear()") // as in another browser
		v.reload()
		v.shows("#check-result", "all.zip/scan.pdf", v.say("message.pdf"))
	})
}

func TestThePageKeepsItsPlaceAndFindsALine(t *testing.T) {
	inBothLanguages(t, func(v *visit) {
		good := soundItems(250)
		sold := simulator.FindItem(0, simulator.Sold)
		v.open("")
		v.registry.SetFault(simulator.Hang)
		v.upload("#file", "list.txt", []byte(strings.Join(slices.Insert(good, 120, sold), "\n")))
		v.shows("#check-result", v.say("check.progress", "0", "251"))
		v.press(`nav a[href^="#run"]`, v.say("tab.run"))
		v.shows("#run-now", v.say("run.none"))
		v.registry.SetFault(simulator.NoFault)
		v.reload()
		v.press(`nav a[href^="#check"]`, v.say("tab.check"))
		v.shows("#check-result", v.say("conclusion.bad", "1", "251"))

		v.set("#filter-reason", "retired")
		v.await(`document.querySelectorAll("#check-codes tbody tr").length === 1`)
		v.set("#filter-verdict", "ok")
		v.await(`document.querySelectorAll("#check-codes tbody tr").length === 100`)
		v.press("#check-codes .more", v.say("check.more"))
		v.press("#check-codes tr:nth-child(180) a", good[180])
		v.shows("#code-result", v.say("verdict.ok"))
		v.evaluate("history.back()")
		v.await(`(box => box.top >= 0 && box.top < innerHeight && box.height > 0)(document.querySelector("#check-codes tr:nth-child(180) a").getBoundingClientRect())`)
		v.press(`nav a[href="#check"]`, v.say("tab.check"))
		v.shows("#check-result", v.say("check.recent"), "list.txt", v.say("verdict.bad"))

		box := simulator.Find(0, func(s simulator.State) bool { return s.Sound() && len(s.Code) == 18 && len(s.Child) > 0 }).Code
		v.sverka(box, "check", "-").Exits(v.T, 0)
		v.open("#code")
		v.scan("00" + box)
		v.shows("#code-result", v.say("verdict.ok"), box)

		v.registry.SetFault(simulator.Hang)
		v.scan(simulator.Code(900_000))
		v.press("#ask", v.say("code.ask"))
		v.shows("#code-result", v.say("check.progress", "0", "1"))
		v.scan(sold)
		v.shows("#code-result", v.say("code.unfit"), v.say("withdraw_reason.RETAIL"))
		v.registry.SetFault(simulator.NoFault)
		v.sverka(simulator.Code(900_000), "check", "--json", "-").Says(v.T, "verdict")
		v.shows("#code-result", sold)

		v.open("#run")
		zone, err := time.LoadLocation("Etc/GMT+12")
		pgtest.Must(v, err)
		v.do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error { // It is always another day there.
			_, err := cdp.Call(ctx, target, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Etc/GMT-14"})
			return err
		}))
		pgtest.Await(v, "the day is the server's", func() bool {
			return v.evaluate(`document.querySelector("#day").value`) == time.Now().In(zone).Format(time.DateOnly)
		})
		yesterday := time.Now().In(zone).AddDate(0, 0, -1).Format(time.DateOnly)
		v.set("#day", yesterday)
		v.press("#day-report", v.say("check.xlsx"))
		v.downloaded(fmt.Sprintf("changes-%s.xlsx", yesterday))
	}, "RECHECK_TIMEZONE", "Etc/GMT+12")
}

func TestThePageSaysWhyNothingMoves(t *testing.T) {
	inBothLanguages(t, func(v *visit) {
		v.registry.SetFault(simulator.Hang)
		v.open("#code")
		v.scan(simulator.Code(0))
		v.press("#ask", v.say("code.ask"))
		v.shows("#code-result", v.say("reason.not_checked"), v.say("message.timed_out"))

		v.registry.Intercept(func(w http.ResponseWriter, _ *http.Request, _ []string) bool {
			w.WriteHeader(http.StatusUnauthorized)
			return true
		})
		v.registry.SetFault(simulator.NoFault)
		v.sverka(simulator.Code(1), "add", "-").Exits(v.T, 0)
		v.open("#run")
		v.shows("#run-now", v.say("message.outage.sign_in"))
		v.press("#run-now summary", v.say("details"))
		v.sverka(simulator.Code(2), "add", "-").Exits(v.T, 0)
		waiting := v.value("SELECT sum(waiting) FROM sverka.counters")
		v.shows("#run-now", v.say("outage.fix.sign_in"), v.say("run.waiting")+"\n"+waiting)
		v.await(`document.activeElement.matches("#run-now summary")`)
		pgtest.Contains(v, v.sverka("", "status").Exits(v.T, 0), "waiting will not help")
	}, "CHECK_TIMEOUT", "500ms", "RETRY_BACKOFF", "1h")
}
