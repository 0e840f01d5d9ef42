package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// files measures the reading of a workbook, and the checks that end in one.
func (e *env) files() {
	rows := min(e.codes, excelize.TotalRows-1)
	book := e.workbook(rows)
	s := e.newInstallation("files", e.binary)
	defer s.drop()
	e.registry.SetDay(0)

	printHeader()
	printRow("`add` of a workbook", s.repeatWarm(func() sample {
		return s.onCopy(func(s *installation) sample {
			run, _ := s.measure(s.sverka(nil, "add", book), rows)
			expect("added codes", queryValue[int](s.database, "SELECT count(*) FROM sverka.codes"), rows)
			return run
		})
	})...)
	printRow("`check -o report.xlsx` of it, with all codes new", s.checkToWorkbook(book, rows))
	printRow("the same, with all answers fresh", s.repeatWarm(func() sample { return s.checkToWorkbook(book, rows) })...)
}

// workbook writes one with three columns and shared strings, as Excel saves them, and returns its name.
func (e *env) workbook(rows int) string {
	const sheet = "Sheet1"
	book := excelize.NewFile()
	defer book.Close()
	mustSucceed(book.SetSheetRow(sheet, "A1", &[]string{"Склад", "Товар", "Код маркировки"}))
	for i, n := range rand.New(rand.NewPCG(1, 1)).Perm(rows) {
		row := []string{fmt.Sprint("Склад ", n%places), fmt.Sprint("Товар ", n%1500), nthCode(n)}
		mustSucceed(book.SetSheetRow(sheet, "A"+strconv.Itoa(i+2), &row))
	}
	name := filepath.Join(e.dir, "stock.xlsx")
	mustSucceed(book.SaveAs(name))
	return name
}
