package cis

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

const (
	head     = "010460999000001221"
	datedBox = "010460999000001213261224210000931"
)

var separators = []string{"\x1d", `\u001d`, `\u001D`, `\x1d`, "&#x1D;", "&#29;", "<GS>", "_x001D_"}

type form struct{ Why, In, CIS, Cause string }

func forms(tb testing.TB) []form {
	tb.Helper()
	data, err := os.ReadFile("testdata/code-forms.jsonl")
	if err != nil {
		tb.Fatal(err)
	}
	var all []form
	for line := range bytes.Lines(data) {
		var f form
		if err := json.Unmarshal(line, &f); err != nil {
			tb.Fatal(err)
		}
		all = append(all, f)
	}
	return all
}

func wantCode(t *testing.T, p Parser, text string, want Code) {
	t.Helper()
	if got, err := p.Parse(text); got != want || err != nil {
		t.Errorf("Parse(%q) = %v, %v; want %v", text, got, err, want)
	}
}

func TestForms(t *testing.T) {
	t.Parallel()
	for _, f := range forms(t) {
		t.Run(f.Why, func(t *testing.T) {
			if f.Cause == "" {
				wantCode(t, Parser{}, f.In, Code{f.CIS, shapeOf(f.CIS)})
				wantCode(t, Parser{}, f.CIS, Code{f.CIS, shapeOf(f.CIS)})
				if !shapeOf(f.CIS).Known() {
					t.Error("the shape is not known")
				}
			} else if _, err := (Parser{}).Parse(f.In); err == nil || !strings.HasPrefix(err.Error(), f.Cause) {
				t.Errorf("got %v, want %q", err, f.Cause)
			}
		})
	}
}

// Each template is tried with random serials and tails, in every spelling.
func TestTemplates(t *testing.T) {
	t.Parallel()
	var (
		short  = field{"93", 4, false}
		long   = field{"92", 44, false}
		shoes  = field{"92", 88, false}
		key    = field{"91", 4, false}
		weight = field{"3103", 6, true}
		price  = field{"8005", 6, true}
	)
	cases := []struct {
		length, serial int
		tail           []field
	}{
		{24, 6, nil},
		{30, 6, []field{short}},
		{76, 6, []field{key, long}},
		{40, 6, []field{short, weight}},
		{86, 6, []field{key, long, weight}},
		{25, 7, nil},
		{31, 7, []field{short}},
		{35, 7, []field{price}},
		{41, 7, []field{price, short}},
		{26, 8, nil},
		{32, 8, []field{short}},
		{31, 13, nil},
		{37, 13, []field{short}},
		{83, 13, []field{key, long}},
		{127, 13, []field{key, shoes}},
		{47, 13, []field{short, weight}},
		{93, 13, []field{key, long, weight}},
		{38, 20, nil},
		{44, 20, []field{short}},
		{90, 20, []field{key, long}},
	}
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	random := func(n int) string {
		var s string
		for len(s) < n {
			s += pick("91", "92", "93", "8005", "(", ")", "a", "Z", "7", `"`, "'", ",", ";", "&", "<", "_")
		}
		return s[:n]
	}
	for _, c := range cases {
		p := Parser{SerialLength: c.serial}
		for range 500 {
			serial := random(c.serial)
			id := head + serial
			lost, spelled, mixed, bracketed := id, id, id, "(01)04609990000012(21)"+serial
			gs := pick(separators...)
			for i, f := range c.tail {
				value := random(f.size)
				if f.numeric {
					value = "000450"
				}
				lost += f.ai + value
				spelled += gs + f.ai + value
				mixed += strings.Repeat(gs, i%2) + f.ai + value
				bracketed += "(" + f.ai + ")" + value
			}
			if len(lost) != c.length {
				t.Fatalf("%q has %d characters, want %d", lost, len(lost), c.length)
			}
			for _, text := range []string{lost, spelled, mixed, bracketed, id} {
				prefix := pick("", " ", "]d2", "]C1", "]Q3", "è", gs, "]d2"+gs)
				wantCode(t, p, prefix+text, Code{id, Item})
			}
		}
	}
}

