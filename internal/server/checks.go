package server

import (
	"cmp"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/apikey"
	"sverka/internal/check"
	"sverka/internal/intake"
)

func (s *server) checkRoutes() {
	route(s, apikey.Write, huma.Operation{
		OperationID: "startCheck", Method: http.MethodPost, Path: "/v1/checks", Summary: "Ask for a verdict on each code",
		RequestBody: uploadOf[checkRequest](s), DefaultStatus: http.StatusAccepted,
	}, s.startCheck)
	route(s, apikey.Read, huma.Operation{
		OperationID: "readCheck", Method: http.MethodGet, Path: "/v1/checks/{id}", Summary: "A check's state, and its counts by verdict",
	}, s.readCheck)
	route(s, apikey.Read, huma.Operation{
		OperationID: "readItems", Method: http.MethodGet, Path: "/v1/checks/{id}/items", Summary: "The verdicts of a check that is done, 1000 at a time",
	}, s.readItems)
}

// CheckTerms are in the JSON body, or else in the query.
type CheckTerms struct {
	Owner  string   `json:"owner,omitempty" query:"owner" doc:"The tax number that the codes should belong to"`
	MaxAge duration `json:"max_age,omitempty" query:"max_age" example:"15m" doc:"Answers up to this old are reused; 15m by default"`
	Ref    string   `json:"ref,omitempty" query:"ref" doc:"Kept with the check and with each new code; at most 500 bytes"`
}

type checkRequest struct {
	Codes codeList `json:"codes" maxItems:"100000" nullable:"false"`
	CheckTerms
}

type checkInput struct {
	IdempotencyKey string `header:"Idempotency-Key" maxLength:"255" pattern:"^[ -~]*$" doc:"The same request with the same key returns the first check"`
	CheckTerms
	Upload
	Patience
}

type startedCheck struct {
	Location string `header:"Location"`
	Body     *check.Check
}

func (s *server) startCheck(ctx context.Context, in *checkInput) (*startedCheck, error) {
	body := checkRequest{CheckTerms: in.CheckTerms}
	entries, err := in.entries(&body, &body.Codes)
	if err != nil {
		return nil, err
	}
	req := check.Request{Owner: body.Owner, Ref: body.Ref}
	req.MaxAge, err = body.MaxAge.parse("max_age", check.DefaultMaxAge)
	if err := cmp.Or(err, invalid("owner", check.ValidateOwner(req.Owner)), invalid("ref", intake.ValidateRef(req.Ref))); err != nil {
		return nil, err
	}
	if in.IdempotencyKey != "" {
		req.IdempotencyKey = caller(ctx).Name + " " + in.IdempotencyKey // Two systems may well both count from 1.
	}
	var started startedCheck
	err = s.wait(ctx, in.Patience, func(waiting context.Context) (err error) {
		if started.Body, err = s.Checks.Submit(ctx, req, entries); err == nil && waiting.Err() == nil {
			started.Body, err = s.Checks.Wait(ctx, waiting, started.Body.ID)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	started.Location = "/v1/checks/" + started.Body.ID
	return &started, nil
}

// CheckPath names a check.
type CheckPath struct {
	ID string `path:"id"`
}

type readCheckInput struct {
	CheckPath
	Patience
}

func (s *server) readCheck(ctx context.Context, in *readCheckInput) (*reply[*check.Check], error) {
	var found reply[*check.Check]
	return &found, s.wait(ctx, in.Patience, func(waiting context.Context) (err error) {
		found.Body, err = s.Checks.Wait(ctx, waiting, in.ID)
		return err
	})
}

type itemsInput struct {
	CheckPath
	Paging
}

type items struct {
	Items []check.Item `json:"items" nullable:"false"`
	Next  *string      `json:"next"`
}

func (s *server) readItems(ctx context.Context, in *itemsInput) (*reply[items], error) {
	found, err := s.Checks.Read(ctx, in.ID)
	switch {
	case err != nil:
		return nil, err
	case !found.Done():
		// Some of the verdicts could be mistaken for all of them.
		return nil, huma.Error409Conflict("the check is still running: wait for it with GET /v1/checks/{id}?wait=25s")
	case in.Next >= int64(found.Pages()):
		return nil, huma.Error422UnprocessableEntity("next is past the last page")
	}
	page, err := s.Checks.Items(ctx, found, int(in.Next))
	return &reply[items]{items{page, next((in.Next + 1) % int64(found.Pages()))}}, err
}
