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

	"sverka/internal/code/rules"
	"sverka/internal/history"
	"sverka/internal/postgres"
)

// ChangeCounts counts a day's changes, each under the first of these kinds that it is of.
type ChangeCounts struct {
	Blocked      int `json:"blocked"`
	Retired      int `json:"retired"`
	ChangedHands int `json:"changed_hands"`
	Other        int `json:"other"`
}

// Total returns the number of changes.
func (t ChangeCounts) Total() int { return t.Blocked + t.Retired + t.ChangedHands + t.Other }

type kind struct {
	name  cell
	count *int
	is    func(before, after *history.State) bool
}

func (o Options) kinds(t *ChangeCounts) []kind {
	return []kind{
		{cell{text: o.say("kind.blocked"), look: look(rules.Bad)}, &t.Blocked, func(before, after *history.State) bool {
			return slices.ContainsFunc(after.OGVs, func(authority string) bool { return !slices.Contains(before.OGVs, authority) })
		}},
		{cell{text: o.say("kind.retired"), look: look(rules.Bad)}, &t.Retired, func(before, after *history.State) bool {
			return rules.IsRetired(string(after.Status)) && !rules.IsRetired(string(before.Status))
		}},
		{cell{text: o.say("kind.owner"), look: look(rules.Warn)}, &t.ChangedHands, func(before, after *history.State) bool {
			return before.OwnerINN != after.OwnerINN && before.OwnerINN != "" && after.OwnerINN != ""
		}},
		{cell{text: o.say("kind.other"), look: look(rules.Unknown)}, &t.Other, func(_, _ *history.State) bool { return true }},
	}
}

// Changes writes those that were first seen on the day of the given time, the gravest first.
func Changes(ctx context.Context, w io.Writer, pool *pgxpool.Pool, day time.Time, opts Options) (ChangeCounts, error) {
	var tally ChangeCounts
	year, month, date := day.In(opts.Zone).Date()
	from, kinds, b := time.Date(year, month, date, 0, 0, 0, 0, opts.Zone), opts.kinds(&tally), opts.open(w)

	// It reads the day once to count, and again for each kind, so that it holds none of it.
	err := postgres.Snapshot(ctx, pool, func(tx *postgres.Tx) error {
		pass := func(visit func(kind int, c history.Change)) error {
			return history.Changes(ctx, tx, from, from.AddDate(0, 0, 1), func(c history.Change) {
				visit(slices.IndexFunc(kinds, func(k kind) bool { return k.is(c.Old, c.New) }), c)
			})
		}
		err := pass(func(kind int, _ history.Change) { *kinds[kind].count++ })
		b.table(table{name: opts.say("changes"), rows: tally.Total(), columns: []column{
			{opts.say("changes.kind"), 20},
			{opts.say("code"), 36},
			{opts.say("product"), 42},
			{opts.say("changes.detail"), 70},
			{opts.say("field.status"), 17},
			{opts.say("field.owner_inn"), 19},
			{opts.say("changes.seen_at"), 19},
		}})
		for i, k := range kinds {
			if err == nil && *k.count > 0 {
				err = pass(func(kind int, c history.Change) {
					if kind == i {
						b.row(k.name, cell{text: c.CIS, look: code}, text(c.Product), cell{text: opts.describe(c), look: wrapped},
							text(opts.Lang.Status(string(c.New.Status))), text(string(c.New.OwnerINN)), opts.time(&c.At))
					}
				})
			}
		}
		return err
	})

	var summary [][]cell
	for _, k := range kinds {
		summary = append(summary, []cell{k.name, number(*k.count)})
	}
	summary = append(summary, []cell{{text: opts.say("total"), look: strong}, number(tally.Total())}, nil)
	return tally, cmp.Or(err, b.close(opts.say("changes.title", from.Format("02.01.2006")), append(summary, opts.made()...)))
}

func (o Options) describe(c history.Change) string {
	shown := func(s *history.State, field string) string {
		switch field {
		case "status":
			return o.Lang.Status(string(s.Status))
		case "child":
			return strconv.Itoa(len(s.Child))
		}
		return cmp.Or(s.Field(field), o.say("none"))
	}
	var parts []string
	for _, field := range c.New.Changed(c.Old) {
		parts = append(parts, fmt.Sprintf("%s: %s → %s", o.say("field."+field), shown(c.Old, field), shown(c.New, field)))
	}
	return strings.Join(parts, "; ")
}
