package server

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

// maxWait is the longest that a request waits, whatever it asks for. Proxies seldom allow more.
const maxWait = time.Minute

// duration is a length of time as a request gives it, such as 25s or 15m. A bare number is seconds.
type duration string

// parse returns the length, or fallback if none was given. The name is that of the field, for the error.
func (d duration) parse(name string, fallback time.Duration) (time.Duration, error) {
	if d == "" {
		return fallback, nil
	}
	if _, err := strconv.Atoi(string(d)); err == nil {
		d += "s"
	}
	length, err := time.ParseDuration(string(d))
	if err != nil || length < 0 {
		return 0, huma.Error422UnprocessableEntity(name + " must be a duration such as 0s, 25s or 15m")
	}
	return length, nil
}

// WaitParam is the part of a request that says how long it may wait.
type WaitParam struct {
	Wait duration `query:"wait" example:"25s" doc:"How long to wait for the answer; a minute at most"`
}

// beginWait returns a context that ends when the request's wait is over, or when the server stops.
// The caller must call end afterwards. It returns a 429 if too many requests are waiting already.
func (s *server) beginWait(ctx context.Context, p WaitParam) (waiting context.Context, end func(), err error) {
	limit, err := p.Wait.parse("wait", 0)
	if err != nil {
		return nil, nil, err
	}
	if limit > 0 && int(s.waiting.Add(1)) > s.MaxWaiting {
		s.waiting.Add(-1)
		detail := fmt.Sprintf("%d requests are waiting already (http.max_waiting): try again, or leave out wait", s.MaxWaiting)
		return nil, nil, retryAfter(time.Second, huma.Error429TooManyRequests(detail))
	}
	waiting, cancel := context.WithTimeout(ctx, min(limit, maxWait))
	stopWatching := context.AfterFunc(s.serving, cancel)
	return waiting, func() {
		stopWatching()
		cancel()
		if limit > 0 {
			s.waiting.Add(-1)
		}
	}, nil
}
