// Package config reads sverka's settings from a YAML file and the environment. They are plain
// data, and config.yaml describes each one.
//
// A setting is a field of Config, and a row in settings.go that gives its key, its default and its limits.
package config

import "time"

// Config is every setting.
type Config struct {
	Database   Database
	API        API
	Token      Token
	Dispatcher Dispatcher
	Retry      Retry
	Recheck    Recheck
	Check      Check
	Balance    Balance
	Feed       Feed
	Stock      Stock
	Retention  Retention
	HTTP       HTTP
	Log        Log
	// Each account and each webhook is a section too: accounts.NAME, webhooks.NAME. See also AllAccounts.
	Accounts map[string]*Account
	Webhooks map[string]*Webhook
}

// Database says where the codes are kept.
type Database struct {
	URL      Secret
	Dir      string
	Binaries string
	Migrate  bool
	PoolSize int
}

// API says how to reach the registry.
type API struct {
	URL               string
	RequestsPerSecond float64
	Timeout           time.Duration
	Headers           Headers
	CAFile            string
	ProductGroup      string
}

// Token says how to get the registry's token.
type Token struct {
	Mode        string
	SignCommand Words
	INN         string
	URL         Secret
	Method      string
	Username    string
	Password    Secret
	Headers     Headers
	Body        Secret
	TokenField  string
	ExpiryField string
	Value       Secret
}

// DefaultTransferWithin is the default of Stock.TransferWithin.
const DefaultTransferWithin = 120 * time.Hour

// Stock says what is sound in the moving of goods.
type Stock struct {
	// TransferWithin is how long goods may be in transit before that is an alarm.
	TransferWithin time.Duration
}

// Account is one company: whose token asks about its codes, and how fast.
type Account struct {
	INN string
	// SellsFor are the tax numbers of other owners whose goods the company may hold, as an agent.
	SellsFor          Words
	ProductGroups     Groups
	RequestsPerSecond float64
	Token             Token

	Name     string
	tokenKey string // the section that Token comes from
}

// Dispatcher sizes the work of one process.
type Dispatcher struct {
	Workers   int
	BatchSize int
	Lease     time.Duration
	Grace     time.Duration
}

// Retry says what follows a failure.
type Retry struct {
	Backoff  time.Duration
	Attempts int
}

// Recheck says when known codes are checked again, and how many of them may change at once.
type Recheck struct {
	Schedule      Schedule
	Timezone      Timezone
	Window        time.Duration
	Every         Cadences
	NotFoundShare float64
	ChangedShare  float64
}

// Check says how verdicts are reached, and how long they are kept.
type Check struct {
	Timeout              time.Duration
	Expiring             time.Duration
	ExpiringByGroup      ShelfLives
	OwnerUntrackedGroups Groups
	Retention            time.Duration
}

// Balance says when `serve` pulls the registry's lists of our codes.
type Balance struct {
	Schedule Schedule
}

// Feed says how long events are kept.
type Feed struct {
	Retention    time.Duration
	MaxRetention time.Duration
}

// Retention says when codes leave the daily run.
type Retention struct {
	ForgetAfter StateAges
}

// Webhook is a consumer that `serve` delivers to.
type Webhook struct {
	URL          Secret
	Secret       Secret
	Kinds        Words
	Fields       Words
	Owner        Words
	ProductGroup Groups
	InStock      string
	Becomes      Words
	From         string
	OnRefusal    string
	BatchSize    int
	Timeout      time.Duration
	Headers      Headers
	CAFile       string
}

// HTTP says what `serve` listens on, and how much it takes.
type HTTP struct {
	Listen         string
	TLSCertFile    string
	TLSKeyFile     string
	MaxBacklog     int
	MaxWaiting     int
	PrivateMetrics bool
}

// Log says what goes to standard error.
type Log struct {
	Level  string
	Format string
}

// Default returns the settings that apply when neither a file nor a variable sets anything.
func Default() Config {
	c := Config{Accounts: map[string]*Account{}, Webhooks: map[string]*Webhook{}}
	setDefaults(c.settings())
	return c
}

// StatementTimeout is how long a long-lived process waits for the database before it gives the
// connection up. A statement may rightly wait for over a lease, for a lock that a frozen process holds.
func (c *Config) StatementTimeout() time.Duration { return max(2*c.Dispatcher.Lease, 5*time.Second) }
