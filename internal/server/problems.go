package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/check"
	"sverka/internal/check/receipt"
	"sverka/internal/code/cis"
	"sverka/internal/feed"
	"sverka/internal/feed/index"
	"sverka/internal/lookup"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/roster"
	"sverka/internal/stock"
	"sverka/internal/usecase"
)

const backlogRetryAfter = 30 * time.Second

// errorStatuses has the HTTP status of each error that the caller can fix.
var errorStatuses = map[error]int{
	lookup.ErrUnknown:          http.StatusNotFound,
	lookup.ErrTooLarge:         http.StatusRequestEntityTooLarge,
	roster.ErrNeedsAccount:     http.StatusUnprocessableEntity,
	check.ErrNoCheck:           http.StatusNotFound,
	check.ErrNoLines:           http.StatusUnprocessableEntity,
	check.ErrPastLast:          http.StatusUnprocessableEntity,
	check.ErrKeyReused:         http.StatusUnprocessableEntity,
	check.ErrTooLong:           http.StatusRequestEntityTooLarge,
	check.ErrTooManyGoods:      http.StatusRequestEntityTooLarge,
	check.ErrTooManyScans:      http.StatusRequestEntityTooLarge,
	check.ErrRunning:           http.StatusConflict,
	receipt.ErrScanIDs:         http.StatusUnprocessableEntity,
	receipt.ErrBoxesClosed:     http.StatusConflict,
	stock.ErrMovedMeanwhile:    http.StatusConflict,
	usecase.ErrNotShippable:    http.StatusConflict,
	usecase.ErrNotOutgoing:     http.StatusConflict,
	stock.ErrNoPlace:           http.StatusNotFound,
	stock.ErrDifferenceChanged: http.StatusConflict,
	usecase.ErrPlaceOrColumn:   http.StatusUnprocessableEntity,
	feed.ErrNoConsumer:         http.StatusNotFound,
	feed.ErrNoEndToKeep:        http.StatusNotFound,
	feed.ErrNoPart:             http.StatusConflict,
	feed.ErrBusy:               http.StatusConflict,
	feed.ErrStaleCursor:        http.StatusConflict,
	feed.ErrAhead:              http.StatusConflict,
	feed.ErrTrimmed:            http.StatusGone,
}

// A codedError is a problem with the code of its message, for a client that speaks another language.
type codedError struct {
	*huma.ErrorModel
	Message *message.Message `json:"message,omitempty"`
}

func (p codedError) Unwrap() error { return p.ErrorModel }

// newProblem returns the reply for an error that the caller can fix.
func newProblem(status int, err error) error {
	model := &huma.ErrorModel{Status: status, Title: http.StatusText(status), Detail: fmt.Sprintf("%.400v", err)}
	return codedError{model, message.Of(err)}
}

// statusOf returns the HTTP status of an error that the caller can fix, or 0 for any other error.
func statusOf(err error) int {
	switch {
	case is[usecase.FieldError](err), is[usecase.FeedRequestError](err), is[roster.UnknownError](err):
		return http.StatusUnprocessableEntity
	case is[usecase.NoTaxNumberError](err):
		return http.StatusConflict
	case is[index.MissingError](err):
		return http.StatusNotFound
	}
	for known, status := range errorStatuses {
		if errors.Is(err, known) {
			return status
		}
	}
	return 0
}

// is reports whether err is or wraps an error of the type E.
func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// problem turns an error into a reply. An error that the caller cannot fix goes to the log instead.
func (s *server) problem(ctx context.Context, err error) error {
	if is[*huma.ErrorModel](err) {
		return err
	}
	if is[queue.BacklogError](err) {
		s.metrics.refusals.Inc()
		detail := err.Error() + ", which is over http.max_backlog: try again later; checks and priority 255 still pass"
		return retryAfter(backlogRetryAfter, huma.Error429TooManyRequests(detail))
	}
	if status := statusOf(err); status != 0 {
		return newProblem(status, err)
	}
	if ctx.Err() != nil {
		return huma.Error408RequestTimeout("the caller has left")
	}
	s.Log.Warn("could not answer a request", "error", err)
	if postgres.IsUnavailable(err) {
		return unavailable(err)
	}
	return huma.Error500InternalServerError("the server's log has the cause")
}

// withoutTails removes crypto tails from a problem. Libraries repeat a wrong value in their errors,
// and that value may be a whole code.
func withoutTails(_ huma.Context, _ string, reply any) (any, error) {
	switch problem := reply.(type) {
	case *huma.ErrorModel:
		return redact(problem), nil
	case codedError:
		return codedError{redact(problem.ErrorModel), problem.Message}, nil
	}
	return reply, nil
}

func redact(problem *huma.ErrorModel) *huma.ErrorModel {
	redacted := *problem // Some problems are shared by all requests.
	redacted.Detail = cis.RedactWords(problem.Detail)
	redacted.Errors = nil
	for _, e := range problem.Errors {
		detail := huma.ErrorDetail{Message: cis.RedactWords(e.Message), Location: cis.RedactWords(e.Location), Value: e.Value}
		if text, ok := e.Value.(string); ok {
			detail.Value = cis.RedactWords(text)
		}
		redacted.Errors = append(redacted.Errors, &detail)
	}
	return &redacted
}

// unavailable is the reply to a transient failure of the database.
func unavailable(err error) error {
	detail := "the database does not answer"
	switch {
	case postgres.IsReadOnly(err):
		detail = "the database is read-only"
	case postgres.IsDiskFull(err):
		detail = "the database's disk is full"
	}
	return retryAfter(5*time.Second, huma.Error503ServiceUnavailable(detail))
}

func retryAfter(d time.Duration, problem error) error {
	return huma.ErrorWithHeaders(problem, http.Header{"Retry-After": {strconv.Itoa(int(d.Seconds()))}})
}

// writeProblem writes one of huma's errors from a handler that is outside huma.
func writeProblem(w http.ResponseWriter, err error) {
	if headers, ok := errors.AsType[huma.HeadersError](err); ok {
		maps.Copy(w.Header(), headers.GetHeaders())
	}
	problem, _ := errors.AsType[huma.StatusError](err)
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(problem.GetStatus())
	_ = json.NewEncoder(w).Encode(problem)
}

// withProblems answers with a problem where the mux would answer 404 or 405 in plain text.
func withProblems(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, pattern := mux.Handler(r); pattern != "" {
			mux.ServeHTTP(w, r)
			return
		}
		plain := httptest.NewRecorder()
		mux.ServeHTTP(plain, r)
		w.Header()["Allow"] = plain.Header()["Allow"]
		writeProblem(w, huma.NewError(plain.Code, "there is no such route: /openapi.json lists them"))
	})
}
