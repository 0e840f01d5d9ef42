package config

import (
	"maps"
	"slices"
	"time"

	"sverka/internal/code/field"
)

// A setting ties a key to its field of a Config.
type setting struct {
	key       string
	field     any    // a pointer to the field
	byDefault string // written as in the file
	rules     []rule // about the value that the field had when the setting was made
}

func bind[T any](key string, value *T, byDefault string, limits ...limit[T]) setting {
	s := setting{key: key, field: value, byDefault: byDefault}
	for _, limit := range limits {
		holds, advice := limit(*value)
		s.rules = append(s.rules, rule{key, holds, advice})
	}
	return s
}

// settings returns every setting, those of the accounts and the webhooks last.
func (c *Config) settings() []setting {
	all := []setting{
		bind("database.url", &c.Database.URL, ""),
		bind("database.dir", &c.Database.Dir, ""),
		bind("database.binaries", &c.Database.Binaries, ""),
		bind("database.migrate", &c.Database.Migrate, "true"),
		bind("database.pool_size", &c.Database.PoolSize, "16", between(2, 1000)),

		bind("api.url", &c.API.URL, ""),
		bind("api.requests_per_second", &c.API.RequestsPerSecond, "10", positive, atLeast(0.001)),
		bind("api.timeout", &c.API.Timeout, "2m", positive),
		bind("api.headers", &c.API.Headers, ""),
		bind("api.ca_file", &c.API.CAFile, ""),
		bind("api.product_group", &c.API.ProductGroup, ""),

		bind("dispatcher.workers", &c.Dispatcher.Workers, "10", between(1, 10000)),
		bind("dispatcher.batch_size", &c.Dispatcher.BatchSize, "1000", between(1, 1000)),
		bind("dispatcher.lease", &c.Dispatcher.Lease, "30s", atLeast(100*time.Millisecond)),
		bind("dispatcher.grace", &c.Dispatcher.Grace, "10s", positive),

		bind("retry.backoff", &c.Retry.Backoff, "30s", positive),
		bind("retry.attempts", &c.Retry.Attempts, "5", between(1, 1000)),

		bind("recheck.schedule", &c.Recheck.Schedule, "30 0 * * *"),
		bind("recheck.timezone", &c.Recheck.Timezone, "Europe/Moscow"),
		bind("recheck.window", &c.Recheck.Window, "6h", positive),
		bind("recheck.every", &c.Recheck.Every, "daily"),
		bind("recheck.not_found_share", &c.Recheck.NotFoundShare, "0.2", positive, atMost(1.0)),
		bind("recheck.changed_share", &c.Recheck.ChangedShare, "1", positive, atMost(1.0)),

		bind("check.timeout", &c.Check.Timeout, "2m", positive),
		bind("check.expiring", &c.Check.Expiring, "168h", atLeast(time.Duration(0))),
		bind("check.expiring_by_group", &c.Check.ExpiringByGroup, ""),
		bind("check.owner_untracked_groups", &c.Check.OwnerUntrackedGroups, ""),
		bind("check.retention", &c.Check.Retention, "168h", positive),

		bind("stock.transfer_within", &c.Stock.TransferWithin, "120h", positive),
		bind("balance.schedule", &c.Balance.Schedule, ""),

		bind("feed.retention", &c.Feed.Retention, "168h", positive),
		bind("feed.max_retention", &c.Feed.MaxRetention, "720h"),

		bind("retention.forget_after", &c.Retention.ForgetAfter, ""),

		bind("http.listen", &c.HTTP.Listen, "127.0.0.1:8080"),
		bind("http.tls_cert_file", &c.HTTP.TLSCertFile, ""),
		bind("http.tls_key_file", &c.HTTP.TLSKeyFile, ""),
		bind("http.max_backlog", &c.HTTP.MaxBacklog, "10000000", atLeast(1)),
		bind("http.max_waiting", &c.HTTP.MaxWaiting, "1000", atLeast(1)),
		bind("http.private_metrics", &c.HTTP.PrivateMetrics, "false"),

		bind("log.level", &c.Log.Level, "info", oneOf("debug", "info", "warn", "error")),
		bind("log.format", &c.Log.Format, "text", oneOf("text", "json")),
	}
	all = append(all, c.Token.settings("token")...)
	for _, name := range slices.Sorted(maps.Keys(c.Accounts)) {
		all = append(all, c.Accounts[name].settings("accounts."+name)...)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Webhooks)) {
		all = append(all, c.Webhooks[name].settings("webhooks."+name)...)
	}
	return all
}

func (t *Token) settings(section string) []setting {
	return []setting{
		bind(section+".mode", &t.Mode, "signin", oneOf("signin", "gateway", "static")),
		bind(section+".sign_command", &t.SignCommand, ""),
		bind(section+".inn", &t.INN, ""),
		bind(section+".url", &t.URL, ""),
		bind(section+".method", &t.Method, "GET"),
		bind(section+".username", &t.Username, ""),
		bind(section+".password", &t.Password, ""),
		bind(section+".headers", &t.Headers, ""),
		bind(section+".body", &t.Body, ""),
		bind(section+".token_field", &t.TokenField, "token"),
		bind(section+".expiry_field", &t.ExpiryField, "validTo"),
		bind(section+".value", &t.Value, ""),
	}
}

func (a *Account) settings(section string) []setting {
	own := []setting{
		bind(section+".inn", &a.INN, ""),
		bind(section+".sells_for", &a.SellsFor, ""),
		bind(section+".product_groups", &a.ProductGroups, ""),
		bind(section+".requests_per_second", &a.RequestsPerSecond, "10", positive, atLeast(0.001)),
	}
	return append(own, a.Token.settings(section+".token")...)
}

func (w *Webhook) settings(section string) []setting {
	return []setting{
		bind(section+".url", &w.URL, ""),
		bind(section+".secret", &w.Secret, ""),
		bind(section+".kinds", &w.Kinds, "", eachOneOf("first_seen", "changed", "forgotten")),
		bind(section+".fields", &w.Fields, "", eachOneOf(field.Names(field.All)...)),
		bind(section+".owner", &w.Owner, ""),
		bind(section+".product_group", &w.ProductGroup, ""),
		bind(section+".in_stock", &w.InStock, ""),
		bind(section+".becomes", &w.Becomes, ""),
		bind(section+".from", &w.From, "start", oneOf("start", "end")),
		bind(section+".on_refusal", &w.OnRefusal, "park", oneOf("park", "stop")),
		bind(section+".batch_size", &w.BatchSize, "100", between(1, 10000)),
		bind(section+".timeout", &w.Timeout, "30s", positive),
		bind(section+".headers", &w.Headers, ""),
		bind(section+".ca_file", &w.CAFile, ""),
	}
}
