package report

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"sverka/internal/check"
	"sverka/internal/check/delivery"
	"sverka/internal/code/rules"
)

// checkReport is the report of one check, while it is written.
type checkReport struct {
	Options
	writer
	check    *check.Check
	goods    []delivery.Goods
	reasons  map[rules.Reason]int
	findings Findings
	lastRow  []cell // its memory serves the next row
}

// Check writes the verdicts of a check that is done, the worst first.
func Check(ctx context.Context, w io.Writer, checker *check.Checker, c *check.Check, opts Options) error {
	goods, err := checker.Goods(ctx, c)
	if err != nil {
		return err
	}
	opts.outgoing = c.Outgoing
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
	columns = append(columns, column{r.say("advice"), 70}, r.specialStateColumn())
	verdicts := rules.Verdicts
	rows := c.Lines
	title := r.say("check.title")
	if opts.Differences {
		verdicts = []rules.Verdict{rules.Unknown, rules.Bad}
		rows = c.Counts.Unknown + c.Counts.Bad
		title = r.say("receive.title")
	}
	if opts.Only != (check.ItemFilter{}) {
		if rows, err = r.countChosen(ctx, checker, verdicts); err != nil {
			return err
		}
	}
	r.table(table{name: r.say("codes"), columns: columns, rows: rows})
	err = r.writeCodes(ctx, checker, verdicts)
	return cmp.Or(err, r.close(title, r.summary()))
}

