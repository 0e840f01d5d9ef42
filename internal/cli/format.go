package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// printable replaces control characters, so that text from outside cannot control the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}

// count returns "1 code" or "1,000 codes".
func count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return numbers.Sprintf("%d %s", n, noun)
}

// formatTime shows a time in recheck.timezone.
func (a *app) formatTime(t time.Time) string {
	return a.lang.Lang.Time(t.In(a.settings.Recheck.Timezone.Location))
}

// parseTime reads a flag's time, in recheck.timezone unless it names a zone. "" is the zero time.
func (a *app) parseTime(flag, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if t, ok := a.settings.Recheck.Timezone.Parse(text); ok {
		return t, nil
	}
	return time.Time{}, usage("terminal.error.not_time", flag, strconv.Quote(text))
}

// roundDuration rounds a duration to what a person cares about.
func roundDuration(d time.Duration) time.Duration {
	if d < 10*time.Second {
		return d.Round(10 * time.Millisecond)
	}
	return d.Round(time.Second)
}

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

// formatSeconds writes a length of time in its two largest units.
func formatSeconds(seconds float64) string { return english.Lang.Age(seconds) }

// labelled writes a label and a text, which it wraps to further lines that start with indent.
// A command in backticks stays on one line, so that it can be copied.
func labelled(w io.Writer, label, indent, text string) {
	const width = 86
	line := ""
	for word := range strings.FieldsSeq(text) {
		isInCommand := strings.Count(line, "`")%2 == 1
		if line != "" && !isInCommand && utf8.RuneCountInString(line+word) > width {
			fmt.Fprintln(w, label+line)
			label = indent
			line = ""
		}
		line += printable(word) + " "
	}
	fmt.Fprintln(w, label+line)
}
