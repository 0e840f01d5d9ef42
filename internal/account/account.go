// Package account builds everything that belongs to one company: its client of the registry, its
// token, its rate limiter and its circuit breaker.
package account

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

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
	// Metrics may be nil.
	Metrics prometheus.Registerer
}

// Account is one company's way to the registry.
type Account struct {
	Name, INN string
	// Label is the name as messages and metrics show it. It is "" if the default account is the only one.
	Label   string
	Limiter *quota.Limiter
	Breaker quota.Breaker
	// Log and Metrics add the Label to what they get.
	Log     *slog.Logger
	Metrics prometheus.Registerer

	client atomic.Pointer[client]

	// The next client is built from these.
	pool         *pgxpool.Pool
	apiOptions   api.Options
	signingLease time.Duration
	tokenMetrics func() *token.Metrics // An account with a static token has none.
}

// client is the part of an account that a reload replaces. Requests under way go on with the old one.
type client struct {
	registry Registry
	api      *api.Client // the registry, or nil if that is of another type
	token    config.Token
	headers  config.Headers
	keeper   *token.Keeper // nil for a static token

	inUse  context.Context // ends when the client is replaced
	retire context.CancelFunc
}

// All builds the accounts that the settings describe, and contacts nothing. Its errors are *config.Error.
func All(opts Options) ([]*Account, error) {
	var accounts []*Account
	for _, settings := range opts.Settings.AllAccounts() {
		a := newAccount(opts, settings)
		a.pool = opts.Pool
		a.apiOptions = APIOptions(opts.Settings.API)
		a.apiOptions.Metrics = api.NewMetrics(a.Metrics)
		a.signingLease = opts.Settings.Dispatcher.Lease
		a.tokenMetrics = sync.OnceValue(func() *token.Metrics { return token.NewMetrics(a.Metrics) })

		c, err := a.newClient(settings.Token, opts.Settings.API.Headers)
		if err != nil {
			return nil, err
		}
		a.client.Store(c)
		accounts = append(accounts, a)
	}
	return accounts, nil
}

// WithRegistry returns an account that asks the given registry. It only looks codes up: it keeps no
// token, and cannot be reloaded.
func WithRegistry(opts Options, settings config.Account, registry Registry) *Account {
	c := &client{registry: registry}
	c.api, _ = registry.(*api.Client)
	a := newAccount(opts, settings)
	a.client.Store(c)
	return a
}

func newAccount(opts Options, settings config.Account) *Account {
	a := &Account{Name: settings.Name, INN: settings.INN, Log: opts.Log, Metrics: opts.Metrics}
	if !config.OnlyDefault(opts.Settings.AccountNames()) {
		a.Label = a.Name
		a.Log = opts.Log.With("account", a.Name)
		a.Metrics = prometheus.WrapRegistererWith(prometheus.Labels{"account": a.Name}, opts.Metrics)
	}
	a.Limiter = quota.NewLimiter(opts.Pool, a.Name, settings.RequestsPerSecond, a.Metrics)
	a.Breaker = quota.Breaker{Pool: opts.Pool, Account: a.Name, Backoff: opts.Settings.Retry.Backoff}
	return a
}

func (a *Account) newClient(settings config.Token, headers config.Headers) (*client, error) {
	opts := a.apiOptions
	opts.Headers = headers.Reveal()
	source, err := TokenSource(settings, opts)
	if err != nil {
		return nil, &config.Error{Problem: a.Explain(err).Error()}
	}

	c := &client{token: settings, headers: headers}
	var tokens api.TokenSource = token.Static(settings.Value)
	if source != nil {
		c.keeper = token.NewKeeper(a.pool, source, token.Options{
			Lease: a.signingLease, Owner: TokenOwner(a.Name, settings), Log: a.Log, Metrics: a.tokenMetrics(),
		})
		tokens = c.keeper
	}
	c.api, err = api.New(tokens, opts)
	if err != nil {
		return nil, &config.Error{Problem: err.Error()}
	}
	c.registry = c.api
	c.inUse, c.retire = context.WithCancel(context.Background())
	return c, nil
}

// Lookup asks the registry with the account's token, within the limits. Their Gate must be one of the account's Limiter.
func (a *Account) Lookup(ctx context.Context, limits api.Limits, codes []api.Code) ([]api.Answer, error) {
	c := a.client.Load()
	if c.api != nil {
		return c.api.With(limits).Lookup(ctx, codes)
	}
	// A registry of another type cannot be given the limits, so each call of it counts as one request.
	if _, err := limits.Gate.Wait(ctx); err != nil {
		return nil, err
	}
	return c.registry.Lookup(ctx, codes)
}

// Call calls any other method of the registry with the account's token.
func (a *Account) Call(ctx context.Context, r api.Request, w io.Writer) error {
	limits := api.Limits{Gate: quota.Gate{Limiter: a.Limiter}}
	return a.client.Load().api.With(limits).Call(ctx, r, w)
}

// RefreshToken keeps a valid token ready until ctx ends.
func (a *Account) RefreshToken(ctx context.Context) {
	for ctx.Err() == nil {
		c := a.client.Load()
		keeping, stop := context.WithCancel(ctx)
		detach := context.AfterFunc(c.inUse, stop)
		if c.keeper != nil {
			c.keeper.Keep(keeping, quota.Gate{Limiter: a.Limiter})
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
		next, err = a.newClient(settings.Token, headers)
		if err != nil {
			return nil, err
		}
	}
	return func() bool {
		a.Limiter.SetRate(settings.RequestsPerSecond)
		if next == old {
			return false
		}
		a.client.Store(next)
		old.retire()
		return true
	}, nil
}

// Describe returns the account's settings as a node's heartbeat reports them.
func (a *Account) Describe() control.NodeAccount {
	return control.NodeAccount{
		INN:               a.INN,
		StaticToken:       a.client.Load().token.Mode == "static",
		RequestsPerSecond: a.Limiter.Rate(),
	}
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
