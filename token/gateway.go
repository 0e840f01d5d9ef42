package token

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"sverka/api"
	"sverka/internal/httpclient"
)

// No token comes near this size.
const maxGatewayReply = 1 << 20

// GatewayOptions describe a company's own service that signs in and hands out the token.
type GatewayOptions struct {
	URL string
	// Method is GET by default.
	Method string
	// Username and Password are sent by basic authentication, if set.
	Username, Password string
	Headers            map[string]string
	// Body is sent as JSON, if set.
	Body string
	// TokenField and ExpiryField name the reply's keys: "token" and "validTo" by default.
	TokenField, ExpiryField string
	// CAFile holds PEM certificates to trust beside the system's.
	CAFile string
	// Timeout is that of one request: a minute.
	Timeout time.Duration
}

// Gateway returns a Source that asks the gateway.
func Gateway(opts GatewayOptions) (Source, error) {
	client, err := httpclient.New(opts.CAFile)
	if err != nil {
		return nil, err
	}
	client.Timeout = cmp.Or(opts.Timeout, time.Minute)
	opts.TokenField = cmp.Or(opts.TokenField, "token")
	opts.ExpiryField = cmp.Or(opts.ExpiryField, "validTo")
	return func(ctx context.Context, _ api.Gate) (api.Token, error) {
		return opts.ask(ctx, client) // The gateway is not the registry, so the rate limit does not count this request.
	}, nil
}

func (o GatewayOptions) ask(ctx context.Context, client *http.Client) (api.Token, error) {
	req, err := http.NewRequestWithContext(ctx, strings.ToUpper(o.Method), o.URL, strings.NewReader(o.Body))
	if err != nil {
		return api.Token{}, gatewayError(api.Misconfigured, 0, "cannot be asked: check token.url and token.method")
	}
	if o.Body != "" {
		req.Header.Set("Content-Type", "application/json")
	}
	if o.Username != "" || o.Password != "" {
		req.SetBasicAuth(o.Username, o.Password)
	}
	for name, value := range o.Headers {
		req.Header.Set(name, value)
	}

	resp, err := client.Do(req)
	if err != nil {
		unreachable := gatewayError(api.Unavailable, 0, "cannot be reached ("+httpclient.Cause(err)+"): check token.url")
		return api.Token{}, cmp.Or(ctx.Err(), unreachable)
	}
	defer resp.Body.Close()

	switch status := resp.StatusCode; {
	case status >= 500, status == http.StatusTooManyRequests, status == http.StatusRequestTimeout:
		return api.Token{}, gatewayError(api.Unavailable, status, fmt.Sprintf("is unavailable (HTTP %d)", status))
	case status >= 300:
		what := fmt.Sprintf("answers HTTP %d: check token.url, token.method and the credentials", status)
		return api.Token{}, gatewayError(api.Misconfigured, status, what)
	}
	return o.read(io.LimitReader(resp.Body, maxGatewayReply))
}

func (o GatewayOptions) read(reply io.Reader) (token api.Token, err error) {
	var fields map[string]json.RawMessage
	if json.NewDecoder(reply).Decode(&fields) != nil {
		return token, gatewayError(api.Unavailable, 0, "sent no whole JSON object: check token.url if this lasts")
	}
	if json.Unmarshal(fields[o.TokenField], &token.Value) != nil || token.Value == "" {
		return token, gatewayError(api.Misconfigured, 0, fmt.Sprintf("sent no %q: check token.token_field", o.TokenField))
	}
	_ = json.Unmarshal(fields[o.ExpiryField], &token.Expires) // With no expiry, the token is used until a 401.
	return token, nil
}

func gatewayError(kind api.Kind, status int, what string) error {
	return &api.Error{Kind: kind, Status: status, Message: "the token gateway " + what}
}
