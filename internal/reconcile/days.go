package reconcile

import (
	"context"
	"fmt"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	countOpenByDay   = sql.Query("count_open_by_day")
	countClosedByDay = sql.Query("count_closed_by_day")
)

// A Day counts the alarms of one day. One that is accepted counts as closed from then on.
type Day struct {
	Day     string               `json:"day" format:"date"`
	Open    int                  `json:"open" doc:"At the end of the day; for today, now"`
	Reasons map[rules.Reason]int `json:"reasons" doc:"The open ones by reason"`
	Opened  int                  `json:"opened" doc:"During the day"`
	Closed  int                  `json:"closed" doc:"Closed or accepted during the day"`
}

// A span is the discrepancies of one reason that began on one day, and ended on one day.
// The days count from 1, and 0 stands for any earlier one. Last is nil for those that are still open.
type span struct {
	Reason rules.Reason
	First  int
	Last   *int
	Count  int
}

// Days returns so many days, of which today is the last. It counts notices only if the filter names their reasons.
func (v *View) Days(ctx context.Context, count int, zone *time.Location) ([]Day, error) {
	var (
		days   = make([]Day, count)
		starts = make([]time.Time, count)
		spans  []span
	)
	year, month, today := v.tx.Now.In(zone).Date()
	for i := range days {
		day := today - count + 1 + i
		starts[i] = time.Date(year, month, day, 0, 0, 0, 0, zone)
		date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC) // A zone may lack a midnight.
		days[i] = Day{Day: date.Format(time.DateOnly), Reasons: map[rules.Reason]int{}}
	}
	args := v.args(v.tx.Now)
	args["days"] = starts
	postgres.Collect(v.tx, &spans, countOpenByDay, args)
	postgres.Collect(v.tx, &spans, countClosedByDay, args)
	if err := v.tx.Flush(ctx); err != nil {
		return nil, fmt.Errorf("count the alarms by day: %w", err)
	}
	for _, s := range spans {
		for i := range days {
			days[i].add(s, i+1)
		}
	}
	return days, nil
}

// add counts a span on the day with the number.
func (d *Day) add(s span, number int) {
	if s.First == number {
		d.Opened += s.Count
	}
	if s.Last != nil && *s.Last == number {
		d.Closed += s.Count
	}
	if s.First <= number && (s.Last == nil || *s.Last > number) {
		d.Open += s.Count
		d.Reasons[s.Reason] += s.Count
	}
}
