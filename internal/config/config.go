// Package config reads sverka's settings from a YAML file and the environment.
// docs/configuration.md describes each one.
package config

import (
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
	Check      Check      `key:"check"`
	Feed       Feed       `key:"feed"`
	HTTP       HTTP       `key:"http"`
	Log        Log        `key:"log"`
	// Webhooks are sections too: webhooks.NAME.
	Webhooks map[string]*Webhook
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
	SignCommand Words   `key:"sign_command"`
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
	ChangedShare  float64       `key:"changed_share"`
}

// Check says how verdicts are reached, and how long they are kept.
type Check struct {
	Timeout   time.Duration `key:"timeout"`
	Expiring  time.Duration `key:"expiring"`
	Retention time.Duration `key:"retention"`
}

// Feed says how long events are kept.
type Feed struct {
	Retention    time.Duration `key:"retention"`
	MaxRetention time.Duration `key:"max_retention"`
}

// Webhook is a consumer that `serve` delivers to.
type Webhook struct {
	URL       Secret        `key:"url"`
	Secret    Secret        `key:"secret"`
	Kinds     Words         `key:"kinds"`
	Fields    Words         `key:"fields"`
	OnRefusal string        `key:"on_refusal"`
	BatchSize int           `key:"batch_size"`
	Timeout   time.Duration `key:"timeout"`
	Headers   Headers       `key:"headers"`
	CAFile    string        `key:"ca_file"`
}

func defaultWebhook() *Webhook {
	return &Webhook{OnRefusal: "park", BatchSize: 100, Timeout: 30 * time.Second}
}

// HTTP says what `serve` listens on, and how much it takes.
type HTTP struct {
	Listen      string `key:"listen"`
	TLSCertFile string `key:"tls_cert_file"`
	TLSKeyFile  string `key:"tls_key_file"`
	MaxBacklog  int    `key:"max_backlog"`
	MaxWaiting  int    `key:"max_waiting"`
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
		Token:      Token{Mode: "signin", Method: "GET", TokenField: "token", ExpiryField: "validTo", SignCommand: Words{}, Headers: Headers{}},
		Dispatcher: Dispatcher{Workers: 10, BatchSize: api.MaxCodes, Lease: 30 * time.Second, Grace: 10 * time.Second},
		Retry:      Retry{Backoff: 30 * time.Second, Attempts: 5},
		Recheck:    Recheck{Window: 6 * time.Hour, Every: Cadences{}, NotFoundShare: 0.2, ChangedShare: 1},
		Check:      Check{Timeout: 2 * time.Minute, Expiring: 7 * 24 * time.Hour, Retention: 7 * 24 * time.Hour},
		Feed:       Feed{Retention: 7 * 24 * time.Hour, MaxRetention: 30 * 24 * time.Hour},
		Webhooks:   map[string]*Webhook{},
		HTTP:       HTTP{Listen: "127.0.0.1:8080", MaxBacklog: 10_000_000, MaxWaiting: 1000},
		Log:        Log{Level: "info", Format: "text"},
	}
	_ = c.Recheck.Schedule.UnmarshalText([]byte("30 0 * * *"))
	_ = c.Recheck.Timezone.UnmarshalText([]byte("Europe/Moscow"))
	return c
}
