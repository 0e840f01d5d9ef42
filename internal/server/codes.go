package server

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/code/cis"
	"sverka/internal/lookup"
	"sverka/internal/queue"
	"sverka/internal/server/apikey"
	"sverka/internal/usecase"
)

func (s *server) codeRoutes() {
	route(s, apikey.Write, huma.Operation{
		OperationID: "addCodes",
		Method:      http.MethodPost,
		Path:        "/v1/codes",
		Summary:     "Queue codes for their first check",
		RequestBody: uploadOf[addRequest](s),
	}, s.addCodes)
	route(s, apikey.Read, huma.Operation{
		OperationID: "showCode",
		Method:      http.MethodGet,
		Path:        "/v1/codes",
		Summary:     "A code's state, its place and its whole story",
		Responses:   okResponse(map[string]*huma.Schema{"application/json": schemaOf[Code](s)}),
	}, s.showCode)
	route(s, apikey.Read, huma.Operation{
		OperationID: "lookUpCodes",
		Method:      http.MethodPost,
		Path:        "/v1/codes/lookup",
		Summary:     "The last known states of up to 1000 codes",
		Description: "It asks the registry nothing, and stores nothing. " +
			"It does not replace the check that the law requires of a till.",
		RequestBody: uploadOf[lookupRequest](s),
		Responses:   okResponse(map[string]*huma.Schema{"application/json": schemaOf[lookupResult](s)}),
	}, s.lookUpCodes)
	route(s, apikey.Write, huma.Operation{
		OperationID: "forgetCodes",
		Method:      http.MethodPost,
		Path:        "/v1/codes/forget",
		Summary:     "Stop checking codes, and keep their history",
		RequestBody: uploadOf[codesRequest](s),
	}, s.forgetCodes)
	route(s, apikey.Read, huma.Operation{
		OperationID: "findCodes",
		Method:      http.MethodGet,
		Path:        "/v1/find",
		Summary:     "The codes whose field has a value, 100 at a time",
	}, s.findCodes)
}

// AddOptions are in the JSON body, or else in the query.
type AddOptions struct {
	Account     string    `json:"account,omitempty" query:"account" doc:"Whose token asks about the codes. Known codes move to it, unless they are in another account's place, or the key may not take them"`
	Priority    uint8     `json:"priority,omitempty" query:"priority" maximum:"255" doc:"The higher goes first, and 255 is urgent"`
	ScheduledAt time.Time `json:"scheduled_at,omitzero" query:"scheduled_at" doc:"Do not check them before this"`
	Ref         string    `json:"ref,omitempty" query:"ref" doc:"Kept with each new code; at most 500 bytes"`
}

type addRequest struct {
	Codes codeList `json:"codes" maxItems:"100000" nullable:"false"`
	AddOptions
}

type addInput struct {
	AddOptions
	Upload
}

type addResult struct {
	LineCounts
	queue.AddResult
}

// addCodes queues the codes. It reads the whole body first, so a request that is refused has added nothing.
func (s *server) addCodes(ctx context.Context, key *apikey.Key, in *addInput) (*reply[addResult], error) {
	body := addRequest{AddOptions: in.AddOptions}
	entries, release, err := in.open(s.uploads, &body, &body.Codes)
	if err != nil {
		return nil, err
	}
	defer release()
	var (
		result  addResult
		storing time.Time // The metric leaves out the time that the body takes to arrive.
	)
	lineOf := map[string]int{} // Only a limited key can be denied a code.
	if key.Accounts != nil {
		entries = noteLines(entries, lineOf)
	}
	readCodes := func(_ context.Context, take func([]string) error) error {
		codes, err := result.collect(entries, &in.Upload)
		if err != nil {
			return err
		}
		storing = time.Now()
		return take(codes)
	}
	result.AddResult, err = s.cases.Add(ctx, key.Caller(), usecase.AddRequest{
		Codes:       readCodes,
		Account:     body.Account,
		Priority:    body.Priority,
		ScheduledAt: body.ScheduledAt,
		Ref:         body.Ref,
		MaxBacklog:  &s.MaxBacklog,
		OnDenied:    func(codes []string) { result.deny(codes, lineOf) },
	})
	if err != nil {
		return nil, err
	}
	s.metrics.intake.Observe(storing, result.AddResult, result.Rejected)
	return replyOf(result, nil)
}

type forgetResult struct {
	LineCounts
	usecase.ForgetResult
}

func (s *server) forgetCodes(ctx context.Context, key *apikey.Key, in *struct{ Upload }) (*reply[forgetResult], error) {
	entries, release, err := in.openCodes(s.uploads)
	if err != nil {
		return nil, err
	}
	defer release()
	var result forgetResult
	result.ForgetResult, err = s.cases.Forget(ctx, key.Caller(), result.inOneChunk(entries, &in.Upload))
	return replyOf(result, err)
}

// Code gives the reply of showCode its name in the OpenAPI description.
type Code lookup.Document

type showInput struct {
	CIS          string    `query:"cis" required:"true" doc:"In any form; percent-encode it, as a serial may hold + and &"`
	At           time.Time `query:"at" doc:"Show it as it was known then"`
	SerialLength int       `query:"serial_length" minimum:"0" maximum:"20"`
}

func (s *server) showCode(ctx context.Context, key *apikey.Key, in *showInput) (*huma.StreamResponse, error) {
	code, err := cis.Parser{SerialLength: in.SerialLength}.Parse(in.CIS)
	if err != nil {
		err = fmt.Errorf("%w; a valid code looks like %s, percent-encoded", err, cis.Example)
		return nil, newProblem(http.StatusUnprocessableEntity, err)
	}
	known, err := s.cases.Show(ctx, key.Caller(), code.AsTyped(in.CIS), in.At)
	if err != nil {
		return nil, err
	}
	body, err := spooled("application/json", func(w io.Writer) error { return known.WriteJSON(ctx, w) })
	return &huma.StreamResponse{Body: body}, err
}
