package server

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"sverka/internal/postgres"
	"sverka/internal/server/apikey"
)

type callerKey struct{}

// caller returns the key that a request came with, or nil.
func caller(ctx context.Context) *apikey.Key {
	key, _ := ctx.Value(callerKey{}).(*apikey.Key)
	return key
}

// authenticate finds out who is calling. Until a first key is made, programs on this machine
// may do anything, and all other callers are refused.
func (s *server) authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		ctx := postgres.WithStatementTimeout(r.Context(), statementTimeout)
		scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") {
			secret = ""
		}
		key, required, err := s.keys.Find(ctx, strings.TrimSpace(secret))
		if err != nil {
			writeProblem(w, s.problem(ctx, err))
			return
		}
		if !required {
			if why := whyNotLocal(r); why != "" {
				writeProblem(w, huma.Error403Forbidden(why+", and no API key has been made: run `sverka key add NAME`"))
				return
			}
			key = &apikey.Key{Name: "localhost", Scope: apikey.Admin}
		}
		next.ServeHTTP(w, r.WithContext(context.WithValue(ctx, callerKey{}, key)))
	})
}

// whyNotLocal returns the sign that a request is not this machine's own, or "". Any web site can make
// a browser on this machine send a request, also to a host name that it has pointed at loopback.
func whyNotLocal(r *http.Request) string {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	_, originHost, _ := strings.Cut(origin, "://")
	switch {
	case !peer.Addr().IsLoopback():
		return "the request comes from another machine"
	case r.Header.Get("Forwarded")+r.Header.Get("X-Forwarded-For")+r.Header.Get("X-Real-Ip") != "":
		return "the request comes through a proxy"
	case !isLoopback((&url.URL{Host: r.Host}).Hostname()):
		return "the request names a foreign Host"
	case origin != "" && originHost != r.Host, strings.HasSuffix(site, "-site") && r.URL.Path != "/":
		return "the request comes from a foreign Origin"
	}
	return ""
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// requireScope refuses a request before any of it is read.
func requireScope(scope apikey.Scope) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		_, w := humago.Unwrap(ctx)
		switch key := caller(ctx.Context()); {
		case key == nil:
			w.Header().Set("WWW-Authenticate", "Bearer")
			writeProblem(w, huma.Error401Unauthorized("send an API key that is in use, as Authorization: Bearer KEY"))
		case !key.Scope.Allows(scope):
			writeProblem(w, huma.Error403Forbidden(fmt.Sprintf("key %s has the scope %s, and this needs %s", key.Name, key.Scope, scope)))
		default:
			next(ctx)
		}
	}
}
