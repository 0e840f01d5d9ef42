package server

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/check"
	"sverka/internal/server/apikey"
)

func (s *server) checkRoutes() {
	route(s, apikey.Write, huma.Operation{
		OperationID:   "startCheck",
		Method:        http.MethodPost,
		Path:          "/v1/checks",
		Summary:       "Ask for a verdict on each code",
		RequestBody:   uploadOf[checkRequest](s),
		DefaultStatus: http.StatusAccepted,
	}, s.startCheck)
	route(s, apikey.Write, huma.Operation{
		OperationID:   "checkAgain",
		Method:        http.MethodPost,
		Path:          "/v1/checks/{id}/again",
		Summary:       "Start a new check of an earlier one's file or list",
		Description:   "It takes over the lines, the file's name, the notes and receiving. It has the options that this request gives, and no scans.",
		DefaultStatus: http.StatusAccepted,
	}, s.checkAgain)
	route(s, apikey.Read, huma.Operation{
		OperationID: "listChecks",
		Method:      http.MethodGet,
		Path:        "/v1/checks",
		Summary:     "Recent checks, the newest first",
	}, s.listChecks)
	route(s, apikey.Read, huma.Operation{
		OperationID: "readCheck",
		Method:      http.MethodGet,
		Path:        "/v1/checks/{id}",
		Summary:     "A check's state, and its counts by verdict",
	}, s.readCheck)
	route(s, apikey.Read, huma.Operation{
		OperationID: "readItems",
		Method:      http.MethodGet,
		Path:        "/v1/checks/{id}/items",
		Summary:     "The verdicts of a check that is done, 1000 at a time",
	}, s.readItems)
	route(s, apikey.Read, huma.Operation{
		OperationID: "readGoods",
		Method:      http.MethodGet,
		Path:        "/v1/checks/{id}/goods",
		Summary:     "The result per line of goods, of a delivery's check that is done",
	}, s.readGoods)
	route(s, apikey.Read, huma.Operation{
		OperationID: "countReasons",
		Method:      http.MethodGet,
		Path:        "/v1/checks/{id}/reasons",
		Summary:     "The lines by reason, of a check that is done",
	}, s.countReasons)
	route(s, apikey.Read, huma.Operation{
		OperationID: "listReasons",
		Method:      http.MethodGet,
		Path:        "/v1/reasons",
		Summary:     "Each reason of a verdict, with what to do about it, the worst first",
	}, listReasons)
}

// CheckOptions are in the JSON body, or else in the query.
type CheckOptions struct {
	Account   string    `json:"account,omitempty" query:"account" doc:"The account that gets the new codes, and whose keys may read the check"`
	Owner     ownerList `json:"owner,omitempty" query:"owner,explode" doc:"The tax number that the codes should belong to, or several of which any will do. The word ours stands for those of all accounts that the key may use"`
	NoTrack   bool      `json:"no_track,omitempty" query:"no_track" doc:"New codes do not join the daily run"`
	OpenBoxes bool      `json:"open_boxes,omitempty" query:"open_boxes" doc:"The codes inside a list's boxes get lines of their own, after the list's. They are checked in any case"`
	MaxAge    duration  `json:"max_age,omitempty" query:"max_age" example:"15m" doc:"Answers up to this old are reused; 15m by default"`
	From      string    `json:"from,omitempty" query:"from" doc:"The place that the goods are to be shipped from. Each code must be there"`
	To        string    `json:"to,omitempty" query:"to" doc:"With from, the tax number that a list's goods go to"`
	Receiving bool      `json:"receiving,omitempty" query:"receiving" doc:"The goods come in, even if the document's seller is ours"`
	Ref       string    `json:"ref,omitempty" query:"ref" doc:"Kept with the check and with each new code; at most 500 bytes"`
}

// ownerList is a list of tax numbers. In JSON it is an array of strings, or one string.
type ownerList []string

// UnmarshalJSON implements json.Unmarshaler.
func (l *ownerList) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	if json.Unmarshal(text, (*[]string)(l)) != nil {
		return errors.New("owner must be a string, or an array of strings")
	}
	return nil
}

// Schema implements huma.SchemaProvider.
func (ownerList) Schema(huma.Registry) *huma.Schema {
	text := &huma.Schema{Type: huma.TypeString}
	return &huma.Schema{OneOf: []*huma.Schema{text, {Type: huma.TypeArray, Items: text}}}
}

type checkRequest struct {
	Codes codeList `json:"codes" maxItems:"100000" nullable:"false"`
	CheckOptions
}

// IdempotencyParam is the part of a request that makes it safe to repeat.
type IdempotencyParam struct {
	IdempotencyKey string `header:"Idempotency-Key" maxLength:"255" pattern:"^[ -~]*$" doc:"The same request with the same key returns the first check"`
}

type checkInput struct {
	IdempotencyParam
	CheckOptions
	Upload
	WaitParam
}

type againInput struct {
	CheckPath
	IdempotencyParam
	Body *CheckOptions
}

type startedCheck struct {
	Location string `header:"Location"`
	Body     startedBody
}

// startedBody has a name of its own in the OpenAPI description.
type startedBody struct{ check.Check }

