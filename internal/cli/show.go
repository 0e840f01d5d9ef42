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
	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/known"
	"sverka/internal/lookup"
	"sverka/internal/report/words"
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
			return usagef("%v; a valid code looks like %s", err, cis.Example)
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
			a.note("If this is a beer code that lost its GS, `sverka check` finds that out.")
		}
		if errors.Is(err, lookup.ErrUnknown) {
			return fmt.Errorf("%s is not known here: queue it with `sverka add`", code.CIS)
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
	line := func(name, value string) {
		if value != "" {
			fmt.Fprintf(w, "%s\t%s\n", name, printable(value))
		}
	}
	line("code", c.CIS)
	verdict := string(c.Verdict)
	if len(c.Reasons) > 0 {
		verdict += ": " + strings.Join(reasonNames(c.Reasons), ", ")
	}
	line("verdict", verdict)
	if c.Doubt != "" && c.AgeSeconds != nil {
		line("doubt", c.Doubt+"; the state below is "+formatSeconds(float64(*c.AgeSeconds))+" old")
	} else {
		line("doubt", c.Doubt)
	}
	for _, d := range c.Discrepancies {
		text := fmt.Sprintf("%s, since %s", d.Reason, a.formatTime(d.Since))
		if d.Accepted {
			text += ", accepted"
		}
		line("discrepancy", text)
	}
	switch {
	case c.State == nil && c.PurgedVersions > 0:
		line("status", "not known for that time")
	case c.State == nil:
		line("status", "no answer yet")
	default:
		var info struct{ ProductName string }
		_ = json.Unmarshal(c.Info, &info) // Any field may be of any type.
		line("product", info.ProductName)
		for _, f := range field.All {
			line(f.Name, shown(c.State, f))
		}
	}
	if c.Place != "" {
		place := known.PlaceID{Place: c.Place, Account: c.PlaceAccount}
		line("place", place.String()+", since "+a.formatTime(*c.PlaceSince)+labeled(", in the box ", c.PlaceBox))
	}
	line("account", c.Account)
	line("added", a.formatTime(c.AddedAt))
	line("ref", c.Ref)
	line("record", a.describeRecord(c))
	if c.PurgedVersions > 0 {
		line("history", count(c.PurgedVersions, "earlier version")+" purged")
	}
	return a.describeStory(ctx, w, c)
}

func (a *app) describeRecord(c lookup.Code) string {
	text := c.RecordStatus
	if c.Forgotten {
		text += ", forgotten"
	} else if c.RecordStatus == "NEW" {
		text += ", due from " + a.formatTime(*c.ScheduledAt)
	}
	if c.Cause != "" {
		text += strings.TrimSuffix(fmt.Sprintf(", after %s: %s: %s", count(c.Attempts, "attempt"), c.Cause, c.Detail), ": ")
	}
	return text
}

// shown returns a field's value in the form for people to read.
func shown(s *field.State, f *field.Field) string {
	switch {
	case s.Format(f) == "":
		return ""
	case f.Kind == field.Codes:
		return count(s.Len(f), "code")
	case f.Kind == field.Dates:
		return strings.Join(s.List(field.List{Field: f}), ", ")
	case f.Kind == field.Sale:
		return words.English.Say("field.value.sale", s.Sale(field.Counts{Field: f}).Shown()...)
	}
	return s.Format(f)
}
