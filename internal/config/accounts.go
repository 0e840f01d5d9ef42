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
	taxNumber   = regexp.MustCompile(`^([0-9]{8,10}|[0-9]{12}|[0-9]{14})$`) // Other countries' numbers have 8, 9 or 14 digits.
)

// AllAccounts returns the accounts in the order of their names. There is always at least one.
func (c *Config) AllAccounts() []Account {
	if len(c.Accounts) == 0 {
		return []Account{{Name: DefaultAccount, INN: c.Token.INN, RequestsPerSecond: c.API.RequestsPerSecond, Token: c.Token, tokenKey: "token"}}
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

// TaxNumbers returns that of every account. The error names an account that has none.
func (c *Config) TaxNumbers() (numbers []string, err error) {
	for _, a := range c.AllAccounts() {
		if a.INN == "" {
			return nil, &Error{Key: "accounts." + a.Name + ".inn", Problem: "is not set: put the company's tax number there"}
		}
		numbers = append(numbers, a.INN)
	}
	return numbers, nil
}

// completeAccounts fills in what the accounts take from the top level, unless their own keys were given.
func (c *Config) completeAccounts(given map[string]bool) {
	for name, a := range c.Accounts {
		section := "accounts." + name
		a.Name, a.tokenKey = name, section+".token"
		if !given[section+".requests_per_second"] {
			a.RequestsPerSecond = c.API.RequestsPerSecond
		}
		ownToken := slices.ContainsFunc(slices.Collect(maps.Keys(given)), func(key string) bool { return strings.HasPrefix(key, a.tokenKey+".") })
		if name == DefaultAccount && !ownToken {
			a.Token, a.tokenKey = c.Token, "token"
		}
		a.INN = cmp.Or(a.INN, a.Token.INN)
	}
}

func (c *Config) accountRules() (rules []rule) {
	holder := map[string]string{} // the account of each tax number
	for _, a := range c.AllAccounts() {
		rules = append(rules, rule{a.tokenKey + ".url", a.Token.URL == "" || isHTTP(string(a.Token.URL)), "must look like https://HOST/getToken"})
		if len(c.Accounts) == 0 {
			break
		}
		key := "accounts." + a.Name
		rules = append(rules, []rule{
			{key, accountName.MatchString(a.Name) && utf8.RuneCountInString(a.Name) <= maxAccountName, "must have a name of at most 32 letters, digits, _ and -"},
			{key + ".inn", taxNumber.MatchString(a.INN) || a.INN == "" && a.Name == DefaultAccount, "must be the company's tax number, such as \"7700000001\""},
			{key + ".inn", a.Token.INN == "" || a.Token.INN == a.INN, "differs from " + a.tokenKey + ".inn"},
			{key + ".inn", holder[a.INN] == "", "is also that of the account " + holder[a.INN] + ": the registry's limit is per company, so a company has one account"},
		}...)
		holder[a.INN] = a.Name
	}
	return rules
}

// tokenRules must hold before the account can ask the registry.
func (a Account) tokenRules() []rule {
	t, key := a.Token, a.tokenKey
	return []rule{
		{key + ".sign_command", t.Mode != "signin" || len(t.SignCommand) > 0, "is not set: name the program that signs the registry's challenge, or choose another token.mode"},
		{key + ".url", t.Mode != "gateway" || t.URL != "", "is not set: token.mode gateway needs the address of your getToken endpoint"},
		{key + ".value", t.Mode != "static" || t.Value != "", "is not set: token.mode static needs the token there, or in token.value_file"},
	}
}

// RateKey returns the setting of an account's rate limit.
func RateKey(account string) string {
	if account == DefaultAccount {
		return "api.requests_per_second"
	}
	return "accounts." + account + ".requests_per_second"
}
