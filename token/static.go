package token

import (
	"context"
	"net/http"

	"sverka/api"
)

// Static is an api.TokenSource that always gives the same token. It is never stored.
type Static string

// Token returns the token.
func (s Static) Token(context.Context, api.Gate) (string, error) { return string(s), nil }

// Reject fails, since there is no other token to try.
func (Static) Reject(context.Context, string) error {
	return &api.Error{
		Kind: api.Misconfigured, Status: http.StatusUnauthorized,
		Message: "the registry refuses the token (HTTP 401): put a fresh one in token.value",
	}
}
