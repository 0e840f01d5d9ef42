package web_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/xuri/excelize/v2"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

const markup = `<img src=x onerror="document.title='pwned'"><b>Куртка</b>`

// visit is headless Chromium on the page of a real `serve`.
type visit struct {
	*testing.T
	ctx      context.Context
	env      clitest.Env
	registry *apitest.Registry
	address  string
}

func newVisit(t *testing.T) *visit {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("chromium is not installed")
	}
	pgtest.Must(t, err)
	registry := apitest.New(t, simulator.Options{})
	v := &visit{T: t, registry: registry, env: clitest.Installed(pgtest.URL(t), registry.URL)}
	v.address = v.env.Start(t, "", "serve").Says(t, "address=")

	ctx, stop := chromedp.NewContext(context.WithoutCancel(t.Context()), chromedp.WithAllocatorOptions(
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.Flag("accept-lang", "en"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")))
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx)
		stop()
	})
	v.ctx = ctx
	return v
}

func (v *visit) do(steps ...chromedp.Action[chromedp.Void]) {
	v.Helper()
	pgtest.Must(v, chromedp.Do(v.ctx, steps...))
}

func (v *visit) evaluate(script string) string {
	text, _ := chromedp.Run(v.ctx, chromedp.Evaluate[string]("String("+script+")")) // It fails while a page loads.
	return text
}

// shows waits until the element's visible text has the parts, in their order.
func (v *visit) shows(selector string, parts ...string) {
	v.Helper()
	var text string
	defer func() {
		if v.Failed() {
			v.Logf("%s shows:\n%s\nand the page:\n%s", selector, text, v.evaluate("document.body.innerText"))
		}
	}()
	pgtest.Await(v, fmt.Sprintf("%s shows %q", selector, parts), func() bool {
		text = v.evaluate(fmt.Sprintf("(e => e?.checkVisibility() ? e.innerText : '')(document.querySelector(%q))", selector))
		rest, found := text, true
		for i := 0; found && i < len(parts); i++ {
			_, rest, found = strings.Cut(rest, parts[i])
		}
		return found
	})
}

// press works a control from the keyboard, once it shows the text.
func (v *visit) press(selector, text string) {
	v.Helper()
	v.shows(selector, text)
	v.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent("\r"))
}

// scan types as a scanner does, with GS as Ctrl+].
func (v *visit) scan(selector, code string) {
	v.Helper()
	v.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(code),
		chromedp.KeyEvent("]", func(p *input.DispatchKeyEventParams) { p.Modifiers = 2 }), chromedp.KeyEvent("93Zz01\r"))
}

func (v *visit) upload(name string, content []byte) {
	v.Helper()
	name = filepath.Join(v.TempDir(), name)
	pgtest.Must(v, os.WriteFile(name, content, 0o600))
	v.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{name}))
}

func TestADeliveryFromUploadToReportAndLookUp(t *testing.T) {
	v, downloads := newVisit(t), t.TempDir()
	name, _ := json.Marshal(markup)
	productName := regexp.MustCompile(`"productName":"[^"]*"`)
	v.registry.Rewrite(func(_ string, item json.RawMessage) json.RawMessage {
		if productName.Match(item) {
			return productName.ReplaceAllLiteral(item, append([]byte(`"productName":`), name...))
		}
		return bytes.Replace(item, []byte(`"gtin":`), fmt.Appendf(nil, `"productName":%s,"gtin":`, name), 1) // A box has no name of its own.
	})
	v.do(chromedp.Navigate(v.address), chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads})
		return err
	}))
	v.press("#check-go", "Check the codes")
	v.shows("#error", "scan at least one code")
	v.upload("scan.pdf", []byte("%PDF-1.4"))
	v.shows("#error", "ask the sender")

	v.upload("upd.xml", apitest.SmallDelivery())
	v.shows("#check-result", "Codes to refuse: 3 of 31", "Goods", "Refuse", "Withdrawn from circulation", "Take care", "OK", "Accounted for by quantity",
		"Codes", "Refuse", markup, "Take care", "OK")
	v.press("#report", "Download the report")
	var reports []string
	pgtest.Await(t, "the report is downloaded", func() bool {
		reports, _ = filepath.Glob(filepath.Join(downloads, "check-*.xlsx"))
		if len(reports) != 1 {
			return false
		}
		file, err := os.Stat(reports[0])
		return err == nil && file.Size() > 0 // Chromium holds the name with an empty file until the whole one replaces it.
	})
	book, err := excelize.OpenFile(reports[0])
	pgtest.Must(t, err)
	defer book.Close()
	rows, _ := book.GetRows("Codes")
	pgtest.Equal(t, "the report's rows", len(rows), 32)

	v.press(`#check-result a[href^="#code/14"]`, "14")
	v.shows("#code-result", markup, "In circulation", "History", "First answer", "Contents: 20")
	v.press("#code-result .contents a", "01")
	v.shows("#code-result", "GTIN", "Box", "146")
	pgtest.Equal(t, "elements made of the registry's text", v.evaluate(`document.querySelectorAll("main img, main b").length + document.title`), "0Look up · sverka")

	v.press("#language", "Русский")
	v.shows("#code-result", "В обороте", "История")
}

