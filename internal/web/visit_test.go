package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/xuri/excelize/v2"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/report/words"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

const markup = `<img src=x onerror="document.title='pwned'"><b>Куртка</b>`

// visit is headless Chromium on the page of a real `serve`.
type visit struct {
	*testing.T
	ctx       context.Context
	env       clitest.Env
	registry  *apitest.Registry
	pool      *pgxpool.Pool
	serve     *clitest.Process
	address   string
	lang      words.Lang
	downloads string
}

// screens has a wide screen for English, and a phone for Russian.
var screens = map[words.Lang]emulation.SetDeviceMetricsOverrideParams{
	words.English: {Width: 1200, Height: 800},
	words.Russian: {Width: 360, Height: 700},
}

// inBothLanguages runs a test in Russian, which has the stricter checks. A full run repeats it in English.
func inBothLanguages(t *testing.T, test func(v *visit), settings ...string) {
	t.Helper()
	langs := []words.Lang{words.Russian}
	if pgtest.Full {
		langs = append(langs, words.English)
	}
	for _, lang := range langs {
		t.Run(string(lang), func(t *testing.T) { test(newVisit(t, lang, settings...)) })
	}
}

func newVisit(t *testing.T, lang words.Lang, settings ...string) *visit {
	t.Helper()
	v := &visit{T: t, ctx: newTab(t), lang: lang}
	url := pgtest.URL(t)
	v.pool = pgtest.Connect(t, url)
	v.registry = apitest.New(t, simulator.Options{})
	v.env = clitest.Installed(url, v.registry.URL).With("DATABASE_POOL_SIZE", "4").With(settings...)
	v.start()
	v.prepareTab()
	return v
}

// colleague returns a second browser on the same server. It shares no storage with the first.
func (v *visit) colleague() *visit {
	other := *v
	other.ctx = newTab(v.T, chromedp.WithNewBrowserContext())
	other.prepareTab()
	return &other
}

// watchers keep the page's uncaught errors and the pitches of its tones. With `failing`, a test makes some requests fail.
// The page's pauses between two reads are cut to a quarter.
const watchers = `
	addEventListener("error", (e) => (sessionStorage.errors = e.message + " at " + e.filename + ":" + e.lineno));
	addEventListener("unhandledrejection", (e) => (sessionStorage.errors = e.reason.stack));
	window.heard = [];
	OscillatorNode.prototype.start = function () { heard.push(this.frequency.value) };
	OscillatorNode.prototype.stop = () => {};
	const realTimeout = setTimeout;
	window.setTimeout = (act, pause) => realTimeout(act, pause <= 2000 ? pause / 4 : pause);
	const realFetch = fetch;
	window.fetch = async (url, options) => (await window.failing?.(url)) ?? realFetch(url, options);`

// goOffline makes the browser's requests to the API fail, until a reload.
func (v *visit) goOffline() {
	v.evaluate(`window.failing = () => Promise.reject(new TypeError("offline"))`)
}

func (v *visit) prepareTab() {
	v.Helper()
	lang := v.lang
	v.downloads = v.TempDir()
	v.do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		script := page.AddScriptToEvaluateOnNewDocumentParams{Source: watchers}
		if _, err := cdp.Call(ctx, target, page.AddScriptToEvaluateOnNewDocument, script); err != nil {
			return err
		}
		downloads := browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: v.downloads}
		if _, err := cdp.Call(ctx, target, browser.SetDownloadBehavior, downloads); err != nil {
			return err
		}
		language := emulation.SetUserAgentOverrideParams{UserAgent: "sverka's tests", AcceptLanguage: string(lang)}
		if _, err := cdp.Call(ctx, target, emulation.SetUserAgentOverride, language); err != nil {
			return err
		}
		_, err := cdp.Call(ctx, target, emulation.SetDeviceMetricsOverride, screens[lang])
		return err
	}))
	v.Cleanup(func() {
		if errors := v.evaluate(`sessionStorage.errors ?? ""`); errors != "" {
			v.Errorf("the page has failed: %s", errors)
		}
		v.evaluate("localStorage.clear()") // A later test may get the same port.
	})
}

// sverka starts a command on the server's database.
func (v *visit) sverka(input string, args ...string) *clitest.Process {
	v.Helper()
	return v.env.StartOn(v.T, v.pool, input, args...)
}

