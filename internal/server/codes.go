package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/code/cis"
	"sverka/internal/config"
	"sverka/internal/feed/index"
	"sverka/internal/history"
	"sverka/internal/queue"
	"sverka/internal/server/apikey"
)

const backlogRetryAfter = 30 * time.Second

func (s *server) codeRoutes() {
	route(s, apikey.Write, huma.Operation{
		OperationID: "addCodes", Method: http.MethodPost, Path: "/v1/codes", Summary: "Queue codes for their first check",
		RequestBody: uploadOf[addRequest](s),
	}, s.addCodes)
	route(s, apikey.Read, huma.Operation{
		OperationID: "showCode", Method: http.MethodGet, Path: "/v1/codes", Summary: "A code's state and history",
		Responses: okResponse(map[string]*huma.Schema{"application/json": schemaOf[Code](s)}),
	}, s.showCode)
	route(s, apikey.Read, huma.Operation{
		OperationID: "lookUpCodes", Method: http.MethodPost, Path: "/v1/codes/lookup", Summary: "The last known states of up to 1000 codes",
		Description: "It asks the registry nothing, and stores nothing. It does not replace the check that the law requires of a till.",
		RequestBody: uploadOf[lookupRequest](s),
		Responses:   okResponse(map[string]*huma.Schema{"application/json": schemaOf[lookupResult](s)}),
	}, s.lookUpCodes)
	route(s, apikey.Write, huma.Operation{
		OperationID: "forgetCodes", Method: http.MethodPost, Path: "/v1/codes/forget", Summary: "Stop checking codes, and keep their history",
		RequestBody: uploadOf[codesRequest](s),
	}, s.forgetCodes)
	route(s, apikey.Read, huma.Operation{
		OperationID: "findCodes", Method: http.MethodGet, Path: "/v1/find", Summary: "The codes whose field has a value, 100 at a time",
	}, s.findCodes)
}

// AddOptions are in the JSON body, or else in the query.
type AddOptions struct {
	Account     string    `json:"account,omitempty" query:"account" doc:"Whose token asks about the codes. Known codes move to it, unless the key may not use their account"`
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

// addCodes reads the whole body first, so that a request which is refused has added nothing.
func (s *server) addCodes(ctx context.Context, in *addInput) (*reply[addResult], error) {
	release, err := in.acquire(s.uploads)
	if err != nil {
		return nil, err
	}
	defer release()
	req := addRequest{AddOptions: in.AddOptions}
	entries, err := in.entries(&req, &req.Codes)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(invalid("ref", queue.ValidateRef(req.Ref)), invalid("scheduled_at", queue.ValidateTime(req.ScheduledAt))); err != nil {
		return nil, err
	}
	opts := queue.AddOptions{Move: req.Account != "", Priority: req.Priority, At: req.ScheduledAt, Ref: req.Ref}
	if opts.Account, err = s.accountForNewCodes(ctx, req.Account); err != nil {
		return nil, err
	}
	if err := s.checkBacklog(ctx, opts); err != nil {
		return nil, err
	}
	var result addResult
	codes, err := result.collect(entries, &in.Upload)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	if result.AddResult, err = queue.AddFor(ctx, s.Accounts, caller(ctx).Accounts, codes, opts); err != nil {
		return nil, err
	}
	s.metrics.intake.Observe(began, result.AddResult, result.Rejected)
	return &reply[addResult]{result}, nil
}

// checkBacklog returns a 429 if the queue takes no codes of this account and priority now.
func (s *server) checkBacklog(ctx context.Context, opts queue.AddOptions) error {
	err := queue.CheckBacklog(ctx, s.Pool, cmp.Or(opts.Account, config.DefaultAccount), opts.Priority, s.MaxBacklog)
	if _, full := errors.AsType[queue.BacklogError](err); !full {
		return err
	}
	s.metrics.refusals.Inc()
	return retryAfter(backlogRetryAfter, huma.Error429TooManyRequests(
		err.Error()+", which is over http.max_backlog: try again later; checks and priority 255 still pass"))
}

type forgetResult struct {
	LineCounts
	Forgotten int `json:"forgotten"`
	Skipped   int `json:"skipped" doc:"Codes that are unknown, or were forgotten before"`
}

func (s *server) forgetCodes(ctx context.Context, in *struct{ Upload }) (*reply[forgetResult], error) {
	entries, release, err := in.onlyCodes(s.uploads)
	if err != nil {
		return nil, err
	}
	defer release()
	var result forgetResult
	codes, err := result.collect(entries, &in.Upload)
	if err != nil {
		return nil, err
	}
	result.Forgotten, err = queue.ForgetFor(ctx, s.Pool, caller(ctx).Accounts, codes)
	result.Skipped = len(codes) - result.Forgotten
	return &reply[forgetResult]{result}, err
}

// Code gives the reply of showCode its name in the OpenAPI description.
type Code history.Document

type showInput struct {
	CIS          string    `query:"cis" required:"true" doc:"In any form; percent-encode it, as a serial may hold + and &"`
	At           time.Time `query:"at" doc:"Show it as it was known then"`
	SerialLength int       `query:"serial_length" minimum:"0" maximum:"20"`
}

func (s *server) showCode(ctx context.Context, in *showInput) (*huma.StreamResponse, error) {
	code, err := cis.Parser{SerialLength: in.SerialLength}.Parse(in.CIS)
	if err != nil {
		return nil, newProblem(http.StatusUnprocessableEntity, fmt.Errorf("%w; a valid code looks like %s, percent-encoded", err, cis.Example))
	}
	known, err := history.Read(ctx, s.Pool, caller(ctx).Accounts, code.CIS, in.At)
	if err != nil {
		return nil, err
	}
	known.Judge(s.Policy, in.At)
	body, err := spooled("application/json", func(w io.Writer) error { return known.WriteJSON(ctx, w) })
	return &huma.StreamResponse{Body: body}, err
}

// Paging is the part of a request that says where its page starts.
type Paging struct {
	Next int64 `query:"next" minimum:"0" doc:"The value of next in the previous page"`
}

// nextParam returns null after the last page.
func nextParam(place int64) *string {
	if place == 0 {
		return nil
	}
	return new(strconv.FormatInt(place, 10))
}

type findInput struct {
	Index string `query:"index" required:"true" enum:"parent,gtin,owner_inn"`
	Value string `query:"value" required:"true" maxLength:"200"`
	Paging
}

type findResult struct {
	Items []index.Hit    `json:"items" nullable:"false"`
	Next  *string        `json:"next"`
	Index index.Progress `json:"index" doc:"While it is building or lags, codes may be missing"`
}

func (s *server) findCodes(ctx context.Context, in *findInput) (*reply[findResult], error) {
	x, err := index.Open(ctx, s.Pool, in.Index)
	if err != nil {
		return nil, err
	}
	progress, err := x.Progress(ctx)
	if err != nil {
		return nil, err
	}
	page, err := x.Find(ctx, caller(ctx).Accounts, in.Value, in.Next)
	if err != nil {
		return nil, err
	}
	s.metrics.searchBuckets.Observe(float64(page.Buckets))
	return &reply[findResult]{findResult{page.Hits, nextParam(page.Next), progress}}, nil
}
