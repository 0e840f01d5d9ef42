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
	"sverka/internal/report/words"
)

// describeSummary writes the discrepancies by reason, and then by place.
func describeSummary(w io.Writer, s reconcile.Summary, advice words.Lang) {
	numbers.Fprintf(w, "Open discrepancies: %d. Apart from those alarms: %s, %d accepted.\n",
		s.Open, count(s.Notices, "notice"), s.Accepted)
	if s.Outage {
		fmt.Fprintln(w, advice.Say("stock.outage"))
	}
	describeReasons(w, s, advice)
	describePlaces(w, s)
	if len(s.Places) == 0 {
		fmt.Fprint(w, "\nThere is no stock yet: `sverka stock load` takes it in.")
	}
	if s.OldestAnswer == nil {
		fmt.Fprint(w, "\nThe registry has not been asked yet: `sverka run` does that.\n")
	} else {
		fmt.Fprintf(w, "\nThe oldest answer of the registry is %s old.\n", ageAt(s.Now, s.OldestAnswer))
	}
}

func describeReasons(w io.Writer, s reconcile.Summary, advice words.Lang) {
	groups := s.ByReason()
	for i, g := range groups {
		if i == 0 || g.Reason.IsAlarm() != groups[i-1].Reason.IsAlarm() {
			kind := "NOTICE"
			if g.Reason.IsAlarm() {
				kind = "ALARM"
			}
			fmt.Fprintf(w, "\n%s\tOPEN\tOLDEST\tWHAT TO DO\n", kind)
		}
		numbers.Fprintf(w, "%s\t%d\t%s\t%s\n", g.Reason, g.Open, ageAt(s.Now, g.Oldest), report.StockAdvice(g.Reason, advice))
	}
}

// placeFindings are the open discrepancies of one place.
type placeFindings struct {
	alarms, notices []string   // such as "3 blocked"
	oldest          *time.Time // of the alarms
}

func findingsByPlace(s reconcile.Summary) map[known.PlaceID]placeFindings {
	byPlace := map[known.PlaceID]placeFindings{}
	for _, g := range s.Groups {
		if g.Open == 0 {
			continue
		}
		f := byPlace[g.PlaceID()]
		finding := numbers.Sprintf("%d %s", g.Open, g.Reason)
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

func describePlaces(w io.Writer, s reconcile.Summary) {
	byPlace := findingsByPlace(s)
	if len(s.Places)+len(byPlace) > 0 {
		fmt.Fprint(w, "\nPLACE\tLISTED\tAGE OF THE LIST\tOLDEST\tALARMS\tNOTICES\n")
	}
	row := func(name, listed string, loadedAt *time.Time, f placeFindings) {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\n", name, listed, ageAt(s.Now, loadedAt), ageAt(s.Now, f.oldest),
			cmp.Or(strings.Join(f.alarms, ", "), "-"), cmp.Or(strings.Join(f.notices, ", "), "-"))
	}
	for _, p := range s.Places {
		row(printable(p.String()), numbers.Sprint(p.Listed), p.LoadedAt, byPlace[p.PlaceID])
		delete(byPlace, p.PlaceID)
	}
	for _, g := range s.Groups {
		if f, isLeft := byPlace[g.PlaceID()]; isLeft {
			name := known.PlaceID{Place: cmp.Or(g.Place, "(in no place)"), Account: g.Account}
			row(printable(name.String()), "-", nil, f)
			delete(byPlace, g.PlaceID())
		}
	}
}

// ageAt returns how long before now a time was, or "-" if there is none.
func ageAt(now time.Time, t *time.Time) string {
	if t == nil {
		return "-"
	}
	return formatSeconds(now.Sub(*t).Seconds())
}
