package report

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"sverka/internal/check"
	"sverka/internal/files"
	"sverka/internal/postgres"
	"sverka/internal/report/words"
	"sverka/internal/roster"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// The first two codes start like formulas, and Excel would round the third.
var codes = []string{"-BOX-2026-000000001", "'=BOX-2026-000000002", "00146099900000000019"}

var languages = []words.Lang{words.English, words.Russian}

// readCodes reads a report as add or check would, and returns its codes in sorted order.
func readCodes(t *testing.T, report []byte) string {
	t.Helper()
	var got []string
	for entry, err := range files.Read(t.Context(), bytes.NewReader(report), files.Options{}) {
		pgtest.Must(t, err)
		pgtest.Must(t, entry.Err)
		got = append(got, entry.Code.CIS)
	}
	return sorted(got)
}

func sorted(list []string) string { return fmt.Sprint(slices.Sorted(slices.Values(list))) }

// firstColumns returns the first n columns of a CSV report, a row per line.
func firstColumns(t *testing.T, report []byte, n int) (text string) {
	t.Helper()
	reader := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(report, []byte("\ufeff"))))
	reader.Comma = ';'
	rows, err := reader.ReadAll()
	pgtest.Must(t, err)
	for _, row := range rows {
		text += strings.Join(row[:n], "|") + "\n"
	}
	return text
}

func TestTheReportOfACheck(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	pool := pgtest.New(t)
	statuses := map[string]string{codes[0]: "INTRODUCED", codes[1]: "NEW_STATUS", codes[2]: "RETIRED"}
	pgtest.Must(t, histest.Check(ctx, pool, codes, func(code string) histest.Info { return histest.Info{Status: statuses[code]} }))
	checker := check.New(pool, new(postgres.Hub), check.Options{Timeout: time.Minute})
	c, err := checker.Submit(ctx, check.Request{MaxAge: time.Hour}, files.List(codes, files.Options{}))
	pgtest.Must(t, err)
	var loop sync.WaitGroup
	defer loop.Wait()
	defer stop()
	loop.Go(func() { checker.Run(ctx, "") })
	c, err = checker.Wait(ctx, ctx, c.ID)
	pgtest.Must(t, err)
	write := func(format Format, lang words.Lang) []byte {
		var out bytes.Buffer
		pgtest.Must(t, Check(ctx, &out, checker, c, Options{Format: format, Lang: lang, Zone: time.UTC}))
		return out.Bytes()
	}

	pgtest.Equal(t, "the CSV", firstColumns(t, write(CSV, words.English), 3), "Verdict|Why|Code\n"+
		"Refuse|Withdrawn from circulation|00146099900000000019\t\n"+
		"Take care|An unfamiliar status|''=BOX-2026-000000002\n"+
		"OK||'-BOX-2026-000000001\n")
	for _, lang := range languages {
		pgtest.Equal(t, "the CSV's codes, read back", readCodes(t, write(CSV, lang)), sorted(codes))
	}

	workbook, err := excelize.OpenReader(bytes.NewReader(write(XLSX, words.Russian)))
	pgtest.Must(t, err)
	defer workbook.Close()
	pgtest.Equal(t, "sheets", fmt.Sprint(workbook.GetSheetList()), "[Итог Коды]")
	for place, want := range map[[2]string]string{
		{"Итог", "A3"}: "Нельзя принимать: 1 из 3", {"Итог", "A11"}: "Выбыл из оборота", {"Итог", "A12"}: "Незнакомый статус",
		{"Коды", "C2"}: codes[2], {"Коды", "C3"}: codes[1], {"Коды", "C4"}: codes[0],
	} {
		got, err := workbook.GetCellValue(place[0], place[1])
		pgtest.Must(t, err)
		pgtest.Equal(t, fmt.Sprint(place), got, want)
	}
}

func TestTheReportOfADaysChanges(t *testing.T) {
	t.Parallel()
	ctx, pool := t.Context(), pgtest.New(t)
	pgtest.Must(t, histest.Check(ctx, pool, codes, histest.All(histest.Info{Status: "INTRODUCED", OwnerINN: "1"})))
	later := map[string]histest.Info{
		codes[0]: {Status: "INTRODUCED"}, codes[1]: {Status: "INTRODUCED", OwnerINN: "2"}, codes[2]: {Status: "RETIRED", OwnerINN: "2"},
	}
	pgtest.Must(t, histest.Check(ctx, pool, nil, func(code string) histest.Info { return later[code] }))
	// In this zone it is about noon, so that midnight cannot come during the test.
	zone := time.FixedZone("noon", (12-time.Now().UTC().Hour())*3600)
	write := func(day time.Time, lang words.Lang) (ChangeCounts, []byte) {
		var out bytes.Buffer
		counts, err := Changes(ctx, &out, pool, roster.Everyone, day, Options{Format: CSV, Lang: lang, Zone: zone})
		pgtest.Must(t, err)
		return counts, out.Bytes()
	}

	counts, report := write(time.Now(), words.English)
	pgtest.Equal(t, "counts", counts, ChangeCounts{Retired: 1, OwnerChanged: 1, Other: 1})
	pgtest.Equal(t, "the CSV", firstColumns(t, report, 4), "What happened|Code|Product|Details\n"+
		"Retired|00146099900000000019\t||Status: In circulation → Retired; Owner (INN): 1 → 2\n"+
		"Changed hands|''=BOX-2026-000000002||Owner (INN): 1 → 2\n"+
		"Another change|'-BOX-2026-000000001||Owner (INN): 1 → none\n")
	for _, lang := range languages {
		_, report = write(time.Now(), lang)
		pgtest.Equal(t, "the CSV's codes, read back", readCodes(t, report), sorted(codes))
	}
	counts, _ = write(time.Now().AddDate(0, 0, -1), words.English)
	pgtest.Equal(t, "yesterday's changes", counts.Total(), 0)
}

func TestCSVKeepsTextAsText(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"": "", "Молоко 3,2%": "Молоко 3,2%", "=1+1": "'=1+1", " @a": "' @a", "-5": "'-5",
		"7700000001": "7700000001\t", "1.2.26": "1.2.26\t", "(01)4E5": "(01)4E5\t",
	} {
		pgtest.Equal(t, text, keepAsText(text), want)
	}
}
