package web_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/xuri/excelize/v2"

	"sverka/internal/report/words"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const markup = `<img src=x onerror="document.title='pwned'"><b>Куртка</b>`

// visit is headless Chromium on the page of a real `serve`.
type visit struct {
	*testing.T
	ctx       context.Context
	env       clitest.Env
	registry  *apitest.Registry
	serve     *clitest.Process
	address   string
	lang      words.Lang
	downloads string
}

// inBothLanguages runs a test in English on a wide screen, and in Russian on a phone.
func inBothLanguages(t *testing.T, test func(v *visit), settings ...string) {
	t.Helper()
	t.Parallel()
	for _, lang := range []words.Lang{words.English, words.Russian} {
		t.Run(string(lang), func(t *testing.T) { test(newVisit(t, lang, settings...)) })
	}
}

func newVisit(t *testing.T, lang words.Lang, settings ...string) *visit {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("chromium is not installed")
	}
	pgtest.Must(t, err)
	registry := apitest.New(t, simulator.Options{})
	v := &visit{T: t, registry: registry, env: clitest.Installed(pgtest.URL(t), registry.URL).With(settings...), lang: lang, downloads: t.TempDir()}
	v.start()

	ctx, stop := chromedp.NewContext(context.WithoutCancel(t.Context()), chromedp.WithAllocatorOptions(
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.Flag("disable-component-update",
			true), chromedp.Flag("accept-lang", string(lang)),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(pgtest.Patience)))
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx)
		stop()
	})
	v.ctx = ctx
	screen := map[words.Lang]emulation.SetDeviceMetricsOverrideParams{words.English: {Width: 1200, Height: 800}, words.Russian: {Width: 360, Height: 700}}[lang]
	v.do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, browser.SetDownloadBehavior,
			browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: v.downloads})
		_, screenErr := cdp.Call(ctx, target, emulation.SetDeviceMetricsOverride, screen)
		return cmp.Or(err, screenErr)
	}))
	return v
}

// start starts the server, at the same address as before.
func (v *visit) start() {
	v.serve = v.env.Spawn(v.T, "", "serve")
	v.address = v.serve.Says(v.T, "address=")
	v.env = v.env.With("HTTP_LISTEN", strings.TrimPrefix(v.address, "http://"))
}

// say returns a key's words without their first letter, which the page may make a capital.
func (v *visit) say(key string, values ...string) string {
	v.Helper()
	text := v.lang.Say(key, values...)
	if text == key {
		v.Fatalf("%s has no words", key)
	}
	if strings.HasPrefix(key, "message.") {
		return string([]rune(text)[1:])
	}
	return text
}

func (v *visit) open(hash string) {
	v.Helper()
	if v.evaluate("location.origin") == v.address {
		v.evaluate(fmt.Sprintf(`history.pushState(null, "", %q)`, "/"+hash))
		v.reload()
		return
	}
	v.do(chromedp.Navigate(v.address + "/" + hash))
	v.await(`document.querySelector("section:not([hidden])") !== null`)
}

func (v *visit) reload() {
	v.Helper()
	v.evaluate("window.isOld = true, location.reload()")
	v.await(`!window.isOld && document.querySelector("section:not([hidden])") !== null`)
}

func (v *visit) await(script string) {
	v.Helper()
	pgtest.Await(v, script, func() bool { return v.evaluate(script) == "true" })
}

// set fills a field as pasting or choosing does.
func (v *visit) set(selector, value string) {
	v.Helper()
	quoted, _ := json.Marshal(value)
	v.await(fmt.Sprintf(`(e => (e.value = %s, e.dispatchEvent(new Event("input")), e.dispatchEvent(new Event("change")), true))(document.querySelector(%q))`,
		quoted, selector))
}

// downloaded waits for a workbook, and returns the rows of its sheet of codes.
func (v *visit) downloaded(pattern string) [][]string {
	v.Helper()
	var names []string
	pgtest.Await(v, pattern+" is downloaded", func() bool {
		names, _ = filepath.Glob(filepath.Join(v.downloads, pattern))
		if len(names) != 1 {
			return false
		}
		file, err := os.Stat(names[0])
		return err == nil && file.Size() > 0 // Chromium holds the name with an empty file until the whole one replaces it.
	})
	book, err := excelize.OpenFile(names[0])
	pgtest.Must(v, err)
	defer book.Close()
	rows, _ := book.GetRows(v.say("codes"))
	return rows
}

// jargon is a name of the registry or of the program, or a sentence in English.
var jargon = regexp.MustCompile(`\b([A-Z]+_[A-Z_]+|[a-z]+[._][a-z_]{5,}|RPN|RETAIL|[A-Za-z]{2,} [a-z]{3,})\b`)

// isFitForAClerk fails if a Russian screen is wider than the phone, or shows jargon outside the codes.
func (v *visit) isFitForAClerk() {
	v.Helper()
	if v.lang != words.Russian {
		return
	}
	if v.evaluate("document.documentElement.scrollWidth > innerWidth") == "true" {
		v.Errorf("%s is wider than the screen", v.evaluate("location.hash"))
	}
	text := v.evaluate(`[...document.querySelectorAll(".code")].reduce((text, code) => text.replace(code.innerText, ""), document.body.innerText)`)
	if found := slices.DeleteFunc(jargon.FindAllString(text, -1),
		func(s string) bool { return strings.HasPrefix(s, "sverka") }); len(found) > 0 {
		v.Errorf("%s shows %q", v.evaluate("location.hash"), found)
	}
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
		rest := text
		found := true
		for i := 0; found && i < len(parts); i++ {
			_, rest, found = strings.Cut(rest, parts[i])
		}
		return found
	})
	v.isFitForAClerk()
}

// press works a control from the keyboard, once it shows the text.
func (v *visit) press(selector, text string) {
	v.Helper()
	v.shows(selector, text)
	v.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent("\r"))
}

// scan types as a scanner does, wherever the focus is. An item's code gets a tail, with GS as Ctrl+].
func (v *visit) scan(code string) {
	v.Helper()
	v.do(chromedp.KeyEvent(code))
	if strings.HasPrefix(code, "01") {
		v.do(chromedp.KeyEvent("]", func(p *input.DispatchKeyEventParams) { p.Modifiers = 2 }), chromedp.KeyEvent("93"+tail))
	}
	v.do(chromedp.KeyEvent("\r"))
}

const tail = "Zz01"

func (v *visit) keepsNoTail() {
	v.Helper()
	pgtest.Lacks(v, v.evaluate("JSON.stringify([localStorage, sessionStorage, location.href])"), tail)
}

func (v *visit) upload(selector, name string, content []byte) {
	v.Helper()
	name = filepath.Join(v.TempDir(), name)
	pgtest.Must(v, os.WriteFile(name, content, 0o600))
	v.do(chromedp.SetUploadFiles(chromedp.CSS(selector), []string{name}))
}
