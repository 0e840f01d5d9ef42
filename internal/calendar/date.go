package calendar

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The SQL function sverka.time_of has the same two patterns, so that the views and the rules read a date alike.
var (
	dayFirst    = regexp.MustCompile(`^([0-9]{1,2})[.]([0-9]{1,2})[.]([0-9]{4})`)
	datePattern = regexp.MustCompile(`^([0-9]{4})-(0?[1-9]|1[0-2])-(0?[1-9]|[12][0-9]|3[01])` +
		`(?:[T ]([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9])(?:[.,]([0-9]+))?)?` +
		`(?: ?(?:Z|UTC|GMT|([+-])([01][0-9]|2[0-3])(?::?([0-5][0-9]))?))?)?$`)
)

// ParseDate reads a date in an answer. The registry's times are in UTC unless they name a zone.
func ParseDate(text string) (time.Time, bool) {
	const usual = "2006-01-02T15:04:05.000Z"
	if len(text) == len(usual) && text[0] != '0' && text[len(usual)-1] == 'Z' {
		if t, err := time.Parse(time.RFC3339, text); err == nil {
			return t, true
		}
	}
	part := datePattern.FindStringSubmatch(dayFirst.ReplaceAllString(strings.Trim(text, " \t\r\n"), "$3-$2-$1"))
	if part == nil {
		return time.Time{}, false
	}
	number := func(text string) int {
		n, _ := strconv.Atoi(text) // A part that is left out is 0.
		return n
	}
	year, month, day := number(part[1]), time.Month(number(part[2])), number(part[3])
	microseconds := number((part[7] + "000000")[:6]) // PostgreSQL keeps no more.
	t := time.Date(year, month, day, number(part[4]), number(part[5]), number(part[6]), microseconds*1000, time.UTC)
	if year == 0 || t.Month() != month {
		return time.Time{}, false
	}
	offset := time.Duration(number(part[8]+part[9]))*time.Hour + time.Duration(number(part[8]+part[10]))*time.Minute
	return t.Add(-offset), true
}
