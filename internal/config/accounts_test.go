package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const twoAccounts = `
api: {url: "http://127.0.0.1:1", requests_per_second: 20}
token: {sign_command: base64}
accounts:
  default:
    inn: "7700000001"
    product_groups: [lp]
  dairy:
    inn: 7700000002
    product_groups: [milk, water]
    requests_per_second: 10
    token: {mode: gateway, url: "http://127.0.0.1:2", password: the-dairys-password}
`

func TestAccountsTakeFromTheTopLevelWhatTheyLack(t *testing.T) {
	t.Setenv("SVERKA_ACCOUNTS_SHOP_TOKEN_INN", "7700000003")
	t.Setenv("SVERKA_ACCOUNTS_DAIRY_TOKEN_METHOD", "POST")
	c := mustLoad(t, write(t, twoAccounts))
	var got []string
	for _, a := range c.AllAccounts() {
		got = append(got, fmt.Sprint(a.Name, " ", a.INN, " ", a.RequestsPerSecond, " ", a.Token.Method, " ", a.Token.SignCommand))
	}
	if want := []string{"dairy 7700000002 10 POST []", "default 7700000001 20 GET [base64]", "shop 7700000003 20 GET []"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if err := c.RequireRegistry(); !strings.HasPrefix(fmt.Sprint(err), "accounts.shop.token.sign_command is not set") {
		t.Errorf("got %v", err)
	}
	if text := c.Redactor().Redact("the-dairys-password"); strings.Contains(text, "dairys") {
		t.Errorf("the password is shown: %s", text)
	}
}

func TestWrongAccountsAreRefused(t *testing.T) {
	for accounts, want := range map[string]string{
		`{a: {inn: "7700000001"}, b: {inn: "7700000001"}}`:          "accounts.b.inn is also that of the account a",
		`{a: {inn: "7700000001"}, b: {token: {inn: "7700000001"}}}`: "accounts.b.inn is also that of the account a",
		`{a: {inn: "7700000001", token: {inn: "7700000002"}}}`:      "accounts.a.inn differs from accounts.a.token.inn",
		`{a: {}}`:                      "accounts.a.inn must be the company's tax number",
		`{a: {inn: "77-01"}}`:          "accounts.a.inn must be the company's tax number",
		`{"a,b": {inn: "7700000001"}}`: "must have a name of",
		`{a: {inn: "7700000001", requests_per_second: 0}}`: "accounts.a.requests_per_second must be above 0",
		`{a: {inn: "7700000001", rate: 1}}`:                "is not a setting",
	} {
		if _, err := Load(write(t, "accounts: "+accounts), nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", accounts, err)
		}
	}
}

func TestWhichChangesNeedARestart(t *testing.T) {
	started := mustLoad(t, write(t, twoAccounts))
	for _, c := range []struct{ old, changed, want string }{
		{"", "", ""},
		{"second: 20", "second: 30", ""},
		{"the-dairys-password", "another", ""},
		{"base64}", "other}\nrecheck: {timezone: UTC, schedule: '@daily'}", "recheck.schedule recheck.timezone"},
		{"7700000002", "7700000003", "accounts.dairy.inn"},
		{"base64}", "base64, inn: 7700000001}", "accounts.default.token.inn token.inn"},
		{"[milk, water]", "[milk]", "accounts.dairy.product_groups"},
		{"second: 10", "second: 5", ""},
		{"second: 20", "second: 20, headers: {X-Key: abc}, timeout: 1s", "api.timeout"},
		{"dairy:", "milk:", "accounts.dairy accounts.milk"},
		{"base64}", "base64}\nhttp: {tls_cert_file: a.pem}", "http.tls_cert_file"},
	} {
		next := mustLoad(t, write(t, strings.Replace(twoAccounts, c.old, c.changed, 1)))
		if got := strings.Join(started.NeedRestart(next), " "); got != c.want {
			t.Errorf("with %q: got %q, want %q", c.changed, got, c.want)
		}
	}
}
