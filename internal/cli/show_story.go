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
			a.formatTime(v.UpdatedAt), printable(a.lang.name("status", v.State.Status())), printable(a.describeVersion(v, before)))
		return nil
	})
	fmt.Fprintf(w, "\n%s\n", a.lang.say("terminal.header.story"))
	for _, step := range c.Story {
		if step.Kind == lookup.StateSeen {
			fmt.Fprintln(w, versions[step.LifecycleNum])
		} else {
			fmt.Fprintf(w, "\t%s\t\t\t%s\n", a.formatTime(step.At), printable(describeStep(a.lang, step)))
		}
	}
	return err
}

func (a *app) describeVersion(v lookup.Version, before *field.State) string {
	change := a.lang.say("terminal.story.first")
	switch {
	case before != nil:
		change = a.describeChange(before, v)
	case v.LifecycleNum > 1:
		change = a.lang.say("terminal.story.purged")
	}
	if v.State.Imported() {
		return a.lang.say("terminal.story.imported", change)
	}
	return change
}

func (a *app) describeChange(before *field.State, after lookup.Version) string {
	none := a.lang.say("none")
	var changes []string
	for _, name := range after.Changed {
		f := field.ByName(name)
		changes = append(changes, fmt.Sprintf("%s: %s → %s", a.lang.name("field", name),
			cmp.Or(a.shown(before, f), none), cmp.Or(a.shown(after.State, f), none)))
	}
	return strings.Join(changes, "; ")
}

// describeStep tells of a move or a discrepancy.
func describeStep(lang language, s lookup.Step) string {
	place := known.PlaceID{Place: s.Place, Account: s.Account}.String()
	var text string
	switch s.Kind {
	case lookup.Came:
		text = lang.say("terminal.story.came", place)
	case lookup.Left:
		text = lang.say("terminal.story.left", place)
	case lookup.Shipped:
		text = lang.say("terminal.story.shipped") + lang.sayIfAny("terminal.story.from", place)
	default:
		text = lang.say("terminal.story.discrepancy", lang.name("terminal.step", string(s.Kind)), lang.reason(s.Reason)) +
			lang.sayIfAny("terminal.story.in", place)
	}
	if d := s.Document; d != nil {
		named := lang.say("terminal.story.document", d.Title())
		if d.Number == "" {
			named = lang.say("terminal.story.list")
		}
		text += named + lang.sayIfAny("terminal.story.seller", d.Seller) + lang.sayIfAny("terminal.story.buyer", d.Buyer)
	}
	was := strings.Join(lang.reasons(s.Was), lang.say("terminal.story.and"))
	return text + lang.sayIfAny("terminal.story.was", was) + lang.sayIfAny("terminal.story.by", s.By) + afterColon(s.Note)
}

// afterColon returns a text with a colon before it, or nothing for an empty text.
func afterColon(text string) string {
	if text == "" {
		return ""
	}
	return ": " + text
}
