package report

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"sverka/internal/check"
	"sverka/internal/code/rules"
)

// checkReport is the report of one check, while it is written.
type checkReport struct {
	Options
	writer
	check   *check.Check
	goods   []check.Goods
	reasons map[rules.Reason]int
}

// Check writes the verdicts of a check that is done, the worst first.
func Check(ctx context.Context, w io.Writer, checker *check.Checker, c *check.Check, opts Options) error {
	goods, err := checker.Goods(ctx, c)
	if err != nil {
		return err
	}
	r := checkReport{Options: opts, writer: opts.newWriter(w), check: c, goods: goods, reasons: map[rules.Reason]int{}}
	columns := []column{
		{r.say("verdict"), 15},
		{r.say("reasons"), 38},
		{r.say("code"), 36},
		{r.say("product"), 42},
		{r.say("field.status"), 17},
		{r.say("field.owner_inn"), 19},
		{r.say("checked_at"), 19},
		{r.say("file"), 24},
		{r.say("sheet"), 12},
		{r.say("line"), 10},
	}
	if c.Delivery {
		r.writeGoods()
	}
	if r.hasBoxColumn() {
		columns = append(columns, column{r.say("box"), 24})
	}
	columns = append(columns, column{r.say("advice"), 70})
	verdicts, rows, title := rules.Verdicts, c.Lines, r.say("check.title")
	if opts.Differences {
		verdicts, rows, title = []rules.Verdict{rules.Unknown, rules.Bad}, c.Counts.Unknown+c.Counts.Bad, r.say("receive.title")
	}
	r.table(table{name: r.say("codes"), columns: columns, rows: rows})
	for _, verdict := range slices.Backward(verdicts) {
		if err == nil && *c.Counts.Of(verdict) > 0 {
			err = checker.Each(ctx, c, func(item check.Item) error {
				if item.Verdict == verdict {
					r.row(r.cells(item)...)
				}
				return nil
			})
		}
	}
	return cmp.Or(err, r.close(title, r.summary()))
}

func (r *checkReport) hasBoxColumn() bool { return r.check.Delivery || r.check.OpenBoxes }

func (r *checkReport) cells(item check.Item) []cell {
	for _, reason := range item.Reasons {
		r.reasons[reason]++
	}
	why := strings.Join(r.reasonTexts(item.Reasons), "; ")
	if len(item.Inside) > 0 {
		why += " (" + r.say("check.inside", strings.Join(r.reasonTexts(item.Inside), "; ")) + ")"
	}
	if f := item.First; f != nil {
		why += " (" + r.say("check.first", strings.Join(strings.Fields(f.File+" "+f.Sheet+" "+strconv.Itoa(f.Line)), " ")) + ")"
	}
	if item.Detail != "" {
		why = strings.TrimPrefix(why+": "+r.Lang.Message(item.Message, item.Detail), ": ")
	}
	if item.Product == "" && item.Goods > 0 {
		item.Product = r.goods[item.Goods-1].Name
	}
	cells := []cell{
		r.verdict(item.Verdict),
		{text: why, style: wrapped},
		{text: item.CIS, style: code},
		text(item.Product), text(r.Lang.Value("status", string(item.Status))),
		text(string(item.OwnerINN)), r.time(item.CheckedAt), text(item.File), text(item.Sheet), number(item.Line),
	}
	if r.hasBoxColumn() {
		cells = append(cells, cell{text: item.Box, style: code})
	}
	return append(cells, r.advice(item.Reasons))
}

