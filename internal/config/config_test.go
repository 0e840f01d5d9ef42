package config

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
)

func write(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func mustLoad(t *testing.T, file string) Config {
	t.Helper()
	c, err := Load(file, os.Environ())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestTheShippedFileHoldsTheDefaults(t *testing.T) {
	if got := mustLoad(t, "../../config.yaml"); !reflect.DeepEqual(got, Default()) {
		t.Errorf("got %+v\nwant %+v", got, Default())
	}
}

func TestWebhooksComeFromTheFileAndTheEnvironment(t *testing.T) {
	secret := "whsec_" + strings.Repeat("A", 32)
	t.Setenv("SVERKA_WEBHOOKS_MAIN_STORE_SECRET", secret)
	t.Setenv("SVERKA_WEBHOOKS_TILLS_URL", "https://tills.example")
	t.Setenv("SVERKA_WEBHOOKS_TILLS_SECRET", secret)
	c := mustLoad(t, write(t, "webhooks:\n  main-store: {url: 'https://store.example', kinds: [changed], on_refusal: stop}"))
	store, tills := c.Webhooks["main-store"], c.Webhooks["tills"]
	if got := fmt.Sprint(len(c.Webhooks), store.Kinds, store.OnRefusal, " ", tills.OnRefusal, tills.BatchSize); got != "2 [changed]stop park100" {
		t.Error(got)
	}
}

// shippedEntries returns each value of config.yaml by its key, with the examples that are in comments.
// Those stand for any account and any webhook, so their key has NAME.
func shippedEntries(t *testing.T) map[string]shippedEntry {
	t.Helper()
	text, err := os.ReadFile("../../config.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var file yaml.Node
	if err := yaml.Unmarshal(bytes.ReplaceAll(text, []byte("\n#   "), []byte("\n  ")), &file); err != nil {
		t.Fatal(err)
	}
	entries := map[string]shippedEntry{}
	add := func(section string, mapping *yaml.Node) {
		for pair := range slices.Chunk(mapping.Content, 2) {
			entries[section+"."+pair[0].Value] = shippedEntry{pair[1].Value, pair[0].HeadComment + pair[1].LineComment}
		}
	}
	for pair := range slices.Chunk(file.Content[0].Content, 2) {
		section := pair[0].Value
		if section != "accounts" && section != "webhooks" {
			add(section, pair[1])
			continue
		}
		for example := range slices.Chunk(pair[1].Content, 2) {
			add(section+".NAME", example[1])
		}
	}
	return entries
}

type shippedEntry struct{ value, comment string }

// The shipped file is the manual of the settings. It must explain each with its default, and none that does not exist.
func TestTheShippedFileExplainsEverySetting(t *testing.T) {
	entries := shippedEntries(t)
	c := Config{Accounts: map[string]*Account{"NAME": {}}, Webhooks: map[string]*Webhook{"NAME": {}}}
	for _, s := range c.settings() {
		if strings.HasPrefix(s.key, "accounts.NAME.token.") { // One line stands for this section, which has the keys of `token`.
			if s.key != "accounts.NAME.token.inn" {
				continue
			}
			s.key = "accounts.NAME.token"
		}
		entry := entries[s.key]
		isExample := strings.Contains(s.key, ".NAME.") // TestTheShippedFileHoldsTheDefaults compares the others.
		if entry.comment == "" {
			t.Errorf("config.yaml lacks %s, or a comment on it", s.key)
		} else if isExample && s.byDefault != "" && entry.value != s.byDefault {
			t.Errorf("config.yaml gives %s the default %q, and the code %q", s.key, entry.value, s.byDefault)
		}
		delete(entries, s.key)
	}
	for key := range entries {
		t.Errorf("config.yaml describes %s, which is not a setting", key)
	}
}

func TestTheEnvironmentWins(t *testing.T) {
	file := write(t, "\ufeffapi:\r\n  timeout: 5s\r\ndispatcher.workers: 3\r\nhttp:\r\n"+
		"token:\r\n  inn: 0012345678\r\n  sign_command: [sign, two words]\r\n")
	c := mustLoad(t, file)
	got := fmt.Sprintf("%v %v %v %q", c.API.Timeout, c.Dispatcher.Workers, c.Token.INN, c.Token.SignCommand)
	if got != `5s 3 0012345678 ["sign" "two words"]` {
		t.Errorf("from the file: %s", got)
	}

	t.Setenv("SVERKA_API_TIMEOUT", "1h")
	t.Setenv("SVERKA_TOKEN_SIGN_COMMAND", "sign  --attached")
	t.Setenv("SVERKA_RECHECK_SCHEDULE", "")
	t.Setenv("SVERKA_RECHECK_EVERY", "retired: 30, WRITTEN_OFF: never")
	t.Setenv("SVERKA_DATABASE_MIGRATE", "false")
	t.Setenv("SVERKA_TOKEN_VALUE_FILE", write(t, "from a file\n"))
	want := c
	want.API.Timeout = time.Hour
	want.Token.SignCommand = Words{"sign", "--attached"}
	want.Token.Value = "from a file"
	want.Recheck.Schedule = Schedule{}
	want.Recheck.Every = Cadences{"RETIRED": 30, "WRITTEN_OFF": 0}
	want.Database.Migrate = false
	if got := mustLoad(t, file); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestAMistakeNamesItsKey(t *testing.T) {
	for text, want := range map[string]string{
		"api:\n  ulr: x":                                 "config.yaml:2: api.ulr is not a setting",
		"apy:\n  url: x":                                 "apy.url is not a setting",
		"api: x":                                         "api must hold keys",
		"api: {url: [x]}":                                "api.url must be a single value",
		"api: {url: markirovka}":                         "api.url must look like",
		"api: {timeout: 30}":                             "api.timeout must be a duration",
		"api: {headers: hush}":                           "api.headers must be names and values",
		"api: {requests_per_second: 0}":                  "api.requests_per_second must be above 0",
		"dispatcher: {workers: many}":                    "dispatcher.workers must be a whole number",
		"dispatcher: {workers: 1.5}":                     "dispatcher.workers must be a whole number",
		"dispatcher: {batch_size: 1001}":                 "dispatcher.batch_size must be from 1 to 1000",
		"dispatcher: {lease: 99ms}":                      "dispatcher.lease must be 100ms or more",
		"recheck: {changed_share: 1.5}":                  "recheck.changed_share must be at most 1",
		"recheck: {not_found_share: .nan}":               "recheck.not_found_share must be above 0",
		"webhooks: {a: {kinds: [sold]}}":                 "webhooks.a.kinds must be one of",
		"token: {mode: magic}":                           "token.mode must be one of",
		"token: {value_file: /no/such/file}":             "token.value_file cannot be read",
		"recheck: {timezone: Moscow}":                    "recheck.timezone must be a time zone",
		"recheck: {schedule: 0 0 30 2 *}":                "recheck.schedule names a day that never comes",
		"recheck: {every: {RETIRED: monthly}}":           "recheck.every must give RETIRED a number",
		"log: {level: info}\nlog.level: debug":           "log.level is set twice",
		"webhooks: {a: {url: 'http://a', secret: hush}}": "webhooks.a.secret must be whsec_",
		"webhooks: {a: {link: x}}":                       "webhooks.a.link is not a setting",
		"webhooks: [a]":                                  "webhooks must hold keys",
		"api:\n\turl: x":                                 "line 2: found character that cannot start any token (indent with plain spaces",
	} {
		_, err := Load(write(t, text), nil)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestAMistakeNamesWhereItWasMade(t *testing.T) {
	for text, want := range map[string]string{
		"log:\n  lvl: info":              "config.yaml:3: log.lvl is not a setting",
		"dispatcher:\n  workers: many":   "config.yaml:3: dispatcher.workers must be a whole number",
		"dispatcher:\n  workers: 0":      "config.yaml:3: dispatcher.workers must be from 1 to 10000",
		"dispatcher:\n  grace: 10":       "config.yaml:3: dispatcher.grace must be a duration with its unit",
		"dispatcher:\n  grace: -1s":      "config.yaml:3: dispatcher.grace must be above 0s",
		"database:\n  migrate: perhaps":  "config.yaml:3: database.migrate must be true or false",
		"http:\n  listen: nowhere":       "config.yaml:3: http.listen must look like",
		"accounts:\n  _a: {inn: 123456}": "config.yaml:3: accounts._a must have a name of",
		"log:\n  level: a: b":            "config.yaml: yaml: line 3: mapping values are not allowed",
	} {
		_, err := Load(write(t, "# A comment.\n"+text), nil)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}

	_, err := Load(write(t, "retry: {attempts: 3}"), []string{"SVERKA_RETRY_ATTEMPTS=0"})
	if fmt.Sprint(err) != "SVERKA_RETRY_ATTEMPTS: retry.attempts must be from 1 to 1000" {
		t.Errorf("got %v", err)
	}
}

func TestAnEmptyValueKeepsANumberAndClearsAText(t *testing.T) {
	t.Setenv("SVERKA_RETRY_ATTEMPTS", "")
	c := mustLoad(t, write(t, "retry: {attempts: 3}\ndispatcher:\n  workers:\nrecheck:\n  schedule: null"))
	if c.Retry.Attempts != 3 || c.Dispatcher.Workers != 10 || c.Recheck.Schedule.Schedule != nil {
		t.Errorf("got %+v, %+v and %+v", c.Retry, c.Dispatcher, c.Recheck)
	}
}

// A field that no row of settings.go names could never be set, and a secret in it would not be hidden.
func TestEveryFieldHasOneSetting(t *testing.T) {
	c := Config{Accounts: map[string]*Account{"a": {}}, Webhooks: map[string]*Webhook{"w": {}}}
	rows := map[any]int{&c.Accounts["a"].Name: 1} // The name is the section's key.
	for _, s := range c.settings() {
		rows[s.field]++
	}
	var visit func(name string, value reflect.Value)
	visit = func(name string, value reflect.Value) {
		switch count := rows[value.Addr().Interface()]; {
		case count == 1:
		case count == 0 && value.Kind() == reflect.Struct:
			for field, inner := range value.Fields() {
				if field.IsExported() && field.Name != "Accounts" && field.Name != "Webhooks" {
					visit(name+"."+field.Name, inner)
				}
			}
		default:
			t.Errorf("%s has %d settings", name, count)
		}
	}
	visit("Config", reflect.ValueOf(&c).Elem())
	visit("Account", reflect.ValueOf(c.Accounts["a"]).Elem())
	visit("Webhook", reflect.ValueOf(c.Webhooks["w"]).Elem())
}

func TestSecretsAreNeverPrinted(t *testing.T) {
	c := mustLoad(t, write(t, "database: {url: hush}\napi: {headers: {Key: hush}}\ntoken: {value: hush, password: hush}"))
	var out bytes.Buffer
	fmt.Fprintf(&out, "%v %+v %#v %s", c, c, c.Token, c.Token.Value)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("settings", "all", c, "one", c.Token.Value)
	if strings.Contains(out.String(), "hush") || c.API.Headers.Reveal()["Key"] != "hush" {
		t.Error(out.String())
	}
}
