package config

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// DefaultAccount has the codes that name no account. Without the section `accounts`, it is the only one.
const DefaultAccount = "default"

// maxAccountName is small because every code keeps its own copy of the name.
const maxAccountName = 32

var (
	accountName = regexp.MustCompile(`^[\p{L}\p{N}][\p{L}\p{N}_-]*$`)
	// taxNumber also allows for other countries, whose numbers have 8, 9 or 14 digits.
	taxNumber = regexp.MustCompile(`^([0-9]{8,10}|[0-9]{12}|[0-9]{14})$`)
)

// AllAccounts returns the accounts in the order of their names. There is always at least one.
func (c *Config) AllAccounts() []Account {
	if len(c.Accounts) == 0 {
		return []Account{{
			Name:              DefaultAccount,
			INN:               c.Token.INN,
			RequestsPerSecond: c.API.RequestsPerSecond,
			Token:             c.Token,
			tokenKey:          "token",
		}}
	}
	var all []Account
	for _, name := range slices.Sorted(maps.Keys(c.Accounts)) {
		all = append(all, *c.Accounts[name])
	}
	return all
}

// AccountNames returns the names of AllAccounts.
func (c *Config) AccountNames() (names []string) {
	for _, a := range c.AllAccounts() {
		names = append(names, a.Name)
	}
	return names
}

// OnlyDefault reports whether the names hold no account but the default. Users then never see the word "account".
func OnlyDefault(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return name != DefaultAccount })
}

// TaxNumbers returns the tax number of every account. The error names an account that has none.
func (c *Config) TaxNumbers() ([]string, error) { return c.TaxNumbersOf(c.AccountNames()) }

// TaxNumbersByAccount returns each account's tax number, or "" for one that has none.
func (c *Config) TaxNumbersByAccount() map[string]string {
	byName := map[string]string{}
	for _, a := range c.AllAccounts() {
		byName[a.Name] = a.INN
	}
	return byName
}

// TaxNumbersOf is TaxNumbers for the named accounts. One that is not in the settings has no tax number.
func (c *Config) TaxNumbersOf(accounts []string) (numbers []string, err error) {
	byName := c.TaxNumbersByAccount()
	for _, name := range accounts {
		if byName[name] == "" {
			return nil, &Error{Key: "accounts." + name + ".inn", Problem: "is not set: put the company's tax number there"}
		}
		numbers = append(numbers, byName[name])
	}
	return numbers, nil
}

// completeAccounts fills in what the accounts take from the top level, unless their own keys were given.
func (c *Config) completeAccounts(sources map[string]string) {
	for name, a := range c.Accounts {
		section := "accounts." + name
		a.Name = name
		a.tokenKey = section + ".token"
		if sources[section+".requests_per_second"] == "" {
			a.RequestsPerSecond = c.API.RequestsPerSecond
		}
		if name == DefaultAccount && !hasKeyIn(a.tokenKey, sources) {
			a.Token = c.Token
			a.tokenKey = "token"
		}
		a.INN = cmp.Or(a.INN, a.Token.INN)
	}
}

// hasKeyIn reports whether any key of the section was given.
func hasKeyIn(section string, sources map[string]string) bool {
	for key := range sources {
		if strings.HasPrefix(key, section+".") {
			return true
		}
	}
	return false
}

func (c *Config) accountRules() (rules []rule) {
	const onePerCompany = "the registry's limit is per company, so a company has one account"
	holder := map[string]string{} // the account of each tax number
	for _, a := range c.AllAccounts() {
		isGoodURL := a.Token.URL == "" || isHTTP(string(a.Token.URL))
		rules = append(rules, rule{a.tokenKey + ".url", isGoodURL, "must look like https://HOST/getToken"})
		if len(c.Accounts) == 0 {
			break // The only account has no section of its own.
		}
		key := "accounts." + a.Name
		isGoodName := accountName.MatchString(a.Name) && utf8.RuneCountInString(a.Name) <= maxAccountName
		isGoodINN := taxNumber.MatchString(a.INN) || a.INN == "" && a.Name == DefaultAccount
		areGoodINNs := !slices.ContainsFunc(a.SellsFor, func(number string) bool { return !taxNumber.MatchString(number) })
		rules = append(rules, []rule{
			{key, isGoodName, "must have a name of at most 32 letters, digits, _ and -"},
			{key + ".inn", isGoodINN, `must be the company's tax number, such as "7700000001"`},
			{key + ".sells_for", areGoodINNs, `must be a list of tax numbers, such as ["7700000001"]`},
			{key + ".inn", a.Token.INN == "" || a.Token.INN == a.INN, "differs from " + a.tokenKey + ".inn"},
			{key + ".inn", holder[a.INN] == "", "is also that of the account " + holder[a.INN] + ": " + onePerCompany},
		}...)
		holder[a.INN] = a.Name
	}
	return rules
}

// tokenRules must hold before the account can ask the registry.
func (a Account) tokenRules() []rule {
	const (
		noCommand = "is not set: name the program that signs the registry's challenge, or choose another token.mode"
		noURL     = "is not set: token.mode gateway needs the address of your getToken endpoint"
		noValue   = "is not set: token.mode static needs the token there, or in token.value_file"
	)
	return []rule{
		{a.tokenKey + ".sign_command", a.Token.Mode != "signin" || len(a.Token.SignCommand) > 0, noCommand},
		{a.tokenKey + ".url", a.Token.Mode != "gateway" || a.Token.URL != "", noURL},
		{a.tokenKey + ".value", a.Token.Mode != "static" || a.Token.Value != "", noValue},
	}
}

// RateKey returns the setting of an account's rate limit.
func RateKey(account string) string {
	if account == DefaultAccount {
		return "api.requests_per_second"
	}
	return "accounts." + account + ".requests_per_second"
}
