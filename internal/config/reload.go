package config

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// NeedRestart returns the keys that differ in next, and that a daemon which started with c cannot take up.
// For an account or a webhook that only one of them has, it returns the key of that section.
func (c *Config) NeedRestart(next Config) []string {
	before, after := byKey(c.all()), byKey(next.all())
	keys := map[string]bool{}
	for _, s := range slices.Concat(c.all(), next.all()) {
		was, inBefore := before[s.key]
		is, inAfter := after[s.key]
		if !inBefore || !inAfter {
			keys[strings.Join(strings.Split(s.key, ".")[:2], ".")] = true
		} else if !s.reloadable && !was.equal(is) {
			keys[s.key] = true
		}
	}
	if (c.HTTP.TLSCertFile == "") != (next.HTTP.TLSCertFile == "") {
		keys["http.tls_cert_file"] = true
	}
	return slices.Sorted(maps.Keys(keys))
}

func byKey(settings []setting) map[string]setting {
	all := map[string]setting{}
	for _, s := range settings {
		all[s.key] = s
	}
	return all
}

func (s setting) equal(other setting) bool {
	if zone, ok := reflect.TypeAssert[Timezone](s.value); ok { // A zone also holds a cache, which depends on when it was loaded.
		return zone.String() == other.value.Interface().(Timezone).String()
	}
	return reflect.DeepEqual(s.value.Interface(), other.value.Interface())
}
