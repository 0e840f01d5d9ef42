package web_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"sverka/internal/report/words"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func TestADeliveryFromUploadToReportAndLookUp(t *testing.T) {
	v := newVisit(t, words.English)
	name, _ := json.Marshal(markup)
	productName := regexp.MustCompile(`"productName":"[^"]*"`)
	v.registry.Rewrite(func(_ string, item json.RawMessage) json.RawMessage {
		if productName.Match(item) {
			return productName.ReplaceAllLiteral(item, append([]byte(`"productName":`), name...))
		}
		return bytes.Replace(item, []byte(`"gtin":`),
			fmt.Appendf(nil, `"productName":%s,"gtin":`, name), 1) // A box has no name of its own.
	})
	v.open("")
	v.press("#check-go", "Check the codes")
	v.shows("#error", "scan at least one code")
	v.upload("#file", "scan.pdf", []byte("%PDF-1.4"))
	v.shows("#error", "ask the sender")

	v.upload("#file", "upd.xml", apitest.SmallDelivery())
	v.shows("#check-result", "Codes to refuse: 3 of 31", "Goods", "Refuse",
		"Withdrawn from circulation", "Take care", "Accounted for by quantity", "OK",
		"Codes", "Refuse", markup, "Take care", "OK")
	v.press("#report", "Download the report")
	rows, _ := v.downloaded("check-*.xlsx")
	pgtest.Equal(t, "the report's rows", len(rows), 32)

	v.press(`#check-result a[href^="#code/14"]`, "14")
	v.shows("#code-result", markup, "In circulation", "History", "First answer", "Contents: 20")
	v.press("#code-result .contents a", "01")
	v.shows("#code-result", "GTIN", "Box", "146")
	pgtest.Equal(t, "elements made of the registry's text",
		v.evaluate(`document.querySelectorAll("main img, main b").length + document.title`), "0Look up · sverka")

	v.press("#language", "Русский")
	v.shows("#code-result", "В обороте", "История")
}

func TestScanningAndAHistory(t *testing.T) {
	v := newVisit(t, words.English)
	n := 0
	for simulator.Truth(simulator.Code(n),
		0).Status != "INTRODUCED" || simulator.Truth(simulator.Code(n), 9).Status != "RETIRED" {
		n++
	}
	v.do(chromedp.Navigate(v.address + "/#code"))
	v.shows("#code-result", "will be shown here")
	v.scan(simulator.Code(n))
	v.press("#ask", "Ask the registry now")
	v.shows("#code-result", simulator.Code(n), "In circulation")
	v.keepsNoTail()

	v.registry.SetDay(9)
	v.sverka("", "run", "--all").Exits(t, 0)
	v.scan(simulator.Code(n))
	v.shows("#code-result", "History", "Status: In circulation → Retired", "First answer")

	v.press(`nav a[href^="#check"]`, "Check")
	v.shows("#check-go", "Check the codes")
	// Without its GS, this one would read as a serial of 13.
	v.scan("0104609990000029215Qx7Lpz")
	v.scan(simulator.Code(n))
	v.press("#check-go", "Check the codes")
	v.shows("#check-result", " of 2", simulator.Code(n), "Withdrawn from circulation")
	v.shows("#check-result", "0104609990000029215Qx7Lpz\n")
}

func TestOperatingWithKeys(t *testing.T) {
	v := newVisit(t, words.English)
	v.registry.Refuse(http.StatusForbidden, func(code string) bool { return code == simulator.Code(1) })
	v.sverka(simulator.Code(0)+"\n"+simulator.Code(1), "check", "-").Exits(t, 3)
	v.registry.Intercept(nil)
	enter := func(scope string) {
		key := v.sverka("", "key", "add", scope, "--scope", scope).Exits(t, 0)
		v.shows("#key-dialog", "An API key is needed")
		v.do(chromedp.SendKeys(chromedp.CSS("#key"), strings.TrimSpace(key)+"\r"))
	}
	v.do(chromedp.Navigate(v.address + "/#run"))
	v.shows("#view-run", "There has been no daily run yet", "None has ended yet", "no contract")

	enter("read")
	v.press("#pause", "Pause")
	v.shows("#error", "Your key does not allow this")
	v.press("#forget-key", "Forget the key")
	enter("admin")
	v.press("#pause", "Pause")
	v.shows("#run-now", "Checking of new codes was paused by admin at")
	v.press("#run-errors .retry", "Retry")
	v.shows("#view-run", "New codes waiting\n1", "There are none")
	v.press("#resume", "Resume")
	v.shows("#run-now", "New codes waiting\n0")
}

func TestChoosingAnAccount(t *testing.T) {
	v := newVisit(t, words.English)
	v.stop()
	v.env = v.env.WithDairy()
	v.start()
	v.do(chromedp.Navigate(v.address + "/#run"))
	v.shows("#run-now", "Account", "dairy", "default")
	v.set("#account", "dairy")
	v.shows("#run-now", "There has been no daily run yet")

	v.press(`nav a[href^="#code"]`, "Look up")
	v.shows("#code-result", "will be shown here")
	v.scan(simulator.Code(0))
	v.press("#ask", "Ask the registry now")
	v.shows("#code-result", simulator.Code(0), "Account", "dairy")

	v.press(`nav a[href^="#run"]`, "")
	v.press("#pause", "Pause")
	v.shows("#run-now", "Checking of new codes was paused")
	pgtest.Lacks(t, v.sverka("", "status", "--account", "default").Exits(t, 0), "paused")
}
