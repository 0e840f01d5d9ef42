package report

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"

	"sverka/internal/files"
	"sverka/internal/reconcile"
)

// Codes writes the discrepancies' codes and nothing else, one to a row, for upload to the registry's web site.
func Codes(ctx context.Context, w io.Writer, v *reconcile.View, format Format) error {
	if format == CSV {
		out := csv.NewWriter(w)
		out.UseCRLF = true
		err := v.Each(ctx, func(d reconcile.Discrepancy) error { return out.Write([]string{files.EscapeFormula(d.CIS)}) })
		out.Flush()
		return cmp.Or(err, out.Error())
	}
	file := excelize.NewFile()
	defer file.Close()
	sheet, err := file.NewStreamWriter("Sheet1")
	if err != nil {
		return err
	}
	rows := 0
	err = v.Each(ctx, func(d reconcile.Discrepancy) error {
		rows++
		return sheet.SetRow("A"+strconv.Itoa(rows), []any{d.CIS})
	})
	if err = cmp.Or(err, sheet.Flush()); err != nil {
		return err
	}
	return file.Write(w)
}
