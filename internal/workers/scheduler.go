package workers

import (
	"context"
	"log/slog"
	"time"

	"sverka/batch"
	"sverka/internal/control"
)

// scheduler starts each of an account's daily runs when its time has come. It lets the workers take
// the codes of the open run, whichever node started it.
type scheduler struct {
	daily    dailyRuns
	interval time.Duration // between its looks at the run
	queue    *batch.Queue
	claimer  *claimer
	view     accountView
	faults   faultLog
	log      *slog.Logger

	joined int64 // the id of the run that the workers take codes of, or 0
}

// run returns when ctx has ended.
func (s *scheduler) run(ctx context.Context) {
	if s.daily.timetable.schedule == nil {
		<-ctx.Done()
		return
	}
	for ctx.Err() == nil {
		state := s.view.state()
		s.faults.note(ctx, s.startIfDue(ctx, state))
		run := state.OpenRun()
		switch {
		case run == nil:
			s.leave(state.Run)
		case run.ID != s.joined:
			s.faults.note(ctx, s.join(ctx, run))
		default:
			s.faults.note(ctx, s.recordProgress(ctx, run))
		}
		s.claimer.idle.Wait(ctx, s.interval)
	}
}

func (s *scheduler) startIfDue(ctx context.Context, state *control.AccountState) error {
	run, isDue := s.daily.timetable.dueRun(state)
	if !isDue {
		return nil
	}
	defer s.view.refreshSoon()
	return run.Start(ctx, s.daily.pool)
}

// join lets the workers take the run's codes.
func (s *scheduler) join(ctx context.Context, run *control.Run) error {
	backlog := s.backlogOf(run)
	if err := s.daily.retryErrors(ctx, run.Day); err != nil {
		return err
	}
	if run.Due == nil {
		due, err := s.queue.Count(ctx, backlog)
		if err != nil {
			return err
		}
		if err := run.SetDue(ctx, s.daily.pool, due); err != nil {
			return err
		}
	}
	s.log.Info("daily run under way", "run", run.ID, "deadline", run.Deadline.In(s.daily.timetable.zone))
	s.joined = run.ID
	s.claimer.setDue(backlog.Due)
	s.claimer.wakeWorkers()
	return nil
}

// leave stops the re-checks, as no run is open. The last run is nil if there has been none.
func (s *scheduler) leave(last *control.Run) {
	s.claimer.setDue(batch.Due{})
	if s.joined != 0 && last != nil {
		s.log.Info("daily run ended", "run", last.ID, "checked", last.Checked, "changed", last.Changed, "failed", last.Failed)
	}
	s.joined = 0
}

// recordProgress updates the run's counts, and ends the run once nothing of it is left.
func (s *scheduler) recordProgress(ctx context.Context, run *control.Run) error {
	complete, err := s.queue.Cleared(ctx, s.backlogOf(run))
	if err != nil {
		return err
	}
	if complete {
		defer s.view.refreshSoon()
	}
	return s.daily.recordProgress(ctx, run, complete)
}

func (s *scheduler) backlogOf(run *control.Run) batch.Backlog {
	day := run.Day.In(s.daily.timetable.zone)
	return batch.Backlog{Lane: batch.Recheck, At: run.StartedAt, Due: batch.Due{Since: day}}
}
