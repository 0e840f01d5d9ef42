package status

import (
	"fmt"
	"math"
	"slices"

	"sverka/batch"
	"sverka/internal/config"
	"sverka/internal/control"
)

// A Cause is what limits the work.
type Cause string

// The causes.
const (
	None     Cause = "none"
	Pause    Cause = "pause"
	Breaker  Cause = "breaker"
	Quota    Cause = "quota"
	API      Cause = "api"
	Database Cause = "database"
	Workers  Cause = "workers"
)

// Bottleneck is what limits the work now. While a daily run is open, it is about that run.
type Bottleneck struct {
	Cause  Cause  `json:"cause" enum:"none,pause,breaker,quota,api,database,workers"`
	Advice string `json:"advice" doc:"One sentence for a person"`
}

// severity is higher for a cause that needs an operator sooner.
func (b Bottleneck) severity() int {
	return slices.Index([]Cause{None, Quota, API, Database, Workers, Pause, Breaker}, b.Cause)
}

// If a request takes longer than slowRequestSeconds, the default workers cannot use the default quota.
const slowRequestSeconds = 1.0

func (a *Account) diagnose(state *control.AccountState, hasNode bool, c busyNodes, inbox InboxState) Bottleneck {
	lane := batch.New
	if state.OpenRun() != nil {
		lane = batch.Recheck
	}
	idle := c.Idle >= 0.5
	pause := state.Paused(string(lane))
	if pause == nil && idle && lane == batch.New {
		pause = state.Paused(string(batch.Recheck))
	}
	isAnyDue := lane == batch.Recheck || a.Backlog.New.DueSince != nil || a.Backlog.Recheck.DueSince != nil || inbox.OldestAt != nil
	resume := control.ResumeCommand(a.label)
	switch {
	case a.Missing:
		return newBottleneck(Workers, "It is missing from the settings, so its codes wait: add accounts.%s there, and restart `sverka serve`.", a.Name)
	case pause != nil && pause.Automatic:
		return newBottleneck(Pause, "Sverka paused lane %s itself, and waiting will not help: fix the cause, then `%s %[1]s`.", pause.Lane, resume)
	case len(state.Pauses) > 1:
		return newBottleneck(Pause, "Both lanes are paused: `%s` lets them go on.", resume)
	case pause != nil:
		return newBottleneck(Pause, "Lane %s is paused: `%s %[1]s` lets it go on.", pause.Lane, resume)
	case a.Breaker.NeedsAction:
		return newBottleneck(Breaker, "The registry cannot be asked, and waiting will not help: `sverka doctor` finds the cause, and `%s` tries again at once.", resume)
	case a.Breaker.Open:
		return newBottleneck(Breaker, "The registry gives no answers, and work resumes by itself when it does: `sverka doctor` tests the connection, and `%s` tries again at once.", resume)
	case !hasNode && !a.unserved && isAnyDue:
		return newBottleneck(Workers, "Codes are due and no node is alive: start `sverka serve` or `sverka run`.")
	case !hasNode:
		return newBottleneck(None, "Nothing is due.")
	case !c.UnansweredSince.IsZero():
		return newBottleneck(API, "The registry has answered nothing since %s, so more workers would not help: `sverka doctor` tests the connection.",
			c.UnansweredSince.UTC().Format("15:04:05 MST"))
	case !idle:
		return c.bottleneck(a.Quota, config.RateKey(a.Name))
	case lane == batch.Recheck:
		return newBottleneck(None, "The workers are mostly idle: the run is starting, or waits for its last batches and retries, or no node has a recheck.schedule.")
	}
	return newBottleneck(None, "The workers keep up.")
}

// bottleneck tells what slows down workers that have enough to do.
func (c busyNodes) bottleneck(quota QuotaState, rateKey string) Bottleneck {
	var (
		saturated = c.Quota > max(c.API, c.Database) || c.SentPerSecond >= 0.9*quota.RequestsPerSecond && c.Quota > 0
		// With fewer than two workers at the database, none waits for another, and more workers would get more done.
		atDatabase = c.Database * c.workers
		congested  = c.Database > c.API && (atDatabase >= 2 || atDatabase > slowRequestSeconds*c.SentPerSecond)
		// The workers that would use the whole quota, if each request took as long as now.
		enough = max(c.workers+1, math.Ceil(quota.RequestsPerSecond*(c.LatencySeconds+atDatabase/max(c.SentPerSecond, 1))))
	)
	switch {
	case saturated && quota.Slowdown > 1:
		return newBottleneck(Quota, "The registry answered 429, so the quota is down to %.4g requests a second for a while: "+
			"lower %s if that recurs.", quota.RequestsPerSecond, rateKey)
	case saturated:
		return newBottleneck(Quota, "The quota of %.4g requests a second is used up: "+
			"raise %s on every node, as far as the company's limit of 50 has room.", quota.RequestsPerSecond, rateKey)
	case congested:
		return newBottleneck(Database, "The workers spend %.0f%% of their time on the database: "+
			"look at its processor, disk and locks, and run `sverka doctor` for its tuning.", 100*c.Database)
	case c.LatencySeconds > slowRequestSeconds:
		return newBottleneck(API, "The registry takes %.1f s over a request: "+
			"about %.0f workers in place of %.0f would make up for that, if it accepts more requests at once.", c.LatencySeconds, enough, c.workers)
	}
	return newBottleneck(Workers, "Every worker is busy and the quota has room: "+
		"raise dispatcher.workers or add a node, from %.0f to about %.0f in all.", c.workers, enough)
}

func newBottleneck(cause Cause, format string, args ...any) Bottleneck {
	return Bottleneck{Cause: cause, Advice: fmt.Sprintf(format, args...)}
}
