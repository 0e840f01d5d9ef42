// Package config reads sverka's settings from a YAML file and the environment.
// docs/configuration.md describes each one.
package config

import (
	"fmt"
	"net"
	"net/url"
	"slices"
	"time"

	"sverka/api"
)

// Config is every setting. A key is its section's and its field's tags, joined by a dot.
type Config struct {
	Database   Database   `key:"database"`
	API        API        `key:"api"`
	Token      Token      `key:"token"`
	Dispatcher Dispatcher `key:"dispatcher"`
	Retry      Retry      `key:"retry"`
	Recheck    Recheck    `key:"recheck"`
	HTTP       HTTP       `key:"http"`
	Log        Log        `key:"log"`
}

// Database says where the codes are kept.
type Database struct {
	URL      Secret `key:"url"`
	Dir      string `key:"dir"`
	Binaries string `key:"binaries"`
	Migrate  bool   `key:"migrate"`
	PoolSize int    `key:"pool_size"`
}

// API says how to reach the registry.
type API struct {
	URL               string        `key:"url"`
	RequestsPerSecond float64       `key:"requests_per_second"`
	Timeout           time.Duration `key:"timeout"`
	Headers           Headers       `key:"headers"`
	CAFile            string        `key:"ca_file"`
	ProductGroup      string        `key:"product_group"`
}

// Token says how to get the registry's token.
type Token struct {
	Mode        string  `key:"mode"`
	SignCommand Command `key:"sign_command"`
	INN         string  `key:"inn"`
	URL         Secret  `key:"url"`
	Method      string  `key:"method"`
	Username    string  `key:"username"`
	Password    Secret  `key:"password"`
	Headers     Headers `key:"headers"`
	Body        Secret  `key:"body"`
	TokenField  string  `key:"token_field"`
	ExpiryField string  `key:"expiry_field"`
	Value       Secret  `key:"value"`
}

// Dispatcher sizes the work of one process.
type Dispatcher struct {
	Workers   int           `key:"workers"`
	BatchSize int           `key:"batch_size"`
	Lease     time.Duration `key:"lease"`
	Grace     time.Duration `key:"grace"`
}

// Retry says what follows a failure.
type Retry struct {
	Backoff  time.Duration `key:"backoff"`
	Attempts int           `key:"attempts"`
}

// Recheck says when known codes are checked again.
type Recheck struct {
	Schedule      Schedule      `key:"schedule"`
	Timezone      Timezone      `key:"timezone"`
	Window        time.Duration `key:"window"`
	Every         Cadences      `key:"every"`
	NotFoundShare float64       `key:"not_found_share"`
}

// HTTP says what `serve` listens on.
type HTTP struct {
	Listen string `key:"listen"`
}

// Log says what goes to standard error.
type Log struct {
	Level  string `key:"level"`
	Format string `key:"format"`
}

// Default returns the settings that hold where nothing else is said.
func Default() Config {
	c := Config{
		Database:   Database{Migrate: true, PoolSize: 16},
		API:        API{RequestsPerSecond: 10, Timeout: 2 * time.Minute, Headers: Headers{}},
		Token:      Token{Mode: "signin", Method: "GET", TokenField: "token", ExpiryField: "validTo", SignCommand: Command{}, Headers: Headers{}},
		Dispatcher: Dispatcher{Workers: 10, BatchSize: api.MaxCodes, Lease: 30 * time.Second, Grace: 10 * time.Second},
		Retry:      Retry{Backoff: 30 * time.Second, Attempts: 5},
		Recheck:    Recheck{Window: 6 * time.Hour, Every: Cadences{}, NotFoundShare: 0.2},
		HTTP:       HTTP{Listen: "127.0.0.1:8080"},
		Log:        Log{Level: "info", Format: "text"},
	}
	_ = c.Recheck.Schedule.UnmarshalText([]byte("30 0 * * *"))
	_ = c.Recheck.Timezone.UnmarshalText([]byte("Europe/Moscow"))
	return c
}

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
	return firstBroken([]rule{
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
		{"http.listen", listenErr == nil, "must look like 127.0.0.1:8080"},
		oneOf("log.level", c.Log.Level, "debug", "info", "warn", "error"),
		oneOf("log.format", c.Log.Format, "text", "json"),
	})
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
