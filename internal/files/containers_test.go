package files

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"sverka/internal/message"
)

// zipOf returns an archive, given pairs of a name and a content.
func zipOf(pairs ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(pairs); i += 2 {
		member, _ := w.Create(pairs[i])
		_, _ = io.WriteString(member, pairs[i+1])
	}
	w.Close()
	return out.String()
}

// bookOf has another program write a workbook, from sheets with | between their cells.
func bookOf(sheets ...string) string {
	f := excelize.NewFile()
	defer f.Close()
	for i, sheet := range sheets {
		name := fmt.Sprint("Sheet", i+1)
		_, _ = f.NewSheet(name)
		for y, row := range strings.Split(names.Replace(sheet), "\n") {
			for x, text := range strings.Split(row, "|") {
				cell, _ := excelize.CoordinatesToCellName(x+1, y+1)
				_ = f.SetCellStr(name, cell, text)
			}
		}
	}
	out, _ := f.WriteToBuffer()
	return out.String()
}

func rawBook(rows, shared string) string {
	return zipOf(
		"xl/workbook.xml", `<workbook><sheets><sheet name="S" r:id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<R><R Id="1" Type="x/worksheet" Target="s.xml"/>`+
			`<R Id="2" Type="x/sharedStrings" Target="/xl/T.xml"/></R>`,
		"xl/s.xml", "<x:worksheet><x:sheetData>"+names.Replace(rows)+"</x:sheetData></x:worksheet>",
		"xl/t.xml", "<sst>"+names.Replace(shared)+"</sst>",
	)
}

// documentOf returns a delivery document, given the content of each line's element ДопСведТов.
// НСИТ stands for НомСредИдентТов.
func documentOf(lines ...string) string {
	text := `<?xml version="1.0" encoding="UTF-8"?><Файл><Документ><СвСчФакт НомерДок="7" ДатаДок="01.02.2026">
		<СвПрод><ИдСв><СвИП ИННФЛ="500100732259"/></ИдСв></СвПрод><СвПокуп><ИдСв><СвЮЛУч ИННЮЛ="7700000003"/></ИдСв></СвПокуп></СвСчФакт><ТаблСчФакт>`
	var goods strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&goods, `<СведТов НомСтр="%d" НаимТов="Товар" КолТов="2"><ДопСведТов>%s</ДопСведТов></СведТов>`, i+1, line)
	}
	return names.Replace(strings.ReplaceAll(text+goods.String(), "НСИТ", "НомСредИдентТов")) + "</ТаблСчФакт></Документ></Файл>"
}

// places writes each entry as where it stands and what it is, and then each note.
func places(text string, opts Options) string {
	var all, notes []string
	opts.Name = "f"
	opts.Skipped = func(note *message.Message) { notes = append(notes, note.Error()) }
	entries, err := collect(strings.NewReader(text), opts)
	for _, e := range entries {
		what := e.Code.CIS
		switch {
		case e.Err != nil:
			what = "!" + e.Err.Error()[:9]
		case e.Goods != nil && len(e.Goods.Uncoded) > 0:
			what += "(by quantity)"
		case e.Box:
			what += "(box)"
		}
		all = append(all, fmt.Sprintf("%s:%s:%d %s", e.File, e.Sheet, e.Line, what))
	}
	if err != nil {
		notes = append(notes, "error: "+err.Error())
	}
	return strings.Join(append(all, notes...), "; ")
}

