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
	"sverka/internal/web"
)

// keyInContext carries a request's key from authenticate to route. net/http gives a middleware no other
// way to pass a value on. A route's handler gets the key as an argument.
type keyInContext struct{}

// keyOf returns the key that a request came with, or nil.
func keyOf(ctx context.Context) *apikey.Key {
	key, _ := ctx.Value(keyInContext{}).(*apikey.Key)
	return key
}

// authenticate finds out who is calling. Until a first key is made, programs on this machine
// may do anything, and all other callers are refused.
func (s *server) authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		// The page's files hold no data. They are served while the database is down, so that the page can say so.
		isPage := web.Serves(r.URL.Path)
		if isPage && whyNotLocal(r) == "" {
			next.ServeHTTP(w, r)
			return
		}
		ctx := postgres.WithStatementTimeout(r.Context(), statementTimeout)
		scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") {
			secret = ""
		}
		key, required, err := s.keys.Find(ctx, strings.TrimSpace(secret))
		if err != nil && !isPage {
			writeProblem(w, s.problem(ctx, err))
			return
		}
		if err == nil && !required {
			if why := whyNotLocal(r); why != "" {
				writeProblem(w, huma.Error403Forbidden(why+", and no API key has been made: run `sverka key add NAME`"))
				return
			}
			key = &apikey.Key{Name: "localhost", Scope: apikey.Admin}
		}
		next.ServeHTTP(w, r.WithContext(context.WithValue(ctx, keyInContext{}, key)))
	})
}

// whyNotLocal returns why a request does not count as coming from this machine, or "" if it does.
// The peer's address is not enough: any web site can make a browser on this machine send a request,
// also to a host name that the site has pointed at loopback.
func whyNotLocal(r *http.Request) string {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	origin := r.Header.Get("Origin")
	_, originHost, _ := strings.Cut(origin, "://")
	fromOtherSite := strings.HasSuffix(r.Header.Get("Sec-Fetch-Site"), "-site")
	switch {
	case !peer.Addr().IsLoopback():
		return "the request comes from another machine"
	case r.Header.Get("Forwarded")+r.Header.Get("X-Forwarded-For")+r.Header.Get("X-Real-Ip") != "":
		return "the request comes through a proxy"
	case !isLoopback((&url.URL{Host: r.Host}).Hostname()):
		return "the request names a foreign Host"
	case origin != "" && originHost != r.Host, fromOtherSite && r.URL.Path != "/": // A link to the page is allowed.
		return "the request comes from a foreign Origin"
	}
	return ""
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// askForKey answers a request that has no key in use.
func askForKey(w http.ResponseWriter) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	writeProblem(w, huma.Error401Unauthorized("send an API key that is in use, as Authorization: Bearer KEY"))
}

// requireScope returns a middleware that refuses a request whose key lacks the scope, before its body is read.
func requireScope(scope apikey.Scope) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		_, w := humago.Unwrap(ctx)
		key := keyOf(ctx.Context())
		switch {
		case key == nil:
			askForKey(w)
		case !key.Scope.Allows(scope):
			detail := fmt.Sprintf("key %s has the scope %s, and this needs %s", key.Name, key.Scope, scope)
			writeProblem(w, huma.Error403Forbidden(detail))
		default:
			next(ctx)
		}
	}
}
