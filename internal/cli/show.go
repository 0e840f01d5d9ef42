package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"sverka/api"
	"sverka/internal/calendar"
	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/known"
	"sverka/internal/lookup"
)

func (a *app) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show CODE",
		Short: "Print a code's state, its place and its whole story",
		Example: `  sverka show '` + cis.Example + `'
  sverka show --at 2026-12-01 --json '` + cis.Example + `'`,
		Args: cobra.ExactArgs(1),
	}
	var (
		parser cis.Parser
		atText string
	)
	serialLengthFlag(cmd, &parser)
	cmd.Flags().StringVar(&atText, "at", "", "show it as it was known at `TIME`")

	cmd.RunE = a.withCases(func(ctx context.Context, args []string) error {
		code, err := parser.Parse(args[0])
		if err != nil {
			return usage("terminal.error.not_code", err, cis.Example)
		}
		at, err := a.parseTime("--at", atText)
		if err != nil {
			return err
		}
		found, err := a.cases().Show(ctx, operator(), code.AsTyped(args[0]), at)
		if err != nil && !errors.Is(err, lookup.ErrUnknown) {
			return err
		}
		if cis.MayBeBeer(code.CIS) && (found.State == nil || found.State.Status() == api.StatusNotFound) {
			a.notify("terminal.show.beer")
		}
		if errors.Is(err, lookup.ErrUnknown) {
			return worded("terminal.error.unknown_code", code.CIS)
		}
		if a.json {
			return found.WriteJSON(ctx, a.stdout)
		}
		var text strings.Builder
		if err := a.describeCode(ctx, &text, found); err != nil {
			return err
		}
		return a.print(nil, func(w io.Writer) { fmt.Fprint(w, text.String()) })
	})
	return cmd
}

func (a *app) describeCode(ctx context.Context, w io.Writer, c lookup.Code) error {
	lang := a.lang
	line := func(label, value string) {
		if value != "" {
			fmt.Fprintf(w, "%s\t%s\n", label, printable(value))
		}
	}
	line(lang.say("terminal.label.code"), c.CIS)
	line(lang.say("terminal.label.verdict"), lang.name("verdict", string(c.Verdict))+afterColon(lang.list(lang.reasons(c.Reasons))))
	line(lang.say("terminal.label.doubt"), describeDoubt(lang, c))
	for _, d := range c.Discrepancies {
		text := lang.say("place.since", lang.reason(d.Reason), a.formatTime(d.Since))
		if d.Accepted {
			text += lang.say("terminal.show.accepted")
		}
		line(lang.say("terminal.label.discrepancy"), text)
	}
	switch {
	case c.State == nil && c.PurgedVersions > 0:
		line(lang.name("field", "status"), lang.say("terminal.show.not_known"))
	case c.State == nil:
		line(lang.name("field", "status"), lang.say("terminal.show.no_answer"))
	default:
		var info struct{ ProductName string }
		_ = json.Unmarshal(c.Info, &info) // Any field may be of any type.
		line(lang.say("terminal.label.product"), info.ProductName)
		for _, f := range field.All {
			line(lang.name("field", f.Name), a.shown(c.State, f))
		}
	}
	if c.Place != "" {
		place := known.PlaceID{Place: c.Place, Account: c.PlaceAccount}
		text := lang.say("place.since", place, a.formatTime(*c.PlaceSince)) + lang.sayIfAny("terminal.show.box", c.PlaceBox)
		line(lang.say("terminal.label.place"), text)
	}
	line(lang.say("terminal.label.account"), c.Account)
	line(lang.say("terminal.label.added"), a.formatTime(c.AddedAt))
	line(lang.say("terminal.label.ref"), c.Ref)
	line(lang.say("terminal.label.record"), a.describeRecord(c))
	if c.PurgedVersions > 0 {
		line(lang.say("terminal.label.history"), lang.say("terminal.show.purged", c.PurgedVersions))
	}
	return a.describeStory(ctx, w, c)
}

func describeDoubt(lang language, c lookup.Code) string {
	if c.Doubt == "" {
		return ""
	}
	doubt := lang.message(c.Message, c.Doubt)
	if c.AgeSeconds == nil {
		return doubt
	}
	return lang.say("terminal.show.doubt", doubt, lang.Lang.Age(float64(*c.AgeSeconds)))
}

func (a *app) describeRecord(c lookup.Code) string {
	text := a.lang.name("terminal.record", c.RecordStatus)
	if c.Forgotten {
		text += a.lang.say("terminal.show.forgotten")
	} else if c.RecordStatus == "NEW" {
		text += a.lang.say("terminal.show.due", a.formatTime(*c.ScheduledAt))
	}
	if c.Cause != "" {
		text += a.lang.say("terminal.show.failed", c.Attempts, a.lang.name("message.cause", c.Cause))
		if a.lang.isEnglish() { // The detail is for the administrator, and has no translation.
			text += afterColon(c.Detail)
		}
	}
	return text
}

// shown returns a field's value in the form for people to read.
func (a *app) shown(s *field.State, f *field.Field) string {
	each := func(say func(string) string) (texts []string) {
		for _, value := range s.List(field.List{Field: f}) {
			texts = append(texts, say(value))
		}
		return texts
	}
	switch value := s.Format(f); {
	case value == "":
		return ""
	case f.Kind == field.Codes:
		return a.lang.say("terminal.show.codes", s.Len(f))
	case f.Kind == field.Date:
		return a.shownDate(value)
	case f.Kind == field.Dates:
		return strings.Join(each(a.shownDate), ", ")
	case f.Kind == field.Sale:
		return a.lang.Say("field.value.sale", s.Sale(field.Counts{Field: f}).Shown()...)
	case f.Kind.IsFlag(), f.Kind == field.OptionalBool:
		return a.lang.name("field.value", value)
	case f.Kind == field.Words && !a.lang.isEnglish():
		return strings.Join(each(func(word string) string { return a.lang.name(f.Name, word) }), ", ")
	default:
		return a.lang.name(f.Name, value)
	}
}

// shownDate returns a date of the registry's. English prints it as it came.
func (a *app) shownDate(text string) string {
	if t, isReadable := calendar.ParseDate(text); isReadable && !a.lang.isEnglish() {
		return a.formatTime(t)
	}
	return text
}
