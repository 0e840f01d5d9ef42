package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/go-resty/resty/v2"

	"sverka/internal/secret"
)

// Token is the result of a sign-in. Printing or logging it hides its Value.
type Token struct {
	Value   string    `json:"-"`
	Expires time.Time // zero when the reply does not tell
}

// Format implements fmt.Formatter, which unlike String covers every verb.
func (Token) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, secret.Hidden) }

// LogValue implements slog.LogValuer.
func (Token) LogValue() slog.Value { return slog.StringValue(secret.Hidden) }

// Auth signs in to the registry. It is safe for concurrent use.
type Auth struct {
	transport *transport
}

// NewAuth checks the options and contacts nothing.
func NewAuth(opts Options) (*Auth, error) {
	t, err := newTransport(opts)
	if err != nil {
		return nil, err
	}
	return &Auth{transport: t}, nil
}

type challenge struct {
	UUID string `json:"uuid"`
	Data string `json:"data"`
}

type signInRequest struct {
	UUID        string `json:"uuid"`
	Signature   string `json:"data"`
	INN         string `json:"inn,omitempty"`
	UnitedToken bool   `json:"unitedToken"`
}

type signInReply struct {
	UUIDToken  string          `json:"uuidToken"`
	JWT        string          `json:"token"`
	ExpireDate json.RawMessage `json:"expireDate"` // an odd date must not cost the token
}

// A Signer returns an attached CMS signature of the challenge, in base64.
type Signer func(ctx context.Context, challenge string) (string, error)

// SignIn fetches a challenge and trades its signature for a token. Both requests pass the gate.
// The inn is empty unless the signer acts under a power of attorney. Errors are as for
// Client.Lookup, and those of sign are wrapped as they are.
func (a *Auth) SignIn(ctx context.Context, gate Gate, inn string, sign Signer) (Token, error) {
	resp, err := a.step(ctx, gate, a.transport.get("/auth/key"), "")
	if err != nil {
		return Token{}, err
	}
	var key challenge
	if json.Unmarshal(resp.body, &key) != nil || key.UUID == "" || key.Data == "" {
		return Token{}, resp.brokenError()
	}

	signature, err := sign(ctx, key.Data)
	if err != nil {
		return Token{}, fmt.Errorf("sign the challenge: %w", err)
	}
	signature = strings.Join(strings.Fields(signature), "") // signing programs wrap their lines
	body, err := json.Marshal(signInRequest{UUID: key.UUID, Signature: signature, INN: inn, UnitedToken: true})
	if err != nil {
		return Token{}, fmt.Errorf("encode the sign-in: %w", err)
	}

	resp, err = a.step(ctx, gate, a.transport.post("/auth/simpleSignIn", body), signature)
	if err != nil {
		return Token{}, err
	}
	var reply signInReply
	if json.Unmarshal(resp.body, &reply) != nil || reply.token().Value == "" {
		return Token{}, resp.brokenError()
	}
	return reply.token(), nil
}

// Clock returns the registry's time, to a second. It reads that from the reply to a request for a challenge.
func (a *Auth) Clock(ctx context.Context, gate Gate) (time.Time, error) {
	resp, err := a.step(ctx, gate, a.transport.get("/auth/key"), "")
	if err != nil {
		return time.Time{}, err
	}
	return http.ParseTime(resp.header.Get("Date"))
}

func (a *Auth) step(ctx context.Context, gate Gate, req *resty.Request, signature string) (response, error) {
	attempt, err := a.transport.begin(ctx, gate)
	if err != nil {
		return response{}, err
	}
	defer attempt.end()
	resp, err := a.transport.send(attempt, req, replyBuffer{Buffer: new(bytes.Buffer)}, signature)
	if err == nil && resp.status != http.StatusOK {
		return response{}, resp.signInError()
	}
	return resp, err
}

func (r signInReply) token() Token {
	token := Token{Value: cmp.Or(r.UUIDToken, r.JWT)}
	if json.Unmarshal(r.ExpireDate, &token.Expires) != nil || token.Expires.IsZero() {
		token.Expires = jwtExpiry(token.Value)
	}
	return token
}

// jwtExpiry returns the exp claim of a JWT, or the zero time for any other token.
func jwtExpiry(token string) time.Time {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return time.Time{}
	}
	payload, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(parts[1], "="))
	var claims struct {
		Exp json.Number `json:"exp"`
	}
	if err != nil || json.Unmarshal(payload, &claims) != nil {
		return time.Time{}
	}
	seconds, err := claims.Exp.Float64()
	if err != nil || seconds <= 0 {
		return time.Time{}
	}
	return time.Unix(int64(seconds), 0).UTC()
}
