package cli

import (
	"io"
	"slices"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"sverka/internal/secret"
)

// console is standard error. Every log line, note and error goes through it, so this is where
// secrets are hidden. It clears the progress bar before it writes other text; the bar's next
// step draws it again.
type console struct {
	out     *stream
	mu      sync.Mutex
	secrets []secret.Redactor
	bar     *progressbar.ProgressBar
}

// hide adds to the secrets that are hidden. After a reload, old ones may still be in use.
func (c *console) hide(secrets secret.Redactor) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.secrets = append(c.secrets, secrets)
}

// Write must be given whole messages: a secret that is split between two calls is not hidden.
func (c *console) Write(text []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear()
	}
	shown := string(text)
	for _, secrets := range slices.Backward(c.secrets) {
		shown = secrets.Redact(shown)
	}
	if _, err := io.WriteString(c.out, shown); err != nil {
		return 0, err
	}
	return len(text), nil
}

// progress shows a bar with the rate and the time left, on a terminal only. The bar appears
// with the first call of step. A total of -1 means that the total is unknown.
func (c *console) progress(doing string, unit progressbar.Option) (step func(done, total int), end func()) {
	return c.showBar(func(int, int) string { return doing }, unit, progressbar.OptionShowCount())
}

func (c *console) showBar(label func(done, total int) string, figures ...progressbar.Option) (step func(done, total int), end func()) {
	if !term.IsTerminal(int(c.out.file.Fd())) {
		return func(int, int) {}, func() {}
	}
	step = func(done, total int) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if total == 0 {
			return
		}
		if c.bar == nil {
			c.bar = progressbar.NewOptions(total, append(figures,
				progressbar.OptionSetWriter(c.out), progressbar.OptionSetDescription(label(done, total)),
				progressbar.OptionSetWidth(20), progressbar.OptionClearOnFinish(),
				progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(0))...)
		}
		if total > 0 {
			done = min(done, total) // The total may be an estimate.
		}
		if total > c.bar.GetMax() && c.bar.GetMax() > 0 {
			c.bar.ChangeMax(total)
		}
		_ = c.bar.Set(done)
		c.bar.Describe(label(done, total))
	}
	return step, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.bar != nil {
			_ = c.bar.Clear()
			c.bar = nil
		}
	}
}

// progress is console.progress in the command's language. The bar's own figures have
// English units, so in Russian it has only a label with the time that is left, or that has passed.
func (a *app) progress(doing string, unit progressbar.Option) (step func(done, total int), end func()) {
	if a.lang.isEnglish() {
		return a.stderr.progress(doing, unit)
	}
	doing = a.lang.name("terminal.doing", doing)
	began := time.Now()
	return a.stderr.showBar(func(done, total int) string {
		passed := time.Since(began).Seconds()
		if done <= 0 || total <= 0 {
			return a.lang.say("terminal.progress.passed", doing, a.lang.Lang.Age(passed))
		}
		return a.lang.say("terminal.progress.left", doing, a.lang.Lang.Age(passed*float64(max(0, total-done))/float64(done)))
	}, progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
}

func counting(what string) progressbar.Option {
	return func(bar *progressbar.ProgressBar) {
		progressbar.OptionShowIts()(bar)
		progressbar.OptionSetItsString(what)(bar)
	}
}

// The units of a progress bar.
var (
	inCodes   = counting("codes")
	inRows    = counting("rows")
	inBuckets = counting("buckets")
	inBytes   = progressbar.OptionShowBytes(true)
)
