package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestAValueThatYAMLMisreadsIsRefusedAndNotRepeated(t *testing.T) {
	texts := []string{
		"token: {password: abc,S3CRET}", "token: {password: abc,hush}", "token: {password:S3CRET}", "S3CRET: x",
		"api: {headers: {X-Key:S3CRET}}", "api: {headers: {X-Key: abc,S3CRET}}", "api: {headers: 'X-Key: !S3CRET x'}",
		"api:\n  headers:\n    X-Key: #S3CRET", "webhooks:\n  https://host/S3CRET:",
	}
	for _, value := range []string{
		"*S3CRET", "&S3CRET", "&S3CRET more", "!S3CRET", "!!S3CRET", "!S3CRET more", "!x!S3CRET", "@S3CRET", "%S3CRET", "`S3CRET",
		"#S3CRET", "|S3CRET", ">S3CRET", "{S3CRET}", "[S3CRET", "S3CRET: x", `"S3CRET`, "*S3CRET!", "&S3CRET$",
	} {
		texts = append(texts, "token:\n  password: "+value+"\n  username: ann\n")
	}
	for _, text := range texts {
		_, err := Load(write(t, text), nil)
		said := fmt.Sprint(err)
		if !strings.Contains(said, "single quotes") || strings.Contains(said, "S3CRET") || strings.Contains(said, "hush") {
			t.Errorf("%q gave %v", text, err)
		}
	}
	_, err := Load(write(t, "token:\n\n  password: *S3CRET"), nil)
	if !strings.Contains(fmt.Sprint(err), "config.yaml:3:") {
		t.Errorf("the line is not named: %v", err)
	}
}

func TestQuotesAndAnchorsStillWork(t *testing.T) {
	c := mustLoad(t, write(t, "token:\n  password: &p '*a&b!'\n  value: *p\n  body: # none\n  username: !!str 007\napi: {timeout: &unused 5s}"))
	if got := string(c.Token.Password+c.Token.Value+c.Token.Body) + c.Token.Username; got != "*a&b!*a&b!007" {
		t.Error(got)
	}
}

func TestTheRedactorKnowsEverySecret(t *testing.T) {
	key := strings.Repeat("A", 32)
	c := mustLoad(t, write(t, `
database: {url: "postgres://ann:secret-1@db/stock"}
api: {url: "https://ann:secret-2@proxy/api", headers: {X-Key: secret-3}}
token: {url: "https://gateway?key=4", password: secret-5, body: '{"a": 6}', value: secret-7, headers: {X-Key: secret-8}}
accounts: {dairy: {inn: "7700000002", token: {value: secret-9}}}
webhooks: {shop: {url: "https://shop/10", secret: whsec_`+key+`, headers: {X-Key: secret-11}}}`))
	for _, value := range []string{
		"postgres://ann:secret-1@db/stock", "secret-1", "secret-2", "secret-3", "https://gateway?key=4", "secret-5",
		`{"a": 6}`, "secret-7", "secret-8", "secret-9", "https://shop/10", "whsec_" + key, key, "secret-11",
	} {
		if got := c.Redactor().Redact(value); got != "[hidden]" {
			t.Errorf("%s is shown as %s", value, got)
		}
	}
}

func TestOnlyThePasswordOfTheDatabaseIsHidden(t *testing.T) {
	const text = "reader at db.example/stock2026: two words"
	for url, want := range map[Secret]string{
		"postgres://reader:two%20words@db.example/stock2026":          "reader at db.example/stock2026: [hidden]",
		"postgres://reader@db.example/stock2026?password=two%20words": "reader at db.example/stock2026: [hidden]",
		"host=db.example password='two words' user=reader":            "reader at db.example/stock2026: [hidden]",
		"postgres://reader:reader@db.example/stock2026":               text,
	} {
		c := Config{Database: Database{URL: url}}
		if got := c.Redactor().Redact(text); got != want {
			t.Errorf("with %s: got %s", string(url), got)
		}
	}
}
