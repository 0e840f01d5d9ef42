package cli

import (
	"context"
	"encoding/base64"
	"fmt"
	"net"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/dispatcher"
	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/quota"
	"sverka/internal/server"
	"sverka/internal/simulator"
	"sverka/token"
)

// registryLimit is the registry's own, in requests a second per participant.
const registryLimit = 50

// service is everything that works on codes, wired together.
type service struct {
	pool       *pgxpool.Pool
	tokens     api.TokenSource
	dispatcher *dispatcher.Dispatcher
}

// service opens the database and wires the rest to it.
func (a *app) service(ctx context.Context) (*service, error) {
	if err := a.chooseRegistry(); err != nil {
		return nil, err
	}
	pool, err := a.database(ctx, creating)
	if err != nil {
		return nil, err
	}
	return a.wire(pool)
}

// chooseRegistry starts the simulator, or else makes sure that the real registry is set up.
func (a *app) chooseRegistry() error {
	if a.simulate {
		// Its days are the calendar's, so tomorrow's run finds changes.
		return a.startSimulator(simulator.New(simulator.Options{Day: int(time.Now().Unix() / 86400), DayLength: 24 * time.Hour}))
	}
	err := a.settings.RequireRegistry()
	if err == nil && a.settings.API.RequestsPerSecond > registryLimit {
		a.log.Warn("api.requests_per_second is above the registry's limit of 50: that can get the company blocked")
	}
	return err
}

func (a *app) apiOptions() api.Options {
	c := a.settings.API
	return api.Options{URL: c.URL, Timeout: c.Timeout, Headers: c.Headers.Reveal(), CAFile: c.CAFile, ProductGroup: c.ProductGroup}
}

func (a *app) wire(pool *pgxpool.Pool) (*service, error) {
	opts := a.apiOptions()
	opts.Gate, opts.Metrics = quota.NewLimiter(pool, a.settings.API.RequestsPerSecond).Exporting(a.metrics), a.metrics
	tokens, err := a.tokens(pool, opts)
	if err != nil {
		return nil, &config.Error{Problem: err.Error()}
	}
	client, err := api.New(tokens, opts)
	if err != nil {
		return nil, &config.Error{Problem: err.Error()}
	}
	work := a.dispatcherOptions()
	work.Metrics = a.metrics
	return &service{pool: pool, tokens: tokens, dispatcher: dispatcher.New(pool, client, work)}, nil
}

func (a *app) dispatcherOptions() dispatcher.Options {
	c := a.settings
	return dispatcher.Options{
		Workers: c.Dispatcher.Workers, BatchSize: c.Dispatcher.BatchSize, Lease: c.Dispatcher.Lease, Grace: c.Dispatcher.Grace,
		Backoff: c.Retry.Backoff, Attempts: c.Retry.Attempts,
		Schedule: dispatcher.ScheduleOf(c.Recheck.Schedule.Schedule), Timezone: c.Recheck.Timezone.Location, Window: c.Recheck.Window,
		Every: c.Recheck.Every, NotFoundShare: c.Recheck.NotFoundShare, ChangedShare: c.Recheck.ChangedShare,
		APIHost: control.HostOf(c.API.URL), RequestsPerSecond: c.API.RequestsPerSecond,
		Log: a.log,
	}
}

func (a *app) tokens(pool *pgxpool.Pool, opts api.Options) (api.TokenSource, error) {
	source, err := a.tokenSource(opts)
	if source == nil {
		return token.Static(a.settings.Token.Value), err
	}
	return token.NewKeeper(pool, source, token.Options{Lease: a.settings.Dispatcher.Lease, Owner: a.tokenOwner(), Log: a.log, Metrics: a.metrics}), nil
}

// tokenOwner gathers the settings that decide which company a token is issued to.
func (a *app) tokenOwner() token.Owner {
	c := a.settings.Token
	if c.Mode == "gateway" {
		return token.Owner{INN: c.INN, Source: fmt.Sprintf("%q %q %q %q", string(c.URL), c.Username, c.Headers.Reveal(), string(c.Body))}
	}
	return token.Owner{INN: c.INN, Source: fmt.Sprintf("%q", c.SignCommand)}
}

// tokenSource returns nil for a static token.
func (a *app) tokenSource(opts api.Options) (token.Source, error) {
	auth, err := api.NewAuth(opts)
	if err != nil {
		return nil, err
	}
	switch c := a.settings.Token; {
	case a.simulate:
		return func(ctx context.Context) (api.Token, error) { return auth.SignIn(ctx, "", signForSimulator) }, nil
	case c.Mode == "static":
		return nil, nil
	case c.Mode == "signin":
		return token.SignIn(auth, token.SignInOptions{Command: c.SignCommand, INN: c.INN}), nil
	default:
		return token.Gateway(token.GatewayOptions{
			URL: string(c.URL), Method: c.Method, Username: c.Username, Password: string(c.Password),
			Headers: c.Headers.Reveal(), Body: string(c.Body), TokenField: c.TokenField, ExpiryField: c.ExpiryField,
			CAFile: opts.CAFile, Timeout: opts.Timeout,
		})
	}
}

// startSimulator serves the simulator for as long as the command runs, and makes it
// the registry. None of the real one's settings reach it but the pace.
func (a *app) startSimulator(sim *simulator.Simulator) error {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	a.opened.add(stop)
	go server.Serve(ctx, listener, sim, a.log) //nolint:errcheck // Its client would report the fault.

	a.simulate, a.sample = true, sim.Delivery()
	a.settings.API = config.API{
		URL:               "http://" + listener.Addr().String() + simulator.BasePath,
		RequestsPerSecond: a.settings.API.RequestsPerSecond,
		Timeout:           a.settings.API.Timeout,
	}
	return nil
}

func signForSimulator(_ context.Context, challenge string) (string, error) {
	return base64.StdEncoding.EncodeToString([]byte(challenge)), nil
}
