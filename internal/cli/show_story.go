package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"sverka/internal/code/field"
	"sverka/internal/known"
	"sverka/internal/lookup"
)

// describeStory prints one table: the code's versions, and between them its moves and discrepancies.
func (a *app) describeStory(ctx context.Context, w io.Writer, c lookup.Code) error {
	if len(c.Story) == 0 {
		return nil
	}
	versions := map[int]string{}
	err := c.EachVersion(ctx, func(v lookup.Version, before *field.State) error {
		versions[v.LifecycleNum] = fmt.Sprintf("%d\t%s\t%s\t%s\t%s", v.LifecycleNum, a.formatTime(v.FirstSeenAt),
			a.formatTime(v.UpdatedAt), printable(v.State.Status()), printable(describeVersion(v, before)))
		return nil
	})
	fmt.Fprint(w, "\nVERSION\tFIRST SEEN\tLAST SEEN\tSTATUS\tCHANGE\n")
	for _, step := range c.Story {
		if step.Kind == lookup.StateSeen {
			fmt.Fprintln(w, versions[step.LifecycleNum])
		} else {
			fmt.Fprintf(w, "\t%s\t\t\t%s\n", a.formatTime(step.At), printable(describeStep(step)))
		}
	}
	return err
}

func describeVersion(v lookup.Version, before *field.State) string {
	change := "first answer"
	switch {
	case before != nil:
		change = describeChange(before, v)
	case v.LifecycleNum > 1:
		change = "earlier versions were purged"
	}
	if v.State.Imported() {
		return "imported: " + change
	}
	return change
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

// describeStep tells of a move or a discrepancy.
func describeStep(s lookup.Step) string {
	place := known.PlaceID{Place: s.Place, Account: s.Account}.String()
	var text string
	switch s.Kind {
	case lookup.Came:
		text = "came to " + place
	case lookup.Left:
		text = "left " + place
	case lookup.Shipped:
		text = "shipped" + labeled(" from ", place)
	default:
		text = fmt.Sprintf("discrepancy %s: %s", s.Kind, s.Reason) + labeled(" in ", place)
	}
	if d := s.Document; d != nil {
		text += ", document " + d.Title() + labeled(" from ", d.Seller) + labeled(" to ", d.Buyer)
	}
	return text + labeled(", was ", strings.Join(reasonNames(s.Was), " and ")) + labeled(", by ", s.By) + labeled(": ", s.Note)
}

// labeled returns a value with its label before it, or nothing for an empty value.
func labeled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + value
}
