package queue

import (
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/calendar"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	findWaitingHeads   = sql.Query("find_waiting_heads")
	findProcessedHeads = sql.Query("find_processed_heads")
)

// A Cadence is the number of calendar days between a code's checks. 0 means never.
//
// A code is due from the start of the day that many days after the day of its answer.
// DueAt and DueBefore are that one rule, seen from the answer and from the day.
// If a day has several runs, a daily code is due again at each of them.
type Cadence int16

// DueAt returns when a code that was answered at the given time becomes due, if it ever does.
// Days are those of the time's zone.
func (c Cadence) DueAt(answeredAt time.Time) (due time.Time, ever bool) {
	return calendar.DayOf(answeredAt.AddDate(0, 0, int(c))), c != 0
}

// DueBefore returns the time that an answer must precede for its code to be due. It is the zero
// time if no code is due. since is the start of a day, or the time of one of that day's several runs.
func (c Cadence) DueBefore(since time.Time) time.Time {
	switch c {
	case 0:
		return time.Time{}
	case 1:
		return since
	}
	return calendar.DayOf(since.AddDate(0, 0, 1-int(c)))
}

// WaitingHead is the first of a bucket's waiting codes. It may not be due yet.
type WaitingHead struct {
	Bucket, Priority int16
	ScheduledAt      time.Time
}

// FindWaitingHeads queues a read of the account's first waiting code in each bucket, with a priority from low to high.
func FindWaitingHeads(tx *postgres.Tx, account string, heads *[]WaitingHead, low, high int16) {
	postgres.Collect(tx, heads, findWaitingHeads, pgx.StrictNamedArgs{
		"low": low, "high": high, "urgent": UrgentPriority, "account": account,
	})
}

// ProcessedHead is the oldest answer among a bucket's unclaimed codes of one cadence. It may not be due yet.
type ProcessedHead struct {
	Bucket    int16
	Cadence   Cadence
	UpdatedAt time.Time
}

// FindProcessedHeads queues a read of the account's head in each bucket and cadence.
func FindProcessedHeads(tx *postgres.Tx, account string, heads *[]ProcessedHead) {
	postgres.Collect(tx, heads, findProcessedHeads, account)
}
