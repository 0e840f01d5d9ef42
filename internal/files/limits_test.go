package files

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
)

// allocated returns the megabytes that reading a file allocates, which grow with its time too.
func allocated(file string) (megabytes uint64, result string) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	result = places(file, Options{})
	runtime.ReadMemStats(&after)
	return (after.TotalAlloc - before.TotalAlloc) >> 20, result
}

func TestOddFilesCostLittle(t *testing.T) {
	var crowded strings.Builder
	w := zip.NewWriter(&crowded)
	for range 500_000 {
		_, _ = w.CreateRaw(&zip.FileHeader{Name: "a"})
	}
	w.Close()

	for _, c := range []struct{ name, file, want string }{
		{
			"a cell of many pieces",
			rawBook(`<row><c t="inlineStr"><is>`+strings.Repeat("<t>a</t>", 100_000)+`</is></c></row>`, ""),
			"f:S:1 !",
		},
		{"an archive of many members", crowded.String(), errManyFiles.Error()},
		{"a line of many cells", strings.Repeat("1234;", 200_000), "f::1 !"},
		{"a long name of an element", documentOf("<" + strings.Repeat("a", 2*maxName) + "/>"), "the XML is damaged"},
		{
			"a long name of a sheet's part",
			zipOf("xl/workbook.xml", "<workbook/>", "xl/_rels/workbook.xml.rels", fmt.Sprintf(`<R Id="1" Type="worksheet" Target="%02000d"/>`, 0)),
			errBrokenZip.Error(),
		},
	} {
		if megabytes, got := allocated(c.file); megabytes > 80 || !strings.Contains(got, c.want) {
			t.Errorf("%s: %d MB, and %.200s", c.name, megabytes, got)
		}
	}
}

func TestPackedBytesCountAsUnpacked(t *testing.T) {
	t.Parallel()
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	_, _ = w.CreateRaw(&zip.FileHeader{Name: "a", Method: zip.Deflate, CompressedSize64: 5 << 20})
	w.Close()
	if got := places(archive.String(), Options{MaxUnpacked: 4 << 20}); !strings.Contains(got, "unpacks to over 4 MiB") {
		t.Errorf("got %.200s", got)
	}
}

func TestSharedStringsAreReadBackFromDisk(t *testing.T) {
	t.Parallel()
	const empty = maxOffsetsInMemory
	book := rawBook(fmt.Sprintf(`<row><c t="s"><v>%d</v></c></row><row><c t="s"><v>0</v></c></row>`, empty+1),
		"<si><t>$A</t></si>"+strings.Repeat("<si/>", empty)+"<si><t>$B</t></si>")
	if got, want := places(book, Options{}), names.Replace("f:S:1 $B; f:S:2 $A"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestReadingEndsWithItsContext(t *testing.T) {
	t.Parallel()
	const rows = 20_000
	list := strings.Repeat(names.Replace("$A\n"), rows)
	for name, file := range map[string]string{
		"a list":     list,
		"an archive": zipOf("list", list),
		"a workbook": rawBook(strings.Repeat(`<row><c t="str"><v>$A</v></c></row>`, rows), ""),
		"a document": documentOf("<НСИТ>" + strings.Repeat("<КИЗ>$A</КИЗ>", rows) + "</НСИТ>"),
	} {
		for _, source := range []io.Reader{strings.NewReader(file), io.MultiReader(strings.NewReader(file))} {
			ctx, cancel := context.WithCancel(t.Context())
			var (
				entries int
				last    error
			)
			for _, last = range Read(ctx, source, Options{}) {
				entries++
				cancel()
			}
			cancel()
			if !errors.Is(last, context.Canceled) || entries > rows/4 {
				t.Errorf("%s: %d entries, and then %v", name, entries, last)
			}
		}
	}
}
