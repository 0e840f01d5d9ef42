package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/history"
	"sverka/internal/message"
	"sverka/internal/queue"
	"sverka/internal/server/apikey"
	"sverka/internal/stock"
)

func (s *server) stockRoutes() {
	route(s, apikey.Write, huma.Operation{
		OperationID: "loadStock", Method: http.MethodPut, Path: "/v1/stock", Summary: "Make the codes the whole contents of a place",
		RequestBody: uploadOf[stockRequest](s),
	}, s.changeStock(loadCodes))
	route(s, apikey.Write, huma.Operation{
		OperationID: "addStock", Method: http.MethodPost, Path: "/v1/stock/add", Summary: "Put codes in a place",
		RequestBody: uploadOf[stockRequest](s),
	}, s.changeStock(putCodes))
	route(s, apikey.Write, huma.Operation{
		OperationID: "removeStock", Method: http.MethodPost, Path: "/v1/stock/remove", Summary: "Take codes out of stock",
		RequestBody: uploadOf[stockRequest](s),
	}, s.changeStock(removeCodes))
	route(s, apikey.Read, huma.Operation{
		OperationID: "listPlaces", Method: http.MethodGet, Path: "/v1/stock", Summary: "The places",
	}, func(ctx context.Context, in *AccountParam) (*reply[list[stock.Place]], error) {
		accounts, err := s.accounts(ctx, in.Account)
		if err != nil {
			return nil, err
		}
		return listOf(stock.Places(ctx, s.Pool, accounts))
	})
}

type stockAction int

const (
	loadCodes stockAction = iota
	putCodes
	removeCodes
)

// StockOptions are in the JSON body, or else in the query.
type StockOptions struct {
	Place   string `json:"place,omitempty" query:"place" doc:"Not for a removal"`
	Account string `json:"account,omitempty" query:"account" doc:"Whose token asks about the new codes"`
	DryRun  bool   `json:"dry_run,omitempty" query:"dry_run" doc:"Only count the difference"`
	Force   bool   `json:"force,omitempty" query:"force" doc:"Go ahead with a list that looks wrong, in place of a 409"`
}

type stockRequest struct {
	Codes codeList `json:"codes" maxItems:"100000" nullable:"false"`
	StockOptions
}

type stockInput struct {
	StockOptions
	PlaceColumn int `query:"place_column" minimum:"0" doc:"The column of a table that names each code's place"`
	Upload
}

type stockResult struct {
	LineCounts
	stock.Result
	Refusal        string           `json:"refusal,omitempty" doc:"Of a dry run, why the change would be refused"`
	RefusalMessage *message.Message `json:"refusal_message,omitempty" doc:"The refusal, by its code"`
	Moves          []stock.Move     `json:"moves,omitempty" doc:"Of a dry run, the first 1000"`
}

func (r *stockResult) keepMove(m stock.Move) {
	const maxMoves = 1000
	if len(r.Moves) < maxMoves {
		r.Moves = append(r.Moves, m)
	}
}

func (s *server) changeStock(action stockAction) func(context.Context, *stockInput) (*reply[stockResult], error) {
	return func(ctx context.Context, in *stockInput) (*reply[stockResult], error) {
		release, err := in.acquire(s.uploads)
		if err != nil {
			return nil, err
		}
		defer release()
		var (
			req    = stockRequest{StockOptions: in.StockOptions}
			result stockResult
		)
		list, err := s.readStockList(ctx, action, in, &req, &result.LineCounts)
		if err != nil {
			return nil, err
		}
		change := stock.Change{List: list, Load: action == loadCodes, Unreadable: result.Rejected, Force: req.Force, Within: caller(ctx).Accounts}
		if req.DryRun {
			result.Result, err = change.Preview(ctx, s.Accounts, result.keepMove)
		} else {
			result.Result, err = change.Apply(ctx, s.Accounts, nil)
		}
		if refused, ok := errors.AsType[stock.RefusedError](err); ok && req.DryRun {
			result.Refusal, result.RefusalMessage, err = refused.Why.Error(), message.Of(err), nil
		} else if ok {
			err = newProblem(http.StatusConflict, fmt.Errorf("%w. See the difference with dry_run=true, or go ahead with force=true", err))
		}
		return &reply[stockResult]{result}, err
	}
}

func (s *server) readStockList(ctx context.Context, action stockAction, in *stockInput, req *stockRequest, lines *LineCounts) (*stock.List, error) {
	in.placeColumn = in.PlaceColumn
	entries, err := in.entries(req, &req.Codes)
	if err != nil {
		return nil, err
	}
	list := new(stock.List)
	if action == removeCodes {
		_, err = s.accounts(ctx, req.Account)
	} else if list.Account, err = s.accountForNewCodes(ctx, req.Account); err == nil {
		err = cmp.Or(nameThePlace(list, req.Place, in.PlaceColumn), s.checkBacklog(ctx, queue.AddOptions{Account: list.Account}))
	}
	if err != nil {
		return nil, err
	}
	for entry, err := range (history.Speller{Pool: s.Pool, KeepStored: action == removeCodes}).Entries(ctx, entries) {
		switch {
		case err != nil:
			return nil, err
		case action == removeCodes && entry.Err == nil:
			list.Remove(entry.Code.CIS)
		default:
			entry = list.PutEntry(entry, req.Place)
		}
		lines.count(entry)
	}
	if lines.finish(in.notes); lines.Read == 0 && action != loadCodes {
		return nil, errNoCodes
	}
	return list, nil
}

func nameThePlace(list *stock.List, place string, column int) error {
	if (place == "") == (column == 0) {
		return huma.Error422UnprocessableEntity("give either place or place_column")
	} else if place == "" {
		return nil
	}
	return invalid("place is wrong:", list.Name(place))
}
