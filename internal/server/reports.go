package server

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/report"
	"sverka/internal/report/words"
	"sverka/internal/server/apikey"
)

func (s *server) reportRoutes() {
	route(s, apikey.Read, huma.Operation{
		OperationID: "reportCheck",
		Method:      http.MethodGet,
		Path:        "/v1/checks/{id}/report",
		Summary:     "The report of a check that is done",
		Responses:   reportResponse(),
	}, s.reportCheck)
	route(s, apikey.Read, huma.Operation{
		OperationID: "reportChanges",
		Method:      http.MethodGet,
		Path:        "/v1/report",
		Summary:     "The report of a day's changes",
		Responses:   reportResponse(),
	}, s.reportChanges)
}

// ReportParams is the part of a request that chooses its report's format and language.
type ReportParams struct {
	Format report.Format `query:"format" enum:"xlsx,csv" default:"xlsx"`
	Lang   words.Lang    `query:"lang" enum:"en,ru" default:"en"`
}

type download struct {
	Disposition string `header:"Content-Disposition"`
	Body        func(huma.Context)
}

var mediaTypes = map[report.Format]string{
	report.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	report.CSV:  "text/csv; charset=utf-8",
}

func reportResponse() map[string]*huma.Response {
	return okResponse(map[string]*huma.Schema{
		mediaTypes[report.XLSX]: {Type: huma.TypeString, Format: "binary"},
		"text/csv":              {Type: huma.TypeString},
	})
}

// download waits for a report slot, and returns what fill writes as a file. The name has no extension.
func (s *server) download(
	ctx context.Context, name string, form ReportParams, fill func(io.Writer, report.Options) error,
) (*download, error) {
	release, err := s.reports.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	opts := report.Options{Format: form.Format, Lang: form.Lang, Zone: s.Status.Timezone, Simulated: s.Simulated}
	body, err := spooled(mediaTypes[form.Format], func(w io.Writer) error { return fill(w, opts) })
	if err != nil {
		return nil, err
	}
	return &download{Disposition: fmt.Sprintf(`attachment; filename="%s.%s"`, name, form.Format), Body: body}, nil
}

type checkReportInput struct {
	CheckPath
	ReportParams
	ItemFilter
	Differences bool `query:"differences" doc:"Only the bad and unknown codes, for the other side"`
}

func (s *server) reportCheck(ctx context.Context, key *apikey.Key, in *checkReportInput) (*download, error) {
	found, err := s.finishedCheck(ctx, key, in.CheckPath)
	if err != nil {
		return nil, err
	}
	name := "check-" + found.CreatedAt.In(s.Status.Timezone).Format("2006-01-02-150405")
	return s.download(ctx, name, in.ReportParams, func(w io.Writer, opts report.Options) error {
		opts.Differences = in.Differences
		opts.Only = in.filter()
		return report.Check(ctx, w, s.Checks, found, opts)
	})
}

type changesReportInput struct {
	Day string `query:"day" format:"date" doc:"Today by default, in recheck.timezone"`
	AccountParam
	ReportParams
}

func (s *server) reportChanges(ctx context.Context, key *apikey.Key, in *changesReportInput) (*download, error) {
	date := cmp.Or(in.Day, time.Now().In(s.Status.Timezone).Format(time.DateOnly))
	day, err := parseDay("day", date, s.Status.Timezone)
	if err != nil {
		return nil, err
	}
	return s.download(ctx, "changes-"+date, in.ReportParams, func(w io.Writer, opts report.Options) error {
		_, err := s.cases.ReportChanges(ctx, key.Caller(), in.Account, day, w, opts)
		return err
	})
}

// parseDay returns the start of the day that a parameter names.
func parseDay(parameter, date string, zone *time.Location) (time.Time, error) {
	day, err := time.ParseInLocation(time.DateOnly, date, zone)
	if err != nil {
		return day, huma.Error422UnprocessableEntity(parameter + " must be a date such as 2026-12-25")
	}
	return day, nil
}
