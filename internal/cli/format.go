package cli

import (
	"fmt"
	"io"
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
	return t.In(a.settings.Recheck.Timezone.Location).Format("2006-01-02 15:04:05 MST")
}

// parseTime reads a flag's time, in recheck.timezone unless it names a zone. "" is the zero time.
func (a *app) parseTime(flag, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if t, ok := a.settings.Recheck.Timezone.Parse(text); ok {
		return t, nil
	}
	return time.Time{}, usagef("%s %q is not a time: write it as 2026-12-25, 25.12.2026 09:30 or 2026-12-25T09:30:00+03:00",
		flag, text)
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
func formatSeconds(seconds float64) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	switch n := max(0, int(seconds+0.5)); {
	case n < minute:
		return fmt.Sprintf("%ds", n)
	case n < hour:
		return fmt.Sprintf("%dm%02ds", n/minute, n%minute)
	case n < 2*day:
		return fmt.Sprintf("%dh%02dm", n/hour, n%hour/minute)
	default:
		return fmt.Sprintf("%dd%02dh", n/day, n%day/hour)
	}
}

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
