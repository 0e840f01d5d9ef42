package server

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/code/rules"
	"sverka/internal/message"
	"sverka/internal/reconcile"
	"sverka/internal/report"
	"sverka/internal/server/apikey"
	"sverka/internal/usecase"
)

// maxReviewTime is how long a request helps with the queued reviews. The daemon's loop does the rest.
const maxReviewTime = 20 * time.Second

func (s *server) discrepancyRoutes() {
	route(s, apikey.Read, huma.Operation{
		OperationID: "listDiscrepancies",
		Method:      http.MethodGet,
		Path:        "/v1/discrepancies",
		Summary:     "Where the stock and the registry disagree, 1000 at a time",
	}, s.listDiscrepancies)
	route(s, apikey.Read, huma.Operation{
		OperationID: "reportDiscrepancies",
		Method:      http.MethodGet,
		Path:        "/v1/discrepancies/report",
		Summary:     "The report of the discrepancies",
		Responses:   reportResponse(),
	}, s.reportDiscrepancies)
	route(s, apikey.Write, huma.Operation{
		OperationID: "acceptDiscrepancies",
		Method:      http.MethodPost,
		Path:        "/v1/discrepancies/accept",
		Summary:     "Set known discrepancies aside, until their state or place changes",
		RequestBody: uploadOf[acceptRequest](s),
	}, s.acceptDiscrepancies)
	route(s, apikey.Write, huma.Operation{
		OperationID: "reopenDiscrepancies",
		Method:      http.MethodPost,
		Path:        "/v1/discrepancies/reopen",
		Summary:     "Take acceptances back",
		RequestBody: uploadOf[reopenRequest](s),
	}, s.reopenDiscrepancies)
}

// DiscrepancyScope is the part of a request that chooses discrepancies by account and by reason.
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

// query returns the filter as the use case takes it.
func (f DiscrepancyFilter) query() usecase.DiscrepancyQuery {
	return usecase.DiscrepancyQuery{
		Account:   f.Account,
		Place:     f.Place,
		Reasons:   []string{f.Reason},
		OlderThan: f.OlderThan,
		Accepted:  f.Accepted,
	}
}

// review brings the discrepancies up to date, or returns a 503 if that takes too long.
func (s *server) review(ctx context.Context, depth reconcile.Depth) error {
	reviewing, cancel := context.WithTimeout(ctx, maxReviewTime)
	defer cancel()
	_, err := reconcile.Reviewer{Pool: s.Pool}.CatchUp(reviewing, depth)
	if err != nil && reviewing.Err() != nil {
		if depth == reconcile.Changes {
			return nil // Goods that are being moved do not wait for a long queue.
		}
		busy := message.New("reviewing", "many codes are being reviewed, so the list would be incomplete: try again shortly")
		return retryAfter(busyRetryAfter, newProblem(http.StatusServiceUnavailable, busy))
	}
	return err
}

type discrepanciesInput struct {
	DiscrepancyFilter
	Paging
}

type discrepancyPage struct {
	Items    []reconcile.Discrepancy `json:"items" nullable:"false" doc:"By place, reason and code"`
	Next     *string                 `json:"next"`
	Summary  *reconcile.Summary      `json:"summary,omitempty" doc:"On the first page"`
	ByReason []reasonTotal           `json:"by_reason,omitzero" required:"false" nullable:"false" doc:"On the first page: the open ones of all places, the worst reason first"`
}

type reasonTotal struct {
	Reason rules.Reason `json:"reason"`
	Alarm  bool         `json:"alarm" doc:"False for a notice"`
	Open   int          `json:"open"`
	Oldest *time.Time   `json:"oldest"`
}

func totalsByReason(summary reconcile.Summary) []reasonTotal {
	totals := []reasonTotal{}
	for _, sum := range summary.ByReason() {
		totals = append(totals, reasonTotal{sum.Reason, sum.Reason.IsAlarm(), sum.Open, sum.Oldest})
	}
	return totals
}

func (s *server) listDiscrepancies(ctx context.Context, key *apikey.Key, in *discrepanciesInput) (*reply[discrepancyPage], error) {
	var after reconcile.Cursor
	if err := in.startKey(&after.Place, &after.Reason, &after.CIS); err != nil {
		return nil, err
	}
	var page discrepancyPage
	err := s.cases.Reconcile(ctx, key.Caller(), in.query(), func(v *reconcile.View) error {
		items, next, err := v.Page(ctx, after)
		if err != nil {
			return err
		}
		page.Items = orEmpty(items)
		if next != nil {
			page.Next = nextKey(next.Place, next.Reason, next.CIS)
		}
		if in.Next != "" {
			return nil
		}
		summary, err := v.Summary(ctx)
		page.Summary, page.ByReason = &summary, totalsByReason(summary)
		return err
	})
	return replyOf(page, err)
}

type discrepancyReportInput struct {
	DiscrepancyFilter
	ReportParams
}

func (s *server) reportDiscrepancies(ctx context.Context, key *apikey.Key, in *discrepancyReportInput) (*download, error) {
	name := "discrepancies-" + time.Now().In(s.Status.Timezone).Format(time.DateOnly)
	return s.download(ctx, name, in.ReportParams, func(w io.Writer, opts report.Options) error {
		return s.cases.Reconcile(ctx, key.Caller(), in.query(), func(v *reconcile.View) error {
			summary, err := v.Summary(ctx)
			if err != nil {
				return err
			}
			return report.Discrepancies(ctx, w, v, summary, opts)
		})
	})
}
