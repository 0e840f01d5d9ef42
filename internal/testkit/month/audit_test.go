package month_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sverka/internal/testkit/pgtest"
)

// A finding is a line of the morning's report.
type finding struct{ Code, Reason, Account, Place, Was string }

type excuse struct{ code, reason string }

// A score is what was planted, and what sverka made of it.
type score struct {
	story       string // the one that is being played
	faults      []*fault
	excuses     []excuse // of tonight
	lastMorning time.Time
	falseAlarms map[excuse]bool
	briefAlarms int // those that had an excuse
	complaints  map[string]bool
}

// excuse allows an alarm that closes before the next morning, because sverka cannot know better until then.
func (w *world) excuse(t *thing, reason string) {
	w.excuses = append(w.excuses, excuse{t.code, reason})
}

// complain fails the test, once for each kind of complaint about a code. The month goes on, so that all are counted.
func (w *world) complain(code, kind, detail string) {
	if w.complaints[code+kind] {
		return
	}
	w.complaints[code+kind] = true
	about := code
	if i := slices.IndexFunc(w.things, func(t *thing) bool { return t.code == code }); i >= 0 {
		about = w.things[i].String()
	}
	w.t.Errorf("%s: %s: %s\n%s", w.now.Format("January 2"), kind, about, detail)
}

// auditMorning does what a company does each morning, and compares all that sverka says with the truth.
func (w *world) auditMorning() {
	w.sverka(allWell, "run") // It asks about the codes that have left a list since the daily run, as a daemon would at once.
	alarms, notices := w.readReport()
	w.auditAlarms(alarms)
	w.auditClosedAlarms()
	w.auditNotices(notices)
	w.auditStock()
	w.auditHistory()
	w.lastMorning = w.now
	w.excuses = nil
}

func (w *world) readReport() (alarms, notices []finding) {
	exitCode := allWell
	if pgtest.Value[bool](w.t, w.pool, "SELECT count(*) > 0 FROM sverka.discrepancies WHERE alarm AND NOT accepted") {
		exitCode = findings
	}
	for text := range strings.Lines(w.sverka(exitCode, "reconcile", "--json")) {
		var line struct {
			CIS, Reason, Account, Place string
			Was                         []string
			Alarm                       bool
		}
		pgtest.Must(w.t, json.Unmarshal([]byte(text), &line))
		f := finding{line.CIS, line.Reason, line.Account, line.Place, strings.Join(line.Was, " ")}
		if line.Alarm {
			alarms = append(alarms, f)
		} else {
			notices = append(notices, f)
		}
	}
	return alarms, notices
}

func (w *world) auditAlarms(reported []finding) {
	var wanted []finding
	for _, f := range w.faults {
		if f.isOver || f.due.After(w.now) {
			continue
		}
		missed := without(f.alarms, reported)
		for _, alarm := range missed {
			w.complain(alarm.Code, "no alarm", fmt.Sprintf("%+v", alarm))
		}
		if !f.wasDue {
			f.wasDue = true
			f.wasFound = len(missed) == 0
		}
		wanted = append(wanted, f.alarms...)
	}
	for _, alarm := range without(reported, wanted) {
		w.falseAlarms[excuse{alarm.Code, alarm.Reason}] = true
		w.complain(alarm.Code, "a false alarm", fmt.Sprintf("%+v", alarm))
	}
}

// auditClosedAlarms looks at the alarms that came and went between two mornings, since each could have woken somebody.
func (w *world) auditClosedAlarms() {
	const query = "SELECT ARRAY[cis, reason] FROM sverka.discrepancy_history WHERE alarm AND since > $1 AND closed_at IS NOT NULL"
	for _, row := range pgtest.Column[[]string](w.t, w.pool, query, w.lastMorning.Add(commandTime)) {
		alarm := excuse{row[0], row[1]}
		switch {
		case slices.ContainsFunc(w.faults, func(f *fault) bool { return f.isAbout(alarm.code, alarm.reason) }):
		case slices.Contains(w.excuses, alarm):
			w.briefAlarms++
		default:
			w.falseAlarms[alarm] = true
			w.complain(alarm.code, "a false alarm between two mornings", alarm.reason)
		}
	}
}

