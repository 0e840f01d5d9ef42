package workers

import (
	"context"

	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/queue"
)

// scheduler starts each of an account's daily runs when its time has come, and lets the workers take the codes of
// the open run, whichever node started it.
type scheduler struct {
	*accountSession
	joined int64 // the id of the run that the workers take codes of, or 0
}

func (s *scheduler) run(ctx context.Context) error {
	if s.settings.Recheck.Schedule.Schedule == nil {
		<-ctx.Done()
		return nil
	}
	for ok := true; ok; ok = s.claimer.idle.Wait(ctx, s.progressInterval(s.heartbeatInterval())) {
		state := s.state()
		s.logError(ctx, s.startIfDue(ctx, state))
		switch run := state.OpenRun(); {
		case run == nil:
			s.leave(state.Run)
		case run.ID != s.joined:
			s.logError(ctx, s.join(ctx, run))
		default:
			s.logError(ctx, s.recordProgress(ctx, run))
		}
	}
	return nil
}

// startIfDue opens a run for the latest time of the schedule that has had none. That may be this
// second, or a time that passed while every node was down.
func (s *scheduler) startIfDue(ctx context.Context, state *control.AccountState) error {
	recheck, today := s.settings.Recheck, s.today(state.Now)
	if open := state.OpenRun(); open != nil && !open.Day.Before(today) {
		return nil
	}
	after := recheck.Schedule.Start(today)
	if state.LastScheduled != nil {
		after = s.inZone(*state.LastScheduled)
	}
	at := recheck.Schedule.Latest(after, state.Now)
	if at.IsZero() {
		return nil
	}
	run := control.Run{Account: s.account.Name, ScheduledFor: &at, Day: today, Deadline: at.Add(recheck.Window)}
	if state.LastScheduled == nil {
		run.Deadline = state.Now.Add(recheck.Window) // The first run of a new schedule is not late.
	}
	defer s.session.heartbeat.beatSoon()
	return run.Start(ctx, s.pool)
}

func (s *scheduler) join(ctx context.Context, run *control.Run) error {
	backlog := s.backlogOf(run)
	if _, err := queue.RetryTransientErrors(ctx, s.pool, s.account.Name, run.Day); err != nil {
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
	s.log.Info("daily run under way", "run", run.ID, "deadline", s.inZone(run.Deadline))
	s.joined = run.ID
	s.claimer.setDue(backlog.Due)
	s.claimer.wakeWorkers()
	return nil
}

// leave is called while no run is open. The last one is nil if there has been none.
func (s *scheduler) leave(last *control.Run) {
	s.claimer.setDue(batch.Due{})
	if s.joined != 0 && last != nil {
		s.log.Info("daily run ended", "run", last.ID, "checked", last.Checked, "changed", last.Changed, "failed", last.Failed)
	}
	s.joined = 0
}

// recordProgress also ends the run once nothing of it is left.
func (s *scheduler) recordProgress(ctx context.Context, run *control.Run) error {
	complete, err := s.queue.Cleared(ctx, s.backlogOf(run))
	if err != nil {
		return err
	}
	if complete {
		defer s.session.heartbeat.beatSoon()
	}
	return run.RecordProgress(ctx, s.pool, s.settings.Dispatcher.Lease, complete)
}

func (s *scheduler) backlogOf(run *control.Run) batch.Backlog {
	return batch.Backlog{Lane: batch.Recheck, At: run.StartedAt, Due: batch.Due{Since: s.inZone(run.Day)}}
}
