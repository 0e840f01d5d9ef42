package words

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A locale is how a language writes numbers and times.
type locale struct {
	numbers *message.Printer
	// form returns which of a noun's forms follows a number.
	form func(n int) int
	// date is a layout of package time. The others are formats for a length of time, by its largest unit.
	date, seconds, minutes, hours, days string
}

var locales = map[Lang]locale{
	English: {message.NewPrinter(language.English), englishForm, time.DateOnly, "%ds", "%dm%02ds", "%dh%02dm", "%dd%02dh"},
	Russian: {message.NewPrinter(language.Russian), russianForm, "02.01.2006", "%d с", "%d мин %d с", "%d ч %d мин", "%d дн. %d ч"},
}

// englishForm chooses from code|codes.
func englishForm(n int) int {
	if n == 1 {
		return 0
	}
	return 1
}

// russianForm chooses from код|кода|кодов.
func russianForm(n int) int {
	isTeen := n%100/10 == 1
	switch last := n % 10; {
	case last == 1 && !isTeen:
		return 0
	case last >= 2 && last <= 4 && !isTeen:
		return 1
	}
	return 2
}

// Format returns a key's text, with the values in place of {0}, {1} and so on. It writes an int as Number does.
// A place such as {0 code|codes} or {0 код|кода|кодов} also gives the noun in the form that the number needs. The page cannot do that.
func (l Lang) Format(key string, values ...any) string {
	var text strings.Builder
	for rest := l.Say(key); rest != ""; {
		var before, place string
		before, rest, _ = strings.Cut(rest, "{")
		place, rest, _ = strings.Cut(rest, "}")
		text.WriteString(before)
		index, nouns, _ := strings.Cut(place, " ")
		if i, err := strconv.Atoi(index); err == nil && i < len(values) {
			text.WriteString(l.formatValue(values[i], nouns))
		}
	}
	return text.String()
}

func (l Lang) formatValue(value any, nouns string) string {
	switch value := value.(type) {
	case string:
		return value
	case int:
		if nouns != "" {
			return l.Number(value) + " " + strings.Split(nouns, "|")[locales[l].form(value)]
		}
		return l.Number(value)
	}
	return fmt.Sprint(value)
}

// Number writes a number with its thousands set apart.
func (l Lang) Number(n int) string { return locales[l].numbers.Sprint(n) }

// Date writes the day of a time.
func (l Lang) Date(t time.Time) string { return t.Format(locales[l].date) }

// Time writes a time with its zone.
func (l Lang) Time(t time.Time) string {
	return l.Date(t) + " " + t.Format(time.TimeOnly) + " " + l.Value("zone", t.Format("MST"))
}

// Age writes a length of time in its two largest units.
func (l Lang) Age(seconds float64) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	formats := locales[l]
	switch n := max(0, int(seconds+0.5)); {
	case n < minute:
		return fmt.Sprintf(formats.seconds, n)
	case n < hour:
		return fmt.Sprintf(formats.minutes, n/minute, n%minute)
	case n < 2*day:
		return fmt.Sprintf(formats.hours, n/hour, n%hour/minute)
	default:
		return fmt.Sprintf(formats.days, n/day, n%day/hour)
	}
}
