// Package account builds everything that belongs to one company: its client of the registry, its
// token, its rate limiter and its circuit breaker.
package account

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"reflect"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/api"
	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/quota"
	"sverka/token"
)

// Registry answers for codes, as *api.Client does.
type Registry interface {
	Lookup(ctx context.Context, codes []api.Code) ([]api.Answer, error)
}

// Options are what all accounts of a process share.
type Options struct {
	Pool     *pgxpool.Pool
	Settings config.Config
	Log      *slog.Logger
	// Metrics may be nil. One registerer may be used for the same account more than once.
	Metrics prometheus.Registerer
}

// Account is one company's way to the registry.
type Account struct {
	Name, INN string
	// Label is the name as messages and metrics show it. It is "" if the default account is the only one.
	Label   string
	Limiter *quota.Limiter
	Breaker quota.Breaker
	// The Log and the Metrics of these add the Label.
	Options

	client atomic.Pointer[client]
}

// client is the part of an account that a reload replaces. Requests under way go on with the old one.
type client struct {
	Registry
	api     *api.Client // the Registry, unless WithRegistry gave another
	token   config.Token
	headers config.Headers
	keeper  *token.Keeper // nil for a static token

	inUse  context.Context // ends when the client is replaced
	retire context.CancelFunc
}

// All builds the accounts that the settings describe, and contacts nothing. Its errors are *config.Error.
func All(opts Options) (accounts []*Account, err error) {
	for _, settings := range opts.Settings.AllAccounts() {
		a := WithRegistry(opts, settings, nil)
		c, err := a.newClient(settings.Token, opts.Settings.API.Headers)
		if err != nil {
			return nil, err
		}
		a.client.Store(c)
		accounts = append(accounts, a)
	}
	return accounts, nil
}

// WithRegistry returns an account that asks the given registry, and keeps no token.
func WithRegistry(opts Options, settings config.Account, registry Registry) *Account {
	a := &Account{Name: settings.Name, INN: settings.INN, Options: opts}
	if !config.OnlyDefault(opts.Settings.AccountNames()) {
		a.Label, a.Log = a.Name, opts.Log.With("account", a.Name)
		a.Metrics = prometheus.WrapRegistererWith(prometheus.Labels{"account": a.Name}, opts.Metrics)
	}
	a.Limiter = quota.NewLimiter(opts.Pool, a.Name, settings.RequestsPerSecond, a.Metrics)
	a.Breaker = quota.Breaker{Pool: opts.Pool, Account: a.Name, Backoff: opts.Settings.Retry.Backoff}
	a.client.Store(&client{Registry: registry})
	return a
}

func (a *Account) newClient(settings config.Token, headers config.Headers) (*client, error) {
	c := &client{token: settings, headers: headers}
	opts := APIOptions(a.Settings.API)
	opts.Headers, opts.Gate, opts.Metrics = headers.Reveal(), a.Limiter, a.Metrics

	source, err := TokenSource(settings, opts)
	if err != nil {
		return nil, &config.Error{Problem: a.Explain(err).Error()}
	}
	var tokens api.TokenSource = token.Static(settings.Value)
	if source != nil {
		c.keeper = token.NewKeeper(a.Pool, source, token.Options{
			Lease: a.Settings.Dispatcher.Lease, Owner: TokenOwner(a.Name, settings), Log: a.Log, Metrics: a.Metrics,
		})
		tokens = c.keeper
	}
	if c.api, err = api.New(tokens, opts); err != nil {
		return nil, &config.Error{Problem: err.Error()}
	}
	c.Registry = c.api
	c.inUse, c.retire = context.WithCancel(context.Background())
	return c, nil
}

// Lookup asks the registry with the account's token.
func (a *Account) Lookup(ctx context.Context, codes []api.Code) ([]api.Answer, error) {
	return a.client.Load().Lookup(ctx, codes)
}

// Call calls any other method of the registry with the account's token.
func (a *Account) Call(ctx context.Context, r api.Request, w io.Writer) error {
	return a.client.Load().api.Call(ctx, r, w)
}

// RefreshToken keeps a valid token ready until ctx ends.
func (a *Account) RefreshToken(ctx context.Context) {
	for ctx.Err() == nil {
		c := a.client.Load()
		keeping, stop := context.WithCancel(ctx)
		detach := context.AfterFunc(c.inUse, stop)
		if c.keeper != nil {
			c.keeper.Keep(keeping)
		}
		<-keeping.Done()
		detach()
	}
}

// PrepareReload returns the function that takes up a new rate limit, token settings and headers.
// That function reports whether the account now signs in or asks in another way.
func (a *Account) PrepareReload(settings config.Account, headers config.Headers) (apply func() (changed bool), err error) {
	old := a.client.Load()
	next := old
	if !reflect.DeepEqual(old.token, settings.Token) || !reflect.DeepEqual(old.headers, headers) {
		if next, err = a.newClient(settings.Token, headers); err != nil {
			return nil, err
		}
	}
	return func() bool {
		a.Limiter.SetRate(settings.RequestsPerSecond)
		if a.client.Store(next); next != old {
			old.retire()
		}
		return next != old
	}, nil
}

// Describe returns the account as a node's heartbeat reports it.
func (a *Account) Describe(load control.Load) control.NodeAccount {
	return control.NodeAccount{INN: a.INN, StaticToken: a.client.Load().token.Mode == "static", RequestsPerSecond: a.Limiter.Rate(), Load: load}
}

// Explain puts the account's Label before an error, if there are both.
func (a *Account) Explain(err error) error {
	if err == nil || a.Label == "" {
		return err
	}
	return fmt.Errorf("account %s: %w", a.Label, err)
}

// APIOptions returns the client's options that come from the settings.
func APIOptions(c config.API) api.Options {
	return api.Options{URL: c.URL, Timeout: c.Timeout, Headers: c.Headers.Reveal(), CAFile: c.CAFile, ProductGroup: c.ProductGroup}
}
