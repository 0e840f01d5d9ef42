// Package control keeps what all processes must agree on: which nodes are alive,
// what is paused, which host the registry is, and the daily runs.
package control

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/calendar"
	"sverka/internal/code/cis"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/quota"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	liveNodes     = sql.Query("live_nodes")
	readHost      = sql.Query("read_host")
	readPauses    = sql.Query("read_pauses")
	lastScheduled = sql.Query("last_scheduled")
)

// State is what all processes share, as it was at one moment.
type State struct {
	Now   time.Time
	Nodes []Node
	Host  string
	// Labels gives the accounts' names as users are to see them.
	Labels   roster.Labels
	accounts map[string]*AccountState
}

// AccountState is the part of a State that concerns one account.
type AccountState struct {
	quota.AccountRow
	Now    time.Time
	Pauses []Pause
	// Run is the latest daily run, open or not.
	Run           *Run
	LastScheduled *time.Time
	// HasQuestions is set while the registry must be asked about texts with two readings.
	HasQuestions bool
}

// Read returns the present state.
func Read(ctx context.Context, pool *pgxpool.Pool) (*State, error) {
	return read(ctx, pool, func(*postgres.Tx) {})
}

func read(ctx context.Context, pool *pgxpool.Pool, first func(*postgres.Tx)) (*State, error) {
	var (
		s         = State{accounts: map[string]*AccountState{}}
		pauses    []Pause
		runs      []Run
		name      string
		scheduled *time.Time
	)
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		first(tx)
		tx.Scan([]any{&s.Now, &s.Host}, readHost)
		s.Labels.Read(tx)
		postgres.Collect(tx, &s.Nodes, liveNodes)
		quota.ReadAccounts(tx, func(row quota.AccountRow) {
			s.accounts[row.Name] = &AccountState{AccountRow: row, Now: s.Now}
		})
		postgres.Collect(tx, &pauses, readPauses)
		postgres.Collect(tx, &runs, latestRuns, 1, roster.Everyone)
		tx.Each([]any{&name, &scheduled}, func() { s.Of(name).LastScheduled = scheduled }, lastScheduled)
		known.FindAskingAccounts(tx, func(account string) { s.Of(account).HasQuestions = true })
	})
	if err != nil {
		return nil, fmt.Errorf("read the shared state: %w", err)
	}
	for _, pause := range pauses {
		a := s.Of(pause.Account)
		pause.Account = s.Labels.Of(a.Name)
		a.Pauses = append(a.Pauses, pause)
	}
	for _, run := range runs {
		a := s.Of(run.Account)
		run.Account = s.Labels.Of(a.Name)
		a.Run = &run
	}
	return &s, nil
}

// Of returns an account's state. One that is not registered has no pause, no outage and no run.
func (s *State) Of(account string) *AccountState {
	if a := s.accounts[account]; a != nil {
		return a
	}
	return &AccountState{AccountRow: quota.AccountRow{Name: account, Breaker: quota.BreakerState{Slowdown: 1}}, Now: s.Now}
}

// IsRegistered reports whether the account has its rate limiter and its circuit breaker.
func (s *State) IsRegistered(account string) bool { return s.accounts[account] != nil }

// Buckets returns the range of an account's buckets that a node owns, without its end. The serving
// nodes that work for the account split the buckets evenly in the order of their ids, so each works
// out the same shares. Any other node owns none.
func (s *State) Buckets(node int64, account string) (from, to int16) {
	serving := slices.DeleteFunc(slices.Clone(s.Nodes), func(n Node) bool {
		_, worksForIt := n.Accounts[account]
		return !n.Serving || !worksForIt
	})
	i := slices.IndexFunc(serving, func(n Node) bool { return n.ID == node })
	if i < 0 {
		return 0, 0
	}
	return int16(i * cis.Buckets / len(serving)), int16((i + 1) * cis.Buckets / len(serving))
}

// Paused returns the lane's pause, or nil.
func (s *AccountState) Paused(lane string) *Pause {
	if i := slices.IndexFunc(s.Pauses, func(p Pause) bool { return p.Lane == lane }); i >= 0 {
		return &s.Pauses[i]
	}
	return nil
}

// DueSince returns the time that a daily code's answer must precede for the code to be due now.
// That is the start of today, or a later time while one of today's several runs is open.
func (s *AccountState) DueSince(zone *time.Location) time.Time {
	today := calendar.DayOf(s.Now.In(zone))
	open := s.OpenRun()
	if open == nil || open.Day.Before(today) || open.Day.After(s.Now) {
		return today
	}
	return open.Day.In(zone)
}

// OpenRun returns the daily run that is under way, or nil.
func (s *AccountState) OpenRun() *Run {
	if s.Run == nil || s.Run.EndedAt != nil {
		return nil
	}
	return s.Run
}
