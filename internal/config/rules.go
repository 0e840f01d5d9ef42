package config

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"time"
	"unicode/utf8"

	"sverka/internal/secret"
)

// A rule is something that must hold of a setting.
type rule struct {
	key    string
	holds  bool
	advice string
}

// firstBroken returns the error of the first rule that does not hold. sources says where each key was given.
func firstBroken(rules []rule, sources map[string]string) error {
	for _, r := range rules {
		if !r.holds {
			return &Error{Key: r.key, Problem: r.advice, Source: cmp.Or(sources[r.key+"_file"], sources[r.key])}
		}
	}
	return nil
}

// rules returns all that must hold of settings that were loaded.
func (c *Config) rules() (rules []rule) {
	for _, s := range c.settings() {
		rules = append(rules, s.rules...)
	}
	_, _, listenErr := net.SplitHostPort(c.HTTP.Listen)
	rules = append(rules, []rule{
		{"api.url", c.API.URL == "" || isHTTP(c.API.URL), "must look like https://HOST/api/v3/true-api"},
		{"feed.max_retention", c.Feed.MaxRetention >= c.Feed.Retention, "must be at least feed.retention"},
		{"http.listen", listenErr == nil, "must look like 127.0.0.1:8080"},
		{"http.tls_key_file", c.HTTP.TLSKeyFile == "" || c.HTTP.TLSCertFile != "", "needs http.tls_cert_file beside it"},
	}...)
	rules = append(rules, c.accountRules()...)
	for _, name := range slices.Sorted(maps.Keys(c.Webhooks)) {
		rules = append(rules, c.Webhooks[name].rules(name)...)
	}
	return rules
}

func (w *Webhook) rules(name string) []rule {
	const secretAdvice = "must be whsec_ and 24 bytes or more in base64, as `echo whsec_$(openssl rand -base64 32)` prints"
	key := "webhooks." + name
	_, secretErr := secret.ParseWebhookKey(string(w.Secret))
	return []rule{
		{key, IsConsumerName(name), "must have a name of letters, digits, _ and -"},
		{key + ".url", isHTTP(string(w.URL)), "must look like https://HOST/PATH"},
		{key + ".secret", secretErr == nil, secretAdvice},
	}
}

// RequireRegistry returns an error if a setting is missing that requests to the registry need.
func (c *Config) RequireRegistry() error {
	const advice = "is not set: put the True API's address in config.yaml or SVERKA_API_URL, or try --simulate"
	rules := []rule{{"api.url", c.API.URL != "", advice}}
	for _, a := range c.AllAccounts() {
		rules = append(rules, a.tokenRules()...)
	}
	return firstBroken(rules, nil)
}

// consumerName has no limit of length, because a count in the pattern would add 10 ms to every start.
var consumerName = regexp.MustCompile(`^[\p{L}\p{N}_.:-]+$`)

// IsConsumerName reports whether a consumer of the feed, such as a webhook, may have the name.
func IsConsumerName(name string) bool {
	return consumerName.MatchString(name) && utf8.RuneCountInString(name) <= 100
}

func isHTTP(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}

// A limit says whether a value is allowed, and what to tell the user if it is not.
type limit[T any] func(value T) (holds bool, advice string)

type number interface{ int | float64 | time.Duration }

func positive[T number](value T) (bool, string) {
	return value > 0, fmt.Sprintf("must be above %v", T(0))
}

func atLeast[T number](least T) limit[T] {
	return func(value T) (bool, string) { return value >= least, fmt.Sprintf("must be %v or more", least) }
}

func atMost[T number](most T) limit[T] {
	return func(value T) (bool, string) { return value <= most, fmt.Sprintf("must be at most %v", most) }
}

func between(least, most int) limit[int] {
	return func(value int) (bool, string) {
		return least <= value && value <= most, fmt.Sprintf("must be from %d to %d", least, most)
	}
}

func oneOf(allowed ...string) limit[string] {
	return func(word string) (bool, string) { return eachOneOf(allowed...)(Words{word}) }
}

func eachOneOf(allowed ...string) limit[Words] {
	isUnknown := func(word string) bool { return !slices.Contains(allowed, word) }
	return func(words Words) (bool, string) {
		return !slices.ContainsFunc(words, isUnknown), fmt.Sprintf("must be one of %q", allowed)
	}
}