func (r *checkReport) writeGoods() {
	columns := []column{
		{r.say("verdict"), 15},
		{r.say("reasons"), 46},
		{r.say("line"), 10},
		{r.say("product"), 42},
		{r.say("goods.declared"), 16},
		{r.say("goods.found"), 17},
		{r.say("goods.document"), 22},
		{r.say("goods.seller"), 19},
		{r.say("advice"), 70},
	}
	const afterFound = 6
	if r.check.Matched != nil {
		columns = slices.Insert(columns, afterFound, column{r.say("goods.scanned"), 17})
	}
	r.table(table{name: r.say("goods"), rows: len(r.goods), xlsxOnly: true, columns: columns})
	worstFirst := slices.Clone(r.goods)
	rank := func(g check.Goods) int {
		rank := 2 * slices.Index(rules.Verdicts, g.Verdict)
		if g.Differs {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(worstFirst, func(a, b check.Goods) int { return rank(b) - rank(a) })
	for _, g := range worstFirst {
		why, found := r.reasonTexts(g.Reasons), number(g.Found)
		switch {
		case g.ByQuantity:
			why = append(why, r.say("goods.by_quantity"))
		case g.Verdict == "":
			why = append(why, r.say("goods.no_codes"))
		case g.Differs && !slices.Contains(g.Reasons, rules.QuantityDiffers):
			why = append(why, r.say("goods.differs"))
		}
		if g.Verdict == "" {
			found = cell{}
		} else if g.Differs {
			found.style = r.verdict(rules.Warn).style
		}
		declared := text(g.Declared)
		if whole, err := strconv.Atoi(g.Declared); err == nil {
			declared = number(whole)
		}
		cells := []cell{
			r.verdict(g.Verdict),
			{text: strings.Join(why, "; "), style: wrapped},
			number(g.Line),
			{text: g.Name, style: wrapped},
			declared, found, text(r.say("goods.named", g.Document, g.Date)), text(g.Seller), r.advice(g.Reasons),
		}
		if g.Scanned != nil {
			cells = slices.Insert(cells, afterFound, number(*g.Scanned))
		}
		r.row(cells...)
	}
}

func (r *checkReport) summary() [][]cell {
	c := r.check
	top := [][]cell{{{text: r.conclusion(), style: style(c.Verdict)}}}
	for _, sentence := range Unchecked(c, r.goods, r.Lang) {
		top = append(top, []cell{{text: sentence, style: wrapped}})
	}
	for i, note := range c.Texts {
		top = append(top, []cell{{text: r.Lang.Message(c.Messages[i], note), style: wrapped}})
	}
	if m := c.Matched; m != nil {
		top = append(top, []cell{{text: r.say("receive.summary", strconv.Itoa(m.Scanned), strconv.Itoa(m.Listed), strconv.Itoa(m.Missing), strconv.Itoa(m.Extra)), style: wrapped}})
	}
	var counts, reasons, details [][]cell
	for _, v := range slices.Backward(rules.Verdicts) {
		counts = append(counts, []cell{r.verdict(v), number(*c.Counts.Of(v))})
	}
	counts = append(counts, []cell{{text: r.say("total"), style: bold}, number(c.Lines)}, nil)

	for _, reason := range rules.Reasons {
		if n, e := r.reasons[reason], Explain(reason, r.Lang); n > 0 {
			reasons = append(reasons, []cell{{text: e.Text, style: wrapped}, number(n), {text: e.Advice, style: wrapped}})
		}
	}
	if n := len(slices.DeleteFunc(slices.Clone(r.goods), func(g check.Goods) bool { return !g.Differs })); n > 0 {
		reasons = append(reasons, []cell{text(r.say("goods.differing")), number(n), r.advice([]rules.Reason{rules.QuantityDiffers})})
	}
	if len(reasons) > 0 {
		reasons = append(reasons, nil)
	}

	addDetail := func(name, value string) {
		if value != "" {
			details = append(details, []cell{text(name), text(value)})
		}
	}
	for i, g := range r.goods {
		if i == 0 || g.File != r.goods[i-1].File {
			addDetail(r.say("goods.document"), r.say("goods.named", g.Document, g.Date))
			addDetail(r.say("goods.seller"), g.Seller)
		}
	}
	addDetail(r.say("check.owner"), c.Owner)
	addDetail(r.say("check.ref"), c.Ref)
	details = append(details, []cell{text(r.say("checked_at")), r.time(&c.CreatedAt)}, []cell{text(r.say("check.fresh")), r.time(&c.FreshAfter)})
	return slices.Concat(append(top, nil), counts, reasons, details, r.footer())
}
