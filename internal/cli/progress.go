package cli

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// console is standard error. It wipes a progress bar off the line before other text
// goes there; the bar's next step draws it again.
type console struct {
	file *os.File
	mu   sync.Mutex
	bar  *progressbar.ProgressBar
}

func (c *console) Write(text []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear()
	}
	return c.file.Write(text)
}

// progress shows a bar with the rate and the time left, on a terminal only. It appears
// with the first call of step, in which a total of -1 is unknown.
func (c *console) progress(doing string, unit progressbar.Option) (step func(done, total int), end func()) {
	if !term.IsTerminal(int(c.file.Fd())) {
		return func(int, int) {}, func() {}
	}
	step = func(done, total int) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if total == 0 {
			return
		}
		if c.bar == nil {
			c.bar = progressbar.NewOptions(total, unit,
				progressbar.OptionSetWriter(c.file), progressbar.OptionSetDescription(doing),
				progressbar.OptionShowCount(), progressbar.OptionSetWidth(20), progressbar.OptionClearOnFinish(),
				progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(0))
		}
		if total > 0 {
			done = min(done, total) // It may be an estimate.
		}
		if total > c.bar.GetMax() && c.bar.GetMax() > 0 {
			c.bar.ChangeMax(total)
		}
		_ = c.bar.Set(done)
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

func counting(what string) progressbar.Option {
	return func(bar *progressbar.ProgressBar) {
		progressbar.OptionShowIts()(bar)
		progressbar.OptionSetItsString(what)(bar)
	}
}

var inCodes, inRows, inBytes = counting("codes"), counting("rows"), progressbar.OptionShowBytes(true)
