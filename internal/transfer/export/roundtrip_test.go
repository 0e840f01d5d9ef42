package export_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"sverka/internal/code/cis"
	"sverka/internal/files"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
	"sverka/internal/transfer/export"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestAnExportIsReadBackAsTheSameCodes(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	codes := []string{
		"'-BOX-2026-000000001", "'BOX-2026-000000001", "+BOX-2026-000000001", "-BOX-2026-000000001", cis.Example, `="BOX-2026,000000001"`,
	}
	pgtest.Must(t, histest.Check(t.Context(), pool, codes, histest.All(histest.Info{Status: "INTRODUCED", Parent: "00146099900000000019"})))
	var file bytes.Buffer
	_, err := export.Write(t.Context(), &file, pool, export.Options{})
	pgtest.Must(t, err)

	var got []string
	for entry, err := range files.Read(t.Context(), &file, files.Options{}) {
		pgtest.Must(t, err)
		pgtest.Must(t, entry.Err)
		got = append(got, entry.Code.CIS)
	}
	slices.Sort(got)
	pgtest.Equal(t, "codes", strings.Join(got, " "), strings.Join(codes, " "))
}
