package httpclient

import (
	"errors"
	"net/http"
	"strconv"
	"time"
)

// RetryAfter returns the wait that a reply's Retry-After header asks for, in seconds or as
// a date, or 0 if there is none. A date counts from the reply's own Date header, and
// without one from now. The wait may be years long, so callers must limit it.
func RetryAfter(header http.Header, now time.Time) time.Duration {
	value := header.Get("Retry-After")
	// On overflow ParseUint returns its maximum, which fits a Duration.
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent
	}
	return max(0, until.Sub(now))
}
