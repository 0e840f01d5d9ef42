package report

import (
	"cmp"
	"io"
	"slices"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/stock"
)

// Moves writes how a list differs from the stock, which is also the result of a stocktaking. It sorts the moves.
func Moves(w io.Writer, moves []stock.Move, counts stock.Result, opts Options) error {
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
	summary := [][]cell{
		{removed, number(rows[removed])},
		{added, number(rows[added])},
		{moved, number(rows[moved])},
		{{text: opts.say("moves.kept"), style: style(rules.OK)}, number(counts.Kept)},
		nil,
	}
	return b.close(opts.say("moves.title"), append(summary, opts.footer()...))
}

func shownPlace(m stock.Move) string { return cmp.Or(m.Target().String(), m.Source().String()) }
