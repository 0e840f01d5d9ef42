package config

import (
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"time"

	"sverka/api"
	"sverka/internal/feed"
	"sverka/internal/feed/webhook"
	"sverka/internal/history"
)

// rule is something that must hold of a setting.
type rule struct {
	key    string
	holds  bool
	advice string
}

func firstBroken(rules []rule) error {
	for _, r := range rules {
		if !r.holds {
			return &Error{Key: r.key, Problem: r.advice}
		}
	}
	return nil
}

func (c *Config) validate() error {
	_, _, listenErr := net.SplitHostPort(c.HTTP.Listen)
	rules := []rule{
		between("database.pool_size", c.Database.PoolSize, 2, 1000),
		{"api.url", c.API.URL == "" || isHTTP(c.API.URL), "must look like https://HOST/api/v3/true-api"},
		{"api.requests_per_second", c.API.RequestsPerSecond >= 0.001, "must be above 0"},
		positive("api.timeout", c.API.Timeout),
		oneOf("token.mode", c.Token.Mode, "signin", "gateway", "static"),
		{"token.url", c.Token.URL == "" || isHTTP(string(c.Token.URL)), "must look like https://HOST/getToken"},
		between("dispatcher.workers", c.Dispatcher.Workers, 1, 10_000),
		between("dispatcher.batch_size", c.Dispatcher.BatchSize, 1, api.MaxCodes),
		{"dispatcher.lease", c.Dispatcher.Lease >= 100*time.Millisecond, "must be 100ms or longer"},
		positive("dispatcher.grace", c.Dispatcher.Grace),
		positive("retry.backoff", c.Retry.Backoff),
		between("retry.attempts", c.Retry.Attempts, 1, 1000),
		positive("recheck.window", c.Recheck.Window),
		{"recheck.not_found_share", c.Recheck.NotFoundShare > 0 && c.Recheck.NotFoundShare <= 1, "must be above 0, and at most 1, which turns the guard off"},
		{"recheck.changed_share", c.Recheck.ChangedShare > 0 && c.Recheck.ChangedShare <= 1, "must be above 0, and at most 1, which turns the guard off"},
		positive("check.timeout", c.Check.Timeout),
		{"check.expiring", c.Check.Expiring >= 0, "must not be negative"},
		positive("check.retention", c.Check.Retention),
		positive("feed.retention", c.Feed.Retention),
		{"feed.max_retention", c.Feed.MaxRetention >= c.Feed.Retention, "must be at least feed.retention"},
		{"http.listen", listenErr == nil, "must look like 127.0.0.1:8080"},
		{"http.tls_key_file", c.HTTP.TLSKeyFile == "" || c.HTTP.TLSCertFile != "", "needs http.tls_cert_file beside it"},
		{"http.max_backlog", c.HTTP.MaxBacklog > 0, "must be 1 or more"},
		{"http.max_waiting", c.HTTP.MaxWaiting > 0, "must be 1 or more"},
		oneOf("log.level", c.Log.Level, "debug", "info", "warn", "error"),
		oneOf("log.format", c.Log.Format, "text", "json"),
	}
	for _, name := range slices.Sorted(maps.Keys(c.Webhooks)) {
		rules = append(rules, c.Webhooks[name].rules(name)...)
	}
	return firstBroken(rules)
}

func (w *Webhook) rules(name string) []rule {
	key := "webhooks." + name
	_, secretErr := webhook.ParseSecret(string(w.Secret))
	rules := []rule{
		{key, feed.Consumer{Name: name, Part: 1, Parts: 1}.Validate() == nil, "must have a name of letters, digits, _ and -"},
		{key + ".url", isHTTP(string(w.URL)), "must look like https://HOST/PATH"},
		{key + ".secret", secretErr == nil, "must be whsec_ and 24 bytes or more in base64, as `echo whsec_$(openssl rand -base64 32)` prints"},
		oneOf(key+".on_refusal", w.OnRefusal, "park", "stop"),
		between(key+".batch_size", w.BatchSize, 1, 10_000),
		positive(key+".timeout", w.Timeout),
	}
	for _, kind := range w.Kinds {
		rules = append(rules, oneOf(key+".kinds", kind, feed.Kinds...))
	}
	for _, field := range w.Fields {
		rules = append(rules, oneOf(key+".fields", field, history.Fields...))
	}
	return rules
}

// RequireRegistry returns an error unless all is set that asking the registry needs.
func (c *Config) RequireRegistry() error {
	t := c.Token
	return firstBroken([]rule{
		{"api.url", c.API.URL != "", "is not set: put the True API's address in config.yaml or SVERKA_API_URL, or try --simulate"},
		{"token.sign_command", t.Mode != "signin" || len(t.SignCommand) > 0, "is not set: name the program that signs the registry's challenge, or choose another token.mode"},
		{"token.url", t.Mode != "gateway" || t.URL != "", "is not set: token.mode gateway needs the address of your getToken endpoint"},
		{"token.value", t.Mode != "static" || t.Value != "", "is not set: token.mode static needs the token there, or in token.value_file"},
	})
}

func between(key string, n, low, high int) rule {
	return rule{key, low <= n && n <= high, fmt.Sprintf("must be from %d to %d", low, high)}
}

func positive(key string, d time.Duration) rule { return rule{key, d > 0, "must be longer than 0s"} }

func oneOf(key, value string, allowed ...string) rule {
	return rule{key, slices.Contains(allowed, value), fmt.Sprintf("must be one of %q", allowed)}
}

func isHTTP(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}
