package secret

import (
	"encoding/base64"
	"errors"
	"strings"
)

// EncodedWebhookKey returns a Standard Webhooks secret without its prefix. Hiding it hides the secret too.
func EncodedWebhookKey(secret string) string { return strings.TrimPrefix(secret, "whsec_") }

// ParseWebhookKey returns the signing key in a Standard Webhooks secret.
func ParseWebhookKey(secret string) ([]byte, error) {
	key, err := base64.StdEncoding.DecodeString(EncodedWebhookKey(secret))
	if err != nil || len(key) < 24 {
		return nil, errors.New("the secret is not 24 bytes or more in base64")
	}
	return key, nil
}