func TestKnownShapes(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"012345678901284521abcADI8Zz01":                                   "012345678901284521abc",
		"04609990000036Rt8yUw2ADI8":                                       "04609990000036Rt8yUw2",
		"04609990000036Rt8&amp;Uw2":                                       "04609990000036Rt8&Uw2",
		"BY-A23456-ABC0000001":                                            "BY-A23456-ABC0000001",
		Example + "2406403":                                               Example + "2406403",
		Example + "2406403990000":                                         Example + "2406403990000",
		Example + "\x1d2406403990000":                                     Example,
		Example + "\x1d93Zz01\x1d31030004501726123111261201":              Example,
		Example + "91EE11":                                                Example,
		Example + "~d02993Zz01":                                           Example,
		head + "Ab3dE8 93TAIL":                                            head + "Ab3dE8",
		"]e0" + Example:                                                   Example,
		head + "5Ab&lt;dE7&quot;H9jKm":                                    head + `5Ab<dE7"H9jKm`,
		head + "5Ab&amp;amp;dE7gH9jKm\x1d93Zz01":                          head + "5Ab&dE7gH9jKm",
		head + "5Ab&lt;7gH9jK":                                            head + "5Ab&lt;7gH9jK",
		head + "5Ab3dE&#39;\x1d93Zz01":                                    head + "5Ab3dE'",
		head + "5Ab%22dE7gH9jKm%1D93Zz01":                                 head + `5Ab"dE7gH9jKm`,
		"https://id.example.org/01/04609990000012/21/5Ab%2FdE?93=Zz01":    head + "5Ab/dE",
		base64.StdEncoding.EncodeToString([]byte(Example + "\x1d93Zz01")): Example,
		hex.EncodeToString([]byte(Example)):                               Example,
		"\ufeff" + Example + "\u00a0":                                     Example,
		head + "5A<GS>7gH9jKm":                                            head + "5A<GS>7gH9jKm",
		head + "5Ab3dE<GS>93K":                                            head + "5Ab3dE<GS>93K",
		head + "5_x001D_H9jKm<GS>93Zz01":                                  head + "5_x001D_H9jKm",
		"(01)04609990000012(21)5Ab3dE(93)jKm":                             head + "5Ab3dE(93)jKm",
		"(01)04609990000012(21)5Qx7Lp(17)261231":                          head + "5Qx7Lp",
		head + "5Qx7Lp<GS>93Zz01<GS>":                                     head + "5Qx7Lp",
		head + "5Qx7Lp<GS>17261231<GS>93Zz01":                             head + "5Qx7Lp",
		head + "5Rt8yUw_x001D_93Zz01":                                     head + "5Rt8yUw",
		Example + "_x001D_91EE10_x001D_92cutshort":                        Example,
	} {
		wantCode(t, Parser{}, text, Code{want, Item})
	}
	for text, want := range map[string]string{
		"(00)146099900000000019":      "00146099900000000019",
		"]C100146099900000000019\x1d": "00146099900000000019",

		datedBox:      datedBox,
		datedBox[:29]: datedBox[:29],

		"(01)04609990000012(13)261224(21)0000931": datedBox,

		"(00) 1 4609990 000000001 9": "00146099900000000019",
		"146099\u00a0900000 000019":  "146099900000000019",

		"010460999000001210L7\x1d112612012100417":        "010460999000001210L7112612012100417",
		"0104609990000012112612013712<GS>2100417":        "01046099900000121126120137122100417",
		"(01)04609990000012 (17)270101 (10)L7 (21)00417": "01046099900000121727010110L72100417",
	} {
		wantCode(t, Parser{}, text, Code{want, Box})
	}
}

func TestUnknownShapes(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"BOX-2026-000000001", strings.Repeat("x", 74), "4609990000036123456930001", "0460999000003612345693000"} {
		wantCode(t, Parser{}, text, Code{text, Unrecognized})
	}
	for _, text := range []string{head + "5Ab", head + "5Ab3dE7gH", head + "5Ab3dE7gH9j", Example + "abcdef"} {
		wantCode(t, Parser{}, text, Code{text, UnlistedItem})
		wantCode(t, Parser{}, text+"\x1d93Zz01", Code{text, UnlistedItem})
	}
}

