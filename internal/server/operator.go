package server

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/queue"
	"sverka/internal/server/apikey"
	"sverka/internal/status"
)

const runsShown = 30

func (s *server) operatorRoutes() {
	route(s, apikey.Read, huma.Operation{
		OperationID: "readStatus", Method: http.MethodGet, Path: "/v1/status", Summary: "The backlog, the daily run's ETA, and what limits it",
	}, s.readStatus)
	route(s, apikey.Read, huma.Operation{
		OperationID: "listRuns", Method: http.MethodGet, Path: "/v1/runs", Summary: "The last 30 daily runs of each account, the newest first",
	}, s.listRuns)
	route(s, apikey.Read, huma.Operation{
		OperationID: "listErrors", Method: http.MethodGet, Path: "/v1/errors", Summary: "The codes in ERROR, grouped by cause",
	}, s.listErrors)
	route(s, apikey.Admin, huma.Operation{
		OperationID: "retryErrors", Method: http.MethodPost, Path: "/v1/errors/retry", Summary: "Put codes in ERROR back in the queue",
	}, s.retryErrors)
	route(s, apikey.Admin, huma.Operation{
		OperationID: "pause", Method: http.MethodPost, Path: "/v1/pause", Summary: "Stop work in every process",
	}, s.pause)
	route(s, apikey.Admin, huma.Operation{
		OperationID: "resume", Method: http.MethodPost, Path: "/v1/resume", Summary: "Let paused work go on, and probe the registry at once",
	}, s.resume)
}

func (s *server) readStatus(ctx context.Context, in *AccountParam) (_ *reply[status.Status], err error) {
	opts := s.Status
	if opts.Within, err = s.accounts(ctx, in.Account); err != nil {
		return nil, err
	}
	now, err := status.Read(ctx, s.Pool, opts)
	return &reply[status.Status]{now}, err
}

type list[T any] struct {
	Items []T `json:"items" nullable:"false"`
}

func listOf[T any](items []T, err error) (*reply[list[T]], error) {
	return &reply[list[T]]{list[T]{append([]T{}, items...)}}, err
}

func (s *server) listRuns(ctx context.Context, in *AccountParam) (*reply[list[control.Run]], error) {
	accounts, err := s.accounts(ctx, in.Account)
	if err != nil {
		return nil, err
	}
	return listOf(control.Runs(ctx, s.Pool, accounts, runsShown))
}

func (s *server) listErrors(ctx context.Context, in *AccountParam) (*reply[list[queue.ErrorGroup]], error) {
	accounts, err := s.accounts(ctx, in.Account)
	if err != nil {
		return nil, err
	}
	return listOf(queue.ErrorGroups(ctx, s.Pool, queue.ErrorFilter{Accounts: accounts}))
}

type retryRequest struct {
	AccountParam
	Cause string `json:"cause,omitempty" pattern:"^[a-z_]*$" doc:"Only the codes of this cause"`
}

type retryResult struct {
	Retried int `json:"retried"`
}

func (s *server) retryErrors(ctx context.Context, in *struct{ Body *retryRequest }) (*reply[retryResult], error) {
	req := orZero(in.Body)
	accounts, err := s.accounts(ctx, req.Account)
	if err != nil {
		return nil, err
	}
	n, err := queue.RetryErrors(ctx, s.Pool, queue.ErrorFilter{Accounts: accounts, Cause: req.Cause}, nil)
	return &reply[retryResult]{retryResult{n}}, err
}

// PauseFields is what pausing and resuming have in common.
type PauseFields struct {
	AccountParam
	Lane   string `json:"lane,omitempty" enum:"new,recheck" doc:"Both by default"`
	Reason string `json:"reason,omitempty" maxLength:"500" pattern:"^\\PC*$" patternDescription:"one line of text"`
}

func (s *server) request(ctx context.Context, o PauseFields) (change control.Request, err error) {
	change = control.Request{Lanes: []string{string(batch.New), string(batch.Recheck)}, By: caller(ctx).Name + " over HTTP", Reason: o.Reason}
	if o.Lane != "" {
		change.Lanes = []string{o.Lane}
	}
	change.Accounts, err = s.accountNames(ctx, o.Account)
	return change, err
}

type pauseRequest struct {
	PauseFields
	For duration `json:"for,omitempty" example:"2h" doc:"Resume by itself after this long"`
}

func (s *server) pause(ctx context.Context, in *struct{ Body *pauseRequest }) (*struct{}, error) {
	req := orZero(in.Body)
	change, err := s.request(ctx, req.PauseFields)
	if err != nil {
		return nil, err
	}
	if change.For, err = req.For.parse("for", 0); err != nil {
		return nil, err
	}
	return nil, change.Pause(ctx, s.Pool)
}

type resumeRequest struct {
	PauseFields
	AcceptNotFound bool `json:"accept_not_found,omitempty" doc:"For 24 hours, believe the registry when known codes turn NOT_FOUND in bulk"`
	AcceptChanges  bool `json:"accept_changes,omitempty" doc:"For 24 hours, believe the registry when known codes change in bulk in any way"`
}

func (s *server) resume(ctx context.Context, in *struct{ Body *resumeRequest }) (*struct{}, error) {
	req := orZero(in.Body)
	change, err := s.request(ctx, req.PauseFields)
	if err != nil {
		return nil, err
	}
	change.AcceptNotFound, change.AcceptChanges = req.AcceptNotFound, req.AcceptChanges
	return nil, change.Resume(ctx, s.Pool)
}

// orZero is for a body that may be left out.
func orZero[T any](body *T) (value T) {
	if body != nil {
		value = *body
	}
	return value
}
