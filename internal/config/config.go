// Package config reads sverka's settings from a YAML file and the environment. They are plain
// data, and docs/configuration.md describes each one.
//
// A setting is one field below. Its tags say all about it:
//
//	key      its name within the section
//	default  its value if it is not set, written as in the file
//	min, max the least and the greatest value allowed
//	above    a value that it must exceed
//	oneof    the words allowed, for a text or for each item of a list
//	reload   "true" if a running daemon takes up a new value; a section's tag is the default of its settings
package config

import (
	"time"
)

// Config is every setting. A key is its section's and its field's tags, joined by a dot.
type Config struct {
	Database   Database   `key:"database"`
	API        API        `key:"api"`
	Token      Token      `key:"token" reload:"true"`
	Dispatcher Dispatcher `key:"dispatcher"`
	Retry      Retry      `key:"retry"`
	Recheck    Recheck    `key:"recheck"`
	Check      Check      `key:"check"`
	Balance    Balance    `key:"balance"`
	Feed       Feed       `key:"feed"`
	Retention  Retention  `key:"retention"`
	HTTP       HTTP       `key:"http"`
	Log        Log        `key:"log"`
	// Each account and each webhook is a section too: accounts.NAME, webhooks.NAME. See also AllAccounts.
	Accounts map[string]*Account
	Webhooks map[string]*Webhook
}

// Database says where the codes are kept.
type Database struct {
	URL      Secret `key:"url"`
	Dir      string `key:"dir"`
	Binaries string `key:"binaries"`
	Migrate  bool   `key:"migrate" default:"true"`
	PoolSize int    `key:"pool_size" default:"16" min:"2" max:"1000"`
}

// API says how to reach the registry.
type API struct {
	URL               string        `key:"url"`
	RequestsPerSecond float64       `key:"requests_per_second" default:"10" above:"0" min:"0.001" reload:"true"`
	Timeout           time.Duration `key:"timeout" default:"2m" above:"0s"`
	Headers           Headers       `key:"headers" reload:"true"`
	CAFile            string        `key:"ca_file"`
	ProductGroup      string        `key:"product_group"`
}

// Token says how to get the registry's token.
type Token struct {
	Mode        string  `key:"mode" default:"signin" oneof:"signin gateway static"`
	SignCommand Words   `key:"sign_command"`
	INN         string  `key:"inn" reload:"false"`
	URL         Secret  `key:"url"`
	Method      string  `key:"method" default:"GET"`
	Username    string  `key:"username"`
	Password    Secret  `key:"password"`
	Headers     Headers `key:"headers"`
	Body        Secret  `key:"body"`
	TokenField  string  `key:"token_field" default:"token"`
	ExpiryField string  `key:"expiry_field" default:"validTo"`
	Value       Secret  `key:"value"`
}

// Account is one company: whose token asks about its codes, and how fast.
type Account struct {
	INN               string  `key:"inn"`
	ProductGroups     Groups  `key:"product_groups"`
	RequestsPerSecond float64 `key:"requests_per_second" default:"10" above:"0" min:"0.001" reload:"true"`
	Token             Token   `key:"token" reload:"true"`

	Name     string
	tokenKey string // the section that Token comes from
}

// Dispatcher sizes the work of one process.
type Dispatcher struct {
	Workers   int           `key:"workers" default:"10" min:"1" max:"10000"`
	BatchSize int           `key:"batch_size" default:"1000" min:"1" max:"1000"`
	Lease     time.Duration `key:"lease" default:"30s" min:"100ms"`
	Grace     time.Duration `key:"grace" default:"10s" above:"0s"`
}

// Retry says what follows a failure.
type Retry struct {
	Backoff  time.Duration `key:"backoff" default:"30s" above:"0s"`
	Attempts int           `key:"attempts" default:"5" min:"1" max:"1000"`
}

// Recheck says when known codes are checked again, and how many of them may change at once.
type Recheck struct {
	Schedule      Schedule      `key:"schedule" default:"30 0 * * *"`
	Timezone      Timezone      `key:"timezone" default:"Europe/Moscow"`
	Window        time.Duration `key:"window" default:"6h" above:"0s"`
	Every         Cadences      `key:"every" default:"daily"`
	NotFoundShare float64       `key:"not_found_share" default:"0.2" above:"0" max:"1"`
	ChangedShare  float64       `key:"changed_share" default:"1" above:"0" max:"1"`
}

// Check says how verdicts are reached, and how long they are kept.
type Check struct {
	Timeout              time.Duration `key:"timeout" default:"2m" above:"0s"`
	Expiring             time.Duration `key:"expiring" default:"168h" min:"0s"`
	ExpiringByGroup      ShelfLives    `key:"expiring_by_group"`
	OwnerUntrackedGroups Groups        `key:"owner_untracked_groups"`
	Retention            time.Duration `key:"retention" default:"168h" above:"0s"`
}

// Balance says when `serve` pulls the registry's lists of our codes.
type Balance struct {
	Schedule Schedule `key:"schedule"`
}

// Feed says how long events are kept.
type Feed struct {
	Retention    time.Duration `key:"retention" default:"168h" above:"0s"`
	MaxRetention time.Duration `key:"max_retention" default:"720h"`
}

// Retention says when codes leave the daily run.
type Retention struct {
	ForgetAfter StateAges `key:"forget_after"`
}

// Webhook is a consumer that `serve` delivers to.
type Webhook struct {
	URL          Secret        `key:"url" reload:"true"`
	Secret       Secret        `key:"secret" reload:"true"`
	Kinds        Words         `key:"kinds" oneof:"first_seen changed forgotten"`
	Fields       Words         `key:"fields"`
	Owner        Words         `key:"owner"`
	ProductGroup Groups        `key:"product_group"`
	InStock      string        `key:"in_stock"`
	Becomes      Words         `key:"becomes"`
	From         string        `key:"from" default:"start" oneof:"start end"`
	OnRefusal    string        `key:"on_refusal" default:"park" oneof:"park stop"`
	BatchSize    int           `key:"batch_size" default:"100" min:"1" max:"10000"`
	Timeout      time.Duration `key:"timeout" default:"30s" above:"0s"`
	Headers      Headers       `key:"headers" reload:"true"`
	CAFile       string        `key:"ca_file"`
}

// HTTP says what `serve` listens on, and how much it takes.
type HTTP struct {
	Listen      string `key:"listen" default:"127.0.0.1:8080"`
	TLSCertFile string `key:"tls_cert_file" reload:"true"`
	TLSKeyFile  string `key:"tls_key_file" reload:"true"`
	MaxBacklog  int    `key:"max_backlog" default:"10000000" min:"1"`
	MaxWaiting  int    `key:"max_waiting" default:"1000" min:"1"`
}

// Log says what goes to standard error.
type Log struct {
	Level  string `key:"level" default:"info" oneof:"debug info warn error"`
	Format string `key:"format" default:"text" oneof:"text json"`
}

// Default returns the settings that hold where nothing else is said.
func Default() Config {
	c := Config{Accounts: map[string]*Account{}, Webhooks: map[string]*Webhook{}}
	setDefaults(c.all())
	return c
}

// StatementTimeout is how long a long-lived process waits for the database before it gives the
// connection up. A statement may rightly wait for over a lease, for a lock that a frozen process holds.
func (c *Config) StatementTimeout() time.Duration { return max(2*c.Dispatcher.Lease, 5*time.Second) }
