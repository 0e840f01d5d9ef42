package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"sverka/internal/code/cis"
)

var samples = []string{
	"list.txt", "suz-plain.csv", "suz-tabs.csv", "excel-semicolons.csv", "excel-unicode.txt", "registry-export.csv",
	"stock.xlsx", "upd-5.01.xml", "upd-5.03.xml",
}

// names keeps the cases short: they are written, and compared, with these in
// place of codes.
var names = strings.NewReplacer(
	"$A", cis.Example,
	"$B", "0104609990000012215Bb3dE7gH9jKm",
	"$C", "0104609990000012215Cb3dE7gH9jKm",
	"$milk", "0104609990000029215Qx7Lp",
	"$kefir", "0104609990000029215Kx7Lp",
	"$box", "00146099900000000019",
	"$other", "BOX-2026-000000001",
	"$head", "010460999000001221",
)

func load(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func collect(r io.Reader, opts Options) ([]Entry, error) {
	var entries []Entry
	for e, err := range Read(context.Background(), r, opts) {
		if err != nil {
			return entries, err
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// summary writes a code as itself and a rejection as ! and its line.
func summary(entries []Entry) string {
	words := make([]string, len(entries))
	for i, e := range entries {
		words[i] = e.Code.CIS
		if e.Err != nil {
			words[i] = fmt.Sprint("!", e.Line)
		}
	}
	return strings.Join(words, " ")
}

func wantSummary(t *testing.T, text string, opts Options, want string) {
	t.Helper()
	entries, err := collect(strings.NewReader(names.Replace(text)), opts)
	if got, want := summary(entries), names.Replace(want); got != want || err != nil {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
}

func TestSamples(t *testing.T) {
	t.Parallel()
	want := strings.Join(strings.Fields(string(load(t, "files.expected.txt"))), " ")
	for _, name := range samples {
		entries, err := collect(iotest.OneByteReader(bytes.NewReader(load(t, name))), Options{})
		if got := summary(entries); got != want || err != nil {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestReadings(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, text, want string }{
		{"empty", "", ""},
		{"line ends", "$A\r$B\r\n\r\nbad\n\r$C", "$A $B !4 $C"},
		{"BOM and empty rows", "\ufeff$A\n;;\n\"\",\"\"\n \t\n$A\n\x1a", "$A $A"},
		{"one quoted column", "\"Код\"\n\"$head5\"\"b,d;7gH9jKm\"\n$B", `$head5"b,d;7gH9jKm $B`},
		{"a comma where a short serial ends", "$head5Ab3dE,gH9jKm", "$head5Ab3dE,gH9jKm"},
		{"the same among others", "$A\n$head5Ab3dE;gH9jKm\n$B", "$A $head5Ab3dE;gH9jKm $B"},
		{"a short code and a price", "$milk;1499,5\n$kefir;1499,5", "$milk $kefir"},
		{"the same under a header", "Код;Цена\n$milk;1499,5", "$milk"},
		{"spaces and formulas", "sep=,\n1, \"$A\" ,x\n2,=\"$B\",y", "$A $B"},
		{"codes of no known shape", "Name;Label\nBox;$other\nBox;$other2", "$other $other2"},
		{"items beside their box", "$box;$A\n$box;$B", "$A $B"},
		{"items beside long article numbers", "$other1;$A\n$other2;$A", "$A $A"},
		{"the export's first column", "\"Фильтр(gtin=04609990000012)\"\nКод,Вложенный\n$box,$A\n$box,$B", "$box $box"},
		{"the export with its columns moved", "\"Фильтр(gtin=04609990000012)\"\nВложенный,Код\n$A,$box\n$B,$box", "$box $box"},
		{"a row without a code", "a;$A\nb;\nc\nd;$B", "$A !2 !3 $B"},
		{"a code split by the separator", "$A;a\n$head5Ab3dE;gH9jKm;b\n$head5Ab3dE7gH;jKm\n$B;c", "$A $head5Ab3dE;gH9jKm !3 $B"},
		{"the same before quotes", "$A,a\n$head5Ab,\"dE7g;9jKm\"\n\"$B\",c", "$A !2 $B"},

		{"a stray quote in a list", "\"$A\n$B\n$head5Ab3dE7gH9jK\"", `!1 $B $head5Ab3dE7gH9jK"`},
		{"a stray quote in a table", "$A;\"TV\n$B;TV\n$C;27\"", "$A $B $C"},
		{"a stray quote over a bad row", "$A;\"TV\nнет;27\"\n$B;TV", "$A !2 $B"},
		{"quotes inside a name", "\"Зима\" куртка;$A\nКуртка \"Зима\";$B", "$A $B"},
		{"line breaks in cells", "1;\"a\nb\nc\";$A\n2;\"d\ne\";$B\n3;f;bad", "$A $B !6"},

		{"titles", "Остатки на 24.12.2026\nStock report\n\xca\xee\xe4\nCodes\n$A", "$A"},
		{"a long header", "marking_code_identifier\n$A\nmarking_code_identifier", "$A !3"},
		{"an unknown header in a table", "n,unit-label-payload-value\n1,$A", "$A"},
		{"unknown words in a list", "not-a-code\nunit_label_payload_value\n$A", "!1 !2 $A"},
		{"a code of no known shape first", "$other\n$A", "$other $A"},
		{"damaged codes first", "Код\n$headФи3вУ7пР9оЛь\n1,46099E+17\n4609990000012\n0104609\n$A", "!2 !3 !4 !5 $A"},
		{"the same in a table", "Товар;Код\nа;1,46099E+17\nб;5Ab3dE7gH9jKm\n$B\nв;$A\nг;$C", "!2 !3 !4 $A $C"},
		{"text under the header", "Остатки;\nТовар;Марка\n1;2\nа;нет\nб;\nв;$A", "!4 !5 $A"},
		{"a title below a code", "$A\nИтого\n$B", "$A !2 $B"},
		{"one line that is no code", "нет", "!1"},
		{"totals", "Товар;Код;Цена\nа;$A;5\nб;$B;6\nИтого:;;11", "$A $B"},
		{"totals in windows-1251", "$A\n$B\n\xc8\xf2\xee\xe3\xee: 2", "$A $B"},
		{"a bare sum", "$A;5\n$B;6\n;11", "$A $B"},
		{"a tax number above the header", "ИНН;7700000001\nТовар;Код\nа;$A", "$A"},
		{
			"the upload template in windows-1251",
			"\xc8\xcd,\xc8\xcd\n7700000001,5\n\xcf\xe0\n\xca\xc8,\xca\xc8\xd2,\xd6\n$A,,1\n,$other,1\n$B,,1",
			"$A $other $B",
		},
		{"a box with no item beside it", "$box;$A\n$box;\n$box;$B", "$A !2 $B"},
		{"a full code beside its identity", "$A\x1d93Zz01;$A\n$B\x1d93Zz01;$B", "$A $B"},
		{"items beside their group pack", "$milk;$A\n$milk;$B", "$A $B"},
		{"items beside a box each", "$box;$A\n00146099900000000026;$B", "$A $B"},
		{"a second column", "$A;$C\n$B;", "$A $B !1"},
		{"a fur mark beside a title", "Мех;;KZ-123456-ABC0000001\nа;$A\nб;$B", "KZ-123456-ABC0000001 $A $B"},
		{"a second table below", "$A\n$B\n;;$C", "$A $B $C"},
		{"codes on one line", "$A, $B, $box,$C", "$A $B $box $C"},
		{"a damaged code among several", "1;$A $headФи3вУ7пР9оЛь $B\n2;$C", "$A !1 $B $C"},
		{"a cell with a code per line", "1;\"" + strings.Repeat("$A\n", 30) + "$B\"\n2;$C", strings.Repeat("$A ", 30) + "$B $C"},
		{"a new product group", "$head5Ab3dE;gH\n$head5Bb3dE7gH\n$head5Cb3dE7gH", "$head5Ab3dE;gH $head5Bb3dE7gH $head5Cb3dE7gH"},
		{"the same beside boxes", "$box;$head5Ab3dE7gH\n$box;$head5Bb3dE7gH", "$head5Ab3dE7gH $head5Bb3dE7gH"},
		{"a JSON list", `["$A", "нет", "$other"]`, "$A !2 $other"},
		{"JSON objects", `{"requestedCis": "$A", "cis": "$A", "child": ["$C"], "ogvs": ["X"]} {"mark": "$B"}`, "$A $B"},
		{"a GS in braces before a code", "{FNC1}$A", "$A"},
		{"a table of bar codes", "Jacket;4609990000012\nJacket;4609990000029", "!1 !2"},
	} {
		t.Run(c.name, func(t *testing.T) { wantSummary(t, c.text, Options{}, c.want) })
	}
}

func TestWarnings(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"$A\n$other\n$B":         "no known shape",
		"$other\n$other2\n$A":    "",
		"$A\n$head5Ab3dE7gH\n$B": "serial of this length",
	} {
		lines := strings.Split(names.Replace(text), "\n")
		asFile := Read(t.Context(), strings.NewReader(names.Replace(text)), Options{})
		for _, source := range []iter.Seq2[Entry, error]{asFile, List(lines, Options{})} {
			var warnings []error
			for entry, err := range source {
				if entry.Warning != nil {
					warnings = append(warnings, entry.Warning)
				}
				if err != nil {
					t.Fatal(err)
				}
			}
			if got := fmt.Sprint(warnings); !strings.Contains(got, want) || (warnings == nil) != (want == "") {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestOptions(t *testing.T) {
	t.Parallel()
	wantSummary(t, "$A;$B", Options{Column: "2"}, "$B")
	wantSummary(t, "$A;$B", Options{Column: "3"}, "!1")
	wantSummary(t, "$head5Rt8yUw93Zz01", Options{Parser: cis.Parser{SerialLength: 7}}, "$head5Rt8yUw")
}

func TestFileErrors(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"$A;$B\n$B;$C": "columns 1 and 2 could both hold the codes: choose one with --column",
		"$other1;$box\n$other2;$box\n$other3;$box":     "--column",
		"PK\x03\x04\x14\x00":                           "damaged or cut short",
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1":             "(.xls), or one with a password: open it in Excel",
		"%PDF-1.7":                                     "PDF cannot be read: ask the sender",
		"\xff\xd8\xff\xe0\x00\x10JFIF\x00\x01\x01\x00": "save the codes as .xlsx",
		"\ufeff\n<?xml version=\"1.0\"?><Workbook/>":   "not a delivery document",
		"\xff\xfe<\x00?\x00x\x00m\x00l\x00":            "damaged or cut short",

		`{"codes": ["a`:          "JSON is damaged",
		strings.Repeat("[", 100): "nests over 50 deep",
		`{"omsId": "1"}`:         "no marking codes were found",
		"<TABLE><tr><td>$A":      "a web page",

		strings.Repeat("Jacket;4609990000012\n", 3*sampleLines+1): "line 1: too short: a product bar code",
	} {
		entries, err := collect(strings.NewReader(names.Replace(text)), Options{})
		if len(entries) > 0 || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %d entries, %v; want an error with %q", text, len(entries), err, want)
		}
	}
}

func TestRejectionGivesCauseAndNoTail(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, shown, cause string }{
		{"Куртка;1,46099E+17\nКуртка;1,46098E+17", "1,46099E+17", "Excel"},
		{"$headФи3\x1d93Zz01", "$headФи3", "Cyrillic"},
	} {
		entries, err := collect(strings.NewReader(names.Replace(c.text)), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if e := entries[0]; e.Text != names.Replace(c.shown) || !strings.Contains(fmt.Sprint(e.Err), c.cause) {
			t.Errorf("%q: got %+v", c.text, e)
		}
	}
}

func TestCodesBelowASampleWithNone(t *testing.T) {
	t.Parallel()
	text := strings.Repeat("нет\n", sampleLines) + names.Replace("a;$A\nb;$B")
	entries, err := collect(strings.NewReader(text), Options{})
	if err != nil || summary(entries) != names.Replace("!1 $A $B") || !strings.HasSuffix(entries[0].Err.Error(), "to line 1000") {
		t.Errorf("got %d entries, %v", len(entries), err)
	}
}

type endless byte

func (b endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(b)
	}
	return len(p), nil
}

func TestLongLineIsRejectedAndNotHeld(t *testing.T) {
	const size = 64 * maxLineBytes
	file := io.MultiReader(io.LimitReader(endless('x'), size), strings.NewReader("\n"+cis.Example))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	entries, err := collect(file, Options{})
	runtime.ReadMemStats(&after)
	if err != nil || summary(entries) != "!1 "+cis.Example || !errors.Is(entries[0].Err, errLongLine) {
		t.Errorf("got %v, %v", entries, err)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > size/4 {
		t.Errorf("allocated %d bytes", used)
	}
}

func TestReadErrorDropsTheCutLine(t *testing.T) {
	t.Parallel()
	text := names.Replace("$A\n$B\n$head5Ab3dE")
	entries, err := collect(io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrUnexpectedEOF)), Options{})
	if got := summary(entries); got != names.Replace("$A $B") || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestReadStreams(t *testing.T) {
	t.Parallel()
	file := strings.NewReader(strings.Repeat(cis.Example+"\n", 100*sampleLines))
	for e, err := range Read(t.Context(), file, Options{}) {
		if err != nil || e.Code.CIS != cis.Example {
			t.Fatal(e, err)
		}
		break
	}
	if used := file.Size() - int64(file.Len()); used > file.Size()/10 {
		t.Errorf("read %d bytes for the first entry", used)
	}
}

// requireWellFormed checks that an entry is either an identity or a rejection, and holds no crypto tail.
func requireWellFormed(t *testing.T, e Entry) {
	t.Helper()
	if again, _ := (cis.Parser{}).Parse(e.Code.CIS); again != e.Code {
		t.Errorf("the code is parsed again as %+v: %+v", again, e)
	}
	if (e.Err == nil) == (e.Code.CIS == "") {
		t.Errorf("want either a code or an error: %+v", e)
	}
	if e.Text != cis.Redact(e.Text) {
		t.Errorf("the text is not redacted: %+v", e)
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range samples {
		f.Add(load(f, name), uint8(0))
	}
	forms, _ := filepath.Glob("testdata/forms/*")
	for _, name := range forms {
		f.Add(load(f, strings.TrimPrefix(name, "testdata/")), uint8(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, column uint8) {
		opts := Options{Column: Column(fmt.Sprint(column % 4))}
		entries, err := collect(bytes.NewReader(data), opts)
		last := 0
		for _, e := range entries {
			requireWellFormed(t, e)
			isCodeOfPlainFile := e.Err == nil && e.Goods == nil && e.Sheet+e.File == ""
			if isCodeOfPlainFile && e.Line < last {
				t.Errorf("after line %d: %+v", last, e)
			}
			last = e.Line
		}
		dripped, drippedErr := collect(iotest.OneByteReader(bytes.NewReader(data)), opts)
		sameEntry := func(a, b Entry) bool { return a.Line == b.Line && a.Code == b.Code }
		if !slices.EqualFunc(entries, dripped, sameEntry) || (err == nil) != (drippedErr == nil) {
			t.Errorf("byte by byte: %v, %v; at once: %v, %v", dripped, drippedErr, entries, err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	const lines = 500_000
	for name, line := range map[string]string{
		"list":  "$A\n",
		"tails": "$A\x1d91EE10\x1d92SDmLhuVtcqcYezdZ/tDDj8hYs5suKcNd8Zra9A9sKPx=\r\n",
		"table": "Куртка;\"$A\";1499,50\r\n",
	} {
		text := strings.Repeat(names.Replace(line), lines)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for e, err := range Read(b.Context(), strings.NewReader(text), Options{}) {
					if err != nil || e.Err != nil {
						b.Fatal(err, e.Err)
					}
				}
			}
			b.ReportMetric(float64(b.N*lines)/b.Elapsed().Seconds(), "lines/s")
		})
	}
}
