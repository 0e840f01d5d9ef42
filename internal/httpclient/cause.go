package httpclient

import (
	"errors"
	"net/url"
	"strings"
)

// Cause says why a request got no whole reply, in words that hold no secret.
//
// It leaves out the request's URL. It also leaves out the piece of a malformed reply that
// net/http repeats in double quotes, because that can be any part of an echoed request.
func Cause(err error) string {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	beforeQuote, _, _ := strings.Cut(err.Error(), `"`)
	return strings.TrimRight(beforeQuote, ": ")
}