func TestContainers(t *testing.T) {
	t.Parallel()
	declaresUTF16 := strings.Replace(documentOf("<НСИТ><КИЗ>$A</КИЗ></НСИТ>"), "UTF-8", "UTF-16", 1)
	inUTF16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(declaresUTF16)
	list := names.Replace("$A\n")
	signature := strings.Repeat("MIIGxwYJKoZIhvcNAQcCoIIGuDCCBrQCAQExDjAMBggqhQMHAQECAgUAMAsGCSq\n", 9)
	for _, c := range []struct{ name, file, want string }{
		{
			"a title, a header and gaps",
			bookOf("Остатки\n\n№|Товар|Код\n1|Куртка|$A\n\n2||$B_x001D_93Zz01"),
			"f:Sheet1:4 $A; f:Sheet1:6 $B; skipped f, sheet Sheet1, row 1: a title, not a code",
		},
		{
			"several sheets",
			bookOf("Счёт|40702810400000000001", "$A", "", "||$B"),
			"f:Sheet2:1 $A; f:Sheet4:1 $B; skipped f, sheet Sheet1: no marking codes in it",
		},
		{"a sheet of damaged codes", bookOf("$A", "1,46099E+17"), "f:Sheet1:1 $A; f:Sheet2:1 !Excel tur"},
		{"a list that Excel split", bookOf("$A\n$head5Ab3dE|gH9jKm\n$B"), "f:Sheet1:1 $A; f:Sheet1:2 !a separat; f:Sheet1:3 $B"},
		{
			"two columns of codes",
			bookOf("$A|$B"),
			"error: sheet Sheet1: columns 1 and 2 could both hold the codes: choose one with --column",
		},
		{"a shorter second column", bookOf("$A|$C\n$B"), "f:Sheet1:1 $A; f:Sheet1:2 $B; f:Sheet1:1 !codes tha"},
		{"an empty workbook", bookOf(""), "error: " + errNoCodesInFile.Error()},
		{
			"rich text, formulas and numbers",
			rawBook(`<row><c t="s"><v>0</v></c></row><row><c t="str"><f>A1</f><v>$B</v></c></row><row r="9"><c><v>146099900000000000</v></c></row>`,
				`<si><r><t>$head</t></r><r><t>5Ab3dE7gH9jKm</t></r><rPh><t>x</t></rPh></si>`),
			"f:S:1 $A; f:S:2 $B; f:S:9 !Excel tur",
		},
		{
			"a sheet cut short",
			rawBook(`<row><c t="str"><v>$A</v></c></row><row><c>`, ""),
			"f:S:1 $A; error: sheet S: line 1: the XML is damaged or cut short: get the file again",
		},
		{"a missing string", rawBook(`<row><c t="s"><v>0</v></c></row>`, ""), "error: sheet S: " + errBrokenZip.Error()},

		{
			"boxes, packs and quantities",
			documentOf(`<НСИТ ИдентТрансУпак="$box"><КИЗ>$A</КИЗ></НСИТ><НСИТ ИдентТрансУпак="$box"><КИЗ> $B </КИЗ></НСИТ>`,
				`<НСИТ><НомУпак>$milk</НомУпак><КИЗ>junk</КИЗ></НСИТ>`, `<НСИТ><НомУпак>02046099900000293712</НомУпак></НСИТ>`, `<НСИТ КолВедМарк="5"/>`, ``),
			"f::1 $box(box); f::1 $A; f::1 $B; f::2 $milk; f::2 !too short; f::3 (by quantity); f::4 (by quantity); f::5 ",
		},
		{"whole codes", documentOf("<НСИТ><КИЗ>$A&#x1D;93Zz01</КИЗ><КИЗ>$B\x1d93Zz01</КИЗ></НСИТ>"), "f::1 $A; f::1 $B"},
		{"UTF-16", inUTF16, "f::1 $A"},
		{
			"a document cut short",
			strings.TrimSuffix(documentOf(""), "</Файл>"),
			"f::1 ; error: line 2: the XML is damaged or cut short: get the file again",
		},

		{
			"an archive",
			zipOf("a/list.txt", list, "b.sig", signature, "c.pdf", "%PDF-1.4",
				"meta.xml", `<?xml version="1.0"?><m/>`, "\x8a\xae\xa4.zip", zipOf("d.xlsx", bookOf("$B"))),
			"f/a/list.txt::1 $A; f/Код.zip/d.xlsx:Sheet1:1 $B; skipped f/b.sig: no marking codes in it; skipped f/c.pdf: " +
				errPDF.Error() + "; skipped f/meta.xml: " + errOtherXML.Error(),
		},
		{
			"fur marks and codes of no known shape",
			zipOf("a", "BY-123456-ABC0000001", "b", "BOX-2026-000000001"),
			"f/a::1 BY-123456-ABC0000001; f/b::1 $other",
		},
		{
			"members that hide codes",
			zipOf("a.xls", "<table>"+list, "b.ods", zipOf("mimetype", "", "content.xml", ""), "Thumbs.db", "\xd0\xcf\x11\xe0", "c", list),
			"f/a.xls::1 !the file ; f/b.ods::1 !the file ; f/c::1 $A; skipped f/Thumbs.db: " + errOldExcel.Error(),
		},
		{
			"an archive with no codes",
			zipOf("b.sig", signature),
			"skipped f/b.sig: no marking codes in it; error: " + errNoCodesInFile.Error(),
		},
		{"a table with no codes", "Товар;Цена\nКуртка;5", "error: " + errNoCodesInFile.Error()},
		{"a sheet with no codes", bookOf("Товар|Цена\nКуртка|5"), "error: sheet Sheet1: " + errNoCodesInFile.Error()},
		{"a text document", zipOf("[Content_Types].xml", "", "word/document.xml", list), "error: " + errOffice.Error()},
		{"archives too deep", zipOf("1", zipOf("2", zipOf("3", zipOf("4", list)))), "error: 1: 2: 3: " + errDeepArchive.Error()},
		{"a bomb", zipOf("a", strings.Repeat(list, 200_000)), "error: it unpacks to over 4 MiB: split it into smaller files"},
		{"a long element", documentOf("<НСИТ><КИЗ>" + strings.Repeat("x", 2*maxLineBytes)), "error: " + errXMLLimit.Error()},
		{"deep elements", documentOf(strings.Repeat("<a>", 100)), "error: " + errXMLLimit.Error()},
	} {
		got := places(c.file, Options{AllGoods: true, MaxUnpacked: 4 << 20})
		if want := names.Replace(c.want); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, want)
		}
	}
}

