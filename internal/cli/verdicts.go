package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"sverka/internal/check"
	"sverka/internal/code/rules"
)

func (a *app) printItems(ctx context.Context, checker *check.Checker, c *check.Check, names []string) error {
	out := bufio.NewWriter(a.stdout)
	lines := jsonLines(out)
	err := checker.Each(ctx, c, func(item check.Item) (err error) {
		if a.json {
			return lines.Encode(item)
		}
		if len(names) == 1 { // With one input, print a file name only for a file inside an archive.
			item.File = strings.TrimPrefix(strings.TrimPrefix(item.File, inputName(names[0])), "/")
		}
		_, err = fmt.Fprintln(out, describeItem(item))
		return err
	})
	return cmp.Or(err, out.Flush())
}

func (a *app) printGoods(ctx context.Context, checker *check.Checker, c *check.Check) error {
	goods, err := checker.Goods(ctx, c)
	if err != nil {
		return err
	}
	return table(a, goods, "The files hold no delivery document.", "DOCUMENT\tLINE\tVERDICT\tDECLARED\tFOUND\tGOODS\tWHY", describeGoods)
}

func describeGoods(w io.Writer, g check.Goods) {
	var why []string
	for _, reason := range g.Reasons {
		why = append(why, string(reason))
	}
	switch {
	case g.ByQuantity:
		why = append(why, "accounted for by quantity")
	case g.Verdict == "":
		why = append(why, "no codes in the document")
	case g.Differs:
		why = append(why, "the quantity differs")
	}
	fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%d\t%.40s\t%s\n", printable(g.Document), g.Line, cmp.Or(g.Verdict, "-"),
		printable(g.Declared), g.Found, printable(g.Name), strings.Join(why, ", "))
}

func describeItem(item check.Item) string {
	var words []string
	for _, reason := range item.Reasons {
		switch word := string(reason); reason {
		case rules.WrongOwner:
			words = append(words, word+" ("+string(item.OwnerINN)+")")
		case rules.UnknownStatus:
			words = append(words, word+" ("+string(item.Status)+")")
		default:
			words = append(words, word)
		}
	}
	why := strings.Join(words, ", ")
	if item.Detail != "" {
		why += ": " + item.Detail
	}
	if item.Verdict == rules.Unknown && item.AgeSeconds != nil {
		why += fmt.Sprintf("; it was %s %v ago", item.Status, time.Duration(*item.AgeSeconds)*time.Second)
	}
	if item.Box != "" {
		why = strings.TrimSpace(why + " (in " + item.Box + ")")
	}
	place := fmt.Sprint(item.Line)
	for _, part := range []string{item.Sheet, item.File} {
		if part != "" {
			place = part + ":" + place
		}
	}
	return printable(strings.TrimRight(fmt.Sprintf("%6s  %-7s  %-31s  %s", place, item.Verdict, item.CIS, why), " "))
}
