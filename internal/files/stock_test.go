package files

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
)

// stockOf writes each entry as its code, "none" or a rejection's line, and then its place and company.
func stockOf(file string, opts Options) string {
	entries, err := collect(strings.NewReader(file), opts)
	var words []string
	for _, e := range entries {
		word := e.Code.CIS
		switch {
		case e.Cut:
			words = append(words, fmt.Sprint("cut", e.Line))
			continue
		case e.Err != nil:
			words = append(words, fmt.Sprint("!", e.Line))
			continue
		case e.NoCode:
			word = "none"
		}
		words = append(words, strings.TrimRight(word+"@"+e.Place+"/"+e.Account, "@/"))
	}
	if err != nil {
		words = append(words, "error: "+err.Error())
	}
	return strings.Join(words, ", ")
}

// formsOf returns a table with semicolons as 1C and Excel save it. A file with no last line break stays text.
func formsOf(table string) map[string]string {
	text := names.Replace(table)
	russian, _ := charmap.Windows1251.NewEncoder().String(text)
	forms := map[string]string{
		"UTF-8":        text,
		"windows-1251": strings.ReplaceAll(russian, "\n", "\r\n"),
		"tabs":         strings.ReplaceAll(text, ";", "\t"),
	}
	if strings.HasSuffix(table, "\n") {
		forms["workbook"] = bookOf(strings.ReplaceAll(table, ";", "|"))
	}
	return forms
}

type stockCase struct{ name, table, want string }

func wantStock(t *testing.T, opts Options, cases []stockCase) {
	t.Helper()
	opts.Stock = true
	for _, c := range cases {
		for form, file := range formsOf(c.table) {
			if got, want := stockOf(file, opts), names.Replace(c.want); got != want {
				t.Errorf("%s, as %s:\ngot  %s\nwant %s", c.name, form, got, want)
			}
		}
	}
}

func wantStockError(t *testing.T, opts Options, cases []stockCase) {
	t.Helper()
	opts.Stock = true
	for _, c := range cases {
		for form, file := range formsOf(c.table) {
			if got := stockOf(file, opts); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, c.want) {
				t.Errorf("%s, as %s:\ngot  %s\nwant only an error with %s", c.name, form, got, c.want)
			}
		}
	}
}

const (
	goodsHeader = "Товар;Код маркировки\n"
	stockHeader = "Склад;Номенклатура;Код маркировки\n"
)

func TestRowsOfStockWithNoCode(t *testing.T) {
	t.Parallel()
	manyBags := strings.Repeat("Пакет;\n", sampleLines+5)
	wantStock(t, Options{}, []stockCase{
		{"first, between and last", goodsHeader + "Пакет;\nКуртка;$A\nКефир;\nКуртка;$B\nПакет;\n", "none, $A, none, $B, none"},
		{
			"words for no code", goodsHeader + "а;-\nб;$A\nв;—\nг;нет\nд;Без маркировки\nе;<не указан>\nж;NULL\nз;$B\n",
			"none, $A, none, none, none, none, none, $B",
		},
		{"no header", "Пакет;;3\nКуртка;$A;1\nКефир;-;2\nКуртка;$B;1\n", "none, $A, none, $B"},
		{"damaged codes", goodsHeader + "а;$A\nб;01046099\nв;4,6E+17\nг;ыва\nд;#Н/Д\nTotal Oil;010460\nе;$B\n", "$A, !3, !4, !5, !6, !7, $B"},
		{"damaged text above a last bag", goodsHeader + "а;$A\nб;ыва\nПакет;\n", "$A, !3, none"},
		{"a code in the wrong column", goodsHeader + "а;$A\n$C;\nб;$B\nв;$milk\n", "$A, !3, $B, $milk"},
		{"a box with no item", "Короб;КИ\n$other1;$A\n$other2;\n$other3;$B\n", "$A, !3, $B"},
		{"totals and signatures", goodsHeader + "а;$A\nИтого;1\nб;$B\nИтого;\nКладовщик;Иванов\nПетров;\n", "$A, $B"},
		{"nothing but bags", goodsHeader + "Пакет;\nКефир;-\nИтого;2\n", "none, none"},
		{"more bags than a sample", goodsHeader + manyBags + "а;$A\n", strings.Repeat("none, ", sampleLines+5) + "$A"},
	})
	wantSummary(t, goodsHeader+"а;$A\nПакет;\nКефир;-\nб;$B\n", Options{}, "$A !3 !4 $B")
}