// writeCodes writes the lines that have these verdicts. It reads the check once for each, from the last to the first.
func (r *checkReport) writeCodes(ctx context.Context, checker *check.Checker, verdicts []rules.Verdict) error {
	for _, verdict := range slices.Backward(verdicts) {
		if *r.check.Counts.Of(verdict) == 0 {
			continue
		}
		err := checker.Each(ctx, r.check, func(item check.Item) error {
			if item.Verdict == verdict && r.Only.Matches(&item) {
				r.row(r.cells(item)...)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *checkReport) countChosen(ctx context.Context, checker *check.Checker, verdicts []rules.Verdict) (n int, err error) {
	err = checker.Each(ctx, r.check, func(item check.Item) error {
		if slices.Contains(verdicts, item.Verdict) && r.Only.Matches(&item) {
			n++
		}
		return nil
	})
	return n, err
}

func (r *checkReport) conditions() []string {
	conditions := []string{r.verdict(r.Only.Verdict).text}
	if r.Only.Reason != "" {
		conditions = append(conditions, r.say("reason."+string(r.Only.Reason)))
	}
	if r.Only.Find != "" {
		conditions = append(conditions, r.say("filter.find", r.Only.Find))
	}
	return conditions
}

func (r *checkReport) hasBoxColumn() bool { return r.check.Delivery || r.check.OpenBoxes }

func (r *checkReport) cells(item check.Item) []cell {
	for _, reason := range item.Reasons {
		r.reasons[reason]++
	}
	r.findings.Add(item.Reasons, item.Outgoing)
	side := r.toSeller(item.Outgoing)
	why := strings.Join(side.reasonTexts(item.Reasons), "; ")
	if len(item.Inside) > 0 {
		why += " (" + r.say("check.inside", strings.Join(r.reasonTexts(item.Inside), "; ")) + ")"
	}
	if f := item.First; f != nil {
		position := strings.Fields(f.File + " " + f.Sheet + " " + strconv.Itoa(f.Line))
		why += " (" + r.say("check.first", strings.Join(position, " ")) + ")"
	}
	if item.Detail != "" {
		why = strings.TrimPrefix(why+": "+r.Lang.Message(item.Message, item.Detail), ": ")
	}
	if item.Product == "" && item.Goods > 0 {
		item.Product = r.goods[item.Goods-1].Name
	}
	cells := r.lastRow[:0]
	cells = append(cells,
		side.verdict(item.Verdict),
		cell{text: why, style: wrapped},
		cell{text: item.CIS, style: code},
		text(item.Product),
		text(r.Lang.Value("status", string(item.Status))),
		text(string(item.OwnerINN)),
		r.time(item.CheckedAt),
		text(item.File),
		text(item.Sheet),
		number(item.Line),
	)
	if r.hasBoxColumn() {
		cells = append(cells, cell{text: item.Box, style: code})
	}
	cells = append(cells, side.advice(item.Reasons), r.specialState(item.StatusEx))
	r.lastRow = cells
	return cells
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
	rank := func(g delivery.Goods) int {
		rank := 2 * slices.Index(rules.Verdicts, g.Verdict)
		if g.Differs {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(worstFirst, func(a, b delivery.Goods) int { return rank(b) - rank(a) })
	for _, g := range worstFirst {
		side := r.toSeller(g.Outgoing)
		why := side.reasonTexts(g.Reasons)
		switch {
		case g.ByQuantity:
			why = append(why, r.say("goods.by_quantity"))
		case g.Differs && !slices.Contains(g.Reasons, rules.QuantityDiffers):
			why = append(why, r.say("goods.differs"))
		}
		found := number(g.Found)
		if g.Found == 0 && g.Counts.Total() == 0 {
			found = cell{}
		} else if g.Differs {
			found.style = r.verdict(rules.Warn).style
		}
		declared := text(g.Declared)
		if whole, err := strconv.Atoi(g.Declared); err == nil {
			declared = number(whole)
		}
		cells := []cell{
			side.verdict(g.Verdict),
			{text: strings.Join(why, "; "), style: wrapped},
			number(g.Line),
			{text: g.Name, style: wrapped},
			declared,
			found,
			text(r.documentName(g)),
			text(g.Seller),
			side.advice(g.Reasons),
		}
		if g.Scanned != nil {
			cells = slices.Insert(cells, afterFound, number(*g.Scanned))
		}
		r.row(cells...)
	}
}

// summary returns the rows of the first sheet. A nil row is an empty one between two parts.
func (r *checkReport) summary() [][]cell {
	return slices.Concat(r.conclusionRows(), r.filterRows(r.conditions()...), r.verdictRows(), r.reasonRows(), r.detailRows(), r.footer())
}

func (r *checkReport) conclusionRows() [][]cell {
	c := r.check
	top := [][]cell{{{text: r.conclusion(), style: style(c.Verdict)}}}
	for _, sentence := range Unchecked(c, r.goods, r.Lang) {
		top = append(top, []cell{{text: sentence, style: wrapped}})
	}
	for i, note := range c.Texts {
		top = append(top, []cell{{text: r.Lang.Message(c.Messages[i], note), style: wrapped}})
	}
	if m := c.Matched; m != nil {
		scans := r.say("receive.summary",
			strconv.Itoa(m.Scanned), strconv.Itoa(m.Listed), strconv.Itoa(m.Missing), strconv.Itoa(m.Extra))
		top = append(top, []cell{{text: scans, style: wrapped}})
	}
	return append(top, nil)
}

func (r *checkReport) verdictRows() (rows [][]cell) {
	for _, v := range slices.Backward(rules.Verdicts) {
		rows = append(rows, []cell{r.verdict(v), number(*r.check.Counts.Of(v))})
	}
	return append(rows, []cell{{text: r.say("total"), style: bold}, number(r.check.Lines)}, nil)
}

func (r *checkReport) reasonRows() (rows [][]cell) {
	for _, reason := range rules.Reasons {
		lines := number(r.reasons[reason])
		for _, e := range r.findings.Explain(reason, r.voice()) {
			rows = append(rows, []cell{{text: e.Text, style: wrapped}, lines, {text: e.Advice, style: wrapped}})
			lines = cell{} // The first row counts both sides.
		}
	}
	differing := 0
	for _, g := range r.goods {
		if g.Differs {
			differing++
		}
	}
	if differing > 0 {
		advice := r.advice([]rules.Reason{rules.QuantityDiffers})
		rows = append(rows, []cell{text(r.say("goods.differing")), number(differing), advice})
	}
	if len(rows) > 0 {
		rows = append(rows, nil)
	}
	return rows
}

func (r *checkReport) detailRows() (details [][]cell) {
	c := r.check
	addDetail := func(name, value string) {
		if value != "" {
			details = append(details, []cell{text(name), text(value)})
		}
	}
	for _, g := range delivery.Documents(r.goods) {
		addDetail(r.say("goods.document"), r.documentName(g))
		addDetail(r.say("goods.seller"), g.Seller)
		addDetail(r.say("goods.buyer"), g.Buyer)
	}
	addDetail(r.say("check.owner"), c.Owner)
	addDetail(r.say("check.ref"), c.Ref)
	return append(details,
		[]cell{text(r.say("checked_at")), r.time(&c.CreatedAt)},
		[]cell{text(r.say("check.fresh")), r.time(&c.FreshAfter)},
	)
}
