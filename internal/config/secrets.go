package config

import (
	"strings"

	"sverka/internal/secret"
)

// Redactor returns one that hides every setting of the type Secret or Headers, and the
// passwords that other settings may hold.
func (c *Config) Redactor() secret.Redactor {
	r := secret.New(c.secrets()...)
	for _, a := range append(c.AllAccounts(), Account{Token: c.Token}) {
		r = r.With(secret.BasicAuth(a.Token.Username, string(a.Token.Password))).With(secret.InCommand(a.Token.SignCommand)...)
	}
	if strings.Contains(c.API.URL, "@") {
		r = r.With(c.API.URL)
	}
	return r
}

func (c *Config) secrets() (secrets []string) {
	for _, s := range c.all() {
		switch value := s.value.Interface().(type) {
		case Secret:
			secrets = append(secrets, string(value))
		case Headers:
			secrets = append(secrets, secret.InHeaders(value)...)
		}
	}
	return secrets
}
