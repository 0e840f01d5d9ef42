package server

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/check/receipt"
	"sverka/internal/server/apikey"
)

func (s *server) scanRoutes() {
	route(s, apikey.Write, huma.Operation{
		OperationID: "addScans",
		Method:      http.MethodPost,
		Path:        "/v1/checks/{id}/scans",
		Summary:     "Match more scans against a check's document",
		Description: "From the first scan on, what was not scanned is missing. " +
			"An unreadable scan is answered, and not kept. A request may be repeated.",
		RequestBody: uploadOf[codesRequest](s),
	}, s.addScans)
	route(s, apikey.Write, huma.Operation{
		OperationID: "undoScans",
		Method:      http.MethodPost,
		Path:        "/v1/checks/{id}/scans/undo",
		Summary:     "Take scans back",
		RequestBody: uploadOf[codesRequest](s),
	}, s.undoScans)
	route(s, apikey.Read, huma.Operation{
		OperationID: "readScans",
		Method:      http.MethodGet,
		Path:        "/v1/checks/{id}/scans",
		Summary:     "How far the scanning of a delivery has come",
	}, s.readScans)
}

type scansInput struct {
	CheckPath
	Upload
}

func (s *server) addScans(ctx context.Context, key *apikey.Key, in *scansInput) (*reply[*receipt.Receiving], error) {
	entries, release, err := s.openScans(ctx, key, in)
	if err != nil {
		return nil, err
	}
	defer release()
	return replyOf(s.desk.Scan(ctx, in.ID, entries))
}

func (s *server) undoScans(ctx context.Context, key *apikey.Key, in *scansInput) (*reply[*receipt.Receiving], error) {
	entries, release, err := s.openScans(ctx, key, in)
	if err != nil {
		return nil, err
	}
	defer release()
	return replyOf(s.desk.Undo(ctx, in.ID, notEmpty(entries)))
}

// openScans returns the request's lines as Upload.open does, if the key may use the check.
func (s *server) openScans(ctx context.Context, key *apikey.Key, in *scansInput) (_ entrySeq, release func(), err error) {
	if _, err := s.findCheck(ctx, key, in.CheckPath); err != nil {
		return nil, nil, err
	}
	in.everyText = true
	return in.openCodes(s.uploads)
}

func (s *server) readScans(ctx context.Context, key *apikey.Key, in *readCheckInput) (*reply[*receipt.Receiving], error) {
	waiting, endWait, err := s.beginWait(ctx, in.WaitParam)
	if err != nil {
		return nil, err
	}
	defer endWait()
	if _, err := s.findCheck(ctx, key, in.CheckPath); err != nil {
		return nil, err
	}
	return replyOf(s.desk.Receiving(ctx, waiting, in.ID))
}