func TestScanningAndAHistory(t *testing.T) {
	v := newVisit(t)
	n := 0
	for simulator.Truth(simulator.Code(n), 0).Status != "INTRODUCED" || simulator.Truth(simulator.Code(n), 9).Status != "RETIRED" {
		n++
	}
	v.do(chromedp.Navigate(v.address + "/#code"))
	v.shows("#code-result", "will be shown here")
	v.scan("#cis", simulator.Code(n))
	v.press("#ask", "Ask the registry now")
	v.shows("#code-result", simulator.Code(n), "In circulation")
	pgtest.Equal(t, "a tail in the address", strings.Contains(v.evaluate("location.href"), "Zz01"), false)

	v.registry.SetDay(9)
	v.env.Start(t, "", "run", "--all").Exits(t, 0)
	v.scan("#cis", simulator.Code(n))
	v.shows("#code-result", "History", "Status: In circulation → Retired", "First answer")

	v.press(`nav a[href="#check"]`, "Check")
	v.shows("#check-go", "Check the codes")
	// Without its GS, this one would read as a serial of 13.
	v.scan("#codes", "0104609990000029215Qx7Lpz")
	v.scan("#codes", simulator.Code(n))
	v.press("#check-go", "Check the codes")
	v.shows("#check-result", " of 2", simulator.Code(n), "Withdrawn from circulation")
	v.shows("#check-result", "0104609990000029215Qx7Lpz\n")
}

func TestOperatingWithKeys(t *testing.T) {
	v := newVisit(t)
	v.registry.Refuse(http.StatusForbidden, func(code string) bool { return code == simulator.Code(1) })
	v.env.Start(t, simulator.Code(0)+"\n"+simulator.Code(1), "check", "-").Exits(t, 3)
	v.registry.Intercept(nil)
	enter := func(scope string) {
		key := v.env.Start(t, "", "key", "add", scope, "--scope", scope).Exits(t, 0)
		v.shows("#key-dialog", "An API key is needed")
		v.do(chromedp.SendKeys(chromedp.CSS("#key"), strings.TrimSpace(key)+"\r"))
	}
	v.do(chromedp.Navigate(v.address + "/#run"))
	v.shows("#view-run", "There has been no daily run yet", "None has ended yet", "forbidden")

	enter("read")
	v.press("#pause", "Pause")
	v.shows("#error", "Your key does not allow this")
	v.press("#forget-key", "Forget the key")
	enter("admin")
	v.press("#pause", "Pause")
	v.shows("#run-now", "Lane new is paused by admin")
	v.press("#run-errors .retry", "Retry")
	v.shows("#view-run", "New codes waiting\n1", "There are none")
	v.press("#resume", "Resume")
	v.shows("#run-now", "New codes waiting\n0")
}

func TestChoosingAnAccount(t *testing.T) {
	v := newVisit(t)
	v.address = v.env.WithDairy().Start(t, "", "serve").Says(t, "address=")
	v.do(chromedp.Navigate(v.address + "/#run"))
	v.shows("#run-now", "Account", "dairy", "default")
	v.evaluate(`(s => (s.value = "dairy", s.dispatchEvent(new Event("change"))))(document.querySelector("#account"))`)
	v.shows("#run-now", "There has been no daily run yet")

	v.press(`nav a[href="#code"]`, "Look up")
	v.shows("#code-result", "will be shown here")
	v.scan("#cis", simulator.Code(0))
	v.press("#ask", "Ask the registry now")
	v.shows("#code-result", simulator.Code(0), "Account", "dairy")

	v.press(`nav a[href="#run"]`, "")
	v.press("#pause", "Pause")
	v.shows("#run-now", "Lane new is paused")
	pgtest.Equal(t, "the other account is paused", strings.Contains(v.env.Start(t, "", "status", "--account", "default").Exits(t, 0), "paused"), false)
}
