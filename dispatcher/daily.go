package dispatcher

import (
	"context"

	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/queue"
)

// keepDailyRuns starts each run when its time has come, and works on the open one,
// whichever node started it.
func (s *shift) keepDailyRuns(ctx context.Context) error {
	if s.opts.Schedule == nil {
		<-ctx.Done()
		return nil
	}
	var joined int64 // the run that the recheck lane is open for
	for ok := true; ok; ok = s.idle.wait(ctx, s.pulse()) {
		state := s.state.Load()
		s.complain(ctx, s.startScheduled(ctx, state))

		switch run := state.OpenRun(); {
		case run == nil:
			s.due.Store(&batch.Due{})
			if joined != 0 && state.Run != nil {
				s.log.Info("daily run ended", "run", state.Run.ID, "checked", state.Run.Checked,
					"changed", state.Run.Changed, "failed", state.Run.Failed)
			}
			joined = 0
		case run.ID != joined:
			err := s.joinRun(ctx, run)
			if s.complain(ctx, err); err == nil {
				joined = run.ID
			}
		default:
			s.complain(ctx, s.observe(ctx, run))
		}
	}
	return nil
}

// startScheduled opens a run for the latest time of the schedule that has had none,
// be it this second or one that passed while every node was down.
func (s *shift) startScheduled(ctx context.Context, state *control.State) error {
	today := s.today(state.Now)
	if open := state.OpenRun(); open != nil && !open.Day.Before(today) {
		return nil
	}
	after := s.opts.Schedule.times.Start(today)
	if state.LastScheduled != nil {
		after = state.LastScheduled.In(s.opts.Timezone)
	}
	at := s.opts.Schedule.times.Latest(after, state.Now)
	if at.IsZero() {
		return nil
	}
	run := control.Run{ScheduledFor: &at, Day: today, Deadline: at.Add(s.opts.Window)}
	if state.LastScheduled == nil {
		run.Deadline = state.Now.Add(s.opts.Window) // Nobody was late: the schedule is new.
	}
	defer s.changed.raise()
	return run.Start(ctx, s.pool)
}

func (s *shift) joinRun(ctx context.Context, run *control.Run) error {
	backlog := s.backlogOf(run)
	if _, err := queue.RetryTransientErrors(ctx, s.pool, run.Day); err != nil {
		return err
	}
	if run.Due == nil {
		due, err := s.queue.Count(ctx, backlog)
		if err != nil {
			return err
		}
		if err := run.SetDue(ctx, s.pool, due); err != nil {
			return err
		}
	}
	s.log.Info("daily run under way", "run", run.ID, "deadline", run.Deadline.In(s.opts.Timezone))
	s.due.Store(&backlog.Due)
	s.wakeWorkers()
	return nil
}

// observe records a run's progress, and ends it once nothing of it is left.
func (s *shift) observe(ctx context.Context, run *control.Run) error {
	complete, err := s.queue.Cleared(ctx, s.backlogOf(run))
	if err != nil {
		return err
	}
	if complete {
		defer s.changed.raise()
	}
	return run.RecordProgress(ctx, s.pool, s.opts.Lease, complete)
}

func (s *shift) backlogOf(run *control.Run) batch.Backlog {
	return batch.Backlog{Lane: batch.Recheck, At: run.StartedAt, Due: batch.Due{Since: run.Day.In(s.opts.Timezone)}}
}