func (s *server) startCheck(ctx context.Context, key *apikey.Key, in *checkInput) (*startedCheck, error) {
	body := checkRequest{CheckOptions: in.CheckOptions}
	in.allGoods = true
	entries, release, err := in.open(s.uploads, &body, &body.Codes)
	if err != nil {
		return nil, err
	}
	defer release()
	req, err := s.checkRequestOf(ctx, key, in.IdempotencyParam, body.CheckOptions)
	if err != nil {
		return nil, err
	}
	req.Name, req.Notes = in.Name, &in.notes
	waiting, endWait, err := s.beginWait(ctx, in.WaitParam)
	if err != nil {
		return nil, err
	}
	defer endWait()

	started, err := s.submit(ctx, key, req, entries)
	release() // Waiting for the verdicts takes no upload slot.
	if err != nil {
		return nil, err
	}
	if waiting.Err() == nil {
		if started, err = s.Checks.Wait(ctx, waiting, started.ID); err != nil {
			return nil, err
		}
	}
	return startedReply(started), nil
}

func (s *server) checkAgain(ctx context.Context, key *apikey.Key, in *againInput) (*startedCheck, error) {
	earlier, err := s.storedCheck(ctx, key, in.CheckPath)
	if err != nil {
		return nil, err
	}
	opts := orZero(in.Body)
	opts.Receiving = opts.Receiving || earlier.Side().Receiving && opts.From == ""
	req, err := s.checkRequestOf(ctx, key, in.IdempotencyParam, opts)
	if err != nil {
		return nil, err
	}
	req.Name, req.Notes = earlier.Name, &earlier.Notes
	release, err := s.uploads.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	started, err := s.submit(ctx, key, req, s.Checks.Input(ctx, earlier))
	if err != nil {
		return nil, err
	}
	return startedReply(started), nil
}

func (s *server) submit(ctx context.Context, key *apikey.Key, req check.Request, entries entrySeq) (*check.Check, error) {
	started, err := s.Checks.Submit(ctx, req, entries)
	if err == nil && !started.IsWithin(key.Within()) {
		return nil, check.ErrKeyReused // The check is that of an earlier API key with the same name.
	}
	return started, err
}

func startedReply(started *check.Check) *startedCheck {
	return &startedCheck{Location: "/v1/checks/" + started.ID, Body: startedBody{*started}}
}

// checkRequestOf returns the validated request for a check.
func (s *server) checkRequestOf(ctx context.Context, key *apikey.Key, in IdempotencyParam, opts CheckOptions) (check.Request, error) {
	maxAge, err := opts.MaxAge.parse("max_age", check.DefaultMaxAge)
	if err != nil {
		return check.Request{}, err
	}
	req, err := s.cases.ParseCheck(key.Caller(), check.Request{
		Owners:    opts.Owner,
		NoTrack:   opts.NoTrack,
		OpenBoxes: opts.OpenBoxes,
		MaxAge:    maxAge,
		Ref:       opts.Ref,
		Side:      check.Side{Receiving: opts.Receiving},
	})
	if err != nil {
		return req, err
	}
	if in.IdempotencyKey != "" {
		req.IdempotencyKey = key.Name + " " + in.IdempotencyKey // Two callers may use the same idempotency keys.
	}
	if opts.From != "" || opts.To != "" {
		req.Account = opts.Account
		return s.cases.PrepareShipment(ctx, key.Caller(), req, opts.From, opts.To)
	}
	req.Account, err = key.Caller().AccountForNewCodes(ctx, s.Accounts, opts.Account)
	return req, err
}

type listChecksInput struct {
	AccountParam
	Limit int `query:"limit" minimum:"1" maximum:"100" default:"20"`
}

func (s *server) listChecks(ctx context.Context, key *apikey.Key, in *listChecksInput) (*reply[list[*check.Check]], error) {
	accounts, err := key.Caller().Scope(ctx, s.Accounts, in.Account)
	if err != nil {
		return nil, err
	}
	return listOf(s.desk.List(ctx, accounts, in.Limit))
}

// CheckPath names a check.
type CheckPath struct {
	ID string `path:"id"`
}

type readCheckInput struct {
	CheckPath
	WaitParam
}

func (s *server) readCheck(ctx context.Context, key *apikey.Key, in *readCheckInput) (*reply[*check.Check], error) {
	waiting, endWait, err := s.beginWait(ctx, in.WaitParam)
	if err != nil {
		return nil, err
	}
	defer endWait()
	if _, err := s.findCheck(ctx, key, in.CheckPath); err != nil {
		return nil, err
	}
	return replyOf(s.desk.Wait(ctx, waiting, in.ID))
}

// findCheck returns a check without its scans. One of an account that the key may not use gives check.ErrNoCheck.
func (s *server) findCheck(ctx context.Context, key *apikey.Key, path CheckPath) (*check.Check, error) {
	found, err := s.Checks.Read(ctx, path.ID)
	if err != nil {
		return nil, err
	}
	if !found.IsWithin(key.Within()) {
		return nil, check.ErrNoCheck
	}
	return found, nil
}
