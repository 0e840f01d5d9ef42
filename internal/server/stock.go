package server

import (
	"context"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/files"
	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/server/apikey"
	"sverka/internal/stock"
	"sverka/internal/usecase"
)

func (s *server) stockRoutes() {
	route(s, apikey.Write, huma.Operation{
		OperationID: "loadStock",
		Method:      http.MethodPut,
		Path:        "/v1/stock",
		Summary:     "Make the codes the whole contents of a place",
		RequestBody: uploadOf[stockRequest](s),
	}, s.changeStock(usecase.LoadStock))
	route(s, apikey.Write, huma.Operation{
		OperationID: "addStock",
		Method:      http.MethodPost,
		Path:        "/v1/stock/add",
		Summary:     "Put codes in a place",
		RequestBody: uploadOf[stockRequest](s),
	}, s.changeStock(usecase.AddStock))
	route(s, apikey.Write, huma.Operation{
		OperationID: "removeStock",
		Method:      http.MethodPost,
		Path:        "/v1/stock/remove",
		Summary:     "Take codes out of stock",
		RequestBody: uploadOf[stockRequest](s),
	}, s.changeStock(usecase.RemoveStock))
	route(s, apikey.Write, huma.Operation{
		OperationID: "reportLoad",
		Method:      http.MethodPost,
		Path:        "/v1/stock/report",
		Summary:     "The report of what a load would change",
		Description: "It changes nothing. Unlike a dry run, it has all the moves, and all the lines that are rejected or doubtful.",
		RequestBody: uploadOf[stockRequest](s),
		Responses:   reportResponse(),
	}, s.reportLoad)
	route(s, apikey.Read, huma.Operation{
		OperationID: "listPlaces",
		Method:      http.MethodGet,
		Path:        "/v1/stock",
		Summary:     "The places",
	}, s.listPlaces)
}

func (s *server) listPlaces(ctx context.Context, key *apikey.Key, in *AccountParam) (*reply[list[stock.Place]], error) {
	return listOf(s.cases.Places(ctx, key.Caller(), in.Account))
}

// StockOptions are in the JSON body, or else in the query.
type StockOptions struct {
	Place    string `json:"place,omitempty" query:"place" doc:"Not for a removal"`
	Account  string `json:"account,omitempty" query:"account" doc:"The company whose places they are. With several, it is needed unless exactly one has a place of that name"`
	IfDigest string `json:"if_digest,omitempty" query:"if_digest" doc:"The digest from a dry run. If the difference is another by now, the reply is 409, also with force"`
	DryRun   bool   `json:"dry_run,omitempty" query:"dry_run" doc:"Only count the difference"`
	Force    bool   `json:"force,omitempty" query:"force" doc:"Go ahead with a list that looks wrong, in place of a 409"`
}

type stockRequest struct {
	Codes codeList `json:"codes" maxItems:"100000" nullable:"false"`
	StockOptions
}

func (o StockOptions) request(action usecase.StockAction, lines entrySeq, columns StockColumns) usecase.StockRequest {
	return usecase.StockRequest{
		Action:         action,
		Lines:          lines,
		Place:          o.Place,
		PlaceInLines:   columns.PlaceColumn.IsGiven(),
		Account:        o.Account,
		AccountInLines: columns.AccountColumn.IsGiven(),
		DryRun:         o.DryRun,
		Force:          o.Force,
		IfDigest:       o.IfDigest,
	}
}

type stockInput struct {
	StockOptions
	StockColumns
	Upload
}

type stockResult struct {
	LineCounts
	stock.Result
	Skipped        int              `json:"skipped" doc:"The rows of a table that have no code"`
	Refusal        string           `json:"refusal,omitempty" doc:"Of a dry run, why the change would be refused"`
	RefusalMessage *message.Message `json:"refusal_message,omitempty" doc:"The refusal, by its code"`
	Moves          []stock.Move     `json:"moves,omitempty" doc:"Of a dry run, the first 1000. For a load they are those of items, whether listed one by one or by their box"`
	AllMoves       int              `json:"all_moves,omitempty" doc:"Of a dry run, the number of moves, with those past the first 1000"`
	Account        string           `json:"account,omitempty" doc:"Of a dry run for one place, the company whose place it is"`
}

func (r *stockResult) countLine(e files.Entry) {
	r.count(e)
	if e.NoCode {
		r.Skipped++
	}
}

func (r *stockResult) keepMove(m stock.Move) {
	const maxMoves = 1000
	r.AllMoves++
	if len(r.Moves) < maxMoves {
		r.Moves = append(r.Moves, m)
	}
}

// changeStock returns the handler of one way to change the stock.
func (s *server) changeStock(action usecase.StockAction) handler[stockInput, reply[stockResult]] {
	return func(ctx context.Context, key *apikey.Key, in *stockInput) (*reply[stockResult], error) {
		body := stockRequest{StockOptions: in.StockOptions}
		in.stock = &in.StockColumns
		entries, release, err := in.open(s.uploads, &body, &body.Codes)
		if err != nil {
			return nil, err
		}
		defer release()
		if action != usecase.LoadStock { // With force, an empty load empties its place.
			entries = notEmpty(entries)
		}

		var result stockResult
		req := body.request(action, entries, in.StockColumns)
		req.MaxBacklog = &s.MaxBacklog
		req.OnLine, req.OnReject = result.countLine, result.reject
		if body.DryRun {
			req.OnMove = result.keepMove
		}
		done, err := s.cases.ChangeStock(ctx, key.Caller(), req)
		if is[stock.RefusedError](err) {
			err = fmt.Errorf("%w. See the difference with dry_run=true, or go ahead with force=true", err)
			return nil, newProblem(http.StatusConflict, err)
		}
		if err != nil {
			return nil, err
		}

		result.finish(&in.Upload)
		result.Result = done.Result
		if done.Refusal != nil {
			result.Refusal = done.Refusal.Error()
			result.RefusalMessage = message.Of(done.Refusal)
		}
		if body.DryRun && body.Place != "" && action != usecase.RemoveStock && !req.AccountInLines {
			place, err := s.cases.ResolvePlace(ctx, key.Caller(), known.PlaceID{Place: body.Place, Account: body.Account})
			if err != nil {
				return nil, err
			}
			result.Account = place.Account
		}
		return replyOf(result, nil)
	}
}
