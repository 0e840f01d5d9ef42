package config

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// reloadableKey matches the keys whose new values a running daemon takes up. See also isReloadable.
var reloadableKey = regexp.MustCompile(`^(` +
	`api\.(requests_per_second|headers)|` +
	`token\..+|` +
	`accounts\.[^.]+\.(requests_per_second|token\..+)|` +
	`webhooks\..+\.(url|secret|headers)|` +
	`http\.tls_(cert|key)_file` +
	`)$`)

func isReloadable(key string) bool {
	isTaxNumber := strings.HasSuffix(key, ".inn") // Another tax number is another company.
	return reloadableKey.MatchString(key) && !isTaxNumber
}

// NeedRestart returns the keys that differ in next, and that a daemon which started with c cannot take up.
// For an account or a webhook that only one of them has, it returns the key of that section.
func (c *Config) NeedRestart(next Config) []string {
	keys := slices.Concat(inOnlyOne("accounts", c.Accounts, next.Accounts), inOnlyOne("webhooks", c.Webhooks, next.Webhooks))
	before := map[string]setting{}
	for _, s := range c.settings() {
		before[s.key] = s
	}
	for _, s := range next.settings() {
		old, inBoth := before[s.key]
		if inBoth && !isReloadable(s.key) && !s.equal(old) {
			keys = append(keys, s.key)
		}
	}
	if (c.HTTP.TLSCertFile == "") != (next.HTTP.TLSCertFile == "") {
		keys = append(keys, "http.tls_cert_file")
	}
	slices.Sort(keys)
	return keys
}

// inOnlyOne returns the keys of the sections that were added or removed.
func inOnlyOne[T any](parent string, before, after map[string]*T) (keys []string) {
	either := map[string]*T{}
	maps.Copy(either, before)
	maps.Copy(either, after)
	for name := range either {
		if before[name] == nil || after[name] == nil {
			keys = append(keys, parent+"."+name)
		}
	}
	return keys
}

func (s setting) equal(other setting) bool {
	if zone, ok := s.field.(*Timezone); ok { // A zone also holds a cache, which depends on when it was loaded.
		return zone.String() == other.field.(*Timezone).String()
	}
	return reflect.DeepEqual(s.field, other.field)
}
