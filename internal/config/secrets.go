package config

import (
	"github.com/jackc/pgx/v5/pgconn"

	"sverka/internal/secret"
)

// Redactor returns one that hides every setting of the type Secret or Headers, and the passwords in URLs.
func (c *Config) Redactor() secret.Redactor {
	secrets := secret.InUserInfo(c.API.URL)
	secrets = append(secrets, databasePassword(c.Database.URL))
	for _, webhook := range c.Webhooks {
		secrets = append(secrets, secret.EncodedWebhookKey(string(webhook.Secret)))
	}
	for _, s := range c.settings() {
		switch field := s.field.(type) {
		case *Secret:
			secrets = append(secrets, string(*field))
		case *Headers:
			secrets = append(secrets, secret.InHeaders(field.Reveal())...)
		}
	}
	return secret.New(secrets...)
}

// databasePassword returns the password that pgx would send for the URL, or "".
func databasePassword(url Secret) string {
	if url == "" {
		return ""
	}
	parsed, err := pgconn.ParseConfig(string(url))
	if err != nil {
		return "" // Package postgres refuses such a URL, and repeats no part of it.
	}
	if parsed.Password == parsed.User {
		return "" // Messages name the user, so a gap there would give the password away.
	}
	return parsed.Password
}
