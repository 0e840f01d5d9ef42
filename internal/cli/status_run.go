package cli

import (
	"fmt"
	"time"

	"sverka/internal/status"
)

func (s *screen) run() {
	switch r := s.Run; {
	case r == nil:
		s.line("none yet")
	case r.EndedAt == nil:
		s.openRun(r)
	case !r.Complete:
		s.line("the last was overtaken at %s, with %d checked", s.at(*r.EndedAt), r.Checked)
	default:
		s.line("ended at %s, %s", s.at(*r.EndedAt), describeMargin(*r.EndedAt, r.Deadline))
		s.line("%d checked, %d changed, %d failed", r.Checked, r.Changed, r.Failed)
	}
	switch next := s.NextRunAt; {
	case next == nil:
		s.line("no schedule")
	case next.Before(s.Now):
		s.line("the run of %s has NOT STARTED: `sverka serve` starts it", s.at(*next))
	case s.Run == nil || s.Run.EndedAt != nil:
		s.line("next at %s", s.at(*next))
	}
}

func (s *screen) openRun(r *status.LatestRun) {
	if r.Due == nil {
		s.line("began at %s, and is counting what is due", s.at(r.StartedAt))
		return
	}
	s.line("%d%% since %s: %d of %d checked, %d changed, %d failed",
		100*(*r.Due-r.Left)/max(1, *r.Due), s.at(r.StartedAt), r.Checked, *r.Due, r.Changed, r.Failed)
	switch {
	case r.ETA == nil:
		s.line("no ETA yet; the window ends at %s", s.at(r.Deadline))
	case r.Stalled:
		s.line("standing still, so no ETA; the window ends at %s", s.at(r.Deadline))
	default:
		s.line("ETA %s, in %s, %s", s.at(*r.ETA), formatSeconds(r.ETA.Sub(s.Now).Seconds()), describeMargin(*r.ETA, r.Deadline))
	}
	if r.SecondsLostToOutages+r.SecondsLostToPauses >= 1 {
		s.line("lost %s to outages and %s to pauses",
			formatSeconds(r.SecondsLostToOutages), formatSeconds(r.SecondsLostToPauses))
	}
}

func (s *screen) summarizeRun(w status.Work) string {
	switch r := w.Run; {
	case w.NextRunAt != nil && w.NextRunAt.Before(s.Now):
		return "NOT STARTED"
	case r == nil:
		return "none yet"
	case r.EndedAt != nil:
		return "ended at " + s.at(*r.EndedAt)
	case r.ETA != nil && r.Stalled:
		return "standing still"
	case r.ETA == nil:
		return "began at " + s.at(r.StartedAt)
	default:
		return fmt.Sprintf("ETA %s, %s", s.at(*r.ETA), describeMargin(*r.ETA, r.Deadline))
	}
}

func describeMargin(end, deadline time.Time) string {
	if end.After(deadline) {
		return formatSeconds(end.Sub(deadline).Seconds()) + " AFTER the end of its window"
	}
	return formatSeconds(deadline.Sub(end).Seconds()) + " within its window"
}
