package report

import (
	"cmp"
	"context"
	"io"

	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/reconcile"
	"sverka/internal/report/words"
)

// StockAdvice says what to do about a discrepancy.
func StockAdvice(reason rules.Reason, lang words.Lang) string {
	return lang.Say("stock.advice." + string(reason))
}

// Discrepancies writes the summary, the counts by place and by product, and the codes.
func Discrepancies(ctx context.Context, w io.Writer, v *reconcile.View, s reconcile.Summary, opts Options) error {
	products, err := v.Products(ctx)
	if err != nil {
		return err
	}
	b := opts.newWriter(w)
	opts.placesTable(b, s)
	b.table(table{name: opts.say("stock.products"), rows: len(products), xlsxOnly: true, columns: []column{
		{opts.say("reasons"), 40}, {opts.say("product"), 60}, {opts.say("field.gtin"), 18}, {opts.say("codes"), 10},
	}})
	rows := 0
	for _, p := range products {
		b.row(opts.discrepancyReason(p.Reason), text(p.Product), text(p.GTIN), number(p.Codes))
		rows += p.Codes
	}
	columns := []column{
		{opts.say("place"), 24},
		{opts.say("reasons"), 40},
		{opts.say("code"), 36},
		{opts.say("product"), 42},
		{opts.say("advice"), 70},
		{opts.say("stock.since"), 17},
		{opts.say("field.status"), 17},
		{opts.say("field.owner_inn"), 15},
		{opts.say("field.gtin"), 17},
		{opts.say("place.box"), 24},
		{opts.say("stock.accepted"), 50},
		opts.specialStateColumn(),
	}
	b.table(table{name: opts.say("codes"), rows: rows, columns: columns})
	err = v.EachWithSpecialState(ctx, func(d reconcile.Discrepancy, statusEx string) {
		accepted := ""
		if d.AcceptedAt != nil {
			accepted = d.AcceptedAt.In(opts.Zone).Format("02.01.2006") + ", " + d.AcceptedBy + ": " + d.Note
		}
		b.row(
			opts.place(d.PlaceID()),
			opts.discrepancyReason(d.Reason),
			cell{text: d.CIS, style: code},
			text(d.Product),
			text(StockAdvice(d.Reason, opts.Lang)),
			opts.time(&d.Since),
			text(opts.Lang.Value("status", d.Status)),
			text(d.OwnerINN),
			text(d.GTIN),
			cell{text: d.Box, style: code},
			text(accepted),
			opts.specialState(statusEx),
		)
	})
	return cmp.Or(err, b.close(opts.say("stock.title"), opts.discrepancySummary(s)))
}

func (o Options) placesTable(b writer, s reconcile.Summary) {
	groups := s.Groups
	loadedAt := map[known.PlaceID]cell{}
	listed := map[known.PlaceID]bool{}
	for _, g := range groups {
		listed[g.PlaceID()] = true
	}
	for _, p := range s.Places {
		loadedAt[p.PlaceID] = o.time(p.LoadedAt)
		if !listed[p.PlaceID] {
			groups = append(groups, reconcile.Group{Place: p.Place, Account: p.Account})
		}
	}
	b.table(table{name: o.say("stock.places"), rows: len(groups), xlsxOnly: true, columns: []column{
		{o.say("place"), 28},
		{o.say("reasons"), 46},
		{o.say("codes"), 10},
		{o.say("stock.oldest"), 22},
		{o.say("stock.accepted"), 20},
		{o.say("stock.loaded_at"), 22},
	}})
	for _, g := range groups {
		b.row(
			o.place(g.PlaceID()),
			o.discrepancyReason(g.Reason),
			number(g.Open),
			o.time(g.Oldest),
			number(g.Accepted),
			loadedAt[g.PlaceID()],
		)
	}
}

func (o Options) discrepancySummary(s reconcile.Summary) [][]cell {
	rows := [][]cell{{{text: o.say("stock.open"), style: bold}, number(s.Open)}, nil}
	if s.Outage {
		rows = append(rows, []cell{o.discrepancyReason(rules.NotChecked), {}, {text: o.say("stock.outage"), style: wrapped}})
	}
	for _, g := range s.ByReason() {
		advice := cell{text: StockAdvice(g.Reason, o.Lang), style: wrapped}
		rows = append(rows, []cell{o.discrepancyReason(g.Reason), number(g.Open), advice})
	}
	var oldestList cell
	for _, p := range s.Places {
		at := o.time(p.LoadedAt)
		if p.LoadedAt != nil && (oldestList.time.IsZero() || at.time.Before(oldestList.time)) {
			oldestList = at
		}
	}
	rows = append(rows, nil,
		[]cell{text(o.say("stock.accepted")), number(s.Accepted)},
		[]cell{text(o.say("stock.oldest_list")), oldestList},
		[]cell{text(o.say("stock.oldest_answer")), o.time(s.OldestAnswer)})
	return append(rows, o.footer()...)
}

// place names a place with its company. The codes that are in no place have a company too.
func (o Options) place(id known.PlaceID) cell {
	id.Place = cmp.Or(id.Place, o.say("place.none"))
	return text(id.String())
}

// discrepancyReason returns the coloured cell of a reason. The reason "" stands for a place with no discrepancies.
func (o Options) discrepancyReason(reason rules.Reason) cell {
	colour := reason.Verdict()
	switch reason {
	case "":
		return cell{text: o.say("stock.none"), style: style(rules.OK)}
	case rules.OtherCompany, rules.SoldUnfit:
		colour = rules.Bad
	case rules.NotInStock, rules.OverdueTransfer:
		colour = rules.Warn
	case rules.InTransit, rules.SoldSinceLoad:
		colour = rules.Unknown
	}
	return cell{text: o.say("reason." + string(reason)), style: style(colour)}
}
