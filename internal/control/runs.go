package control

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/calendar"
	"sverka/internal/config"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	lockRuns       = sql.Query("lock_runs")
	overtakeRun    = sql.Query("overtake_run")
	startRun       = sql.Query("start_run")
	countRun       = sql.Query("count_run")
	recordProgress = sql.Query("record_run_progress")
	latestRuns     = sql.Query("latest_runs")
)

// Run is one daily run of one account. It lives in the database, so any node can go on with it.
type Run struct {
	Account string `json:"account,omitempty"` // as roster.Labels gives it
	ID      int64  `json:"id"`
	// ScheduledFor is nil for a run started by hand.
	ScheduledFor *time.Time `json:"scheduled_for"`
	// Day is the start of the day whose due codes it takes. For one of a day's several runs,
	// it is that run's time. Either way, the run takes the daily codes that were answered before it.
	Day       time.Time  `json:"day"`
	StartedAt time.Time  `json:"started_at"`
	Deadline  time.Time  `json:"deadline"`
	EndedAt   *time.Time `json:"ended_at"`
	// Complete is false for a run that is open, or that the next day's run has overtaken.
	Complete bool   `json:"complete"`
	Due      *int64 `json:"due"`
	Checked  int64  `json:"checked"`
	Changed  int64  `json:"changed"`
	Failed   int64  `json:"failed"`

	SecondsLostToOutages float64 `json:"seconds_lost_to_outages"`
	SecondsLostToPauses  float64 `json:"seconds_lost_to_pauses"`
	// MetWindow says whether it ended by its deadline. It is nil while it still can.
	MetWindow *bool `json:"met_window"`
}

// Start opens the run from its Account, ScheduledFor, Day and Deadline. However many nodes try
// at once, it is opened once, and not while another run of that day is open.
// Days are those of the zone of Day.
func (r Run) Start(ctx context.Context, pool *pgxpool.Pool) error {
	return r.withTotals(ctx, pool, "start the daily run", func(tx *postgres.Tx, total bucket.Counts) {
		tx.Queue(lockRuns)
		tx.Queue(overtakeRun, calendar.DayOf(r.Day), r.account())
		tx.Queue(startRun, pgx.StrictNamedArgs{
			"account": r.account(), "scheduled_for": r.ScheduledFor, "day": r.Day, "deadline": r.Deadline,
			"checked": total.RecheckChecked, "changed": total.RecheckChanged, "failed": total.RecheckFailed,
		})
		tx.Notify(postgres.Control)
	})
}

// SetDue records how many codes the run has to check, unless another node has done so.
func (r Run) SetDue(ctx context.Context, pool *pgxpool.Pool, due int) error {
	return postgres.Send(ctx, pool, func(tx *postgres.Tx) { tx.Queue(countRun, r.ID, due) })
}

// RecordProgress brings the run's counts and lost time up to date, and ends it if it is
// complete. A gap of over maxGap since the last call counts as an outage.
func (r Run) RecordProgress(ctx context.Context, pool *pgxpool.Pool, maxGap time.Duration, complete bool) error {
	return r.withTotals(ctx, pool, "update the daily run", func(tx *postgres.Tx, total bucket.Counts) {
		tx.Queue(recordProgress, pgx.StrictNamedArgs{
			"id": r.ID, "max_gap": maxGap, "complete": complete,
			"checked": total.RecheckChecked, "changed": total.RecheckChanged, "failed": total.RecheckFailed,
		})
		if complete {
			tx.Notify(postgres.Control)
		}
	})
}

func (r Run) account() string { return cmp.Or(r.Account, config.DefaultAccount) }

func (r Run) withTotals(ctx context.Context, pool *pgxpool.Pool, doing string, queue func(*postgres.Tx, bucket.Counts)) error {
	total, err := bucket.TotalOf(ctx, pool, r.account())
	if err != nil {
		return fmt.Errorf("%s: %w", doing, err)
	}
	if err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { queue(tx, total) }); err != nil {
		return fmt.Errorf("%s: %w", doing, err)
	}
	return nil
}

// Runs returns the latest daily runs, at most limit for each of the accounts, the newest first.
func Runs(ctx context.Context, pool *pgxpool.Pool, accounts roster.Set, limit int) ([]Run, error) {
	var (
		runs   []Run
		labels roster.Labels
	)
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		labels.Read(tx)
		postgres.Collect(tx, &runs, latestRuns, limit, accounts)
	})
	if err != nil {
		return nil, fmt.Errorf("list runs: %w", err)
	}
	for i := range runs {
		runs[i].Account = labels.Of(runs[i].Account)
	}
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Compare(b.ID, a.ID) })
	return runs, nil
}
