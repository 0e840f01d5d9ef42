package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-faster/jx"

	"sverka/internal/check"
	"sverka/internal/check/delivery"
	"sverka/internal/code/rules"
	"sverka/internal/report"
	"sverka/internal/report/words"
)

// printItems prints a check's lines, and returns all their reasons.
func (a *app) printItems(ctx context.Context, checker *check.Checker, c *check.Check, names []string) (reasons rules.Set, err error) {
	out := bufio.NewWriter(a.stdout)
	var line jx.Encoder
	err = checker.Each(ctx, c, func(item check.Item) (err error) {
		reasons |= rules.SetOf(item.Reasons...)
		if a.json {
			line.Reset()
			item.Encode(&line)
			_, _ = out.Write(line.Bytes()) // After an error, the next write fails too.
			return out.WriteByte('\n')
		}
		if len(names) == 1 { // With one input, print a file name only for a file inside an archive.
			item.File = strings.TrimPrefix(strings.TrimPrefix(item.File, inputName(names[0])), "/")
		}
		_, err = fmt.Fprintln(out, describeItem(item))
		return err
	})
	return reasons, cmp.Or(err, out.Flush())
}

func (a *app) printGoods(goods []delivery.Goods) error {
	found := "FOUND"
	if len(goods) > 0 && goods[0].Scanned != nil {
		found += "\tSCANNED"
	}
	return table(a, goods, "The files hold no delivery document.",
		"DOCUMENT\tLINE\tVERDICT\tDECLARED\t"+found+"\tGOODS\tWHY", describeGoods)
}

// noteContext prints the documents, the expected owner of the codes, and how the scans match the document.
func (a *app) noteContext(c *check.Check, goods []delivery.Goods) {
	for _, g := range delivery.Documents(goods) {
		if !a.json {
			a.note("%s", printable(describeDocument(g)))
		}
	}
	if owner := check.ExpectedOwners(c, goods); owner != "" && !a.json {
		a.note("Expected owner: %s. Checked at %s.", printable(owner), a.formatTime(c.CreatedAt))
	}
	if m := c.Matched; m != nil {
		a.note("Scanned %d of %s: %d missing, %d extra.", m.Scanned, count(m.Listed, "item"), m.Missing, m.Extra)
	}
}

func describeDocument(g delivery.Goods) string {
	text := fmt.Sprintf("Document %s of %s", g.Document, g.Date)
	if g.Revision != "" {
		text += ", revision " + g.Revision
	}
	if g.Buyer != "" {
		text += ", for the buyer " + g.Buyer
	}
	return text + "."
}

// noteAdvice prints what to do about each reason, and the findings that belong to no single code.
func (a *app) noteAdvice(c *check.Check, goods []delivery.Goods, reasons rules.Set, lang words.Lang) {
	differing := 0
	for _, g := range goods {
		reasons |= rules.SetOf(g.Reasons...)
		if g.Differs {
			differing++
		}
	}
	for _, reason := range rules.Reasons {
		if reasons.Has(reason) && !a.json {
			e := report.Explain(reason, report.VoiceOf(c, lang))
			a.note("%s: %s. %s", reason, e.Text, e.Advice)
		}
	}
	if reasons.Has(rules.BadContents) && !c.OpenBoxes {
		a.note("--open-boxes lists the codes inside the boxes.")
	}
	for _, sentence := range report.Unchecked(c, goods, lang) {
		a.note("%s", printable(sentence))
	}
	if differing > 0 {
		a.note("%s: %d.", lang.Say("goods.differing"), differing)
	}
}

func reasonNames(reasons []rules.Reason) (names []string) {
	for _, reason := range reasons {
		names = append(names, string(reason))
	}
	return names
}

func describeGoods(w io.Writer, g delivery.Goods) {
	why := reasonNames(g.Reasons)
	switch {
	case g.ByQuantity:
		why = append(why, "accounted for by quantity")
	case g.Differs && !slices.Contains(g.Reasons, rules.QuantityDiffers):
		why = append(why, "the quantity differs")
	}
	found := fmt.Sprint(g.Found)
	if g.Scanned != nil {
		found += fmt.Sprint("\t", *g.Scanned)
	}
	fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%s\t%.40s\t%s\n", printable(g.Document), g.Line, cmp.Or(g.Verdict, "-"),
		printable(g.Declared), found, printable(g.Name), strings.Join(why, ", "))
}

// reasonValue returns the value that a reason is about, where the line does not show it otherwise.
func reasonValue(item check.Item, reason rules.Reason) string {
	switch reason {
	case rules.WrongOwner:
		return string(item.OwnerINN)
	case rules.Duplicate:
		if item.First != nil {
			return "first at " + describePosition(*item.First)
		}
	case rules.UnknownStatus:
		return string(item.Status)
	case rules.SpecialState:
		return item.StatusEx
	case rules.BadContents, rules.ContentsUnknown:
		return strings.Join(reasonNames(rules.SetOf(item.Inside...).Only(reason.Verdict()).List()), ", ")
	}
	return ""
}

func describeItem(item check.Item) string {
	names := reasonNames(item.Reasons)
	for i, reason := range item.Reasons {
		if value := reasonValue(item, reason); value != "" {
			names[i] += " (" + value + ")"
		}
	}
	why := strings.Join(names, ", ")
	if item.Detail != "" {
		why = strings.TrimPrefix(why+": "+item.Detail, ": ")
	}
	if slices.Contains(item.Reasons, rules.NotChecked) && item.AgeSeconds != nil {
		why += fmt.Sprintf("; it was %s %v ago", item.Status, time.Duration(*item.AgeSeconds)*time.Second)
	}
	if item.Box != "" {
		why = strings.TrimSpace(why + " (in " + item.Box + ")")
	}
	where := describePosition(check.Position{File: item.File, Sheet: item.Sheet, Line: item.Line})
	return printable(strings.TrimRight(fmt.Sprintf("%6s  %-7s  %-31s  %s", where, item.Verdict, item.CIS, why), " "))
}

func describePosition(p check.Position) string {
	where := fmt.Sprint(p.Line)
	for _, part := range []string{p.Sheet, p.File} {
		if part != "" {
			where = part + ":" + where
		}
	}
	return where
}
