package dispatcher

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"sverka/internal/config"
)

// Options tune a Dispatcher. A zero field takes the default of the setting that its comment
// names; config.yaml has them all.
type Options struct {
	// Account is the one whose codes it works on, and whose limits it keeps. The default is the account "default".
	Account string
	// Workers is their number, not counting the one kept for urgent codes: dispatcher.workers.
	Workers int
	// BatchSize is the most codes in a request: dispatcher.batch_size.
	BatchSize int
	// Lease is how long a worker keeps a batch without renewing it: dispatcher.lease.
	Lease time.Duration
	// Grace is how long claimed batches may go on once work is to stop: dispatcher.grace.
	Grace time.Duration
	// Backoff is the first wait for a code's retry, and for a probe of the registry: retry.backoff.
	Backoff time.Duration
	// Attempts is the number of failures that puts a code in ERROR: retry.attempts.
	Attempts int

	// Schedule starts the daily runs of Serve. With nil, it starts none.
	Schedule *Schedule
	// Timezone is that of the schedule and of "today". Nil is UTC.
	Timezone *time.Location
	// Window is the time in which a daily run should finish: recheck.window.
	Window time.Duration
	// NotFoundShare pauses the lane when more of the known codes than this turn NOT_FOUND, or lose
	// their owner or expiration date: recheck.not_found_share.
	NotFoundShare float64
	// ChangedShare is the same for a change of any kind: recheck.changed_share.
	ChangedShare float64

	// APIHost, if set, must be the host that the database's history came from.
	APIHost string
	// RequestsPerSecond limits this process and all others together: api.requests_per_second.
	RequestsPerSecond float64

	Log *slog.Logger
	// Metrics, if set, is where the dispatcher's metrics are registered.
	Metrics prometheus.Registerer
}

// settings returns the defaults with the options laid over them.
func (o Options) settings() config.Config {
	c := config.Default()
	override(&c.Dispatcher.Workers, o.Workers)
	override(&c.Dispatcher.BatchSize, o.BatchSize)
	override(&c.Dispatcher.Lease, o.Lease)
	override(&c.Dispatcher.Grace, o.Grace)
	override(&c.Retry.Backoff, o.Backoff)
	override(&c.Retry.Attempts, o.Attempts)
	override(&c.Recheck.Window, o.Window)
	override(&c.Recheck.NotFoundShare, o.NotFoundShare)
	override(&c.Recheck.ChangedShare, o.ChangedShare)
	override(&c.API.RequestsPerSecond, o.RequestsPerSecond)
	c.Recheck.Timezone.Location = cmp.Or(o.Timezone, time.UTC)
	c.Recheck.Schedule.Schedule = cmp.Or(o.Schedule, &Schedule{}).times
	if o.Account != "" {
		c.Accounts[o.Account] = &config.Account{Name: o.Account, RequestsPerSecond: c.API.RequestsPerSecond}
	}
	return c
}

func override[T comparable](setting *T, option T) { *setting = cmp.Or(option, *setting) }
