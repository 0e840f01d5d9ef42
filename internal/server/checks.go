package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/check"
	"sverka/internal/code/inn"
	"sverka/internal/code/rules"
	"sverka/internal/queue"
	"sverka/internal/report"
	"sverka/internal/report/words"
	"sverka/internal/server/apikey"
)

func (s *server) checkRoutes() {
	route(s, apikey.Write, huma.Operation{
		OperationID: "startCheck", Method: http.MethodPost, Path: "/v1/checks", Summary: "Ask for a verdict on each code",
		RequestBody: uploadOf[checkRequest](s), DefaultStatus: http.StatusAccepted,
	}, s.startCheck)
	route(s, apikey.Read, huma.Operation{
		OperationID: "listChecks", Method: http.MethodGet, Path: "/v1/checks", Summary: "Recent checks, the newest first",
	}, s.listChecks)
	route(s, apikey.Read, huma.Operation{
		OperationID: "readCheck", Method: http.MethodGet, Path: "/v1/checks/{id}", Summary: "A check's state, and its counts by verdict",
	}, s.readCheck)
	route(s, apikey.Read, huma.Operation{
		OperationID: "readItems", Method: http.MethodGet, Path: "/v1/checks/{id}/items", Summary: "The verdicts of a check that is done, 1000 at a time",
	}, s.readItems)
	route(s, apikey.Read, huma.Operation{
		OperationID: "readGoods", Method: http.MethodGet, Path: "/v1/checks/{id}/goods", Summary: "The result per line of goods, of a delivery's check that is done",
	}, s.readGoods)
	route(s, apikey.Read, huma.Operation{
		OperationID: "countReasons", Method: http.MethodGet, Path: "/v1/checks/{id}/reasons", Summary: "The lines by reason, of a check that is done",
	}, s.countReasons)
	route(s, apikey.Read, huma.Operation{
		OperationID: "listReasons", Method: http.MethodGet, Path: "/v1/reasons", Summary: "Each reason of a verdict, with what to do about it, the worst first",
	}, listReasons)
}

// CheckOptions are in the JSON body, or else in the query.
type CheckOptions struct {
	Account   string    `json:"account,omitempty" query:"account" doc:"The account that gets the new codes, and whose keys may read the check"`
	Owner     ownerList `json:"owner,omitempty" query:"owner,explode" doc:"The tax number that the codes should belong to, or several of which any will do. The word ours stands for those of all accounts"`
	NoTrack   bool      `json:"no_track,omitempty" query:"no_track" doc:"New codes do not join the daily run"`
	OpenBoxes bool      `json:"open_boxes,omitempty" query:"open_boxes" doc:"The codes inside a list's boxes get lines of their own, after the list's. They are checked in any case"`
	MaxAge    duration  `json:"max_age,omitempty" query:"max_age" example:"15m" doc:"Answers up to this old are reused; 15m by default"`
	Ref       string    `json:"ref,omitempty" query:"ref" doc:"Kept with the check and with each new code; at most 500 bytes"`
}

// ownerList is one text or an array of them.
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

type checkInput struct {
	IdempotencyKey string `header:"Idempotency-Key" maxLength:"255" pattern:"^[ -~]*$" doc:"The same request with the same key returns the first check"`
	CheckOptions
	Upload
	WaitParam
}

type startedCheck struct {
	Location string `header:"Location"`
	Body     startedBody
}

// startedBody has a name of its own in the OpenAPI description.
type startedBody struct{ check.Check }

