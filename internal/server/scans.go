package server

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/check"
	"sverka/internal/server/apikey"
	"sverka/internal/stock"
)

func (s *server) scanRoutes() {
	route(s, apikey.Write, huma.Operation{
		OperationID: "addScans", Method: http.MethodPost, Path: "/v1/checks/{id}/scans", Summary: "Match more scans against a check's document",
		Description: "From the first scan on, what was not scanned is missing. An unreadable scan is answered, and not kept. A request may be repeated.",
		RequestBody: uploadOf[codesRequest](s),
	}, s.addScans)
	route(s, apikey.Write, huma.Operation{
		OperationID: "undoScans", Method: http.MethodPost, Path: "/v1/checks/{id}/scans/undo", Summary: "Take scans back",
		RequestBody: uploadOf[codesRequest](s),
	}, s.undoScans)
	route(s, apikey.Read, huma.Operation{
		OperationID: "readScans", Method: http.MethodGet, Path: "/v1/checks/{id}/scans", Summary: "How far the scanning of a delivery has come",
	}, s.readScans)
	route(s, apikey.Write, huma.Operation{
		OperationID: "stockAccepted", Method: http.MethodPost, Path: "/v1/checks/{id}/stock", Summary: "Put a delivery's accepted codes in a place",
		Description: "Those are the document's codes that were scanned, and are neither bad nor unknown.",
	}, s.stockAccepted)
}

type scansInput struct {
	CheckPath
	Upload
}

func (s *server) addScans(ctx context.Context, in *scansInput) (*reply[*check.Receiving], error) {
	return s.withScans(ctx, in, func(entries entrySeq) (*check.Receiving, error) {
		return s.Checks.Scan(ctx, in.ID, entries, check.ScanOptions{})
	})
}

func (s *server) undoScans(ctx context.Context, in *scansInput) (*reply[*check.Receiving], error) {
	return s.withScans(ctx, in, func(entries entrySeq) (*check.Receiving, error) {
		codes, err := new(LineCounts).collect(entries, &in.Upload)
		if err != nil {
			return nil, err
		}
		return s.Checks.Undo(ctx, in.ID, codes)
	})
}

// withScans passes the request's lines to change, if the caller may use the check.
func (s *server) withScans(ctx context.Context, in *scansInput, change func(entrySeq) (*check.Receiving, error)) (*reply[*check.Receiving], error) {
	if _, err := s.callersCheck(ctx, in.CheckPath); err != nil {
		return nil, err
	}
	entries, release, err := in.onlyCodes(s.uploads)
	if err != nil {
		return nil, err
	}
	defer release()
	receiving, err := change(entries)
	return &reply[*check.Receiving]{receiving}, err
}

func (s *server) readScans(ctx context.Context, in *readCheckInput) (*reply[*check.Receiving], error) {
	if _, err := s.readCheck(ctx, in); err != nil {
		return nil, err
	}
	receiving, err := s.Checks.Receiving(ctx, in.ID)
	return &reply[*check.Receiving]{receiving}, err
}

type placeRequest struct {
	Place string `json:"place"`
}

type stockAcceptedInput struct {
	CheckPath
	Body placeRequest
}

func (s *server) stockAccepted(ctx context.Context, in *stockAcceptedInput) (*reply[stock.Result], error) {
	found, err := s.callersCheck(ctx, in.CheckPath)
	if err != nil {
		return nil, err
	}
	codes, err := s.Checks.Accepted(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	list := &stock.List{Account: found.Account}
	if err := invalid("place is wrong:", list.Name(in.Body.Place)); err != nil {
		return nil, err
	}
	for _, code := range codes {
		_ = list.Put(code, in.Body.Place) // The name is valid.
	}
	result, err := stock.Change{List: list, Within: caller(ctx).Accounts}.Apply(ctx, s.Accounts, nil)
	return &reply[stock.Result]{result}, err
}
