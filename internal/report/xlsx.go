package report

import (
	"archive/zip"
	"cmp"
	"compress/flate"
	"fmt"
	"io"
	"strconv"

	"sverka/internal/code/rules"

	"github.com/xuri/excelize/v2"
)

// A table with more rows than a sheet has continues on the next sheet.
const sheetRows = excelize.TotalRows - 1

// The styles that a workbook chooses itself.
const (
	title    style = "title"
	heading  style = "heading"
	count    style = "count"
	dateTime style = "moment"
)

func styles() map[style]*excelize.Style {
	const asText = 49
	top := &excelize.Alignment{Horizontal: "left", Vertical: "top"}
	wrap := &excelize.Alignment{Horizontal: "left", Vertical: "top", WrapText: true}
	coloured := func(textColour, background string) *excelize.Style {
		return &excelize.Style{
			NumFmt: asText, Alignment: wrap, Font: &excelize.Font{Bold: true, Color: textColour, Family: "Calibri", Size: 11},
			Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{background}},
		}
	}
	return map[style]*excelize.Style{
		plain:    {NumFmt: asText, Alignment: top},
		wrapped:  {NumFmt: asText, Alignment: wrap},
		code:     {NumFmt: asText, Alignment: top, Font: &excelize.Font{Family: "Consolas", Size: 10}},
		bold:     {NumFmt: asText, Alignment: top, Font: &excelize.Font{Bold: true, Family: "Calibri", Size: 11}},
		title:    {NumFmt: asText, Font: &excelize.Font{Bold: true, Family: "Calibri", Size: 15}},
		count:    {NumFmt: 3, Alignment: top},
		dateTime: {CustomNumFmt: new("dd.mm.yyyy hh:mm"), Alignment: top},
		heading:  coloured("FFFFFF", "33415C"),

		style(rules.OK):      coloured("14532D", "D7F2DF"),
		style(rules.Warn):    coloured("713F12", "FDF0C2"),
		style(rules.Unknown): coloured("1E3A5F", "DDE6F3"),
		style(rules.Bad):     coloured("8B1A1A", "FAD9D9"),
	}
}

// xlsxWriter writes each text as a string cell, which no spreadsheet takes for a formula.
type xlsxWriter struct {
	file    *excelize.File
	styles  map[style]int
	summary string
	err     error

	open   table // its rows are those still to come
	sheets int   // of the open table
	sheet  *excelize.StreamWriter
	rows   int // of the sheet
}

func newXLSXWriter(out io.Writer, summary string) *xlsxWriter {
	b := &xlsxWriter{file: excelize.NewFile(), styles: map[style]int{}, summary: summary}
	// The library would pack the whole file into a buffer of its own first.
	b.file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return newFastZipWriter(out) })
	b.keepError(b.file.SetSheetName("Sheet1", summary))
	for name, style := range styles() {
		id, err := b.file.NewStyle(style)
		b.styles[name] = id
		b.keepError(err)
	}
	return b
}

// newFastZipWriter takes a third of the usual time, for a file that is a fifth larger.
func newFastZipWriter(out io.Writer) excelize.ZipWriter {
	w := zip.NewWriter(out)
	w.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.BestSpeed) })
	return w
}

func (b *xlsxWriter) keepError(err error) { b.err = cmp.Or(b.err, err) }

func (b *xlsxWriter) table(t table) {
	b.open = t
	b.sheets = 0
	b.nextSheet()
}

func (b *xlsxWriter) nextSheet() {
	name, columns := b.open.name, b.open.columns
	b.sheets++
	if b.sheets > 1 {
		name = fmt.Sprint(name, " ", b.sheets)
	}
	_, err := b.file.NewSheet(name)
	b.keepError(err)
	corner, _ := excelize.CoordinatesToCellName(len(columns), 1+min(b.open.rows, sheetRows))
	b.keepError(b.file.AutoFilter(name, "A1:"+corner, nil))
	b.begin(name, columns)
	if b.err != nil {
		return
	}
	b.keepError(b.sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
	var titles []cell
	for _, c := range columns {
		titles = append(titles, cell{text: c.title, style: heading})
	}
	b.write(titles)
}

// begin ends the previous sheet, and starts one that prints one page wide.
func (b *xlsxWriter) begin(name string, columns []column) {
	b.flush()
	b.keepError(b.file.SetSheetProps(name, &excelize.SheetPropsOptions{FitToPage: new(true)}))
	const a4 = 9
	page := excelize.PageLayoutOptions{Size: new(a4), Orientation: new("landscape"), FitToHeight: new(0)}
	b.keepError(b.file.SetPageLayout(name, &page))
	sheet, err := b.file.NewStreamWriter(name)
	b.keepError(err)
	b.sheet = sheet
	b.rows = 0
	for i := 0; b.err == nil && i < len(columns); i++ {
		b.keepError(sheet.SetColWidth(i+1, i+1, columns[i].width))
	}
}

func (b *xlsxWriter) flush() {
	if b.err == nil && b.sheet != nil {
		b.keepError(b.sheet.Flush())
	}
}

func (b *xlsxWriter) row(cells ...cell) {
	if b.rows > sheetRows {
		b.nextSheet()
	}
	b.open.rows--
	b.write(cells)
}

func (b *xlsxWriter) write(cells []cell) {
	if b.err != nil {
		return
	}
	values := make([]any, len(cells))
	for i, c := range cells {
		switch {
		case c.number != nil:
			values[i] = excelize.Cell{StyleID: b.styles[count], Value: *c.number}
		case !c.time.IsZero():
			values[i] = excelize.Cell{StyleID: b.styles[dateTime], Value: c.time}
		case c.text != "":
			values[i] = excelize.Cell{StyleID: b.styles[c.style], Value: c.text}
		}
	}
	b.rows++
	b.keepError(b.sheet.SetRow("A"+strconv.Itoa(b.rows), values))
}

func (b *xlsxWriter) close(name string, summary [][]cell) error {
	defer b.file.Close()
	b.begin(b.summary, []column{{width: 62}, {width: 30}, {width: 70}})
	for _, row := range append([][]cell{{{text: name, style: title}}, nil}, summary...) {
		b.write(row)
	}
	b.flush()
	if b.err != nil {
		return b.err
	}
	return b.file.Write(io.Discard) // The zip writer has the real output.
}
