package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/account"
	"sverka/internal/code/cis"
	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/quota"
	"sverka/token"
)

// Registry tries each account's sign command, token and one look-up, and the clock. Like probes, its
// requests go out even while the circuit breaker is open.
func (e *Examination) Registry(ctx context.Context, settings config.Config) {
	accounts := settings.AllAccounts()
	e.missingAccounts(ctx, accounts)
	e.misassignedPlaces(ctx, accounts)
	e.sharedTokens(accounts)
	for i, a := range accounts {
		if !config.OnlyDefault(settings.AccountNames()) {
			e.account = a.Name
		}
		e.askAs(ctx, a, settings.API, i == 0)
	}
	e.account = ""
	if !slices.ContainsFunc(e.findings, func(f Finding) bool { return f.Part == "settings" }) {
		e.pass("settings", "complete")
	}
}

func (e *Examination) askAs(ctx context.Context, a config.Account, settings config.API, withClock bool) {
	if a.RequestsPerSecond > api.RateLimit && a.Token.Mode != account.SimulatedMode {
		e.Note("settings", Warn, config.RateKey(a.Name)+" is above the registry's limit, which can get the company blocked",
			fmt.Sprintf("Set it to %d or less.", api.RateLimit))
	}
	conn, ok := e.connect(ctx, a, settings)
	if !ok {
		return
	}
	if conn.client != nil {
		e.lookUp(ctx, a.Name, conn.client, conn.known, conn.limiter)
	}
	if !withClock {
		return
	}
	if now, err := conn.auth.Clock(ctx, conn.limiter); err == nil {
		e.account = ""
		e.compareClock("registry", now, conn.limiter.sentAt, time.Now())
	}
}

// connection is an account's way to the registry.
type connection struct {
	limiter *timedLimiter
	auth    *api.Auth
	client  *api.Client // nil if there is no token
	known   []string    // some codes that the registry has answered for
}

// connect tries the sign command and the token. It reports false if the settings are wrong.
func (e *Examination) connect(ctx context.Context, a config.Account, settings config.API) (conn connection, ok bool) {
	conn.limiter = &timedLimiter{gate: api.LocalGate(a.RequestsPerSecond)}
	if e.pool != nil && e.state.IsRegistered(a.Name) {
		shared := quota.NewLimiter(e.pool, a.Name, a.RequestsPerSecond, nil)
		conn.limiter.gate = quota.Gate{Limiter: shared, Priority: quota.Probe}
	}
	opts := account.APIOptions(settings)

	source, err := account.TokenSource(a.Token, opts)
	if err == nil {
		conn.auth, err = api.NewAuth(opts)
	}
	if e.failed("settings", err, FixSettings) {
		return conn, false
	}
	host := control.HostOf(opts.URL)
	conn.known = e.knownCodes(ctx, a.Name, host)
	if e.sign(ctx, a.Token) {
		if tokens := e.tokens(ctx, a, host, &unstored{source: source, gate: conn.limiter}); tokens != nil {
			client, _ := api.New(tokens, opts) // NewAuth has accepted the same options.
			conn.client = client.With(api.Limits{Gate: conn.limiter})
		}
	}
	return conn, true
}

// timedLimiter notes when the last request went out.
type timedLimiter struct {
	gate   api.Gate
	sentAt time.Time
}

func (g *timedLimiter) Wait(ctx context.Context) (sendBy time.Time, err error) {
	defer func() { g.sentAt = time.Now() }()
	return g.gate.Wait(ctx)
}

// knownCodes returns some of an account's codes that this registry has answered for.
func (e *Examination) knownCodes(ctx context.Context, name, host string) []string {
	if e.pool == nil {
		return nil
	}
	codes, _ := batch.NewQueue(e.pool, batch.Options{Account: name}).Passing(ctx) // If this fails, a made-up code will do.
	if len(codes) > 0 && e.state.Host != "" && e.state.Host != host {
		e.Note("settings", Failed, fmt.Sprintf("this database's history comes from %s, but api.url names %s", e.state.Host, host),
			"Use another database, or if the move is meant, run `sverka migrate --accept-api-host`.")
		return nil
	}
	return codes
}

