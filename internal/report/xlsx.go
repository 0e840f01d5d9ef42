package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"

	"sverka/internal/code/rules"

	"github.com/xuri/excelize/v2"
)

// A table with more rows than a sheet has goes on in the next.
const sheetRows = excelize.TotalRows - 1

// The looks that a workbook chooses itself.
const (
	title   look = "title"
	heading look = "heading"
	count   look = "count"
	moment  look = "moment"
)

func styles() map[look]*excelize.Style {
	const asText = 49
	top := &excelize.Alignment{Horizontal: "left", Vertical: "top"}
	wrap := &excelize.Alignment{Horizontal: "left", Vertical: "top", WrapText: true}
	coloured := func(ink, paper string) *excelize.Style {
		return &excelize.Style{
			NumFmt: asText, Alignment: wrap, Font: &excelize.Font{Bold: true, Color: ink, Family: "Calibri", Size: 11},
			Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{paper}},
		}
	}
	return map[look]*excelize.Style{
		plain:   {NumFmt: asText, Alignment: top},
		wrapped: {NumFmt: asText, Alignment: wrap},
		code:    {NumFmt: asText, Alignment: top, Font: &excelize.Font{Family: "Consolas", Size: 10}},
		strong:  {NumFmt: asText, Alignment: top, Font: &excelize.Font{Bold: true, Family: "Calibri", Size: 11}},
		title:   {NumFmt: asText, Font: &excelize.Font{Bold: true, Family: "Calibri", Size: 15}},
		count:   {NumFmt: 3, Alignment: top},
		moment:  {CustomNumFmt: new("dd.mm.yyyy hh:mm"), Alignment: top},
		heading: coloured("FFFFFF", "33415C"),

		look(rules.OK):      coloured("14532D", "D7F2DF"),
		look(rules.Warn):    coloured("713F12", "FDF0C2"),
		look(rules.Unknown): coloured("1E3A5F", "DDE6F3"),
		look(rules.Bad):     coloured("8B1A1A", "FAD9D9"),
	}
}

// workbook writes each text as a string cell, which no spreadsheet takes for a formula.
type workbook struct {
	out     io.Writer
	file    *excelize.File
	styles  map[look]int
	summary string
	err     error

	open   table // its rows are those still to come
	sheets int   // of the open table
	sheet  *excelize.StreamWriter
	rows   int // of the sheet
}

func newWorkbook(out io.Writer, summary string) *workbook {
	b := &workbook{out: out, file: excelize.NewFile(), styles: map[look]int{}, summary: summary}
	b.note(b.file.SetSheetName("Sheet1", summary))
	for name, style := range styles() {
		id, err := b.file.NewStyle(style)
		b.styles[name] = id
		b.note(err)
	}
	return b
}

func (b *workbook) note(err error) { b.err = cmp.Or(b.err, err) }

func (b *workbook) table(t table) {
	b.open, b.sheets = t, 0
	b.nextSheet()
}

func (b *workbook) nextSheet() {
	name, columns := b.open.name, b.open.columns
	if b.sheets++; b.sheets > 1 {
		name = fmt.Sprint(name, " ", b.sheets)
	}
	_, err := b.file.NewSheet(name)
	b.note(err)
	corner, _ := excelize.CoordinatesToCellName(len(columns), 1+min(b.open.rows, sheetRows))
	b.note(b.file.AutoFilter(name, "A1:"+corner, nil))
	if b.begin(name, columns); b.err != nil {
		return
	}
	b.note(b.sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
	var titles []cell
	for _, c := range columns {
		titles = append(titles, cell{text: c.title, look: heading})
	}
	b.write(titles)
}

// begin ends the sheet before, and prepares one to be printed a page wide.
func (b *workbook) begin(name string, columns []column) {
	b.flush()
	b.note(b.file.SetSheetProps(name, &excelize.SheetPropsOptions{FitToPage: new(true)}))
	b.note(b.file.SetPageLayout(name, &excelize.PageLayoutOptions{Size: new(9), Orientation: new("landscape"), FitToHeight: new(0)}))
	sheet, err := b.file.NewStreamWriter(name)
	b.note(err)
	b.sheet, b.rows = sheet, 0
	for i := 0; b.err == nil && i < len(columns); i++ {
		b.note(sheet.SetColWidth(i+1, i+1, columns[i].width))
	}
}

func (b *workbook) flush() {
	if b.err == nil && b.sheet != nil {
		b.note(b.sheet.Flush())
	}
}

func (b *workbook) row(cells ...cell) {
	if b.rows > sheetRows {
		b.nextSheet()
	}
	b.open.rows--
	b.write(cells)
}

func (b *workbook) write(cells []cell) {
	if b.err != nil {
		return
	}
	values := make([]any, len(cells))
	for i, c := range cells {
		switch {
		case c.number != nil:
			values[i] = excelize.Cell{StyleID: b.styles[count], Value: *c.number}
		case !c.time.IsZero():
			values[i] = excelize.Cell{StyleID: b.styles[moment], Value: c.time}
		case c.text != "":
			values[i] = excelize.Cell{StyleID: b.styles[c.look], Value: c.text}
		}
	}
	b.rows++
	b.note(b.sheet.SetRow("A"+strconv.Itoa(b.rows), values))
}

func (b *workbook) close(name string, summary [][]cell) error {
	defer b.file.Close()
	b.begin(b.summary, []column{{width: 62}, {width: 40}})
	for _, row := range append([][]cell{{{text: name, look: title}}, nil}, summary...) {
		b.write(row)
	}
	if b.flush(); b.err != nil {
		return b.err
	}
	return b.file.Write(b.out)
}