func TestAStockTableThatIsCutShort(t *testing.T) {
	t.Parallel()
	const start = stockHeader + "Склад;Куртка;$A\n"
	wantStock(t, Options{PlaceColumn: "1"}, []stockCase{
		{"in the place", start + "Скл", "$A@Склад, cut3"},
		{"in the product", start + "Склад;Кеф", "$A@Склад, cut3"},
		{"before the code", start + "Склад;Куртка;", "$A@Склад, cut3"},
		{"after a quote", start + `Склад;Кефир;"`, "$A@Склад, cut3"},
		{"after two digits", start + "Склад;Кефир;01", "$A@Склад, cut3"},
		{"in the serial", start + "Склад;Куртка;$head5Bb3dE", "$A@Склад, cut3"},
		{"a whole last bag", start + "Склад;Пакет;", "$A@Склад, none@Склад"},
		{"whole totals", start + "Итого", "$A@Склад"},
		{"a whole signature", start + "Ответственный: Иванов", "$A@Склад"},
	})
	const placeLast = "$A;Склад\n$B;Склад\n"
	wantStock(t, Options{PlaceColumn: "2"}, []stockCase{
		{"after the code", placeLast + "$C", "$A@Склад, $B@Склад, cut3"},
		{"before the place", placeLast + "$C;", "$A@Склад, $B@Склад, cut3"},
		{"in a last place", placeLast + "$C;Скл", "$A@Склад, $B@Склад, cut3"},
		{"a whole last place", placeLast + "$C;Склад", "$A@Склад, $B@Склад, $C@Склад"},
		{"a whole merged cell", "$A;Склад\n$B;\n$C;", "$A@Склад, $B@Склад, $C@Склад"},
	})
}

func TestAnEmptyCellTakesTheOneAboveIt(t *testing.T) {
	t.Parallel()
	wantStock(t, Options{PlaceColumn: "1"}, []stockCase{
		{"merged cells", stockHeader + "Юг;а;$A\n;б;$B\nСевер;Пакет;\n;в;$C\n", "$A@Юг, $B@Юг, none@Север, $C@Север"},
		{"a row for each place", stockHeader + "Юг;;\n;а;$A\nСевер;;\n;б;$B\n", "none@Юг, $A@Юг, none@Север, $B@Север"},
		{"the same with no products", "Место;Код\nЮг;\n;$A\nСевер;\n;$B\n", "none@Юг, $A@Юг, none@Север, $B@Север"},
		{"from a damaged row", stockHeader + "Юг;а;$A\nСевер;б;01046099\n;в;$C\n", "$A@Юг, !3, $C@Север"},
		{"not from a title or a header", "Остатки;;\n" + stockHeader + ";а;$A\nЮг;б;$B\n", "$A, $B@Юг"},
		{"not past a repeated header", "Остатки;;\n" + stockHeader + "Юг;а;$A\nОстатки;;\n" + stockHeader + ";б;$B\n", "$A@Юг, $B"},
		{"not past totals", stockHeader + "Юг;а;$A\nИтого;;\n;б;$B\nСевер;в;$C\n;Итого по складу;\n;г;$milk\n", "$A@Юг, $B, $C@Север, $milk"},
		{"not past Excel's totals", stockHeader + "Юг;а;$A\nЮг Итог;;1\n;б;$B\n", "$A@Юг, $B"},
		{"past a product's totals", stockHeader + "Юг;а;$A\n;Итого по курткам;\n;б;$B\n", "$A@Юг, $B@Юг"},
		{"a product named as totals", stockHeader + "Юг;Colgate Total;\n;б;$B\n", "none@Юг, $B@Юг"},
		{"not from a drawn line", stockHeader + "-----;-----;-----\n;а;$A\nЮг;б;$B\n```\n", "$A, $B@Юг"},
		{"a first place with no goods", stockHeader + "Юг;;\nСевер;а;$A\n", "none@Юг, $A@Север"},
		{"a first bag with no name", "Место;Код\nЮг;\nСевер;$A\nЮг;$B\n", "none@Юг, $A@Север, $B@Юг"},
		{"a title and no header", "Остатки на 25.12;\nЮг;$A\nСевер;$B\n", "$A@Юг, $B@Север"},
	})
	wantStock(t, Options{AccountColumn: "1", PlaceColumn: "2"}, []stockCase{{
		"companies", "Организация;" + stockHeader + " опт ;Юг;а;$A\n;Итого;;\n;Север;б;$B\nрозница;Юг;в;$C\nИтого;;;\n;Юг;г;$milk\n",
		"$A@Юг/опт, $B@Север/опт, $C@Юг/розница, $milk@Юг",
	}})
	for _, file := range []string{
		bookOf("Юг|$A", "|$B"),
		zipOf("1.csv", names.Replace("Юг;$A\n"), "2.csv", names.Replace(";$B\n")),
	} {
		if got, want := stockOf(file, Options{Stock: true, PlaceColumn: "1"}), names.Replace("$A@Юг, $B"); got != want {
			t.Errorf("from one part to the next: got %s, want %s", got, want)
		}
	}
}