// auditNotices makes sure that sverka is not merely silent about the items that are under way or just sold.
func (w *world) auditNotices(reported []finding) {
	got := map[string]string{}
	for _, n := range reported {
		if n.Reason != "expiring" {
			got[n.Code] += n.Reason + " " + n.Place
		}
	}
	for _, t := range w.things {
		if want := w.noticeOf(t); !t.isBox && got[t.code] != want {
			w.complain(t.code, "a wrong notice", fmt.Sprintf("got %q, want %q", got[t.code], want))
		}
	}
}

func (w *world) noticeOf(t *thing) string {
	isAlarming := func(f *fault) bool {
		return f.wasDue && (f.isAbout(t.code, "sold_unfit") || !f.isOver && f.isAbout(t.code, "overdue_transfer"))
	}
	var where string
	if p := t.bookedPlace(); p != nil {
		where = p.name
	}
	switch {
	case slices.ContainsFunc(w.faults, isAlarming):
		return ""
	case t.soldAt != nil && where != "":
		return "sold_since_load " + where
	case t.soldAt == nil && t.isUnderWay && isTraced(t):
		return "in_transit " + where
	default:
		return ""
	}
}

func (w *world) auditStock() {
	const query = "SELECT cis, account || '/' || place FROM sverka.stock"
	w.compareView("sverka.stock", query, func(t *thing) string {
		if p := t.bookedPlace(); p != nil {
			return p.String()
		}
		return ""
	})
}

func (w *world) auditHistory() {
	const query = `
		WITH papers AS (SELECT id, coalesce(number, '` + unnumbered + `') AS number FROM sverka.documents)
		SELECT cis, string_agg(format(E'%s/%s from %s (%s) to %s (%s)\n', account, place,
		    to_char(date_bin($1, since, $2) AT TIME ZONE 'Europe/Moscow', 'MM-DD HH24:MI'), came.number,
		    to_char(date_bin($1, until, $2) AT TIME ZONE 'Europe/Moscow', 'MM-DD HH24:MI'), went.number), '' ORDER BY since)
		FROM sverka.stock_history LEFT JOIN papers came ON came.id = came_by LEFT JOIN papers went ON went.id = left_by
		GROUP BY cis`
	minute := func(at time.Time) string {
		if at.IsZero() {
			return ""
		}
		return at.Format("01-02 15:04")
	}
	w.compareView("sverka.stock_history", query, func(t *thing) string {
		var text strings.Builder
		for _, s := range t.stays {
			fmt.Fprintf(&text, "%s from %s (%s) to %s (%s)\n", s.place, minute(s.since), s.cameBy, minute(s.until), s.leftBy)
		}
		return text.String()
	}, commandTime, firstDay)
}

// compareView compares the text that a query gives for each code with the truth.
// It passes over opened boxes, since nobody tells sverka when the cardboard is thrown away.
func (w *world) compareView(view, query string, truth func(*thing) string, args ...any) {
	asObject := "SELECT coalesce(jsonb_object_agg(code, text), '{}') FROM (" + query + ") AS found (code, text)"
	got := pgtest.Value[map[string]string](w.t, w.pool, asObject, args...)
	for _, t := range w.things {
		if want := truth(t); got[t.code] != want && !t.isOpenedBox() {
			w.complain(t.code, view+" is wrong", fmt.Sprintf("got:\n%s\nwant:\n%s", got[t.code], want))
		}
		delete(got, t.code)
	}
	for _, code := range slices.Sorted(maps.Keys(got)) {
		w.complain(code, view+" has a code that does not exist", got[code])
	}
}

func (w *world) logScore() {
	found := 0
	for _, f := range w.faults {
		if f.wasFound {
			found++
		}
		if !f.isOver {
			w.t.Errorf("the month ended before this fault did: %s", f.story)
		}
	}
	w.t.Logf("seed %d, %d days, %d codes, %d commands: %d faults planted, %d found, %d false alarms; %d alarms lasted part of a night",
		*seed, *days, len(w.things), w.commands, len(w.faults), found, len(w.falseAlarms), w.briefAlarms)
}

func without(all, some []finding) []finding {
	return slices.DeleteFunc(slices.Clone(all), func(f finding) bool { return slices.Contains(some, f) })
}