func TestAPartIsReadWholeIfItsFirstCodeComesLate(t *testing.T) {
	t.Parallel()
	for first, last := range map[string]string{"$other\n": "$A\n", "$other|5\n": "$A|5\n", "BOX-A-B-C-D-E-F-G-H\n": "$A\n"} {
		list := names.Replace(strings.Repeat(first, sampleLines) + last)
		for _, file := range []string{list, zipOf("a", list), bookOf("Остатки", list)} {
			entries, err := collect(strings.NewReader(file), Options{})
			if err != nil || len(entries) != sampleLines+1 || strings.Contains(summary(entries), "!") {
				t.Errorf("%q in %.2q: %d entries, %v", first, file, len(entries), err)
			}
		}
	}
}

func TestOneLongStringCannotBeReadOverAndOver(t *testing.T) {
	t.Parallel()
	rows := strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 100)
	book := rawBook(rows, "<si><t>"+strings.Repeat("x", 100_000)+"</t></si>")
	if got := places(book, Options{MaxUnpacked: 1 << 20}); !strings.Contains(got, "unpacks to over 1 MiB") {
		t.Errorf("got %.200s", got)
	}
}

func TestADocumentNamesItsSides(t *testing.T) {
	t.Parallel()
	sample := Document{Number: "41", Date: "24.12.2026", Seller: "7700000001"}
	for text, want := range map[string]Document{
		string(load(t, "upd-5.01.xml")):          sample,
		string(load(t, "upd-5.03.xml")):          sample,
		documentOf("<НСИТ><КИЗ>$A</КИЗ></НСИТ>"): {Number: "7", Date: "01.02.2026", Seller: "500100732259", Buyer: "7700000003"},
	} {
		if entries, err := collect(strings.NewReader(text), Options{}); err != nil || *entries[0].Goods.Document != want {
			t.Errorf("got %+v, %v; want %+v", entries, err, want)
		}
	}
}

// FuzzSheet changes a workbook's XML before it is packed. FuzzRead changes the packed bytes,
// and nearly all such files fail their checksums.
func FuzzSheet(f *testing.F) {
	f.Add(`<row r="2"><c r="B2" t="s"><v>0</v></c><c t="inlineStr"><is><t>$B_x001D_93Zz01</t></is></c></row>`, `<si><t>$A</t></si>`)
	f.Fuzz(func(t *testing.T, rows, shared string) {
		entries, _ := collect(strings.NewReader(rawBook(rows, shared)), Options{Column: "2"})
		for _, e := range entries {
			requireWellFormed(t, e)
		}
	})
}
