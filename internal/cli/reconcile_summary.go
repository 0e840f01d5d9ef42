package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/reconcile"
	"sverka/internal/report"
	"sverka/internal/report/words"
	"sverka/internal/stock"
)

// describeSummary writes the discrepancies by reason, and then by place.
func describeSummary(w io.Writer, s reconcile.Summary, advice words.Lang) {
	age := func(t *time.Time) string {
		if t == nil {
			return "-"
		}
		return formatSeconds(s.Now.Sub(*t).Seconds())
	}
	numbers.Fprintf(w, "Open discrepancies: %d. Apart from them: %d sold since the last load, %d accepted.\n", s.Open, s.SoldSinceLoad, s.Accepted)
	for i, g := range s.ByReason() {
		if i == 0 {
			fmt.Fprint(w, "\nREASON\tOPEN\tOLDEST\tWHAT TO DO\n")
		}
		numbers.Fprintf(w, "%s\t%d\t%s\t%s\n", g.Reason, g.Open, age(g.Oldest), report.StockAdvice(g.Reason, advice))
	}

	type findings struct {
		texts  []string
		oldest *time.Time
	}
	byPlace := map[string]findings{}
	for _, g := range s.Groups {
		if f := byPlace[g.Place]; g.Open > 0 {
			if g.Reason != rules.SoldSinceLoad && (f.oldest == nil || g.Oldest.Before(*f.oldest)) {
				f.oldest = g.Oldest
			}
			byPlace[g.Place] = findings{append(f.texts, numbers.Sprintf("%d %s", g.Open, g.Reason)), f.oldest}
		}
	}
	places := s.Places
	if _, outside := byPlace[""]; outside {
		places = append(places, stock.Place{})
	}
	for i, p := range places {
		if i == 0 {
			fmt.Fprint(w, "\nPLACE\tLISTED\tAGE OF THE LIST\tOLDEST\tDISCREPANCIES\n")
		}
		name, listed, f := printable(p.Name), numbers.Sprint(p.Listed), byPlace[p.Name]
		if p.Name == "" {
			name, listed = "(in no place)", "-"
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", name, listed, age(p.LoadedAt), age(f.oldest), strings.Join(f.texts, ", "))
	}

	if len(s.Places) == 0 {
		fmt.Fprint(w, "\nThere is no stock yet: `sverka stock load` takes it in.")
	}
	if s.OldestAnswer == nil {
		fmt.Fprint(w, "\nThe registry has not been asked yet: `sverka run` does that.\n")
	} else {
		fmt.Fprintf(w, "\nThe oldest answer of the registry is %s old.\n", age(s.OldestAnswer))
	}
}
