// Package account builds everything that belongs to one company: its client of the registry, its
// token, its rate limiter and its circuit breaker.
package account

import (
	"context"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/api"
	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/quota"
	"sverka/token"
)

// Account is one company's way to the registry.
type Account struct {
	Registry interface {
		Lookup(ctx context.Context, codes []api.Code) ([]api.Answer, error)
	}
	// Host, if set, must be the host that the database's history came from.
	Host    string
	Limiter *quota.Limiter
	Breaker quota.Breaker

	keeper *token.Keeper // nil for a static token
}

// New builds the account that the settings describe, and contacts nothing. It may be called more
// than once with one registerer. Its errors are *config.Error.
func New(pool *pgxpool.Pool, settings config.Config, log *slog.Logger, metrics prometheus.Registerer) (*Account, error) {
	a := &Account{
		Host:    control.HostOf(settings.API.URL),
		Limiter: quota.NewLimiter(pool, settings.API.RequestsPerSecond, metrics),
		Breaker: quota.Breaker{Pool: pool, Backoff: settings.Retry.Backoff},
	}
	opts := APIOptions(settings.API)
	opts.Gate, opts.Metrics = a.Limiter, metrics

	source, err := TokenSource(settings.Token, opts)
	if err != nil {
		return nil, &config.Error{Problem: err.Error()}
	}
	var tokens api.TokenSource = token.Static(settings.Token.Value)
	if source != nil {
		a.keeper = token.NewKeeper(pool, source, token.Options{
			Lease: settings.Dispatcher.Lease, Owner: TokenOwner(settings.Token), Log: log, Metrics: metrics,
		})
		tokens = a.keeper
	}
	if a.Registry, err = api.New(tokens, opts); err != nil {
		return nil, &config.Error{Problem: err.Error()}
	}
	return a, nil
}

// RefreshToken keeps a valid token ready until ctx ends. For a static token it returns at once.
func (a *Account) RefreshToken(ctx context.Context) {
	if a.keeper != nil {
		a.keeper.Keep(ctx)
	}
}

// APIOptions returns the client's options that come from the settings.
func APIOptions(c config.API) api.Options {
	return api.Options{URL: c.URL, Timeout: c.Timeout, Headers: c.Headers.Reveal(), CAFile: c.CAFile, ProductGroup: c.ProductGroup}
}
