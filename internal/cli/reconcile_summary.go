package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"sverka/internal/known"
	"sverka/internal/reconcile"
	"sverka/internal/report"
)

// describeSummary writes the discrepancies by reason, and then by place.
func describeSummary(w io.Writer, lang language, s reconcile.Summary) {
	fmt.Fprintln(w, lang.say("terminal.reconcile.total", s.Open, s.Notices, s.Accepted))
	if s.Outage {
		fmt.Fprintln(w, lang.Say("stock.outage"))
	}
	describeReasons(w, lang, s)
	describePlaces(w, lang, s)
	if len(s.Places) == 0 {
		fmt.Fprint(w, "\n", lang.say("terminal.stock.none"))
	}
	if s.OldestAnswer == nil {
		fmt.Fprintf(w, "\n%s\n", lang.say("terminal.reconcile.not_asked"))
	} else {
		fmt.Fprintf(w, "\n%s\n", lang.say("terminal.reconcile.oldest_answer", lang.ageAt(s.Now, s.OldestAnswer)))
	}
}

func describeReasons(w io.Writer, lang language, s reconcile.Summary) {
	groups := s.ByReason()
	for i, g := range groups {
		if i == 0 || g.Reason.IsAlarm() != groups[i-1].Reason.IsAlarm() {
			header := lang.say("terminal.header.notices")
			if g.Reason.IsAlarm() {
				header = lang.say("terminal.header.alarms")
			}
			fmt.Fprintf(w, "\n%s\n", header)
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n",
			lang.reason(g.Reason), lang.Lang.Number(g.Open), lang.ageAt(s.Now, g.Oldest), report.StockAdvice(g.Reason, lang.Lang))
	}
}

// placeFindings are the open discrepancies of one place.
type placeFindings struct {
	alarms, notices []string   // such as "3 blocked"
	oldest          *time.Time // of the alarms
}

// cells returns the last two cells of a place's row. A reason in Russian is long, so each further one continues the row on a new line.
func (f placeFindings) cells(lang language) string {
	if lang.isEnglish() || len(f.alarms) <= 1 && len(f.notices) <= 1 {
		return cmp.Or(lang.list(f.alarms), "-") + "\t" + cmp.Or(lang.list(f.notices), "-")
	}
	lines := make([]string, max(len(f.alarms), len(f.notices)))
	copy(lines, f.alarms)
	for i := range lines {
		lines[i] += "\t"
	}
	for i, notice := range f.notices {
		lines[i] += notice
	}
	return strings.Join(lines, "\n\t\t\t\t")
}

func findingsByPlace(lang language, s reconcile.Summary) map[known.PlaceID]placeFindings {
	byPlace := map[known.PlaceID]placeFindings{}
	for _, g := range s.Groups {
		if g.Open == 0 {
			continue
		}
		f := byPlace[g.PlaceID()]
		finding := lang.say("terminal.reconcile.finding", g.Open, lang.reason(g.Reason))
		if g.Reason.IsAlarm() {
			f.alarms = append(f.alarms, finding)
			if f.oldest == nil || g.Oldest.Before(*f.oldest) {
				f.oldest = g.Oldest
			}
		} else {
			f.notices = append(f.notices, finding)
		}
		byPlace[g.PlaceID()] = f
	}
	return byPlace
}

func describePlaces(w io.Writer, lang language, s reconcile.Summary) {
	byPlace := findingsByPlace(lang, s)
	if len(s.Places)+len(byPlace) > 0 {
		fmt.Fprintf(w, "\n%s\n", lang.say("terminal.header.findings"))
	}
	row := func(name, listed string, loadedAt *time.Time, f placeFindings) {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", name, listed, lang.ageAt(s.Now, loadedAt), lang.ageAt(s.Now, f.oldest), f.cells(lang))
	}
	for _, p := range s.Places {
		row(printable(p.String()), lang.Lang.Number(p.Listed), p.LoadedAt, byPlace[p.PlaceID])
		delete(byPlace, p.PlaceID)
	}
	for _, g := range s.Groups {
		if f, isLeft := byPlace[g.PlaceID()]; isLeft {
			name := known.PlaceID{Place: cmp.Or(g.Place, lang.say("terminal.reconcile.no_place")), Account: g.Account}
			row(printable(name.String()), "-", nil, f)
			delete(byPlace, g.PlaceID())
		}
	}
}

// ageAt returns how long before now a time was, or "-" if there is none.
func (l language) ageAt(now time.Time, t *time.Time) string {
	if t == nil {
		return "-"
	}
	return l.Lang.Age(now.Sub(*t).Seconds())
}
