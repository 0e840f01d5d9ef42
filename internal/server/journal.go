package server

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/code/rules"
	"sverka/internal/document"
	"sverka/internal/reconcile"
	"sverka/internal/server/apikey"
	"sverka/internal/usecase"
)

func (s *server) journalRoutes() {
	route(s, apikey.Read, huma.Operation{
		OperationID: "listDocuments",
		Method:      http.MethodGet,
		Path:        "/v1/documents",
		Summary:     "The journal of documents, the newest first, with sums by supplier",
	}, s.listDocuments)
	route(s, apikey.Read, huma.Operation{
		OperationID: "countAlarmsByDay",
		Method:      http.MethodGet,
		Path:        "/v1/discrepancies/days",
		Summary:     "The open alarms by day and reason, the oldest day first",
		Description: "The days are those of recheck.timezone. A notice counts only if reason names it.",
	}, s.countAlarmsByDay)
}

type documentsInput struct {
	AccountParam
	Direction document.Direction `query:"direction" enum:"in,out,transfer"`
	Party     string             `query:"party" pattern:"^[0-9]*$" patternDescription:"a tax number" doc:"The tax number of the seller or of the buyer"`
	Number    string             `query:"number" doc:"The document's number, or a list's ref"`
	Verdict   verdictParam       `query:"verdict"`
	From      string             `query:"from" format:"date" doc:"The first day of the checks, in recheck.timezone"`
	To        string             `query:"to" format:"date" doc:"The last day of the checks"`
	Limit     int                `query:"limit" minimum:"1" maximum:"1000" default:"100"`
	Paging
}

type documentPage struct {
	Items     []document.Document `json:"items" nullable:"false" doc:"One for each check of a document"`
	Next      *string             `json:"next"`
	Suppliers []document.Supplier `json:"suppliers,omitzero" required:"false" nullable:"false" doc:"On the first page: the sums of all the chosen documents whose seller is not ours, the most bad codes first. Each document counts once, by its first check"`
}

func (s *server) listDocuments(ctx context.Context, key *apikey.Key, in *documentsInput) (*reply[documentPage], error) {
	after, err := in.cursor()
	if err != nil {
		return nil, err
	}
	filter, err := in.filter(s.Status.Timezone)
	if err != nil {
		return nil, err
	}
	if filter.Accounts, err = key.Caller().Scope(ctx, s.Accounts, in.Account); err != nil {
		return nil, err
	}
	items, next, err := document.List(ctx, s.Pool, filter, after, in.Limit)
	if err != nil {
		return nil, err
	}
	page := documentPage{Items: orEmpty(items)}
	if next != nil {
		page.Next = nextKey(strconv.FormatInt(next.CheckedAt.UnixMicro(), 10), next.ID)
	}
	if in.Next == "" {
		page.Suppliers, err = document.SumBySupplier(ctx, s.Pool, filter)
		page.Suppliers = orEmpty(page.Suppliers)
	}
	return replyOf(page, err)
}

func (in *documentsInput) cursor() (after document.Cursor, err error) {
	var text string
	if err := in.startKey(&text, &after.ID); err != nil || in.Next == "" {
		return after, err
	}
	microseconds, err := strconv.ParseUint(text, 10, 58) // That many bits reach the year 9999, and PostgreSQL takes them all.
	if err != nil {
		return after, errBadNext
	}
	after.CheckedAt = time.UnixMicro(int64(microseconds))
	return after, nil
}

// filter leaves out the accounts.
func (in *documentsInput) filter(zone *time.Location) (f document.Filter, err error) {
	f = document.Filter{Direction: in.Direction, Party: in.Party, Number: in.Number, Verdict: rules.Verdict(in.Verdict)}
	if !isStorable(in.Number) {
		return f, huma.Error422UnprocessableEntity("number must be text in UTF-8")
	}
	if in.From != "" {
		if f.Since, err = parseDay("from", in.From, zone); err != nil {
			return f, err
		}
	}
	if in.To != "" {
		f.Until, err = parseDay("to", in.To, zone)
		f.Until = f.Until.AddDate(0, 0, 1)
	}
	return f, err
}

type daysInput struct {
	DiscrepancyScope
	Place string `query:"place"`
	Days  int    `query:"days" minimum:"1" maximum:"1000" default:"30" doc:"How many, of which today is the last"`
}

func (s *server) countAlarmsByDay(ctx context.Context, key *apikey.Key, in *daysInput) (*reply[list[reconcile.Day]], error) {
	var days []reconcile.Day
	query := usecase.DiscrepancyQuery{Account: in.Account, Place: in.Place, Reasons: []string{in.Reason}}
	err := s.cases.Reconcile(ctx, key.Caller(), query, func(v *reconcile.View) (err error) {
		days, err = v.Days(ctx, in.Days, s.Status.Timezone)
		return err
	})
	return listOf(days, err)
}
