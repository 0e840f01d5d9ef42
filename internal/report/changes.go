package report

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/roster"
)

// ChangeCounts counts a day's changes, each under the first of these kinds that matches it.
type ChangeCounts struct {
	Blocked      int `json:"blocked"`
	Retired      int `json:"retired"`
	OwnerChanged int `json:"changed_hands"`
	Other        int `json:"other"`
}

// Total returns the number of changes.
func (t ChangeCounts) Total() int { return t.Blocked + t.Retired + t.OwnerChanged + t.Other }

type kind struct {
	name    cell
	count   *int
	matches func(before, after *field.State) bool
}

func (o Options) kinds(t *ChangeCounts) []kind {
	name := func(text string, colour rules.Verdict) cell { return cell{text: text, style: style(colour)} }
	return []kind{
		{name(o.say("kind.blocked"), rules.Bad), &t.Blocked, becameBlocked},
		{name(o.say("kind.retired"), rules.Bad), &t.Retired, becameRetired},
		{name(o.say("kind.owner"), rules.Warn), &t.OwnerChanged, changedOwner},
		{name(o.say("kind.other"), rules.Unknown), &t.Other, func(_, _ *field.State) bool { return true }},
	}
}

// becameBlocked reports whether an authority has blocked the code that did not block it before.
func becameBlocked(before, after *field.State) bool {
	for _, authority := range after.List(field.OGVs) {
		if !slices.Contains(before.List(field.OGVs), authority) {
			return true
		}
	}
	return false
}

func becameRetired(before, after *field.State) bool {
	return rules.IsRetired(after.Status()) && !rules.IsRetired(before.Status())
}

func changedOwner(before, after *field.State) bool {
	was, is := before.Text(field.OwnerINN), after.Text(field.OwnerINN)
	return was != is && was != "" && is != ""
}

// Changes writes the accounts' changes that were first seen on the day of the given time, the most serious first.
func Changes(
	ctx context.Context, w io.Writer, pool *pgxpool.Pool, accounts roster.Set, day time.Time, opts Options,
) (ChangeCounts, error) {
	var counts ChangeCounts
	year, month, date := day.In(opts.Zone).Date()
	from := time.Date(year, month, date, 0, 0, 0, 0, opts.Zone)
	kinds := opts.kinds(&counts)
	b := opts.newWriter(w)

	// The day is read once to count and again for each kind, so that no change is held in memory.
	err := postgres.Snapshot(ctx, pool, func(tx *postgres.Tx) error {
		scan := func(visit func(kind int, c history.Change)) error {
			return history.Changes(ctx, tx, accounts, from, from.AddDate(0, 0, 1), func(c history.Change) {
				visit(slices.IndexFunc(kinds, func(k kind) bool { return k.matches(c.Old, c.New) }), c)
			})
		}
		if err := scan(func(kind int, _ history.Change) { *kinds[kind].count++ }); err != nil {
			return err
		}
		b.table(table{name: opts.say("changes"), rows: counts.Total(), columns: []column{
			{opts.say("changes.kind"), 20},
			{opts.say("code"), 36},
			{opts.say("product"), 42},
			{opts.say("changes.detail"), 70},
			{opts.say("field.status"), 17},
			{opts.say("field.owner_inn"), 19},
			{opts.say("changes.seen_at"), 19},
			opts.specialStateColumn(),
		}})
		for i, k := range kinds {
			if *k.count == 0 {
				continue
			}
			err := scan(func(kind int, c history.Change) {
				if kind == i {
					b.row(opts.changeCells(k, c)...)
				}
			})
			if err != nil {
				return err
			}
		}
		return nil
	})

	var summary [][]cell
	for _, k := range kinds {
		summary = append(summary, []cell{k.name, number(*k.count)})
	}
	summary = append(summary, []cell{{text: opts.say("total"), style: bold}, number(counts.Total())}, nil)
	summary = append(summary, opts.footer()...)
	title := opts.say("changes.title", from.Format("02.01.2006"))
	return counts, cmp.Or(err, b.close(title, summary))
}

func (o Options) changeCells(k kind, c history.Change) []cell {
	return []cell{
		k.name,
		{text: c.CIS, style: code},
		text(c.Product),
		{text: o.describe(c), style: wrapped},
		text(o.Lang.Value("status", c.New.Status())),
		text(c.New.Text(field.OwnerINN)),
		o.time(&c.At),
		o.specialState(c.New.Text(field.StatusEx)),
	}
}

// describe lists the fields that changed, each with its old and its new value.
func (o Options) describe(c history.Change) string {
	shown := func(s *field.State, f *field.Field) string {
		switch {
		case f == field.OGVs.Field && s.Len(f) > 0:
			var authorities []string
			for _, name := range s.List(field.OGVs) {
				authorities = append(authorities, o.Lang.Value(f.Name, name))
			}
			return strings.Join(authorities, ", ")
		case f.Kind == field.Codes:
			return strconv.Itoa(s.Len(f))
		case f.Kind.IsFlag():
			return o.say("field.value." + cmp.Or(s.Format(f), "false"))
		case f.Kind == field.OptionalBool:
			return o.say("field.value." + cmp.Or(s.Format(f), "absent"))
		case f.Kind == field.Dates && s.Len(f) > 0:
			return strings.Join(s.List(field.List{Field: f}), ", ")
		case f.Kind == field.Sale && s.Format(f) != "":
			return o.say("field.value.sale", s.Sale(field.Counts{Field: f}).Shown()...)
		}
		return cmp.Or(o.Lang.Value(f.Name, s.Format(f)), o.say("none"))
	}
	var parts []string
	for _, name := range c.New.Changed(c.Old) {
		f := field.ByName(name)
		parts = append(parts, fmt.Sprintf("%s: %s → %s", o.say("field."+name), shown(c.Old, f), shown(c.New, f)))
	}
	return strings.Join(parts, "; ")
}
