package report

import (
	"cmp"
	"io"
	"slices"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/message"
	"sverka/internal/stock"
)

// Moves writes how a list differs from the stock, which is also the result of a stocktaking. It sorts the moves.
// The remarks are the list's lines that were rejected, or have a warning.
func Moves(w io.Writer, moves []stock.Move, counts stock.Result, opts Options, remarks ...files.Entry) error {
	var (
		added   = cell{text: opts.say("moves.added"), style: style(rules.Warn)}
		moved   = cell{text: opts.say("moves.moved"), style: style(rules.Unknown)}
		removed = cell{text: opts.say("moves.removed"), style: style(rules.Bad)}
		b       = opts.newWriter(w)
	)
	order := stock.Order{}
	slices.SortFunc(moves, func(a, b stock.Move) int {
		return cmp.Or(
			order.Compare(shownPlace(a), shownPlace(b)),
			order.Compare(a.To, b.To),
			order.Compare(a.From, b.From),
			cmp.Compare(a.CIS, b.CIS),
		)
	})
	b.table(table{name: opts.say("codes"), rows: len(moves), columns: []column{
		{opts.say("place"), 28},
		{opts.say("changes.kind"), 40},
		{opts.say("code"), 36},
		{opts.say("field.gtin"), 17},
		{opts.say("moves.from"), 28},
		{opts.say("place.box"), 24},
	}})
	rows := map[cell]int{}
	for _, m := range moves {
		kind := moved
		from := m.Source().String()
		if m.From == "" {
			kind = added
		} else if m.To == "" {
			kind = removed
			from = ""
		}
		rows[kind]++
		b.row(text(shownPlace(m)), kind, cell{text: m.CIS, style: code}, text(cis.GTIN(m.CIS)), text(from), cell{text: m.Box, style: code})
	}
	if len(remarks) > 0 {
		opts.remarksTable(b, remarks)
	}
	summary := [][]cell{
		{removed, number(rows[removed])},
		{added, number(rows[added])},
		{moved, number(rows[moved])},
		{{text: opts.say("moves.kept"), style: style(rules.OK)}, number(counts.Kept)},
		nil,
	}
	return b.close(opts.say("moves.title"), append(summary, opts.footer()...))
}

func (o Options) remarksTable(b writer, remarks []files.Entry) {
	b.table(table{name: o.say("load.remarks"), rows: len(remarks), xlsxOnly: true, columns: []column{
		{o.say("line"), 10}, {o.say("code"), 36}, {o.say("changes.kind"), 24}, {o.say("reasons"), 70},
	}})
	for _, line := range remarks {
		kind, cause := o.say("load.rejected"), line.Err
		if cause == nil {
			kind, cause = o.say("load.warned"), line.Warning
		}
		why := o.Lang.Message(message.Of(cause), cause.Error())
		b.row(number(line.Line), cell{text: cmp.Or(line.Text, line.Code.CIS), style: code}, text(kind), text(why))
	}
}

func shownPlace(m stock.Move) string { return cmp.Or(m.Target().String(), m.Source().String()) }
