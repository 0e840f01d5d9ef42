package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

// Request is a call of a True API method other than the look-up.
type Request struct {
	Path  string // under Options.URL
	Query url.Values
	// JSON is the body of a POST. Without it, the request is a GET.
	JSON []byte
	// Gate, if set, is the method's own rate limiter. It comes before that of the client, and its time limit is not used.
	Gate Gate
}

// Call copies the body of a successful reply to w. The body may take any time, as long as some of it
// arrives within each Options.Timeout. Errors are as for Lookup; a 4xx that concerns the request is Refused.
func (c *Client) Call(ctx context.Context, r Request, w io.Writer) error {
	for attempt := 1; ; attempt++ {
		if r.Gate != nil {
			if _, err := r.Gate.Wait(ctx); err != nil {
				return err
			}
		}
		token, err := c.tokens.Token(ctx, c.limits.Gate)
		if err != nil {
			return fmt.Errorf("get a token: %w", err)
		}
		err = c.transport.stream(ctx, c.limits.Gate, r, token, w)
		failure, ok := errors.AsType[*Error](err)
		if !ok || failure.Status != http.StatusUnauthorized || attempt == maxTokenAttempts {
			return err
		}
		if err := c.tokens.Reject(ctx, token); err != nil {
			return fmt.Errorf("replace a refused token: %w", err)
		}
	}
}

// stream makes a request when the gate lets it through, and copies the reply to w.
func (t *transport) stream(ctx context.Context, gate Gate, r Request, token string, w io.Writer) error {
	req := t.get(r.Path)
	if r.JSON != nil {
		req = t.post(r.Path, r.JSON)
	}
	a, err := t.begin(ctx, gate)
	if err != nil {
		return err
	}
	defer a.end()

	resp := response{secrets: t.secrets.With(token)}
	raw, err := req.SetAuthToken(token).SetQueryParamsFromValues(r.Query).SetContext(a.ctx).Send()
	if err != nil {
		return a.failure(resp, err)
	}
	defer raw.RawBody().Close()
	body := &watchedBody{Reader: raw.RawBody(), attempt: a}
	resp.status = raw.StatusCode()
	resp.header = raw.Header()
	if !raw.IsSuccess() {
		const maxErrorBytes = 64 << 10
		resp.body, _ = io.ReadAll(io.LimitReader(body, maxErrorBytes)) // The status alone is enough.
		return resp.callError()
	}
	_, err = io.Copy(w, body)
	if body.err != nil {
		return a.failure(resp, err)
	}
	return err // It is the writer's, if any.
}

// watchedBody puts off an attempt's timeout for as long as bytes arrive.
type watchedBody struct {
	io.Reader
	attempt *attempt
	err     error
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	b.attempt.restartTimeout()
	if !errors.Is(err, io.EOF) {
		b.err = err
	}
	return n, err
}

func (r response) callError() *Error {
	switch r.status {
	case http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusUnprocessableEntity:
		return r.fail(Refused, "the registry refused the request "+r.reason())
	case http.StatusTooManyRequests:
		return r.fail(Throttled, "the registry gets too many such requests "+r.reason())
	default:
		return r.statusError()
	}
}
