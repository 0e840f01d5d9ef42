package workers

import (
	"context"
	"time"

	"sverka/batch"
	"sverka/internal/config"
	"sverka/internal/postgres"
)

// settings are those that an Engine uses. It hands each of its parts only that part's own.
type settings struct {
	nodeID  int64
	host    string
	library bool

	workers, batchSize int
	lease              lease
	grace              time.Duration
	statementTimeout   time.Duration
	queue              batch.Options
	timetable          timetable
	guard              guardShares
	// frozenAfter is the least time for which a transaction must stand still before this process ends it.
	frozenAfter time.Duration
}

func settingsOf(opts Options) settings {
	c := opts.Settings
	s := settings{
		nodeID:           opts.NodeID,
		host:             opts.Host,
		library:          opts.Library,
		workers:          c.Dispatcher.Workers,
		batchSize:        c.Dispatcher.BatchSize,
		lease:            lease(c.Dispatcher.Lease),
		grace:            c.Dispatcher.Grace,
		statementTimeout: c.StatementTimeout(),
		queue:            batch.Options{Lease: c.Dispatcher.Lease, Backoff: c.Retry.Backoff, Attempts: c.Retry.Attempts},
		timetable:        timetable{schedule: c.Recheck.Schedule.Schedule, zone: c.Recheck.Timezone.Location, window: c.Recheck.Window},
		guard:            guardShares{notFound: c.Recheck.NotFoundShare, changed: c.Recheck.ChangedShare},
		frozenAfter:      c.Dispatcher.Lease,
	}
	if opts.Library {
		// A command such as `import` is no node, so its lease is unknown. A library's short lease must not apply to it.
		s.frozenAfter = max(s.frozenAfter, config.Default().Dispatcher.Lease)
	}
	return s
}

// A lease is how long a batch stays claimed, and a node stays alive, without a renewal.
// The intervals of the workers' loops follow from it.
type lease time.Duration

// renewalInterval is how often a lease is renewed. It leaves time for two renewals to fail.
func (l lease) renewalInterval() time.Duration { return time.Duration(l) / 3 }

// heartbeatInterval is how often a node reads the shared state.
func (l lease) heartbeatInterval() time.Duration { return min(l.renewalInterval(), time.Second) }

// progressInterval is how often each of so many accounts looks at its run, given the interval for a
// single account. With many accounts, those looks would otherwise slow the run down.
func (l lease) progressInterval(single time.Duration, accounts int) time.Duration {
	const maxFactor = 5
	return min(single*time.Duration(min(accounts, maxFactor)), l.renewalInterval())
}

// withShortTimeout limits the time of statements that never wait for a bucket's lock, and are of no use
// once a lease has run out.
func (l lease) withShortTimeout(ctx context.Context) context.Context {
	return postgres.WithStatementTimeout(ctx, max(l.renewalInterval(), 2*time.Second))
}
