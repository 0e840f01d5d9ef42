package api

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode"

	"sverka/internal/httpclient"
	"sverka/internal/postgres/storable"
	"sverka/internal/secret"
)

// Kind sorts errors by what the caller can do about them.
type Kind int

// The kinds of Error.
const (
	Unavailable   Kind = iota + 1 // a network fault, a 5xx or a broken reply
	TimedOut                      // no whole reply within Options.Timeout
	Throttled                     // 429
	TooLarge                      // 413, 414 or a reply over the size limit: a request with fewer codes may succeed
	Refused                       // 400, 403 or 422 to a look-up, perhaps for only some of its codes
	Misconfigured                 // waiting cannot fix it
)

// Error is the failure of a whole request. It never holds a token.
type Error struct {
	Kind       Kind
	Status     int           // of the HTTP reply, 0 if none came
	Message    string        // one sentence, with the fix where there is one
	RetryAfter time.Duration // 0 if the reply did not tell
}

func (e *Error) Error() string { return e.Message }

func (r response) fail(kind Kind, message string) *Error {
	return &Error{Kind: kind, Status: r.status, Message: message, RetryAfter: httpclient.RetryAfter(r.header, time.Now())}
}

func (r response) lookupError() *Error {
	switch r.status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		return r.fail(Refused, "the registry refused the look-up "+r.reason())
	case http.StatusForbidden:
		return r.fail(Refused, "the registry refused the look-up "+r.reason()+": check that you have a contract for the product group")
	case http.StatusRequestEntityTooLarge, http.StatusRequestURITooLong:
		return r.fail(TooLarge, "the request is too large for the registry "+r.reason()+": send fewer codes at a time")
	default:
		return r.statusError()
	}
}

func (r response) signInError() *Error {
	switch r.status {
	case http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusUnprocessableEntity:
		return r.fail(Misconfigured, "the registry refused the sign-in "+r.reason()+
			": check token.sign_command, its certificate and the tax number")
	default:
		return r.statusError()
	}
}

// statusError covers the statuses that mean the same for every request.
func (r response) statusError() *Error {
	switch {
	case r.status == http.StatusTooManyRequests:
		return r.fail(Throttled, "the registry gets too many requests "+r.reason()+": lower api.requests_per_second")
	case r.status == http.StatusRequestTimeout:
		return r.fail(TimedOut, "the registry gave up waiting for the request "+r.reason())
	case r.status == http.StatusNotFound, r.status == http.StatusMethodNotAllowed:
		return r.fail(Misconfigured, "there is no True API at api.url "+r.reason()+": it usually ends in /api/v3/true-api")
	case r.status == http.StatusGone:
		return r.fail(Misconfigured, "the registry has removed this method "+r.reason()+": check the version in api.url, or upgrade sverka")
	case r.status/100 == 3:
		return r.fail(Misconfigured, "api.url answers with a redirect "+r.reason()+": set it to the final address")
	default:
		return r.fail(Unavailable, "the registry is unavailable "+r.reason())
	}
}

func (r response) brokenError() *Error {
	return r.fail(Unavailable, fmt.Sprintf(
		"the reply (HTTP %d) is cut off or is not the True API's: check api.url if this lasts", r.status))
}

func (r response) networkError(err error) *Error {
	cause := quote(httpclient.Cause(err), r.secrets)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted:
		return r.fail(Misconfigured, "the registry's certificate is not trusted ("+cause+"): "+
			"check api.url, or put its issuer in api.ca_file")
	case errors.Is(err, http.ErrSchemeMismatch):
		return r.fail(Misconfigured, "the server at api.url does not speak TLS: check its scheme and port")
	case errors.Is(err, errTooLarge):
		return r.fail(TooLarge, fmt.Sprintf("the registry's reply is over %d MB: send fewer codes at a time", maxReplyBytes>>20))
	case errors.Is(err, errNoMemory):
		return r.fail(TooLarge, "the registry's replies are too large to hold in memory together")
	case r.status != 0:
		return r.fail(Unavailable, "the registry's reply was cut off ("+cause+")")
	default:
		return r.fail(Unavailable, "the registry cannot be reached ("+cause+"): check the network and api.url")
	}
}

// reason returns the status and the registry's words, in brackets. Only a JSON
// body is quoted: XML repeats the token, and HTML says nothing.
func (r response) reason() string {
	var body struct {
		Snake string `json:"error_message"`
		Camel string `json:"errorMessage"`
		Plain string `json:"message"`
	}
	_ = json.Unmarshal(r.body, &body) // any other shape has no words
	if words := quote(cmp.Or(body.Snake, body.Camel, body.Plain), r.secrets); words != "" {
		return fmt.Sprintf("(HTTP %d: %s)", r.status, words)
	}
	return fmt.Sprintf("(HTTP %d)", r.status)
}

const maxQuoteBytes = 400

// quote copies the other side's words as one short, clean line without secrets.
func quote(words string, secrets secret.Redactor) string {
	words = secrets.Redact(words)
	blank := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	words = strings.Join(strings.FieldsFunc(storable.Text(words), blank), " ")
	if len(words) > maxQuoteBytes {
		return strings.ToValidUTF8(words[:maxQuoteBytes], "") + "…"
	}
	return strings.Clone(words)
}
