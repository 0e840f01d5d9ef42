package config

import (
	"fmt"
	"maps"
	"net"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sverka/internal/code/field"
	"sverka/internal/secret"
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
	var rules []rule
	for _, s := range c.all() {
		rules = append(rules, s.rules()...)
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
	return firstBroken(rules)
}

// rules returns those that the setting's tags give.
func (s setting) rules() (rules []rule) {
	above, low, high := s.tag.Get("above"), s.tag.Get("min"), s.tag.Get("max")
	if above != "" {
		rules = append(rules, rule{s.key, number(s.value) > number(s.parse(above)), "must be above " + above})
	}
	inRange := (low == "" || number(s.value) >= number(s.parse(low))) && (high == "" || number(s.value) <= number(s.parse(high)))
	switch {
	case low != "" && high != "":
		rules = append(rules, rule{s.key, inRange, "must be from " + low + " to " + high})
	case low != "":
		rules = append(rules, rule{s.key, inRange, "must be " + low + " or more"})
	case high != "":
		rules = append(rules, rule{s.key, inRange, "must be at most " + high})
	}
	if allowed := strings.Fields(s.tag.Get("oneof")); len(allowed) > 0 {
		words, isList := reflect.TypeAssert[Words](s.value)
		if !isList {
			words = Words{s.value.String()}
		}
		rules = append(rules, eachOneOf(s.key, words, allowed))
	}
	return rules
}

func number(value reflect.Value) float64 { return value.Convert(reflect.TypeFor[float64]()).Float() }

var consumerName = regexp.MustCompile(`^[\p{L}\p{N}_.:-]+$`) // A count in the pattern would add 10 ms to every start.

// IsConsumerName reports whether a consumer of the feed, such as a webhook, may have the name.
func IsConsumerName(name string) bool {
	return consumerName.MatchString(name) && utf8.RuneCountInString(name) <= 100
}

func (w *Webhook) rules(name string) []rule {
	key := "webhooks." + name
	_, secretErr := secret.ParseWebhookKey(string(w.Secret))
	return []rule{
		{key, IsConsumerName(name), "must have a name of letters, digits, _ and -"},
		{key + ".url", isHTTP(string(w.URL)), "must look like https://HOST/PATH"},
		{key + ".secret", secretErr == nil, "must be whsec_ and 24 bytes or more in base64, as `echo whsec_$(openssl rand -base64 32)` prints"},
		eachOneOf(key+".fields", w.Fields, field.Names(field.All)),
	}
}

// RequireRegistry returns an error unless all is set that asking the registry needs.
func (c *Config) RequireRegistry() error {
	rules := []rule{{"api.url", c.API.URL != "", "is not set: put the True API's address in config.yaml or SVERKA_API_URL, or try --simulate"}}
	for _, a := range c.AllAccounts() {
		rules = append(rules, a.tokenRules()...)
	}
	return firstBroken(rules)
}

func eachOneOf(key string, words, allowed []string) rule {
	holds := !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(allowed, word) })
	return rule{key, holds, fmt.Sprintf("must be one of %q", allowed)}
}

func isHTTP(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}