func TestSplit(t *testing.T) {
	t.Parallel()
	const milk, box, fur = head + "5Qx7Lp", "00146099900000000019", "KZ-123456-ABC0000001"
	for text, want := range map[string][]string{
		Example + ", " + milk + ", " + Example:   {Example, milk, Example},
		milk + ";" + milk + ";" + box:            {milk, milk, box},
		Example + "\x1d93Zz01\r\n" + fur:         {Example + "\x1d93Zz01", fur},
		milk + ",\n" + milk + "x":                {milk + ",", milk + "x"},
		Example[:30] + ", " + Example[:30] + ";": {Example[:30] + ",", Example[:30] + ";"},
		Example + "\t04609990000012\tJacket":     nil,
		"Jacket for winter " + Example:           nil,
	} {
		if got := (Parser{}).Split(text); !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSerialLengthYieldsToGS(t *testing.T) {
	t.Parallel()
	const ambiguous = head + "5Rt8yUw93Zz01"
	beer := Parser{SerialLength: 7}
	wantCode(t, beer, ambiguous, Code{head + "5Rt8yUw", Item})
	wantCode(t, beer, ambiguous+"\x1d93abcd", Code{ambiguous, Item})
	wantCode(t, beer, Example, Code{Example, Item})
}

func TestRejections(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]error{
		" ":                               errEmpty,
		"BOX-2026-00000001":               errShort,
		head + "\x1d93Zz01":               errShort,
		strings.Repeat("x", 75):           errLong,
		"Куртка 48":                       errWords,
		"(01)04609990000012":              errBarCode,
		"1.46099900000000E+17":            errRounded,
		head + "5\xd4\xe83dE7gH9jKm":      errCyrillic,
		head + "512345\x1d93Яя01":         errCyrillic,
		head + "5Ab3dE gH9jKm":            errCharacter,
		Example + "91EE1092cutshort":      errTemplate,
		head + "5Qx7Lp93Zz01;1":           errTemplate,
		head + "5Qx7Lp93Zz01\x1d17261231": errTemplate,
		`"` + Example + `"`:               errWrapped,
		`"` + Example + `93Zz01"`:         errWrapped,
		"d2" + Example + "93Zz01":         errWrapped,
		`'(01)04609990000036(21)5Rt8yUw`:  errWrapped,
		`"04609990000036Rt8yUw2ADI8Zz01"`: errWrapped,
		Example[1:] + "93TAIL":            errLostZero,
		head[1:] + "5Qx7Lp93Zz01":         errLostZero,
		"4609990000036Rt8yUw2ADI8Zz01":    errLostZero,
		"04609990000036Rt8yUw2ADI8Zz":     errTemplate,
		head + "5Ab3dE7g?93Zz01":          errTemplate,
		"KI:" + Example[1:]:               errWrapped,
		"https://example.org/goods/12":    errLink,
		base64.StdEncoding.EncodeToString([]byte(head + "5Qx7Lp93Zz")): errEncoded,
		Example + "\x1d93Zz01 00146099900000000019":                    errTwoCodes,
		Example[2:] + "<GS>93Zz01":                                     errTail,
		"92" + strings.Repeat("A", 43) + "=":                           errTail,
		Example + "\x1d93Zz01" + "146099900000000019":                  errTwoCodes,
		Example + "\x1d93Zz01" + "]C100146099900000000019":             errTwoCodes,
		Example + "\x1d93Zz01" + "BOX-2026-000000001":                  errTwoCodes,
		Example + "\x1d93Zz01" + "KZ-123456-ABC0000001":                errTwoCodes,
		Example + "\x1d93Zz01\x1d3103000450" + "146099900000000019":    errTwoCodes,
		Example + "\x1d93Zz01\x1d24012" + "00146099900000000019":       errTwoCodes,
		"04609990000036Rt8yUw2ADI8Zz01" + "00146099900000000019":       errTwoCodes,
		"00146099900000000019" + "00146099900000000019":                errTwoCodes,

		"(01)04609990000012(17)280300(10)B7702(21)K4T8WQ2ZL9XC1":       errMedicineLabel,
		"010460999000001210B7702\x1d1728030021K4T8WQ2ZL9XC1\x1d91EE10": errMedicineLabel,
		"04609990000012K4T8WQ2ZL9XC1":                                  errMedicineNumber,
		"010460999000001210L7112612012100417" + "93Zz01":               errTemplate,
		"4609990000012 12345":                                          errCharacter,

		Example + "\x1d146099900000000019":       errTwoCodes,
		Example + "\x1d93Zz01" + Example:         errTwoCodes,
		Example + "\x1d93Zz01" + head + "5Qx7Lp": errTwoCodes,
	} {
		if got, err := (Parser{}).Parse(text); !errors.Is(err, want) {
			t.Errorf("Parse(%q) = %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestUsualFormsDoNotAllocate(t *testing.T) {
	for _, text := range []string{Example, Example + "\x1d93Zz01", "146099900000000019"} {
		if n := testing.AllocsPerRun(10, func() { _, _ = Parser{}.Parse(text) }); n > 0 {
			t.Errorf("Parse(%q) allocates %v times", text, n)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, form := range forms(f) {
		f.Add(form.In, 0)
		f.Add(form.In, 7)
	}
	f.Fuzz(func(t *testing.T, text string, serialLength int) {
		shown := Redact(text)
		if Redact(shown) != shown || !utf8.ValidString(shown) ||
			utf8.RuneCountInString(shown) > 38 || strings.ContainsFunc(shown, unicode.IsControl) {
			t.Errorf("Redact(%q) = %q", text, shown)
		}
		p := Parser{SerialLength: serialLength}
		code, err := p.Parse(text)
		if err != nil {
			return
		}
		if n := len(code.CIS); n < 18 || n > 74 || n > 38 && n != 44 && hasHead(code.CIS) || !inAlphabet(code.CIS) {
			t.Errorf("Parse(%q) = %q", text, code.CIS)
		}
		if MayBeBeer(code.CIS) {
			p = Parser{}
		}
		wantCode(t, p, code.CIS, code)
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		if _, err := (Parser{}).Parse(Example); err != nil {
			b.Fatal(err)
		}
	}
}
