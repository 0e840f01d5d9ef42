package config

import (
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
		if err == nil || !strings.Contains(err.Error(), "single quotes") || strings.Contains(err.Error(), "S3CRET") || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q gave %v", text, err)
		}
	}
	if _, err := Load(write(t, "token:\n\n  password: *S3CRET"), nil); err == nil || !strings.Contains(err.Error(), "config.yaml:3:") {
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
api: {url: "https://ann:secret-2@proxy/api", headers: {X-Key: secret-3, Accept: application/json}}
token: {url: "https://gateway?key=secret-4", password: secret-5, body: '{"a": "secret-6"}', value: secret-7, sign_command: [sign, -pin, secret-8]}
webhooks: {shop: {url: "https://shop/secret-9", secret: whsec_`+key+`}}`))
	got := c.Redactor().Redact("application/json secret-1 secret-2 secret-3 secret-4 secret-5 secret-6 secret-7 secret-8 secret-9 " + key)
	if got != "application/json"+strings.Repeat(" [hidden]", 10) {
		t.Error(got)
	}
}
