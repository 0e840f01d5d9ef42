package report

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/reconcile"
	"sverka/internal/report/words"
)

// StockAdvice says what to do about a discrepancy.
func StockAdvice(reason rules.Reason, lang words.Lang) string {
	return lang.Say("stock.advice." + string(reason))
}

// Discrepancies writes the summary, the counts by place and by product, and the codes: unfit sales, other alarms, and notices.
func Discrepancies(ctx context.Context, w io.Writer, v *reconcile.View, s reconcile.Summary, opts Options) error {
	products, err := v.Products(ctx)
	if err != nil {
		return err
	}
	b := opts.newWriter(w)
	opts.placesTable(b, s, len(v.Reasons) == 0 && v.OlderThan == 0)
	opts.productsTable(b, products)
	err = opts.codeTables(ctx, b, v, products)
	return cmp.Or(err, b.close(opts.say("stock.title"), slices.Concat(opts.filterRows(opts.discrepancyConditions(v.Filter)...), opts.discrepancySummary(s))))
}

func (o Options) discrepancyConditions(f reconcile.Filter) []string {
	conditions := append([]string{f.Place}, o.reasonTexts(f.Reasons)...)
	if f.OlderThan > 0 {
		conditions = append(conditions, o.say("filter.older_than", fmt.Sprintf("%.4g", f.OlderThan.Hours())))
	}
	return conditions
}

func (o Options) productsTable(b writer, products []reconcile.ProductCount) {
	b.table(table{name: o.say("stock.products"), rows: len(products), xlsxOnly: true, columns: []column{
		{o.say("reasons"), 40}, {o.say("product"), 60}, {o.say("field.gtin"), 18}, {o.say("codes"), 10}, o.kindColumn(),
	}})
	for _, p := range products {
		b.row(o.discrepancyReason(p.Reason), text(p.Product), text(p.GTIN), number(p.Codes), o.discrepancyKind(p.Reason))
	}
}

// A block is the rows of some reasons, which stand together in a table of codes.
type block struct {
	reasons []rules.Reason
	rows    int
}

// codeTables writes a table of the alarms, and one of the notices if there are any.
func (o Options) codeTables(ctx context.Context, b writer, v *reconcile.View, products []reconcile.ProductCount) error {
	var unfit, otherAlarms, notices block
	for _, p := range products {
		into := &notices
		if p.Reason == rules.SoldUnfit {
			into = &unfit
		} else if p.Reason.IsAlarm() {
			into = &otherAlarms
		}
		into.rows += p.Codes
		if !slices.Contains(into.reasons, p.Reason) {
			into.reasons = append(into.reasons, p.Reason)
		}
	}
	write := func(part block) error {
		if part.rows == 0 {
			return nil
		}
		return v.Only(part.reasons...).EachWithDetails(ctx, func(d reconcile.Discrepancy, details reconcile.Details) {
			b.row(o.discrepancyCells(d, details)...)
		})
	}
	b.table(table{name: o.say("codes"), rows: unfit.rows + otherAlarms.rows, columns: o.discrepancyColumns()})
	if err := write(unfit); err != nil {
		return err
	}
	if err := write(otherAlarms); err != nil || notices.rows == 0 {
		return err
	}
	b.table(table{name: o.say("stock.notices"), rows: notices.rows, columns: o.discrepancyColumns(), continues: true})
	return write(notices)
}

func (o Options) discrepancyColumns() []column {
	return []column{
		{o.say("place"), 24},
		{o.say("reasons"), 40},
		{o.say("code"), 36},
		{o.say("product"), 42},
		{o.say("advice"), 70},
		{o.say("stock.since"), 17},
		{o.say("field.status"), 17},
		{o.say("field.owner_inn"), 15},
		{o.say("field.gtin"), 17},
		{o.say("place.box"), 24},
		{o.say("stock.accepted"), 50},
		o.kindColumn(),
		{o.say("stock.was"), 40},
		{o.say("field.expiration_date"), 17},
		{o.say("goods.document"), 28},
		o.specialStateColumn(),
	}
}

