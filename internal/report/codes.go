package report

import (
	"encoding/csv"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"

	"sverka/internal/files"
)

// Codes writes codes and nothing else, one to a row, for upload to the registry's web site.
func Codes(w io.Writer, codes []string, format Format) error {
	if format == CSV {
		out := csv.NewWriter(w)
		out.UseCRLF = true
		for _, code := range codes {
			_ = out.Write([]string{files.EscapeFormula(code)}) // Error reports it.
		}
		out.Flush()
		return out.Error()
	}
	file := excelize.NewFile()
	defer file.Close()
	sheet, err := file.NewStreamWriter("Sheet1")
	if err != nil {
		return err
	}
	for i, code := range codes {
		if err := sheet.SetRow("A"+strconv.Itoa(i+1), []any{code}); err != nil {
			return err
		}
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	return file.Write(w)
}
