package server

import (
	"context"
	"time"

	"sverka/internal/reconcile"
	"sverka/internal/server/apikey"
	"sverka/internal/usecase"
)

// AcceptOptions are in the JSON body, or else in the query.
type AcceptOptions struct {
	DiscrepancyScope
	Note  string    `json:"note,omitempty" query:"note" doc:"Why they are accepted; required"`
	Until time.Time `json:"until,omitzero" query:"until" doc:"When the acceptance ends at the latest"`
}

type acceptRequest struct {
	Codes codeList `json:"codes" maxItems:"100000" nullable:"false"`
	AcceptOptions
}

type acceptInput struct {
	AcceptOptions
	Upload
}

type acceptResult struct {
	LineCounts
	reconcile.Accepted
}

func (s *server) acceptDiscrepancies(ctx context.Context, key *apikey.Key, in *acceptInput) (*reply[acceptResult], error) {
	body := acceptRequest{AcceptOptions: in.AcceptOptions}
	entries, release, err := in.open(s.uploads, &body, &body.Codes)
	if err != nil {
		return nil, err
	}
	defer release()
	var result acceptResult
	result.Accepted, err = s.cases.Accept(ctx, key.Caller(), usecase.AcceptRequest{
		Codes:   result.inOneChunk(entries, &in.Upload),
		Account: body.Account,
		Reasons: []string{body.Reason},
		Note:    body.Note,
		Until:   body.Until,
	})
	return replyOf(result, err)
}

type reopenRequest struct {
	Codes codeList `json:"codes" maxItems:"100000" nullable:"false"`
	DiscrepancyScope
}

type reopenInput struct {
	DiscrepancyScope
	Upload
}

type reopenResult struct {
	LineCounts
	reconcile.Reopened
}

func (s *server) reopenDiscrepancies(ctx context.Context, key *apikey.Key, in *reopenInput) (*reply[reopenResult], error) {
	body := reopenRequest{DiscrepancyScope: in.DiscrepancyScope}
	entries, release, err := in.open(s.uploads, &body, &body.Codes)
	if err != nil {
		return nil, err
	}
	defer release()
	var result reopenResult
	result.Reopened, err = s.cases.Reopen(ctx, key.Caller(), usecase.AcceptRequest{
		Codes:   result.inOneChunk(entries, &in.Upload),
		Account: body.Account,
		Reasons: []string{body.Reason},
	})
	return replyOf(result, err)
}
