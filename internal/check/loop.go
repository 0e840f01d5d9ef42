package check

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"sverka/internal/postgres"
	"sverka/internal/wait"
	"sverka/sql"
)

var (
	claimChecks    = sql.Query("claim_checks")
	setCheckLeases = sql.Query("set_check_leases")
)

const (
	// leaseTime is how long the checks of a killed node wait before another node takes them.
	leaseTime = 6 * time.Second
	// maxRunners is the number of checks that a node runs at once. Later ones wait in the database.
	maxRunners = 256
	// maxReaders is the number of runners that read their codes at once. It leaves connections for the workers.
	maxReaders = 4
)

// Run works on the checks that no other node works on, until ctx ends. If only is not empty,
// it works on just the check with that id, and on the hidden checks that serve it.
func (c *Checker) Run(ctx context.Context, only string) {
	l := loop{Checker: c, only: only, claimed: map[string]bool{}, ended: make(chan string, maxRunners)}
	l.Run(ctx)
}

// loop is the background loop of checks.
type loop struct {
	*Checker
	only    string
	claimed map[string]bool
	ended   chan string // the ids of checks whose runners have ended
	runners sync.WaitGroup
}

// Run claims checks, starts a runner for each, and renews their leases until ctx ends.
func (l *loop) Run(ctx context.Context) {
	renewal := time.NewTicker(leaseTime / 3)
	defer renewal.Stop()
	for ctx.Err() == nil {
		l.logError(ctx, l.claim(ctx))
		select {
		case <-l.submitted:
		case id := <-l.ended:
			delete(l.claimed, id)
		case <-renewal.C:
			l.logError(ctx, l.setLeases(ctx, new(leaseTime)))
		case <-ctx.Done():
		}
	}
	l.runners.Wait()
	_ = l.setLeases(context.WithoutCancel(ctx), nil) // If this fails, the leases expire by themselves.
}

func (c *Checker) wake() {
	select {
	case c.submitted <- struct{}{}:
	default:
	}
}

func (l *loop) claim(ctx context.Context) error {
	var rows []struct{ ID string }
	err := l.send(ctx, func(tx *postgres.Tx) {
		postgres.Collect(tx, &rows, claimChecks, leaseTime, maxRunners-len(l.claimed), l.only)
	})
	for _, check := range rows {
		if !l.claimed[check.ID] {
			l.claimed[check.ID] = true
			l.runners.Go(func() {
				l.runToEnd(ctx, check.ID)
				l.ended <- check.ID
			})
		}
	}
	return err
}

// setLeases renews the leases of the claimed checks, or gives them up if length is nil.
func (l *loop) setLeases(ctx context.Context, length *time.Duration) error {
	if len(l.claimed) == 0 {
		return nil
	}
	return l.send(ctx, func(tx *postgres.Tx) { tx.Queue(setCheckLeases, length, slices.Collect(maps.Keys(l.claimed))) })
}

func (l *loop) send(ctx context.Context, addStatements func(*postgres.Tx)) error {
	return postgres.Send(postgres.WithStatementTimeout(ctx, leaseTime/2), l.pool, func(tx *postgres.Tx) {
		tx.Queue("SET LOCAL synchronous_commit = off")
		addStatements(tx)
	})
}

// runToEnd runs a check until it is done. After an error it continues from what is stored.
func (c *Checker) runToEnd(ctx context.Context, id string) {
	c.running.Add(1)
	defer c.running.Add(-1)
	for ok := true; ok; ok = wait.For(ctx, pollInterval) {
		check, err := c.Read(ctx, id)
		if err == nil {
			err = newRunner(c, check).run(ctx)
		}
		if err == nil || errors.Is(err, ErrNoCheck) || errors.Is(err, errTakenOver) {
			return
		}
		c.logError(ctx, err)
	}
}

func (c *Checker) logError(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		c.opts.Log.Warn("could not work on checks; trying again", "error", err)
	}
}
