package server

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/control"
	"sverka/internal/queue"
	"sverka/internal/server/apikey"
	"sverka/internal/status"
	"sverka/internal/usecase"
)

const runsShown = 30

func (s *server) operatorRoutes() {
	route(s, apikey.Read, huma.Operation{
		OperationID: "readStatus",
		Method:      http.MethodGet,
		Path:        "/v1/status",
		Summary:     "The backlog, the daily run's ETA, and what limits it",
	}, s.readStatus)
	route(s, apikey.Read, huma.Operation{
		OperationID: "listRuns",
		Method:      http.MethodGet,
		Path:        "/v1/runs",
		Summary:     "The last 30 daily runs of each account, the newest first",
	}, s.listRuns)
	route(s, apikey.Read, huma.Operation{
		OperationID: "listErrors",
		Method:      http.MethodGet,
		Path:        "/v1/errors",
		Summary:     "The codes in ERROR, grouped by cause",
	}, s.listErrors)
	route(s, apikey.Admin, huma.Operation{
		OperationID: "retryErrors",
		Method:      http.MethodPost,
		Path:        "/v1/errors/retry",
		Summary:     "Put codes in ERROR back in the queue",
	}, s.retryErrors)
	route(s, apikey.Admin, huma.Operation{
		OperationID: "pause",
		Method:      http.MethodPost,
		Path:        "/v1/pause",
		Summary:     "Stop work in every process",
	}, s.pause)
	route(s, apikey.Admin, huma.Operation{
		OperationID: "resume",
		Method:      http.MethodPost,
		Path:        "/v1/resume",
		Summary:     "Let paused work go on, and probe the registry at once",
	}, s.resume)
}

func (s *server) readStatus(ctx context.Context, key *apikey.Key, in *AccountParam) (*reply[status.Status], error) {
	return replyOf(s.cases.Status(ctx, key.Caller(), in.Account))
}

func (s *server) listRuns(ctx context.Context, key *apikey.Key, in *AccountParam) (*reply[list[control.Run]], error) {
	return listOf(s.cases.Runs(ctx, key.Caller(), in.Account, runsShown))
}

func (s *server) listErrors(ctx context.Context, key *apikey.Key, in *AccountParam) (*reply[list[queue.ErrorGroup]], error) {
	return listOf(s.cases.ErrorGroups(ctx, key.Caller(), usecase.ErrorQuery{Account: in.Account}))
}

type retryRequest struct {
	AccountParam
	Cause string `json:"cause,omitempty" pattern:"^[a-z_]*$" doc:"Only the codes of this cause"`
}

func (s *server) retryErrors(
	ctx context.Context, key *apikey.Key, in *struct{ Body *retryRequest },
) (*reply[usecase.RetryResult], error) {
	body := orZero(in.Body)
	query := usecase.ErrorQuery{Account: body.Account, Cause: body.Cause}
	return replyOf(s.cases.RetryErrors(ctx, key.Caller(), query, nil))
}

// PauseFields is what pausing and resuming have in common.
type PauseFields struct {
	AccountParam
	Lane   string `json:"lane,omitempty" enum:"new,recheck" doc:"Both by default"`
	Reason string `json:"reason,omitempty" maxLength:"500" pattern:"^\\PC*$" patternDescription:"one line of text"`
}

func (f PauseFields) lanes() usecase.LaneRequest {
	return usecase.LaneRequest{Account: f.Account, Lane: f.Lane, Reason: f.Reason}
}

type pauseRequest struct {
	PauseFields
	For duration `json:"for,omitempty" example:"2h" doc:"Resume by itself after this long"`
}

func (s *server) pause(ctx context.Context, key *apikey.Key, in *struct{ Body *pauseRequest }) (*struct{}, error) {
	body := orZero(in.Body)
	req := usecase.PauseRequest{LaneRequest: body.lanes()}
	if body.For != "" {
		length, err := body.For.parse("for", 0)
		if err != nil {
			return nil, err
		}
		req.For = &length
	}
	_, err := s.cases.Pause(ctx, key.Caller(), req)
	return nil, err
}

type resumeRequest struct {
	PauseFields
	AcceptNotFound bool `json:"accept_not_found,omitempty" doc:"For 24 hours, believe the registry when known codes turn NOT_FOUND in bulk"`
	AcceptChanges  bool `json:"accept_changes,omitempty" doc:"For 24 hours, believe the registry when known codes change in bulk in any way"`
}

func (s *server) resume(ctx context.Context, key *apikey.Key, in *struct{ Body *resumeRequest }) (*struct{}, error) {
	body := orZero(in.Body)
	_, err := s.cases.Resume(ctx, key.Caller(), usecase.ResumeRequest{
		LaneRequest:    body.lanes(),
		AcceptNotFound: body.AcceptNotFound,
		AcceptChanges:  body.AcceptChanges,
	})
	return nil, err
}

// orZero returns the body of a request, or the zero value if the request has none.
func orZero[T any](body *T) (value T) {
	if body != nil {
		value = *body
	}
	return value
}
