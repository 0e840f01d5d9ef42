package secret

import (
	"encoding/base64"
	"errors"
	"strings"
)

// ParseWebhookKey returns the key in a secret as Standard Webhooks writes it.
func ParseWebhookKey(secret string) ([]byte, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	if err != nil || len(key) < 24 {
		return nil, errors.New("the secret is not 24 bytes or more in base64")
	}
	return key, nil
}
