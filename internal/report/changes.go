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
	"sverka/internal/reconcile"
	"sverka/internal/roster"
)

// ChangeCounts counts a day's changes, each under the first of these kinds that matches it.
type ChangeCounts struct {
	SoldUnfit    int `json:"sold_unfit"`
	Blocked      int `json:"blocked"`
	Retired      int `json:"retired"`
	OwnerChanged int `json:"changed_hands"`
	Other        int `json:"other"`
}

// Total returns the number of changes.
func (t ChangeCounts) Total() int {
	return t.SoldUnfit + t.Blocked + t.Retired + t.OwnerChanged + t.Other
}

type kind struct {
	name    cell
	count   *int
	matches func(change) bool
}

func (o Options) kinds(t *ChangeCounts) []kind {
	name := func(text string, colour rules.Verdict) cell { return cell{text: text, style: style(colour)} }
	return []kind{
		{name(o.say("kind.sold_unfit"), rules.Bad), &t.SoldUnfit, func(c change) bool { return c.unfit != nil }},
		{name(o.say("kind.blocked"), rules.Bad), &t.Blocked, becameBlocked},
		{name(o.say("kind.retired"), rules.Warn), &t.Retired, becameRetired},
		{name(o.say("kind.owner"), rules.Warn), &t.OwnerChanged, changedOwner},
		{name(o.say("kind.other"), rules.Unknown), &t.Other, func(change) bool { return true }},
	}
}

// A change has its discrepancy if it is an unfit sale.
type change struct {
	history.Change
	unfit *reconcile.Discrepancy
}

// unfitSales are the discrepancies sold_unfit by their codes, with the accepted ones.
type unfitSales map[string]*reconcile.Discrepancy

func readUnfitSales(ctx context.Context, pool *pgxpool.Pool, accounts roster.Set) (unfitSales, error) {
	sales := unfitSales{}
	filter := reconcile.Filter{Reasons: []rules.Reason{rules.SoldUnfit}, Accounts: accounts, Accepted: true}
	return sales, reconcile.Read(ctx, pool, filter, func(v *reconcile.View) error {
		return v.Each(ctx, func(d reconcile.Discrepancy) error {
			sales[d.CIS] = &d
			return nil
		})
	})
}

func (s unfitSales) addTo(c history.Change) change {
	if d := s[c.CIS]; d != nil && d.Version == c.Version {
		return change{c, d}
	}
	return change{Change: c}
}

// becameBlocked reports whether an authority has blocked the code that did not block it before.
func becameBlocked(c change) bool {
	for _, authority := range c.New.List(field.OGVs) {
		if !slices.Contains(c.Old.List(field.OGVs), authority) {
			return true
		}
	}
	return false
}

func becameRetired(c change) bool {
	return rules.IsRetired(c.New.Status()) && !rules.IsRetired(c.Old.Status())
}

func changedOwner(c change) bool {
	was, is := c.Old.Text(field.OwnerINN), c.New.Text(field.OwnerINN)
	return was != is && was != "" && is != ""
}

// Changes writes the accounts' changes that were first seen on the day of the given time, the most serious first.
func Changes(
	ctx context.Context, w io.Writer, pool *pgxpool.Pool, accounts roster.Set, day time.Time, opts Options,
) (ChangeCounts, error) {
	var counts ChangeCounts
	sales, err := readUnfitSales(ctx, pool, accounts)
	if err != nil {
		return counts, err
	}
	year, month, date := day.In(opts.Zone).Date()
	from := time.Date(year, month, date, 0, 0, 0, 0, opts.Zone)
	kinds := opts.kinds(&counts)
	b := opts.newWriter(w)

	// The day is read once to count and again for each kind, so that no change is held in memory.
	err = postgres.Snapshot(ctx, pool, func(tx *postgres.Tx) error {
		scan := func(visit func(kind int, c change)) error {
			return history.Changes(ctx, tx, accounts, from, from.AddDate(0, 0, 1), func(stored history.Change) {
				c := sales.addTo(stored)
				visit(slices.IndexFunc(kinds, func(k kind) bool { return k.matches(c) }), c)
			})
		}
		if err := scan(func(kind int, _ change) { *kinds[kind].count++ }); err != nil {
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
			err := scan(func(kind int, c change) {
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

func (o Options) changeCells(k kind, c change) []cell {
	details := o.describe(c.Change)
	if d := c.unfit; d != nil {
		details = fmt.Sprintf("%s: %s. %s", d.PlaceID(), o.whyUnfit(*d), details)
	}
	return []cell{
		k.name,
		{text: c.CIS, style: code},
		text(c.Product),
		{text: details, style: wrapped},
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
