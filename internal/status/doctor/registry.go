package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/code/cis"
	"sverka/internal/control"
	"sverka/internal/quota"
	"sverka/internal/wait"
	"sverka/token"
)

// Registry says how to reach it.
type Registry struct {
	// API has no Gate: the exam brings its own.
	API               api.Options
	RequestsPerSecond float64
	// Sign is nil unless a command signs.
	Sign func(ctx context.Context, challenge string) (string, error)
	// Source makes the source of tokens, or nil if Static is the one.
	Source func(api.Options) (token.Source, error)
	Static token.Static
	Owner  token.Owner
}

// Registry tries the sign command, the token, one look-up and the clock. Its requests go
// out while the breaker is open too, as its probes do.
func (e *Examination) Registry(ctx context.Context, r Registry) {
	ctx = quota.Probing(ctx)
	gate := &timedGate{Gate: ownPace(float64(time.Second) / r.RequestsPerSecond)}
	if e.pool != nil {
		gate.Gate = quota.NewLimiter(e.pool, r.RequestsPerSecond)
	}
	r.API.Gate = gate

	auth, err := api.NewAuth(r.API)
	if e.failed("settings", err, FixSettings) {
		return
	}
	source, err := r.Source(r.API)
	if e.failed("settings", err, FixSettings) {
		return
	}
	known := e.knownCodes(ctx, control.HostOf(r.API.URL))
	if !slices.ContainsFunc(e.findings, func(f Finding) bool { return f.Part == "settings" }) {
		e.pass("settings", "complete")
	}
	if e.sign(ctx, r) {
		if tokens := e.tokens(ctx, r, source); tokens != nil {
			client, _ := api.New(tokens, r.API) // NewAuth has passed the same options.
			e.lookUp(ctx, client, known, gate)
		}
	}
	if now, err := auth.Clock(ctx); err == nil {
		e.compareClock("registry", now, gate.opened, time.Now())
	}
}

// ownPace stands in for the shared quota when the database cannot be had.
type ownPace time.Duration

func (p ownPace) Wait(ctx context.Context) error {
	wait.For(ctx, time.Duration(p))
	return ctx.Err()
}

// timedGate notes when the last request went out.
type timedGate struct {
	api.Gate
	opened time.Time
}

func (g *timedGate) Wait(ctx context.Context) error {
	defer func() { g.opened = time.Now() }()
	return g.Gate.Wait(ctx)
}

// knownCodes returns some that this registry has answered for.
func (e *Examination) knownCodes(ctx context.Context, host string) []string {
	if e.pool == nil {
		return nil
	}
	codes, _ := batch.NewQueue(e.pool, batch.Options{}).Passing(ctx) // A made-up one will do.
	if len(codes) > 0 && e.state.Host != "" && e.state.Host != host {
		e.Note("settings", Failed, fmt.Sprintf("this database's history comes from %s, but api.url names %s", e.state.Host, host),
			"Use another database, or if the move is meant, run `sverka migrate --accept-api-host`.")
		return nil
	}
	return codes
}

func (e *Examination) sign(ctx context.Context, r Registry) (passed bool) {
	if r.Sign == nil {
		e.Note("sign_command", Skipped, "not in use", "")
		return true
	}
	began := time.Now()
	_, err := r.Sign(ctx, "sverka doctor")
	if e.failed("sign_command", err, "As the user that sverka runs as, pipe some text into the command, and mend it until it prints base64 and asks for no PIN.") {
		return false
	}
	e.pass("sign_command", "signs in %v", time.Since(began).Round(time.Millisecond))
	return true
}

// tokens returns nil if none can be had. A new token may cancel the old one, so while
// nodes work with a fresh one, that is borrowed.
func (e *Examination) tokens(ctx context.Context, r Registry, source token.Source) api.TokenSource {
	if source == nil {
		e.Note("token", Skipped, "static: only the look-up can try it", "")
		return r.Static
	}
	own := &unstored{source: source}
	if e.pool != nil && len(e.state.Nodes) > 0 && e.state.Host == control.HostOf(r.API.URL) {
		if own.token, _ = r.Owner.Stored(ctx, e.pool); own.token.Value != "" {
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

// unstored keeps its tokens to itself.
type unstored struct {
	source token.Source
	token  api.Token
}

func (u *unstored) Token(context.Context) (string, error) { return u.token.Value, nil }

func (u *unstored) Reject(ctx context.Context, _ string) (err error) {
	u.token, err = u.source(ctx)
	return err
}

func (e *Examination) lookUp(ctx context.Context, client *api.Client, known []string, gate *timedGate) {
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
		e.pass("lookup", "answered for %s in %v", what, time.Since(gate.opened).Round(time.Millisecond))
		if e.state != nil && e.state.Breaker.IsOpen() {
			e.Note("lookup", Warn, "the breaker is still open: "+e.state.Breaker.Cause, "Run `sverka resume` to have the registry probed at once.")
		}
	}
}