func (s *server) startCheck(ctx context.Context, in *checkInput) (*startedCheck, error) {
	release, err := in.acquire(s.uploads)
	if err != nil {
		return nil, err
	}
	defer release()
	body := checkRequest{CheckOptions: in.CheckOptions}
	in.allGoods = true
	entries, err := in.entries(&body, &body.Codes)
	if err != nil {
		return nil, err
	}
	owners, ownersErr := inn.ParseList(body.Owner, s.TaxNumbers)
	req := check.Request{Owners: owners, NoTrack: body.NoTrack, OpenBoxes: body.OpenBoxes, Ref: body.Ref, Name: in.Name, Notes: &in.notes}
	req.MaxAge, err = body.MaxAge.parse("max_age", check.DefaultMaxAge)
	if err := cmp.Or(err, invalid("owner", ownersErr), invalid("ref", queue.ValidateRef(req.Ref))); err != nil {
		return nil, err
	}
	if req.Account, err = s.accountForNewCodes(ctx, body.Account); err != nil {
		return nil, err
	}
	if in.IdempotencyKey != "" {
		req.IdempotencyKey = caller(ctx).Name + " " + in.IdempotencyKey // Two callers may use the same idempotency keys.
	}
	var started *check.Check
	err = s.wait(ctx, in.WaitParam, func(waiting context.Context) (err error) {
		started, err = s.Checks.Submit(ctx, req, entries)
		release()                                                  // Waiting for the verdicts takes no slot.
		if err == nil && !started.IsWithin(caller(ctx).Accounts) { // An earlier key had the same name.
			return check.ErrKeyReused
		}
		if err == nil && waiting.Err() == nil {
			started, err = s.Checks.Wait(ctx, waiting, started.ID)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return &startedCheck{"/v1/checks/" + started.ID, startedBody{*started}}, nil
}

type listChecksInput struct {
	AccountParam
	Limit int `query:"limit" minimum:"1" maximum:"100" default:"20"`
}

func (s *server) listChecks(ctx context.Context, in *listChecksInput) (*reply[list[*check.Check]], error) {
	accounts, err := s.accounts(ctx, in.Account)
	if err != nil {
		return nil, err
	}
	return listOf(s.Checks.List(ctx, accounts, in.Limit))
}

// CheckPath names a check.
type CheckPath struct {
	ID string `path:"id"`
}

type readCheckInput struct {
	CheckPath
	WaitParam
}

func (s *server) readCheck(ctx context.Context, in *readCheckInput) (*reply[*check.Check], error) {
	var found reply[*check.Check]
	return &found, s.wait(ctx, in.WaitParam, func(waiting context.Context) (err error) {
		if found.Body, err = s.callersCheck(ctx, in.CheckPath); err == nil && !found.Body.Done() {
			found.Body, err = s.Checks.Wait(ctx, waiting, in.ID)
		}
		return err
	})
}

type itemsInput struct {
	CheckPath
	Paging
	Verdict verdictParam `query:"verdict" doc:"Only the lines with this verdict"`
	Reason  reasonParam  `query:"reason" doc:"Only the lines with this reason"`
}

type items struct {
	Items []check.Item `json:"items" nullable:"false"`
	Next  *string      `json:"next"`
}

// callersCheck returns the check. That of an account which the key may not use does not exist for it.
func (s *server) callersCheck(ctx context.Context, path CheckPath) (*check.Check, error) {
	found, err := s.Checks.Read(ctx, path.ID)
	if err == nil && !found.IsWithin(caller(ctx).Accounts) {
		return nil, check.ErrNoCheck
	}
	return found, err
}

// finishedCheck returns the check, or a 409 if it is still running. A caller could otherwise
// mistake a partial result for the complete one.
func (s *server) finishedCheck(ctx context.Context, path CheckPath) (*check.Check, error) {
	found, err := s.callersCheck(ctx, path)
	if err == nil && !found.Done() {
		return nil, check.ErrRunning
	}
	return found, err
}

func (s *server) readItems(ctx context.Context, in *itemsInput) (*reply[items], error) {
	found, err := s.finishedCheck(ctx, in.CheckPath)
	if err != nil {
		return nil, err
	}
	page, rest, err := s.Checks.Items(ctx, found, check.ItemFilter{Verdict: rules.Verdict(in.Verdict), Reason: rules.Reason(in.Reason)}, in.Next)
	return &reply[items]{items{page, nextParam(rest)}}, err
}

func (s *server) readGoods(ctx context.Context, in *CheckPath) (*reply[list[check.Goods]], error) {
	found, err := s.finishedCheck(ctx, *in)
	if err != nil {
		return nil, err
	}
	return listOf(s.Checks.Goods(ctx, found))
}

func (s *server) countReasons(ctx context.Context, in *CheckPath) (*reply[list[check.ReasonCount]], error) {
	found, err := s.finishedCheck(ctx, *in)
	if err != nil {
		return nil, err
	}
	return listOf(s.Checks.CountReasons(ctx, found))
}

type reasonsInput struct {
	Lang words.Lang `query:"lang" enum:"en,ru" default:"en"`
}

func listReasons(_ context.Context, in *reasonsInput) (*reply[list[report.Explanation]], error) {
	var all []report.Explanation
	for _, reason := range rules.Reasons {
		all = append(all, report.Explain(reason, in.Lang))
	}
	return listOf(all, nil)
}
