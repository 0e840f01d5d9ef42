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
	adoptChecks = sql.Query("adopt_checks")
	holdChecks  = sql.Query("hold_checks")
)

const (
	// lease is how long the checks of a process that was killed stand still.
	lease = 6 * time.Second
	// A process drives this many checks at once. Later ones wait in the database.
	mostDrives = 256
	// So many of them may read their codes at once, which leaves the workers their connections.
	busyDrives = 4
)

// Run drives the checks that nobody else does, until ctx ends. Given an id, it drives only that one.
func (c *Checker) Run(ctx context.Context, only string) {
	k := keeper{Checker: c, only: only, held: map[string]bool{}, left: make(chan string, mostDrives)}
	renewal := time.NewTicker(lease / 3)
	defer renewal.Stop()
	for ctx.Err() == nil {
		c.complain(ctx, k.adopt(ctx))
		select {
		case <-c.submitted:
		case id := <-k.left:
			delete(k.held, id)
		case <-renewal.C:
			c.complain(ctx, k.hold(ctx, new(lease)))
		case <-ctx.Done():
		}
	}
	k.drives.Wait()
	_ = k.hold(context.WithoutCancel(ctx), nil) // Otherwise the leases run out.
}

func (c *Checker) wake() {
	select {
	case c.submitted <- struct{}{}:
	default:
	}
}

type keeper struct {
	*Checker
	only   string
	held   map[string]bool
	left   chan string // the ids of drives that have ended
	drives sync.WaitGroup
}

func (k *keeper) adopt(ctx context.Context) error {
	var adopted []struct{ ID string }
	err := k.send(ctx, func(tx *postgres.Tx) {
		postgres.Collect(tx, &adopted, adoptChecks, lease, mostDrives-len(k.held), k.only)
	})
	for _, check := range adopted {
		if !k.held[check.ID] {
			k.held[check.ID] = true
			k.drives.Go(func() {
				k.persist(ctx, check.ID)
				k.left <- check.ID
			})
		}
	}
	return err
}

func (k *keeper) hold(ctx context.Context, length *time.Duration) error {
	if len(k.held) == 0 {
		return nil
	}
	return k.send(ctx, func(tx *postgres.Tx) { tx.Queue(holdChecks, length, slices.Collect(maps.Keys(k.held))) })
}

func (k *keeper) send(ctx context.Context, queue func(*postgres.Tx)) error {
	return postgres.Send(postgres.WithStatementTimeout(ctx, lease/2), k.pool, func(tx *postgres.Tx) {
		tx.Queue("SET LOCAL synchronous_commit = off")
		queue(tx)
	})
}

// persist drives a check to its end. After a fault it goes on from what is stored.
func (c *Checker) persist(ctx context.Context, id string) {
	c.driving.Add(1)
	defer c.driving.Add(-1)
	for ok := true; ok; ok = wait.For(ctx, pollInterval) {
		check, err := c.Read(ctx, id)
		if err == nil {
			err = (&drive{Checker: c, check: check, progressAt: time.Now()}).run(ctx)
		}
		if err == nil || errors.Is(err, ErrNoCheck) || errors.Is(err, errOvertaken) {
			return
		}
		c.complain(ctx, err)
	}
}

func (c *Checker) complain(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		c.opts.Log.Warn("could not work on checks; trying again", "error", err)
	}
}
