package files

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"sverka/internal/message"
)

// saved returns a table in the ways in which people save it.
func saved(table string) map[string]string {
	text := names.Replace(table)
	in1251, _ := charmap.Windows1251.NewEncoder().String(text)
	return map[string]string{
		"semicolons":   text,
		"commas":       strings.ReplaceAll(text, ";", ","),
		"tabs":         strings.ReplaceAll(text, ";", "\t"),
		"windows-1251": in1251,
		"workbook":     bookOf(strings.ReplaceAll(table, ";", "|")),
		"zip":          zipOf("a.csv", text),
	}
}

func signatureLines(width int) string {
	random := make([]byte, 1000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	text := base64.StdEncoding.EncodeToString(random)
	var lines []string
	for ; len(text) > width; text = text[width:] {
		lines = append(lines, text[:width])
	}
	return strings.Join(append(lines, text), "\n")
}

func TestTextThatIsNoCode(t *testing.T) {
	t.Parallel()
	const guids = "3f2504e0-4f89-41d3-9a0c-0305e82c3301\n6b29fc40-ca47-4067-b31d-00dd010662da\n"
	wantNone := func(name, file string) {
		t.Helper()
		entries, err := collect(strings.NewReader(file), Options{})
		if len(entries) > 0 || !strings.Contains(fmt.Sprint(err), "no marking codes were found") {
			t.Errorf("%s: got %.200s, %v", name, summary(entries), err)
		}
	}
	for name, table := range map[string]string{
		"an invoice":               string(load(t, "forms/invoice.csv")),
		"the same after Excel":     "Р/с;4.07028E+19\nАртикул;Цена\nSHIRT-WHITE-S-2026-0007;1500",
		"bank details":             "Счёт на оплату\n40702810000000000404\n30101810000000000303\nДиректор",
		"the same in words":        "Счёт на оплату\nИНН 7700000001\nР/с 40702810000000000404\nРубашка 10 шт",
		"a price list":             "Код;Товар;Цена\nSHIRT-WHITE-S-2026-0007;Рубашка;1500",
		"one with no header":       "SHIRT-WHITE-S-2026-0007;1500\nSHIRT-WHITE-M-2026-0008;1500",
		"one with bar codes":       "Штрихкод;Цена\n4609990000012;15\n4609990000029;15",
		"a long one":               strings.Repeat("SHIRT-WHITE-S-2026-0007;1500\n", 30),
		"a list of articles":       "Артикул\nSHIRT-WHITE-S-2026-0007\nSHIRT-WHITE-M-2026-0008",
		"GUIDs":                    guids,
		"GUIDs under a header":     "id\n" + guids,
		"a signature":              signatureLines(64),
		"one with longer lines":    signatureLines(76),
		"one with its first lines": "-----BEGIN CMS-----\n" + signatureLines(64) + "\n-----END CMS-----",
		"only a header":            "Остатки\n№;Товар;Код маркировки\n",
	} {
		for way, file := range saved(table) {
			wantNone(name+", "+way, file)
		}
	}
	for _, json := range []string{
		`["3f2504e0-4f89-41d3-9a0c-0305e82c3301"]`,
		`{"ids": ["3f2504e0-4f89-41d3-9a0c-0305e82c3301"], "items": ["SHIRT-WHITE-S-2026-0007"]}`,
		`[["SHIRT-WHITE-S-2026-0007", 1500]]`,
	} {
		wantNone(json, json)
	}
	wantSummary(t, guids, Options{Column: "1"}, strings.Join(strings.Fields(guids), " "))
}

func TestRowsAroundTheCodes(t *testing.T) {
	t.Parallel()
	const account = "40702810000000000404"
	for _, c := range []struct{ name, table, want, notes string }{
		{"a waybill", "Накладная 5\nР/с;" + account + "\nТовар;Код\nа;$A\nИтого;1\nГруз принял;Иванов", "$A", "1 5"},
		{"details below", "Товар;Марка\nа;$A\nИНН;7700000001\nК/с;" + account, "$A", "3"},
		{"more accounts than codes", "Р/с;" + account + ";\nК/с;30101810000000000303;\nЛ/с;03100643000000017300;\n1;а;$A", "$A", "1"},
		{"details and no header", "Р/с;" + account + "\nПокупатель;ООО\nа;$A\nДокумент;3f2504e0-4f89-41d3-9a0c-0305e82c3301", "$A", "1 4"},
		{"a contract", "Договор;DOG-2026-0000000012\n№;Код\n1;$A\nОснование;DOG-2026-0000000012", "$A", "1 4"},
		{"an account in an empty column", "$A;а;\n$B;б;\n;;" + account, "$A $B", "3"},
		{"an account between tables", "а;$A\nР/с;" + account + "\nб;$B", "$A !2 $B", ""},
		{"a last row with no code", "а;$A\nб;$B\nКуртка;", "$A $B", "3"},
		{"a last row of goods", "1;а;$A\n2;б;нет\nИтого;;2", "$A !2", "3"},
		{"a damaged code below the totals", "а;$A\nИтого;1\nб;$headФи3вУ7пР9оЛь\nПринял;Иванов", "$A !2 !3", "4"},
		{"a damaged box at the end", "а;$A\nб;0014609990000", "$A !2", ""},
		{"a maker's box at the end", "1;$A\nИтого;1\n2;$other", "$A !2 $other", ""},
		{"a maker's boxes under their name", "Артикул;Код короба\nSHIRT-WHITE-S-2026-0007;$other\nИтого;1", "$other", "3"},
		{"a list of them", "Короба за декабрь\n$other1\n$other2", "$other1 $other2", "1"},
		{"articles beside damaged codes", "SHIRT-WHITE-S-2026-0007;1.46099E+17\nSHIRT-WHITE-M-2026-0008;1.46099E+17", "!1 !2", ""},
		{"parents first", "parent;cis;status\n$milk;$A;x\n$kefir;$box;x", "$A $box", ""},
	} {
		for way, file := range saved(c.table) {
			var notes []string
			skipped := func(note *message.Message) { notes = append(notes, note.Params[len(note.Params)-1]) }
			entries, err := collect(strings.NewReader(file), Options{Skipped: skipped})
			if got := summary(entries); got != names.Replace(c.want) || strings.Join(notes, " ") != c.notes || err != nil {
				t.Errorf("%s, %s: got %s, notes at %v, %v", c.name, way, got, notes, err)
			}
		}
	}
}

func TestAFileThatIsCutAtAnyPlaceGivesNoOtherCode(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ before, last string }{
		{"$A\n", "$B\x1d93Zz01"},
		{"$milk93Zz01\n", "$kefir93Zz01"},
		{"$box\n", "00146099900000000026"},
		{"$other123\n", "$other124"},
		{"Товар;Код\nа;$A\n", "б;$B"},
		{"Код;Цена\n$A;5\n", "0104609990000036215Bb3dE7gH9jKm;5"},
		{strings.Repeat("$A\n", manyCodes), "0104609990000036215Bb3dE7gH9jKm"},
	} {
		before := names.Replace(c.before)
		text := before + names.Replace(c.last)
		whole, _ := collect(strings.NewReader(text), Options{})
		want := whole[len(whole)-1]
		if want.Err != nil {
			t.Errorf("%q: %v", text, want.Err)
		}
		for end := len(before) + 1; end < len(text); end++ {
			entries, err := collect(strings.NewReader(text[:end]), Options{OnlyCodes: true})
			if last := entries[len(entries)-1]; err != nil || last.Line != want.Line || last.Err == nil && last.Code != want.Code {
				t.Errorf("%q: got %s, %v", text[:end], summary(entries), err)
			}
		}
	}
	wantSummary(t, "$A\n$B\n$milk", Options{}, "$A $B $milk")
	wantSummary(t, "$A\n$B\n$other", Options{}, "$A $B $other")
}

