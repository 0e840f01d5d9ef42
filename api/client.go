// Package api is the client of the registry's True API: codes go in, and a
// classified outcome per code comes out. It knows no database, and leaves
// waiting and retrying to its caller.
package api

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"unicode"

	"github.com/go-faster/jx"

	"sverka/internal/code/field"
	"sverka/internal/code/packed"
)

// MaxCodes is the most codes that the registry takes in one look-up.
const MaxCodes = 1000

// StatusNotFound is the status of a code that the registry does not know. Such
// a state has no other tracked field.
const StatusNotFound = field.NotFound

// maxTokenAttempts is how many tokens one look-up tries. The first may have expired, and another
// process may have cancelled the second by signing in.
const maxTokenAttempts = 3

// TokenSource supplies the tokens for look-ups.
type TokenSource interface {
	// Token returns a valid token. Any requests that it sends to the registry for that pass the gate.
	Token(ctx context.Context, gate Gate) (string, error)
	// Reject reports that the registry answered 401 to token. An error, as
	// from a source that has no other token, ends the look-up.
	Reject(ctx context.Context, token string) error
}

// Code is a code to look up.
type Code struct {
	CIS  string
	Hash int64 // of the state that the caller already has, 0 for none
}

// Answer is the outcome for one code: a state or a failure. PostgreSQL accepts
// all of its text.
type Answer struct {
	Hash    int64        // of the tracked fields; never 0 for a state
	Status  string       // StatusNotFound for an unknown code
	Info    *packed.Info // the item's cisInfo; nil when Hash equals the Code's
	Failure *Failure     // set instead of all the above
}

// Failure says why one code of a look-up got no state.
type Failure struct {
	Cause     string // as `sverka errors list` shows it
	Detail    string // the registry's error message, if any
	Permanent bool   // a retry cannot help
	Final     bool   // a retry cannot help today, though the cause may be transient
}

// The causes of a Failure.
const (
	CauseTimeout    = "timeout"        // inside the registry
	CauseMissing    = "missing"        // the reply had no item for the code
	causeUnreadable = "unreadable"     // the item had no status, or a tracked field of a strange type
	causePrice      = "wrong_price"    // the price in a tobacco code is not the registry's
	CauseForbidden  = "forbidden"      // the participant has no contract for the code's product group
	causeOther      = "registry_error" // any other error code
)

// Client looks codes up. It is safe for concurrent use.
type Client struct {
	tokens       TokenSource
	transport    *transport
	productGroup string
	limits       Limits
	metrics      *Metrics
}

// New checks the options and contacts nothing. By itself, the client keeps just under the registry's
// rate limit. A dispatcher makes it keep to the limit that all processes on the database share.
func New(tokens TokenSource, opts Options) (*Client, error) {
	t, err := newTransport(opts)
	if err != nil {
		return nil, err
	}
	if opts.Metrics == nil {
		opts.Metrics = NewMetrics(nil)
	}
	return &Client{tokens: tokens, transport: t, productGroup: opts.ProductGroup, limits: ownLimits(), metrics: opts.Metrics}, nil
}

// Lookup asks about 1 to MaxCodes codes; answers[i] is for codes[i].
//
// Only a refused token is retried. A fault of the registry or of the network
// is an *Error, while errors of ctx, the Gate and the TokenSource are wrapped
// as they are.
func (c *Client) Lookup(ctx context.Context, codes []Code) ([]Answer, error) {
	if len(codes) == 0 || len(codes) > MaxCodes {
		return nil, fmt.Errorf("look up %d codes: a look-up takes 1 to %d", len(codes), MaxCodes)
	}
	body := encodeCodes(codes)
	for request := 1; ; request++ {
		token, err := c.tokens.Token(ctx, c.limits.Gate)
		if err != nil {
			return nil, fmt.Errorf("get a token: %w", err)
		}
		got, err := c.ask(ctx, token, body, codes)
		switch {
		case err != nil:
			return nil, err
		case !got.tokenRefused:
			return got.answers, nil
		case request == maxTokenAttempts && got.tokenAccepted:
			return got.answers, nil
		case request == maxTokenAttempts:
			return nil, &Error{
				Kind: Misconfigured, Status: http.StatusUnauthorized,
				Message: "the registry refuses one fresh token after another: check that they are issued for the registry at api.url",
			}
		}
		if err := c.tokens.Reject(ctx, token); err != nil {
			return nil, fmt.Errorf("replace a refused token: %w", err)
		}
	}
}

// buffers are reused, or each look-up would allocate a megabyte.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// maxPooledBytes keeps a rare huge reply from staying in memory.
const maxPooledBytes = 4 << 20

// ask makes one request.
func (c *Client) ask(ctx context.Context, token string, body []byte, codes []Code) (got outcome, err error) {
	if token == "" || strings.ContainsFunc(token, unicode.IsControl) {
		return outcome{}, &Error{Kind: Misconfigured, Message: "the token is empty or holds a line break: check the token settings"}
	}
	req := c.transport.post("/cises/info", body).SetAuthToken(token)
	if c.productGroup != "" {
		req.SetQueryParam("pg", c.productGroup)
	}
	buf := buffers.Get().(*bytes.Buffer)
	defer func() {
		if buf.Cap() <= maxPooledBytes {
			buf.Reset()
			buffers.Put(buf)
		}
	}()

	a, err := c.transport.begin(ctx, c.limits.Gate)
	if err != nil {
		return outcome{}, err
	}
	defer func() { c.metrics.observe(a.end(), got, err) }()
	reply := replyBuffer{Buffer: buf, memory: c.limits.Memory, indivisible: len(codes) == 1}
	resp, err := c.transport.send(a, req, reply, token)
	switch {
	case err != nil:
		return outcome{}, err
	case resp.status == http.StatusUnauthorized:
		return outcome{tokenRefused: true}, nil
	case !mayHoldItems(resp.status):
		return outcome{}, resp.lookupError()
	}
	got, err = decodeReply(resp, codes)
	switch {
	case err == nil:
		return got, nil
	case errors.Is(err, errNoArray) && resp.status != http.StatusOK:
		return outcome{}, resp.lookupError()
	default:
		return outcome{}, resp.brokenError()
	}
}

// mayHoldItems reports whether a reply with this HTTP status can contain answers: when
// all items have the same error, the registry also gives it as the HTTP status.
func mayHoldItems(status int) bool {
	return status == http.StatusOK || status == http.StatusNotFound || status == http.StatusGatewayTimeout
}

func encodeCodes(codes []Code) []byte {
	const usualBytes = 36 // 31 characters, quotes, a comma and sometimes an escape
	var e jx.Encoder
	e.Grow(len(codes) * usualBytes)
	e.ArrStart()
	for _, code := range codes {
		e.Str(code.CIS)
	}
	e.ArrEnd()
	return e.Bytes()
}
