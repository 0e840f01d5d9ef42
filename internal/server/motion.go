package server

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/known"
	"sverka/internal/server/apikey"
	"sverka/internal/usecase"
)

func (s *server) motionRoutes() {
	route(s, apikey.Write, huma.Operation{
		OperationID: "stockAccepted",
		Method:      http.MethodPost,
		Path:        "/v1/checks/{id}/stock",
		Summary:     "Receive a check's goods into a place",
		Description: "Those are the codes that by the newest answers are neither bad nor unknown. Once the check has scans, " +
			"they must be scanned too, and repeating the request brings the place in line with the scans.",
	}, s.receive)
	route(s, apikey.Write, huma.Operation{
		OperationID: "ship",
		Method:      http.MethodPost,
		Path:        "/v1/checks/{id}/ship",
		Summary:     "Ship the goods of a check that was started with from",
		Description: "The check is judged again first. If a line is then bad or unknown, the reply is 409 and nothing changes.",
	}, s.ship)
}

type placeRequest struct {
	Place   string `json:"place"`
	Account string `json:"account,omitempty" doc:"The company whose place it is; by default the one that has such a place, or else the check's"`
}

type receiveInput struct {
	CheckPath
	Body placeRequest
}

type movedResult struct {
	usecase.Moved
	Rejections []rejection `json:"rejections,omitempty" doc:"The first 1000 codes that stay with another account"`
}

func replyOfMoved(moved usecase.Moved, err error) (*reply[movedResult], error) {
	var lines LineCounts
	for _, line := range moved.Rejected {
		lines.reject(line)
	}
	return replyOf(movedResult{moved, lines.Rejections}, err)
}

func (s *server) receive(ctx context.Context, key *apikey.Key, in *receiveInput) (*reply[movedResult], error) {
	found, err := s.findCheck(ctx, key, in.CheckPath)
	if err != nil {
		return nil, err
	}
	place, err := s.cases.PlaceForCheck(ctx, key.Caller(), found, known.PlaceID(in.Body))
	if err != nil {
		return nil, err
	}
	return replyOfMoved(s.cases.Receive(ctx, key.Caller(), s.desk, in.ID, place))
}

// ShipOptions are in the JSON body, or else in the query.
type ShipOptions struct {
	Force bool `json:"force,omitempty" query:"force" doc:"Ship all the codes, whatever their verdicts"`
}

type shipInput struct {
	CheckPath
	ShipOptions
	Body *ShipOptions
}

func (s *server) ship(ctx context.Context, key *apikey.Key, in *shipInput) (*reply[movedResult], error) {
	found, err := s.findCheck(ctx, key, in.CheckPath)
	if err != nil {
		return nil, err
	}
	force := in.Force || in.Body != nil && in.Body.Force
	return replyOfMoved(s.cases.Ship(ctx, key.Caller(), s.desk, found, force, true))
}
