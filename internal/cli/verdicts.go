package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"sverka/internal/check"
	"sverka/internal/check/delivery"
	"sverka/internal/code/rules"
	"sverka/internal/report"
)

// printItems prints a check's lines, and returns all their reasons.
func (a *app) printItems(ctx context.Context, checker *check.Checker, c *check.Check, names []string) (findings report.Findings, err error) {
	out := bufio.NewWriterSize(a.stdout, 64<<10)
	if a.json {
		reasons, err := checker.WriteJSON(ctx, out, c)
		findings.Add(reasons.List(), c.Outgoing)
		return findings, cmp.Or(err, out.Flush())
	}
	lang := languageOf(c, a.lang)
	textIfOutgoing := map[bool]itemText{false: newItemText(lang), true: newItemText(lang.toSeller(true))}
	err = checker.Each(ctx, c, func(item check.Item) (err error) {
		findings.Add(item.Reasons, item.Outgoing)
		if len(names) == 1 { // With one input, print a file name only for a file inside an archive.
			item.File = strings.TrimPrefix(strings.TrimPrefix(item.File, inputName(names[0])), "/")
		}
		_, err = fmt.Fprintln(out, textIfOutgoing[item.Outgoing].describe(item))
		return err
	})
	return findings, cmp.Or(err, out.Flush())
}

// languageOf returns the language as it is spoken to our side of a check.
func languageOf(c *check.Check, lang language) language {
	return language{report.VoiceOf(c, lang.Lang)}
}

func (l language) toSeller(isOutgoing bool) language { return language{l.ToSeller(isOutgoing)} }

func (a *app) printGoods(lang language, goods []delivery.Goods) error {
	header := lang.say("terminal.header.goods")
	if len(goods) > 0 && goods[0].Scanned != nil {
		header = lang.say("terminal.header.scanned_goods")
	}
	return table(a, goods, lang.say("terminal.check.no_document"), header, func(w io.Writer, g delivery.Goods) {
		describeGoods(w, lang.toSeller(g.Outgoing), g)
	})
}

// noteContext prints the documents, the expected owner of the codes, and how the scans match the document.
func (a *app) noteContext(c *check.Check, goods []delivery.Goods) {
	for _, g := range delivery.Documents(goods) {
		if !a.json {
			a.note("%s", printable(describeDocument(a.lang, g)))
		}
	}
	if owner := check.ExpectedOwners(c, goods); owner != "" && !a.json {
		a.notify("terminal.check.owner", printable(owner), a.formatTime(c.CreatedAt))
	}
	if m := c.Matched; m != nil {
		a.notify("terminal.check.scanned", m.Scanned, m.Listed, m.Missing, m.Extra)
	}
}

func describeDocument(lang language, g delivery.Goods) string {
	return lang.say("terminal.check.document", g.Document, g.Date) +
		lang.sayIfAny("terminal.check.revision", g.Revision) + lang.sayIfAny("terminal.check.buyer", g.Buyer) + "."
}

// noteAdvice prints what to do about each reason, and the findings that belong to no single code.
func (a *app) noteAdvice(lang language, c *check.Check, goods []delivery.Goods, findings report.Findings) {
	differing := 0
	for _, g := range goods {
		findings.Add(g.Reasons, g.Outgoing)
		if g.Differs {
			differing++
		}
	}
	for _, reason := range rules.Reasons {
		for _, e := range findings.Explain(reason, lang.Voice) {
			switch {
			case a.json:
			case lang.isEnglish(): // The lines above have only the reason's name.
				a.note("%s: %s. %s", reason, e.Text, e.Advice)
			default:
				a.note("%s. %s", e.Text, e.Advice)
			}
		}
	}
	if findings.Has(rules.BadContents) && !c.OpenBoxes {
		a.notify("terminal.check.open_boxes")
	}
	for _, sentence := range report.Unchecked(c, goods, lang.Lang) {
		a.note("%s", printable(sentence))
	}
	if differing > 0 {
		a.note("%s: %s.", lang.Say("goods.differing"), lang.Lang.Number(differing))
	}
}

func describeGoods(w io.Writer, lang language, g delivery.Goods) {
	why := lang.reasons(g.Reasons)
	switch {
	case g.ByQuantity:
		why = append(why, lang.say("terminal.check.by_quantity"))
	case g.Differs && !slices.Contains(g.Reasons, rules.QuantityDiffers):
		why = append(why, lang.say("terminal.check.differs"))
	}
	found := fmt.Sprint(g.Found)
	if g.Scanned != nil {
		found += fmt.Sprint("\t", *g.Scanned)
	}
	declared := g.Declared
	if !lang.isEnglish() {
		declared = strings.Replace(declared, ".", ",", 1)
	}
	fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%s\t%.40s\t%s\n", printable(g.Document), g.Line, cmp.Or(lang.name("verdict", string(g.Verdict)), "-"),
		printable(declared), found, printable(g.Name), lang.list(why))
}
