package server

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/calendar"
	"sverka/internal/message"
	"sverka/internal/reconcile"
	"sverka/internal/report"
	"sverka/internal/server/apikey"
	"sverka/internal/stock"
)

// maxReviewTime is how long a request helps with the queued reviews. The daemon's loop does the rest.
const maxReviewTime = 20 * time.Second

func (s *server) discrepancyRoutes() {
	route(s, apikey.Read, huma.Operation{
		OperationID: "listDiscrepancies", Method: http.MethodGet, Path: "/v1/discrepancies", Summary: "Where the stock and the registry disagree, 1000 at a time",
	}, s.listDiscrepancies)
	route(s, apikey.Read, huma.Operation{
		OperationID: "reportDiscrepancies", Method: http.MethodGet, Path: "/v1/discrepancies/report", Summary: "The report of the discrepancies",
		Responses: reportResponse(),
	}, s.reportDiscrepancies)
	route(s, apikey.Write, huma.Operation{
		OperationID: "acceptDiscrepancies", Method: http.MethodPost, Path: "/v1/discrepancies/accept", Summary: "Set known discrepancies aside, until their state changes",
		RequestBody: uploadOf[acceptRequest](s),
	}, s.acceptDiscrepancies)
}

// DiscrepancyScope is the part of a request that says whose discrepancies it is about, and of which reasons.
type DiscrepancyScope struct {
	AccountParam
	Reason string `json:"reason,omitempty" query:"reason" doc:"One reason, or several with commas between them; by default all"`
}

// DiscrepancyFilter is the part of a request that chooses discrepancies.
type DiscrepancyFilter struct {
	DiscrepancyScope
	Place     string `query:"place"`
	OlderThan string `query:"older_than" example:"3d" doc:"Only those that have been open for so long"`
	Accepted  bool   `query:"accepted" doc:"Also the accepted ones"`
}

// filter also brings the discrepancies up to date.
func (s *server) filter(ctx context.Context, in DiscrepancyFilter) (f reconcile.Filter, err error) {
	if f.Accounts, err = s.accounts(ctx, in.Account); err != nil {
		return f, err
	} else if _, err := s.TaxNumbers(); err != nil {
		return f, newProblem(http.StatusConflict, message.New("needs_tax_number", "%w", err))
	}
	var reasonErr, ageErr error
	f.Reasons, reasonErr = reconcile.ParseReasons([]string{in.Reason})
	f.OlderThan, ageErr = calendar.ParseAge(in.OlderThan)
	if err := cmp.Or(invalid("reason", reasonErr), invalid("older_than", ageErr)); err != nil {
		return f, err
	}
	if f.Place, err = stock.StoredName(ctx, s.Pool, in.Place); err != nil {
		return f, err
	}
	f.Accepted = in.Accepted
	reviewing, cancel := context.WithTimeout(ctx, maxReviewTime)
	defer cancel()
	if _, err = (reconcile.Reviewer{Pool: s.Pool}).CatchUp(reviewing, reconcile.Always); err != nil && reviewing.Err() != nil {
		err = retryAfter(busyRetryAfter, newProblem(http.StatusServiceUnavailable,
			message.New("reviewing", "many codes are being reviewed, so the list would be incomplete: try again shortly")))
	}
	return f, err
}

type discrepanciesInput struct {
	DiscrepancyFilter
	Next string `query:"next" doc:"The value of next in the previous page"`
}

type discrepancyPage struct {
	Items   []reconcile.Discrepancy `json:"items" nullable:"false" doc:"By place, reason and code"`
	Next    *string                 `json:"next"`
	Summary *reconcile.Summary      `json:"summary,omitempty" doc:"On the first page"`
}

func (s *server) listDiscrepancies(ctx context.Context, in *discrepanciesInput) (*reply[discrepancyPage], error) {
	var after reconcile.Cursor
	if text, _ := base64.RawURLEncoding.DecodeString(in.Next); in.Next != "" && (json.Unmarshal(text, &after) != nil || strings.Contains(string(text), `\u0000`)) {
		return nil, huma.Error422UnprocessableEntity("next must be a value that the previous page gave")
	}
	f, err := s.filter(ctx, in.DiscrepancyFilter)
	if err != nil {
		return nil, err
	}
	var page discrepancyPage
	err = reconcile.Read(ctx, s.Pool, f, func(v *reconcile.View) error {
		items, next, err := v.Page(ctx, after)
		if page.Items = append([]reconcile.Discrepancy{}, items...); next != nil {
			text, _ := json.Marshal(next)
			page.Next = new(base64.RawURLEncoding.EncodeToString(text))
		}
		if err != nil || in.Next != "" {
			return err
		}
		summary, err := v.Summary(ctx)
		page.Summary = &summary
		return err
	})
	return &reply[discrepancyPage]{page}, err
}

type discrepancyReportInput struct {
	DiscrepancyFilter
	ReportParams
}

func (s *server) reportDiscrepancies(ctx context.Context, in *discrepancyReportInput) (*download, error) {
	f, err := s.filter(ctx, in.DiscrepancyFilter)
	if err != nil {
		return nil, err
	}
	return s.download(ctx, "discrepancies-"+time.Now().In(s.Status.Timezone).Format(time.DateOnly), in.ReportParams, func(w io.Writer, opts report.Options) error {
		return reconcile.Read(ctx, s.Pool, f, func(v *reconcile.View) error {
			summary, err := v.Summary(ctx)
			if err != nil {
				return err
			}
			return report.Discrepancies(ctx, w, v, summary, opts)
		})
	})
}

// AcceptOptions are in the JSON body, or else in the query.
type AcceptOptions struct {
	DiscrepancyScope
	Note string `json:"note,omitempty" query:"note" doc:"Why they are accepted; required"`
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

func (s *server) acceptDiscrepancies(ctx context.Context, in *acceptInput) (*reply[acceptResult], error) {
	release, err := in.acquire(s.uploads)
	if err != nil {
		return nil, err
	}
	defer release()
	req := acceptRequest{AcceptOptions: in.AcceptOptions}
	entries, err := in.entries(&req, &req.Codes)
	if err != nil {
		return nil, err
	}
	f, err := s.filter(ctx, DiscrepancyFilter{DiscrepancyScope: req.DiscrepancyScope})
	if err = cmp.Or(err, invalid("note", reconcile.ValidateNote(req.Note))); err != nil {
		return nil, err
	}
	var result acceptResult
	codes, err := result.collect(entries, &in.Upload)
	if err != nil {
		return nil, err
	}
	result.Accepted, err = reconcile.Accept(ctx, s.Pool, codes, f, caller(ctx).Name+" over HTTP", req.Note)
	return &reply[acceptResult]{result}, err
}
