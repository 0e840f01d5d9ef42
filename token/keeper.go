// Package token keeps each account's token in one row that all processes share,
// and has the sources that fill it.
package token

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/internal/wait"
)

const (
	// pollInterval is how often a process reads the row while it waits for another's sign-in.
	pollInterval = 50 * time.Millisecond
	// Keep checks the token every keepInterval. After failures, the interval grows up to maxKeepInterval.
	keepInterval, maxKeepInterval = 5 * time.Second, 5 * time.Minute
)

// A Source gets a new token. Its requests to the registry pass the gate. Its own failures are *api.Error.
type Source func(ctx context.Context, gate api.Gate) (api.Token, error)

// isSourceError reports whether the Source failed, rather than the context, the rate limiter or the database.
func isSourceError(err error) bool {
	_, is := errors.AsType[*api.Error](err)
	return is
}

// Options tune a Keeper. A zero field takes its default.
type Options struct {
	// Lease is how long a process that died while signing in holds up the others: 30 seconds.
	Lease time.Duration
	// Owner says whose token is wanted. By default any stored token will do.
	Owner Owner
	Log   *slog.Logger
	// Metrics, if set, count the sign-ins.
	Metrics *Metrics
}

// Keeper is an api.TokenSource. However many workers and processes find the token
// stale together, one of them asks the Source.
type Keeper struct {
	row     row
	source  Source
	log     *slog.Logger
	metrics *Metrics

	current  atomic.Pointer[storedToken]
	renewing chan struct{} // taken by the one goroutine that goes to the row
	failure  error         // of the last sign-in, at failedAt; guarded by renewing
	failedAt time.Time
	// firstGeneration is that of the token that was in the row at the first look; guarded by renewing.
	firstGeneration *int64
}

// storedToken is the row's token, with its times on this machine's clock.
type storedToken struct {
	value                string
	generation           int64
	label                label
	refreshAt, expiresAt time.Time
}

func (t *storedToken) valid() bool {
	return t != nil && t.value != "" && time.Now().Before(t.expiresAt)
}

// fresh reports whether the token is valid, and not yet due to be replaced.
func (t *storedToken) fresh() bool { return t.valid() && time.Now().Before(t.refreshAt) }

// NewKeeper returns a keeper on a database whose schema is up to date.
func NewKeeper(pool *pgxpool.Pool, source Source, opts Options) *Keeper {
	row := opts.Owner.row(pool)
	row.lease = cmp.Or(opts.Lease, 30*time.Second)
	if opts.Metrics == nil {
		opts.Metrics = NewMetrics(nil)
	}
	return &Keeper{
		row:      row,
		source:   source,
		metrics:  opts.Metrics,
		log:      cmp.Or(opts.Log, slog.Default()),
		renewing: make(chan struct{}, 1),
	}
}

// Token returns a valid token. Near its expiry one caller gets the next, while the
// others go on with the old one.
func (k *Keeper) Token(ctx context.Context, gate api.Gate) (string, error) {
	askedAt := time.Now()
	token := k.current.Load()
	switch {
	case token.fresh():
		return token.value, nil
	case token.valid():
		select {
		case k.renewing <- struct{}{}:
		default:
			return token.value, nil
		}
	default:
		select {
		case k.renewing <- struct{}{}:
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	defer func() { <-k.renewing }()

	token = k.current.Load() // Another caller may have renewed it meanwhile.
	if token.fresh() {
		return token.value, nil
	}
	if k.failedAt.After(askedAt) {
		return "", k.failure // This caller waited for a sign-in, which has failed.
	}
	token, err := k.renew(ctx, gate)
	if err != nil {
		if isSourceError(err) {
			k.failure = err
			k.failedAt = time.Now()
		}
		return "", err
	}
	k.current.Store(token)
	return token.value, nil
}

// renew returns a valid token: the row's, another process's next one, or its own.
func (k *Keeper) renew(ctx context.Context, gate api.Gate) (*storedToken, error) {
	signIn := func() (api.Token, error) {
		began := time.Now()
		token, err := k.source(ctx, gate)
		k.metrics.observe(began, err)
		return token, err
	}
	for {
		old, err := k.read(ctx)
		if err != nil || old.fresh() {
			return old, err
		}
		stored, err := k.row.replace(ctx, old, signIn)
		switch {
		case stored != nil:
			k.log.Info("signed in", "valid_for", time.Until(stored.expiresAt).Round(time.Second))
			return stored, nil
		case old.valid():
			if err != nil && ctx.Err() == nil {
				k.log.Warn("could not get the next token; going on with the old one", "error", err)
			}
			old.refreshAt = time.Now().Add(time.Second)
			return old, nil
		case err != nil:
			return nil, err
		}
		if !wait.For(ctx, pollInterval) {
			return nil, ctx.Err()
		}
	}
}

// read returns the row's token. Another owner's comes back empty, so it is replaced.
func (k *Keeper) read(ctx context.Context) (*storedToken, error) {
	token, err := k.row.read(ctx)
	if errors.Is(err, pgx.ErrNoRows) {
		token, err = k.row.create(ctx)
	}
	if err != nil {
		return nil, err
	}
	if k.firstGeneration == nil {
		k.firstGeneration = new(token.generation)
	}
	if !k.row.label.accepts(token.label, token.generation == *k.firstGeneration) {
		token.value = ""
	} else if token.valid() && token.label.inn == nil && k.row.label.inn != nil {
		err = k.row.adopt(ctx, token.generation)
	}
	return token, err
}

// Reject discards a token that the registry has refused, unless it is replaced already.
func (k *Keeper) Reject(ctx context.Context, refused string) error {
	select {
	case k.renewing <- struct{}{}:
		defer func() { <-k.renewing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	token := k.current.Load()
	if token == nil || token.value != refused {
		return nil
	}
	k.current.Store(nil)
	return k.row.discard(ctx, token.generation)
}

// Keep holds a token ready until ctx ends, so that a request after an idle time does
// not wait for a sign-in.
func (k *Keeper) Keep(ctx context.Context, gate api.Gate) {
	for pause := time.Duration(0); wait.For(ctx, pause); {
		_, err := k.Token(ctx, gate)
		if isSourceError(err) {
			k.log.Warn("could not sign in", "error", err)
			pause = min(4*max(pause, keepInterval), maxKeepInterval)
		} else {
			pause = keepInterval
		}
	}
}