func (e *Examination) sign(ctx context.Context, c config.Token) (passed bool) {
	if c.Mode != "signin" {
		e.Note("sign_command", Skipped, "not in use", "")
		return true
	}
	began := time.Now()
	_, err := token.SignInOptions{Command: c.SignCommand}.Sign(ctx, "sverka doctor")
	if e.failed("sign_command", err, "As the user that sverka runs as, pipe some text into the command, and fix it until it prints base64 and asks for no PIN.") {
		return false
	}
	e.pass("sign_command", "signs in %v", time.Since(began).Round(time.Millisecond))
	return true
}

// tokens returns a source of tokens, or nil if no token can be had. A new token may cancel the
// old one, so while nodes work with a fresh token, it uses theirs.
func (e *Examination) tokens(ctx context.Context, a config.Account, host string, own *unstored) api.TokenSource {
	if own.source == nil {
		e.Note("token", Skipped, "static: only the look-up can try it", "")
		return token.Static(a.Token.Value)
	}
	if e.pool != nil && len(e.state.Nodes) > 0 && e.state.Host == host {
		own.token, _ = account.TokenOwner(a.Name, a.Token).Stored(ctx, e.pool)
		if own.token.Value != "" {
			e.pass("token", "the nodes' token has %.1f hours left, so no other was asked for", time.Until(own.token.Expires).Hours())
			return own
		}
	}
	if e.failed("token", own.Reject(ctx, ""), "Check the way to api.url, and the token settings: the certificate and token.inn, or the gateway's address and credentials.") {
		return nil
	}
	if own.token.Expires.IsZero() {
		e.pass("token", "got one, with no expiry")
	} else {
		e.pass("token", "got one for %.1f hours", time.Until(own.token.Expires).Hours())
	}
	return own
}

// unstored is a source of tokens that never writes the shared row.
type unstored struct {
	source token.Source
	gate   api.Gate
	token  api.Token
}

func (u *unstored) Token(context.Context, api.Gate) (string, error) { return u.token.Value, nil }

func (u *unstored) Reject(ctx context.Context, _ string) (err error) {
	u.token, err = u.source(ctx, u.gate)
	return err
}

func (e *Examination) lookUp(ctx context.Context, name string, client *api.Client, known []string, limiter *timedLimiter) {
	codes, what := []api.Code{{CIS: cis.Example}}, "a made-up code"
	if len(known) > 0 {
		codes, what = nil, "known codes"
		for _, code := range known {
			codes = append(codes, api.Code{CIS: code})
		}
	}
	const later = "If the registry is down, sverka goes on by itself once it is back; otherwise check the network, any proxy and api.url."
	answers, err := client.Lookup(ctx, codes)
	fault, _ := errors.AsType[*api.Error](err)
	switch {
	case fault != nil && (fault.Kind == api.Refused || fault.Kind == api.Misconfigured):
		e.failed("lookup", err, "Check that the token is valid, and of a participant with a contract for these goods; then api.url and api.product_group.")
	case e.failed("lookup", err, later):
	case !slices.ContainsFunc(answers, func(a api.Answer) bool { return a.Failure == nil }):
		e.Note("lookup", Failed, fmt.Sprintf("the registry replies, but with no state for %s (%s)", what, answers[0].Failure.Cause), later)
	case len(known) > 0 && !slices.ContainsFunc(answers, func(a api.Answer) bool { return a.Failure == nil && a.Status != api.StatusNotFound }):
		e.Note("lookup", Warn, "the registry finds none of the codes that were tried", "Unless it never knew them, check api.url and api.product_group.")
	default:
		e.pass("lookup", "answered for %s in %v", what, time.Since(limiter.sentAt).Round(time.Millisecond))
		if e.state != nil && e.state.Of(name).Breaker.IsOpen() {
			e.Note("lookup", Warn, "the breaker is still open: "+e.state.Of(name).Breaker.Cause, "Run `"+control.ResumeCommand(e.account)+"` to have the registry probed at once.")
		}
	}
}
