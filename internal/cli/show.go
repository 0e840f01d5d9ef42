package cli

import (
	"cmp"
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
	"sverka/internal/lookup"
	"sverka/internal/report/words"
)

func (a *app) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show CODE",
		Short: "Print a code's state and history",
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
		known, err := a.cases().Show(ctx, operator(), code.AsTyped(args[0]), at)
		if err != nil && !errors.Is(err, lookup.ErrUnknown) {
			return err
		}
		if cis.MayBeBeer(code.CIS) && (known.State == nil || known.State.Status() == api.StatusNotFound) {
			a.note("If this is a beer code that lost its GS, `sverka check` finds that out.")
		}
		if errors.Is(err, lookup.ErrUnknown) {
			return fmt.Errorf("%s is not known here: queue it with `sverka add`", code.CIS)
		}
		if a.json {
			return known.WriteJSON(ctx, a.stdout)
		}
		var text strings.Builder
		if err := a.describeCode(ctx, &text, known); err != nil {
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
		place := c.Place + ", since " + a.formatTime(*c.PlaceSince)
		if c.PlaceBox != "" {
			place += ", in the box " + c.PlaceBox
		}
		line("place", place)
	}
	line("account", c.Account)
	line("added", a.formatTime(c.AddedAt))
	line("ref", c.Ref)
	line("record", a.describeRecord(c))
	if c.PurgedVersions > 0 {
		line("history", count(c.PurgedVersions, "earlier version")+" purged")
	}
	return a.describeVersions(ctx, w, c)
}

func (a *app) describeVersions(ctx context.Context, w io.Writer, c lookup.Code) error {
	return c.EachVersion(ctx, func(v lookup.Version, before *field.State) error {
		change := "first answer"
		if v.LifecycleNum > 1 {
			change = "earlier versions were purged"
		}
		if before == nil {
			fmt.Fprint(w, "\nVERSION\tFIRST SEEN\tLAST SEEN\tSTATUS\tCHANGE\n")
		} else {
			change = describeChange(before, v)
		}
		if v.State.Imported() {
			change = "imported: " + change
		}
		fmt.Fprintf(w, "%d\t%s\t%s\t%s\t%s\n", v.LifecycleNum, a.formatTime(v.FirstSeenAt),
			a.formatTime(v.UpdatedAt), printable(v.State.Status()), printable(change))
		return nil
	})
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

func describeChange(before *field.State, after lookup.Version) string {
	var changes []string
	for _, name := range after.Changed {
		f := field.ByName(name)
		changes = append(changes, fmt.Sprintf("%s: %s → %s", name,
			cmp.Or(shown(before, f), "none"), cmp.Or(shown(after.State, f), "none")))
	}
	return strings.Join(changes, "; ")
}