func TestASeparatorInASerial(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, want string }{
		{"$A;1\n$head5Ab3dE;gH9jKm;1\n$head5Bb3dE;gH9jKm;1", "$A $head5Ab3dE;gH9jKm $head5Bb3dE;gH9jKm"},
		{"1,$A\n2,$head5A,3dE,gH9jKm\n3,$head5Ab3dE7gH9jK,\n", "$A $head5A,3dE,gH9jKm $head5Ab3dE7gH9jK,"},
		{"$head5Ab;dE7gH9jKm;1\n$head5Bb;dE7gH9jKm;1", "$head5Ab;dE7gH9jKm $head5Bb;dE7gH9jKm"},
		{"Код;Цена\n$head5Ab3dE;123456;1", "!2"},
		{"$milk;5\n$kefir;5;a\n$kefir;6;b", "$milk $kefir $kefir"},
	} {
		wantSummary(t, c.text, Options{}, c.want)
	}
}

func TestListsInJSON(t *testing.T) {
	t.Parallel()
	wantSummary(t, `{"items": ["$other", "нет", "$A"], "serials": ["5Ab3dE"], "boxes": ["$other2"]}`, Options{}, "$other !2 $A $other2")
	wantSummary(t, `["$other"]`, Options{}, "$other")
	for text, want := range map[string]string{
		"# codes\n[\"$A\"]":                     "has a comment",
		"/* codes\nof today */\n{\n}":           "has a comment",
		"{\n// codes\n\"codes\": [\"$A\"]}":     "has a comment",
		"Here:\n```json\n[\"$A\"]\n```":         "Markdown fence",
		`{"url": "https://a.test/#b", "codes":`: "damaged or cut short",
	} {
		if _, err := collect(strings.NewReader(names.Replace(text)), Options{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
