package server

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/check"
	"sverka/internal/check/receipt"
	"sverka/internal/document"
	"sverka/internal/postgres"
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
		RequestBody: uploadOf[scansRequest](s),
	}, s.addScans)
	route(s, apikey.Write, huma.Operation{
		OperationID: "undoScans",
		Method:      http.MethodPost,
		Path:        "/v1/checks/{id}/scans/undo",
		Summary:     "Take scans back",
		RequestBody: uploadOf[undoRequest](s),
	}, s.undoScans)
	route(s, apikey.Write, huma.Operation{
		OperationID: "setScansAside",
		Method:      http.MethodPost,
		Path:        "/v1/checks/{id}/scans/aside",
		Summary:     "Take refused codes off the list of refusals",
		Description: "They keep their scans and their verdicts. A new scan of one puts it back on the list.",
		RequestBody: uploadOf[codesRequest](s),
	}, s.setScansAside)
	route(s, apikey.Read, huma.Operation{
		OperationID: "listOtherReceipts",
		Method:      http.MethodGet,
		Path:        "/v1/checks/{id}/others",
		Summary:     "The other checks in which the same document is being scanned",
	}, s.listOthers)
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

type scansRequest struct {
	Codes codeList `json:"codes" maxItems:"100000" nullable:"false"`
	IDs   []string `json:"ids,omitempty" maxItems:"100000" doc:"A new id for each of the scans. A scan whose id has come before changes nothing"`
}

type undoRequest struct {
	Codes codeList `json:"codes,omitempty" maxItems:"100000" doc:"All scans of these codes are taken back"`
	IDs   []string `json:"ids,omitempty" maxItems:"100000" doc:"In place of codes: only these scans are taken back"`
}

type scansReply = reply[*receipt.Receiving]

func (s *server) addScans(ctx context.Context, key *apikey.Key, in *scansInput) (*scansReply, error) {
	var body scansRequest
	entries, release, err := s.openScans(ctx, key, in, &body, &body.Codes)
	if err != nil {
		return nil, err
	}
	defer release()
	if body.IDs != nil && len(body.IDs) != len(body.Codes) {
		return nil, receipt.ErrScanIDs
	}
	return replyOf(s.desk.Scan(ctx, in.ID, receipt.Sender{Name: key.Name, IDs: body.IDs}, entries))
}

func (s *server) undoScans(ctx context.Context, key *apikey.Key, in *scansInput) (*scansReply, error) {
	var body undoRequest
	entries, release, err := s.openScans(ctx, key, in, &body, &body.Codes)
	if err != nil {
		return nil, err
	}
	defer release()
	switch {
	case len(body.IDs) == 0:
		return replyOf(s.desk.Undo(ctx, in.ID, notEmpty(entries)))
	case len(body.Codes) > 0:
		return nil, huma.Error422UnprocessableEntity("give either codes or ids")
	}
	return replyOf(s.desk.UndoByID(ctx, in.ID, body.IDs))
}

func (s *server) setScansAside(ctx context.Context, key *apikey.Key, in *scansInput) (*scansReply, error) {
	var body codesRequest
	entries, release, err := s.openScans(ctx, key, in, &body, &body.Codes)
	if err != nil {
		return nil, err
	}
	defer release()
	return replyOf(s.desk.SetAside(ctx, in.ID, notEmpty(entries)))
}

// openScans returns the request's lines as Upload.open does, if the key may use the check.
func (s *server) openScans(
	ctx context.Context, key *apikey.Key, in *scansInput, body any, list *codeList,
) (_ entrySeq, release func(), err error) {
	if _, err := s.findCheck(ctx, key, in.CheckPath); err != nil {
		return nil, nil, err
	}
	in.everyText = true
	return in.open(s.uploads, body, list)
}

type readScansInput struct {
	CheckPath
	WaitParam
	Quick bool `query:"quick" doc:"Do not compare the lines with the newest answers, and do not wait. For following the scans of others"`
}

func (s *server) readScans(ctx context.Context, key *apikey.Key, in *readScansInput) (*scansReply, error) {
	waiting, endWait, err := s.beginWait(ctx, in.WaitParam)
	if err != nil {
		return nil, err
	}
	defer endWait()
	if _, err := s.findCheck(ctx, key, in.CheckPath); err != nil {
		return nil, err
	}
	var result *receipt.Receiving
	if in.Quick {
		result, err = s.desk.Glance(ctx, in.ID)
	} else {
		result, err = s.desk.Receiving(ctx, waiting, in.ID)
	}
	if err != nil {
		return nil, err
	}
	err = postgres.Transact(ctx, s.Pool, func(tx *postgres.Tx) error {
		documents, err := document.Read(ctx, tx, []string{in.ID})
		if d := documents[in.ID]; key.Within().Has(d.Account) {
			result.Place, result.MovedAt = d.Place, d.MovedAt
		}
		return err
	})
	return replyOf(result, err)
}

func (s *server) listOthers(ctx context.Context, key *apikey.Key, in *CheckPath) (*reply[list[*check.Check]], error) {
	if _, err := s.findCheck(ctx, key, *in); err != nil {
		return nil, err
	}
	return listOf(s.desk.Others(ctx, in.ID, key.Within()))
}
