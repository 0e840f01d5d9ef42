package web_test

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"go.uber.org/goleak"

	"sverka/internal/testkit/pgtest"
)

// program is Chromium without its own windows and menus, which take more CPU time than the page does.
const program = "chromium-headless-shell"

// All tests share one Chromium, because starting it costs more than most of them do. Each has a tab of its own, and
// its server's port gives it its own storage. They run one at a time, since only one tab can have the keyboard.
var (
	sharedBrowser = sync.OnceValues(startBrowser)
	stopBrowser   = func() {}
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(suite{pgtest.Suite{M: m}}) }

// suite runs the tests, and then stops the browser.
type suite struct{ pgtest.Suite }

func (s suite) Run() int {
	defer func() { stopBrowser() }()
	return s.Suite.Run()
}

func startBrowser() (context.Context, error) {
	ctx, stop := chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(
		chromedp.ExecPath(program),
		chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(pgtest.Patience),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		// The rest only saves work that no test looks at.
		chromedp.Flag("disable-software-rasterizer", true),
		chromedp.Flag("disable-smooth-scrolling", true),
		chromedp.Flag("disable-audio-output", true),
		chromedp.Flag("disable-features", "SpareRendererForSitePerProcess,RenderDocument"),
	))
	stopBrowser = func() {
		_ = chromedp.Cancel(ctx)
		stop()
	}
	return ctx, chromedp.Do(ctx)
}

// newTab returns a tab that closes with the test. Outside CI, it skips the test if Chromium is not installed.
func newTab(t *testing.T, options ...chromedp.ContextOption) context.Context {
	t.Helper()
	pgtest.Heavy(t)
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
		t.Skip(program + " is not installed")
	}
	browser, err := sharedBrowser()
	pgtest.Must(t, err)
	if len(options) == 0 {
		options = append(options, chromedp.WithNewWindow(false))
	}
	tab, closeTab := chromedp.NewContext(browser, options...)
	t.Cleanup(closeTab)
	return tab
}
