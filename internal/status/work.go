package status

import (
	"cmp"
	"slices"
	"time"

	"sverka/internal/control"
	"sverka/internal/quota"
)

// Work is how the checking of codes goes.
type Work struct {
	Bottleneck Bottleneck `json:"bottleneck"`
	Run        *LatestRun `json:"run,omitempty" doc:"The latest daily run, open or not"`
	NextRunAt  *time.Time `json:"next_run_at" doc:"The first time of the schedule that has had no run"`

	Codes   CodeCounts `json:"codes"`
	Backlog Backlogs   `json:"backlog"`

	Quota   QuotaState      `json:"quota"`
	Breaker BreakerState    `json:"breaker"`
	Token   TokenState      `json:"token"`
	Pauses  []control.Pause `json:"pauses" nullable:"false"`

	Load   control.Load `json:"load" doc:"Of all the nodes that are at work, together"`
	Leases int64        `json:"leases" doc:"Batches that are claimed now"`
}

// CodeCounts are the codes by state.
type CodeCounts struct {
	Waiting   int64 `json:"waiting"`
	Processed int64 `json:"processed"`
	Error     int64 `json:"error"`
	Forgotten int64 `json:"forgotten"`
	InHand    int64 `json:"in_hand" doc:"In batches now; also counted where they were"`
}

func (c *CodeCounts) add(other CodeCounts) {
	c.Waiting += other.Waiting
	c.Processed += other.Processed
	c.Error += other.Error
	c.Forgotten += other.Forgotten
	c.InHand += other.InHand
}

// Tracked returns the number of codes that are not forgotten.
func (c CodeCounts) Tracked() int64 { return c.Waiting + c.Processed + c.Error }

// QuotaState is the pace that all processes keep.
type QuotaState struct {
	RequestsPerSecond float64 `json:"requests_per_second" doc:"The lowest limit of any live node, divided by the slowdown"`
	Slowdown          int     `json:"slowdown" doc:"Above 1 for a while after a 429"`
}

// BreakerState says whether the registry is being asked.
type BreakerState struct {
	Open        bool             `json:"open"`
	Since       *time.Time       `json:"since,omitempty"`
	Cause       string           `json:"cause,omitempty"`
	Kind        quota.OutageKind `json:"kind,omitempty" enum:"unreachable,throttled,sign_in,refused,settings"`
	NeedsAction bool             `json:"needs_action,omitempty" doc:"Waiting will not help: an administrator must fix the cause"`
	ProbeAt     *time.Time       `json:"probe_at,omitempty"`
}

// TokenState describes the token, and never holds its value.
type TokenState struct {
	Static    bool       `json:"static"`
	ExpiresAt *time.Time `json:"expires_at" doc:"Null for a static token, or if none is held"`
}

// combine adds up the accounts' counts. Of the other values it takes the worst.
func combine(accounts []Account, nodes []Node) Work {
	all := Work{Pauses: []control.Pause{}, Token: TokenState{Static: true}, Load: sumBusyNodes(nodes).Load}
	for _, a := range accounts {
		all.Codes.add(a.Codes)
		all.Backlog.New = all.Backlog.New.plus(a.Backlog.New)
		all.Backlog.Recheck = all.Backlog.Recheck.plus(a.Backlog.Recheck)
		all.Backlog.Limit = a.Backlog.Limit
		all.Quota.RequestsPerSecond += a.Quota.RequestsPerSecond
		all.Quota.Slowdown = max(all.Quota.Slowdown, a.Quota.Slowdown)
		all.Token.Static = all.Token.Static && a.Token.Static
		all.Token.ExpiresAt = earlier(all.Token.ExpiresAt, a.Token.ExpiresAt)
		all.Breaker = cmp.Or(all.Breaker, a.Breaker)
		all.NextRunAt = earlier(all.NextRunAt, a.NextRunAt)
		all.Pauses = append(all.Pauses, a.Pauses...)
		all.Leases += a.Leases
		if a.Run != nil && !a.Missing && (all.Run == nil || a.Run.endsAfter(all.Run)) {
			all.Run = a.Run
		}
	}
	worst := slices.MaxFunc(accounts, func(a, b Account) int { return a.Bottleneck.severity() - b.Bottleneck.severity() })
	all.Bottleneck = worst.Bottleneck
	if worst.Bottleneck.Cause != None {
		all.Bottleneck.Advice = "Account " + worst.Name + ": " + worst.Bottleneck.Advice
	}
	return all
}

// earlier returns the earlier of the times that are not nil.
func earlier(a, b *time.Time) *time.Time {
	if a == nil || b != nil && b.Before(*a) {
		return b
	}
	return a
}
