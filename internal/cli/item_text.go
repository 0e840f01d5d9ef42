package cli

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"sverka/internal/check"
	"sverka/internal/code/rules"
)

// itemText writes the lines of a check as text. There may be millions, so it looks the usual words up once.
type itemText struct {
	lang     language
	verdicts map[rules.Verdict]string // padded to one width
	// beforeBox and afterBox stand around the code of the box that a line was found in.
	beforeBox, afterBox string
}

func newItemText(lang language) itemText {
	t := itemText{lang: lang, verdicts: map[rules.Verdict]string{}}
	width := 0
	for _, v := range rules.Verdicts {
		width = max(width, utf8.RuneCountInString(lang.name("verdict", string(v))))
	}
	for _, v := range rules.Verdicts {
		name := lang.name("verdict", string(v))
		t.verdicts[v] = name + padding(name, width)
	}
	t.beforeBox, t.afterBox, _ = strings.Cut(lang.Say("terminal.in_box"), "{0}")
	return t
}

func (t itemText) describe(item check.Item) string {
	names := t.lang.reasons(item.Reasons)
	for i, reason := range item.Reasons {
		if value := t.reasonValue(item, reason); value != "" {
			names[i] += " (" + value + ")"
		}
	}
	why := t.lang.list(names)
	if item.Detail != "" {
		why = strings.TrimPrefix(why+": "+t.lang.message(item.Message, item.Detail), ": ")
	}
	if slices.Contains(item.Reasons, rules.NotChecked) && item.AgeSeconds != nil {
		why += t.lang.say("terminal.check.was", t.lang.name("status", string(item.Status)), t.age(*item.AgeSeconds))
	}
	if item.Box != "" {
		why = strings.TrimSpace(why + t.beforeBox + item.Box + t.afterBox)
	}
	where := t.position(check.Position{File: item.File, Sheet: item.Sheet, Line: item.Line})
	line := padding(where, 6) + printable(where) + "  " + t.verdicts[item.Verdict] + "  " +
		printable(item.CIS) + padding(item.CIS, 31) + "  " + printable(why)
	return strings.TrimRight(line, " ")
}

// padding returns the spaces that a text lacks to fill a width.
func padding(text string, width int) string {
	return strings.Repeat(" ", max(0, width-utf8.RuneCountInString(text)))
}

// reasonValue returns the value that a reason is about, where the line does not show it otherwise.
func (t itemText) reasonValue(item check.Item, reason rules.Reason) string {
	switch reason {
	case rules.WrongOwner:
		return string(item.OwnerINN)
	case rules.Duplicate:
		if item.First != nil {
			return t.lang.say("terminal.check.first", t.position(*item.First))
		}
	case rules.UnknownStatus:
		return string(item.Status)
	case rules.SpecialState:
		return t.lang.name("status_ex", item.StatusEx)
	case rules.BadContents, rules.ContentsUnknown:
		return t.lang.list(t.lang.reasons(rules.SetOf(item.Inside...).Only(reason.Verdict()).List()))
	}
	return ""
}

func (t itemText) age(seconds int) string {
	if t.lang.isEnglish() {
		return (time.Duration(seconds) * time.Second).String()
	}
	return t.lang.Lang.Age(float64(seconds))
}

func (t itemText) position(p check.Position) string {
	where := strconv.Itoa(p.Line)
	for _, part := range []string{p.Sheet, t.lang.withInputName(p.File)} {
		if part != "" {
			where = part + ":" + where
		}
	}
	return where
}