// start starts the server, at the same address as before.
func (v *visit) start() {
	v.serve = v.env.Start(v.T, "", "serve")
	v.address = v.serve.Says(v.T, "address=")
	v.env = v.env.With("HTTP_LISTEN", strings.TrimPrefix(v.address, "http://"))
}

// stop stops the server, and waits until it has ended.
func (v *visit) stop() {
	v.Helper()
	v.serve.Signal(os.Interrupt)
	v.serve.Exits(v.T, 0)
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
	v.await(`document.querySelector("section") !== null`)
}

func (v *visit) reload() {
	v.Helper()
	v.evaluate("window.isOld = true, location.reload()")
	v.await(`!window.isOld && document.querySelector("section") !== null`)
}

func (v *visit) await(script string) {
	v.Helper()
	defer v.logFailure()
	pgtest.Await(v, script, func() bool { return v.evaluate(script) == "true" })
}

func (v *visit) logFailure() {
	if v.Failed() {
		v.Logf("the page shows: %.3000s", strings.Join(strings.Fields(v.evaluate("document.body.innerText")), " "))
	}
}

// counts waits until so many elements match.
func (v *visit) counts(selector string, n int) {
	v.Helper()
	v.await(fmt.Sprintf("document.querySelectorAll(%q).length === %d", selector, n))
}

// hears expects the pitches of the tones since the last call.
func (v *visit) hears(pitches string) {
	v.Helper()
	v.await(fmt.Sprintf("String(heard) === %q && (heard.length = 0, true)", pitches))
}

// click clicks an element that has no text to wait for.
func (v *visit) click(selector string) {
	v.Helper()
	v.await(fmt.Sprintf("(e => (e.focus(), e.click(), true))(document.querySelector(%q))", selector))
}

// value returns the result of a query on the server's database.
func (v *visit) value(query string) string {
	v.Helper()
	return pgtest.Value[string](v, v.pool, "SELECT coalesce(("+query+")::text, '')")
}

// set fills a field as pasting or choosing does.
func (v *visit) set(selector, value string) {
	v.Helper()
	quoted, _ := json.Marshal(value)
	v.await(fmt.Sprintf(`(e => (e.value = %s, e.dispatchEvent(new Event("input")), e.dispatchEvent(new Event("change")), true))(document.querySelector(%q))`,
		quoted, selector))
}

// downloaded waits for a workbook, and returns the rows of its sheet of codes, and the text of all its sheets.
func (v *visit) downloaded(pattern string) (codes [][]string, text string) {
	v.Helper()
	defer v.logFailure()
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
	for _, sheet := range book.GetSheetList() {
		rows, _ := book.GetRows(sheet)
		text += fmt.Sprintln(rows)
	}
	codes, _ = book.GetRows(v.say("codes"))
	pgtest.Must(v, os.Remove(names[0]))
	return codes, text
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
	text = strings.NewReplacer("sverka status", "", "sverka doctor", "", "sverka run recheck", "").Replace(text)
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
	defer v.logFailure()
	pgtest.Await(v, fmt.Sprintf("%s shows %q", selector, parts), func() bool {
		rest := v.evaluate(fmt.Sprintf("(e => e?.checkVisibility() ? e.innerText : '')(document.querySelector(%q))", selector))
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
	v.await(fmt.Sprintf(`(e => (e.focus(), !e.closest("[aria-busy]")))(document.querySelector(%q))`, selector))
	v.do(chromedp.KeyEvent("\r"))
}

// scan types as a scanner does, wherever the focus is. An item's code gets a tail, with GS as Ctrl+].
func (v *visit) scan(code string) {
	v.Helper()
	v.typeCode(code)
	if strings.HasPrefix(code, "01") {
		v.do(chromedp.KeyEvent("]", func(p *input.DispatchKeyEventParams) { p.Modifiers = 2 }), chromedp.KeyEvent("93"+tail))
	}
	v.do(chromedp.KeyEvent("\r"))
}

// typeCode presses a key for each character in a full run. Otherwise it does so only for the first two, which
// move the focus, and inserts the rest at once: the browser draws the page again after every key.
func (v *visit) typeCode(code string) {
	v.Helper()
	if pgtest.Full {
		v.do(chromedp.KeyEvent(code))
		return
	}
	v.do(chromedp.KeyEvent(code[:2]), chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, input.InsertText, input.InsertTextParams{Text: code[2:]})
		return err
	}))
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
	v.counts(selector, 1)
	v.do(chromedp.SetUploadFiles(chromedp.CSS(selector), []string{name}))
}