func TestAGroupedReportIsRefused(t *testing.T) {
	t.Parallel()
	const (
		cause  = "grouped by warehouse"
		groups = "Юг;;2\n  Куртка;$A;1\n  Кеды;$B;1\nСевер;;1\n  Куртка;$C;1\nИтого;;3\n"
	)
	wantStockError(t, Options{PlaceColumn: "1"}, []stockCase{
		{"one header for both", "Склад / Номенклатура;Код маркировки;Остаток\n" + groups, cause},
		{"a header of two rows", "Остатки;;\nСклад;;Остаток\nНоменклатура;Код маркировки;\n" + groups, cause},
		{"the same with the codes on top", "Склад;Код маркировки;Остаток\nНоменклатура;;\n" + groups, cause},
		{"a header that names only places", "Склад;Код маркировки;Остаток\n" + groups, cause},
		{"no header", groups, cause},
		{"one warehouse and no header", "Основной склад;\nКуртка;$A\nКеды;$B\n", cause},
		{"codes below their product", "Склад;Код маркировки\nЮг;\nКуртка;\n;$A\n;$B\n", cause},
		{"companies above warehouses", "Группа;Код маркировки\nООО Ромашка;\nСклад 1;\nКуртка;$A\n", cause},
		{"all in one column", "Склад;Остаток\nНоменклатура;\nКод маркировки;\nЮг;2\nКуртка;2\n$A;1\n$B;1\n", cause},
		{"warehouses above article numbers", "Склад;;\nАртикул;Номенклатура;Код маркировки\nЮг;;\nК-1;Куртка;$A\n", cause},
		{"a table for each warehouse", "Склад: Юг;\n" + goodsHeader + "Куртка;$A\nСклад: Север;\n" + goodsHeader + "Кеды;$B\n", cause},
	})
}

func TestColumnsByName(t *testing.T) {
	t.Parallel()
	opts := Options{Column: "код  ПРИЕМКИ", PlaceColumn: " место хранения", AccountColumn: "Фирма"}
	const header = "Фирма;Код отгрузки;Код приёмки;Место хранения\n"
	wantStock(t, opts, []stockCase{
		{"any case, spaces and ё", header + "опт;$A;$B;Юг\n", "$B@Юг/опт"},
		{"below a filter", "Отбор:;Фирма;опт\n" + header + "опт;$A;$B;Юг\n", "$B@Юг/опт"},
		{"in two rows", "Фирма;Коды;;Место хранения\n;Код отгрузки;Код приёмки;\nопт;$A;$B;Юг\n", "$B@Юг/опт"},
	})
	wantStock(t, Options{PlaceColumn: "Склад"}, []stockCase{
		{"a place named as its column", stockHeader + "Склад;Пакет;\nСклад;а;$A\n", "none@Склад, $A@Склад"},
	})
	wantStockError(t, Options{PlaceColumn: "Склад"}, []stockCase{
		{"missing", "Остатки;\nМесто;Код\nЮг;$A\n", `no column is named "Склад": give one of these names, or its number: 1 "Место", 2 "Код"`},
		{"twice", "Склад;Код;склад\nЮг;$A;Юг\n", `The headers are: 1 "Склад", 2 "Код", 3 "склад"`},
		{"no header", "Склад;$A\n", "the table has no header"},
	})
	wantStockError(t, Options{PlaceColumn: "-1"}, []stockCase{{"below one", "$A\n", "columns count from 1"}})

	book := bookOf("Отчёт об остатках", "Склад|КИ\nЮг|$A", "КИ|Склад\n$B|Север")
	if got, want := stockOf(book, Options{Column: "ки", PlaceColumn: "склад"}), names.Replace("$A@Юг, $B@Север"); got != want {
		t.Errorf("each sheet has its own header: got %s, want %s", got, want)
	}
	wantSummary(t, "Старый,Новый\n$A,$B\n", Options{Column: "новый"}, "$B")
}

func FuzzReadStock(f *testing.F) {
	f.Add(names.Replace(stockHeader+"Юг;а;$A\n;Пакет;-\nИтого;;1\n"+stockHeader+"Север;б;$B"), "Склад")
	f.Add(names.Replace("Юг;;2\nКуртка;$A;1\n"), "1")
	f.Fuzz(func(t *testing.T, text, place string) {
		entries, _ := collect(strings.NewReader(text), Options{Stock: true, PlaceColumn: Column(place), AccountColumn: "2"})
		for _, e := range entries {
			if !e.NoCode {
				requireWellFormed(t, e)
			} else if e.Err != nil || e.Code.CIS != "" {
				t.Errorf("a row with no code has a code or an error: %+v", e)
			}
		}
	})
}