func (o Options) discrepancyCells(d reconcile.Discrepancy, details reconcile.Details) []cell {
	accepted := ""
	if d.AcceptedAt != nil {
		accepted = d.AcceptedAt.In(o.Zone).Format("02.01.2006") + ", " + o.Lang.Actor(d.AcceptedBy) + ": " + d.Note
	}
	return []cell{
		o.place(d.PlaceID()),
		o.discrepancyReason(d.Reason),
		{text: d.CIS, style: code},
		text(d.Product),
		text(StockAdvice(d.Reason, o.Lang)),
		o.time(&d.Since),
		text(o.Lang.Value("status", d.Status)),
		text(d.OwnerINN),
		text(d.GTIN),
		{text: d.Box, style: code},
		text(accepted),
		o.discrepancyKind(d.Reason),
		text(o.whyUnfit(d)),
		o.time(d.ExpiresAt),
		text(details.Document),
		o.specialState(details.SpecialState),
	}
}

func (o Options) whyUnfit(d reconcile.Discrepancy) string {
	return strings.Join(o.reasonTexts(d.Was), "; ")
}

// placesTable calls a place free of discrepancies only if the summary has counted all of them.
func (o Options) placesTable(b writer, s reconcile.Summary, hasAll bool) {
	groups := s.Groups
	loadedAt := map[known.PlaceID]cell{}
	listed := map[known.PlaceID]bool{}
	for _, g := range groups {
		listed[g.PlaceID()] = true
	}
	for _, p := range s.Places {
		loadedAt[p.PlaceID] = o.time(p.LoadedAt)
		if hasAll && !listed[p.PlaceID] {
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
		o.kindColumn(),
	}})
	for _, g := range groups {
		b.row(
			o.place(g.PlaceID()),
			o.discrepancyReason(g.Reason),
			number(g.Open),
			o.time(g.Oldest),
			number(g.Accepted),
			loadedAt[g.PlaceID()],
			o.discrepancyKind(g.Reason),
		)
	}
}

func (o Options) discrepancySummary(s reconcile.Summary) [][]cell {
	alarms := [][]cell{{{text: o.say("stock.alarms"), style: bold}, number(s.Open)}}
	notices := [][]cell{nil, {{text: o.say("stock.notices"), style: bold}, number(s.Notices), text(o.say("stock.notices_hint"))}}
	if s.Outage {
		alarms = append(alarms, []cell{o.discrepancyReason(rules.NotChecked), {}, {text: o.say("stock.outage"), style: wrapped}})
	}
	for _, g := range s.ByReason() {
		row := []cell{o.discrepancyReason(g.Reason), number(g.Open), {text: StockAdvice(g.Reason, o.Lang), style: wrapped}}
		if g.Reason.IsAlarm() {
			alarms = append(alarms, row)
		} else {
			notices = append(notices, row)
		}
	}
	var oldestList cell
	for _, p := range s.Places {
		at := o.time(p.LoadedAt)
		if p.LoadedAt != nil && (oldestList.time.IsZero() || at.time.Before(oldestList.time)) {
			oldestList = at
		}
	}
	return slices.Concat(alarms, notices, [][]cell{
		nil,
		{text(o.say("stock.accepted")), number(s.Accepted)},
		{text(o.say("stock.oldest_list")), oldestList},
		{text(o.say("stock.oldest_answer")), o.time(s.OldestAnswer)},
	}, o.footer())
}

// place names a place with its company. The codes that are in no place have a company too.
func (o Options) place(id known.PlaceID) cell {
	id.Place = cmp.Or(id.Place, o.say("place.none"))
	return text(id.String())
}

// discrepancyReason returns the coloured cell of a reason. The reason "" stands for a place with no discrepancies.
func (o Options) discrepancyReason(reason rules.Reason) cell {
	colour := rules.Bad
	switch {
	case reason == "":
		return cell{text: o.say("stock.none"), style: style(rules.OK)}
	case !reason.IsAlarm():
		colour = rules.Unknown
	case reason.Verdict() == rules.Unknown, reason == rules.NotInStock, reason == rules.OverdueTransfer:
		colour = rules.Warn
	}
	return cell{text: o.say("reason." + string(reason)), style: style(colour)}
}

func (o Options) kindColumn() column { return column{o.say("stock.kind"), 15} }

// discrepancyKind says whether a reason is an alarm or a notice. It takes "" as discrepancyReason does.
func (o Options) discrepancyKind(reason rules.Reason) cell {
	switch {
	case reason == "":
		return cell{}
	case reason.IsAlarm():
		return text(o.say("stock.kind.alarm"))
	}
	return text(o.say("stock.kind.notice"))
}
