package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/go-resty/resty/v2"
	"golang.org/x/net/http/httpguts"

	"sverka/internal/httpclient"
	"sverka/internal/secret"
)

const (
	defaultTimeout = 2 * time.Minute
	// maxReplyBytes leaves room for pallets with long lists of children.
	maxReplyBytes = 64 << 20
)

// Options say how to reach the registry. Only URL is required.
type Options struct {
	URL          string            // the base, usually ending in /api/v3/true-api
	Timeout      time.Duration     // of one request, without the wait for the rate limiter; two minutes if 0
	Headers      map[string]string // sent with every request
	CAFile       string            // PEM certificates to trust besides the system's
	ProductGroup string            // with a wrong one, real codes are not found
	Metrics      *Metrics          // if set, a Client counts its look-ups there
}

// transport sends single requests: it neither retries nor follows redirects.
type transport struct {
	resty   *resty.Client
	timeout time.Duration
	secrets secret.Redactor // the secrets that every request contains
}

// response is what came back for one request.
type response struct {
	status  int
	header  http.Header
	body    []byte
	secrets secret.Redactor // the request's secrets, to remove from error messages
}

func newTransport(opts Options) (*transport, error) {
	base, err := url.Parse(opts.URL)
	if err != nil || base.Host == "" || base.RawQuery != "" || (base.Scheme != "http" && base.Scheme != "https") {
		return nil, errors.New("api.url must look like https://HOST/api/v3/true-api")
	}
	for name, value := range opts.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("api.headers: %q has a character in its name or value that HTTP does not allow", name)
		}
	}
	plain, err := httpclient.New(opts.CAFile)
	if err != nil {
		return nil, fmt.Errorf("api.%w", err)
	}
	client := resty.NewWithClient(plain)
	client.SetBaseURL(opts.URL).
		SetLogger(silentLogger{}).
		SetDoNotParseResponse(true).
		SetHeader("Accept", "*/*").
		SetHeader("User-Agent", "sverka").
		SetHeaders(opts.Headers)
	secrets := secret.New(secret.InHeaders(opts.Headers)...).With(secret.InUserInfo(opts.URL)...)
	return &transport{resty: client, timeout: cmp.Or(opts.Timeout, defaultTimeout), secrets: secrets}, nil
}

func (t *transport) get(path string) *resty.Request {
	req := t.resty.R()
	req.Method = http.MethodGet
	req.URL = path
	return req
}

func (t *transport) post(path string, json []byte) *resty.Request {
	// resty copies a []byte twice, and a reader not at all.
	req := t.resty.R().SetHeader("Content-Type", "application/json").SetBody(bytes.NewReader(json))
	req.Method = http.MethodPost
	req.URL = path
	return req
}

// send makes the attempt's request, and reads the reply into buf.
// credential is the token or the signature that the request holds.
func (t *transport) send(a *attempt, req *resty.Request, buf replyBuffer, credential string) (response, error) {
	resp, err := exchange(req.SetContext(a.ctx), buf)
	resp.secrets = t.secrets.With(credential)
	if err != nil {
		return response{}, a.failure(resp, err)
	}
	return resp, nil
}

var (
	errTooLarge = errors.New("reply over the size limit")
	errNoMemory = errors.New("no memory is left for the reply")
)

func exchange(req *resty.Request, buf replyBuffer) (response, error) {
	raw, err := req.Send()
	if err != nil {
		return response{}, err
	}
	defer raw.RawBody().Close()

	resp := response{status: raw.StatusCode(), header: raw.Header()}
	err = buf.read(req.Context(), raw.RawResponse)
	resp.body = buf.Bytes()
	if !mayHoldItems(resp.status) {
		err = nil // a 401 or a 429 means the same even if its body is incomplete
	}
	return resp, err
}

// replyBuffer receives a reply's body.
type replyBuffer struct {
	*bytes.Buffer
	memory Memory // may be nil
	// indivisible is set if the request cannot be made smaller. Its reply then waits for memory.
	indivisible bool
}

// take accounts for n more bytes.
func (b replyBuffer) take(ctx context.Context, n int64) error {
	switch {
	case b.memory == nil:
		return nil
	case b.indivisible:
		return b.memory.Await(ctx, n)
	case !b.memory.Take(n):
		return errNoMemory
	}
	return nil
}

func (b replyBuffer) read(ctx context.Context, resp *http.Response) error {
	if resp.ContentLength > maxReplyBytes {
		return errTooLarge
	}
	if resp.ContentLength >= 0 {
		if err := b.take(ctx, resp.ContentLength); err != nil {
			return err
		}
		b.Grow(int(resp.ContentLength) + bytes.MinRead)
		_, err := b.ReadFrom(resp.Body)
		return err
	}
	const step = 64 << 10
	for b.Len() <= maxReplyBytes {
		n, err := b.ReadFrom(io.LimitReader(resp.Body, step))
		if err != nil {
			return err
		}
		if err := b.take(ctx, n); err != nil {
			return err
		}
		if n < step {
			return nil
		}
	}
	return errTooLarge
}

// silentLogger replaces resty's logger, which writes to standard error.
type silentLogger struct{}

func (silentLogger) Errorf(string, ...any) {}
func (silentLogger) Warnf(string, ...any)  {}
func (silentLogger) Debugf(string, ...any) {}
