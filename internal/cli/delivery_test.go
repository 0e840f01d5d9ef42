package cli_test

import (
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"sverka/internal/check/delivery"
	"sverka/internal/code/rules"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

// document returns a delivery document. Each line of goods is given as its quantity, its GTIN, its box and its items.
func document(lines ...[]string) string {
	var text strings.Builder
	text.WriteString(`<?xml version="1.0"?><Файл><Документ><СвСчФакт НомерДок="7"><СвПрод><ИдСв><СвЮЛУч ИННЮЛ="` +
		simulator.Owner + `"/></ИдСв></СвПрод></СвСчФакт><ТаблСчФакт>`)
	for _, line := range lines {
		fmt.Fprintf(&text, `<СведТов НаимТов="Товар" КолТов=%q><ДопСведТов ГТИН=%q><НомСредИдентТов ИдентТрансУпак=%q>`,
			line[0], line[1], line[2])
		for _, item := range line[3:] {
			text.WriteString("<КИЗ>" + html.EscapeString(item) + "</КИЗ>")
		}
		text.WriteString("</НомСредИдентТов></ДопСведТов></СведТов>")
	}
	return text.String() + "</ТаблСчФакт></Документ></Файл>"
}

func (o output) goods(want ...string) {
	o.Helper()
	var got []string
	for line := range strings.Lines(o.stdout) {
		var g delivery.Goods
		pgtest.Must(o, json.Unmarshal([]byte(line), &g))
		got = append(got, strings.Replace(fmt.Sprintf("%s %v %d of %s %t", g.Verdict, g.Reasons, g.Found, g.Declared,
			g.Differs), " false", "", 1))
	}
	pgtest.Equal(o, "goods", strings.Join(got, "; "), strings.Join(want, "; "))
}

// packed makes the registry answer that the boxes have these contents, and that all codes except retiredCode are sound.
func (s *site) packed(children map[string][]string) {
	s.registry.Rewrite(func(code string, _ json.RawMessage) json.RawMessage {
		status := "INTRODUCED"
		if code == retiredCode {
			status = "RETIRED"
		}
		child, _ := json.Marshal(children[code])
		return fmt.Appendf(nil, `{"cisInfo": {"requestedCis": %q, "status": %q, "ownerInn": %q, "child": %s, "productName": "=HYPERLINK(1)"}}`,
			code, status, simulator.Owner, child)
	})
}

func TestADeliveryIsCheckedAgainstItsSeller(t *testing.T) {
	s := newSite(t)
	sample := string(apitest.SmallDelivery())
	s.pipe(sample, 3, "check", "--goods", "--json", "-").goods(
		"ok [] 4 of 4", "ok [] 20 of 20", "bad [retired] 3 of 3", "bad [wrong_owner blocked] 2 of 2",
		"warn [special_state] 1 of 2 true", "warn [no_codes] 0 of 48")
	s.pipe(sample, 3, "check", "-").prints("accounted for by quantity", "the quantity differs", "(in 1460")
	items := s.pipe(sample, 3, "check", "--json", "--owner", "7700000009", "-").items()
	pgtest.Equal(t, "the listed codes and those in the box", len(items), 11+20)
	for _, item := range items {
		pgtest.Contains(t, fmt.Sprint(item.CIS, item.Reasons), string(rules.WrongOwner))
	}
	s.pipe(document([]string{"5", "", ""}), 3, "check", "-").prints("no_codes").warns("nothing in it was checked")
	s.pipe(sample, 0, "add", "--json", "-").prints(`"read":11,"added":0`)
	pgtest.Audit(t, s.pool)
}

func TestBoxesAreOpenedAndNothingIsCountedTwice(t *testing.T) {
	const milk, kefir = "04609990000029", "04609990000036"
	s := newSite(t)
	box := simulator.Box
	item := func(gtin string, n int) string { return fmt.Sprintf("01%s21%06d", gtin, n) }
	children := map[string][]string{
		box(0): {box(1), "00" + box(2)}, box(1): {item(milk, 1), item(milk, 2), box(0)}, box(2): {item(milk, 3), retiredCode},
		box(3): {item(milk, 4), item(kefir, 1), item(kefir, 2)},
	}
	for n := 10; n < 35; n++ {
		children[box(n)] = []string{box(n + 1)}
	}
	for n := range 1500 {
		children[box(4)] = append(children[box(4)], item(milk, 1000+n))
	}
	s.packed(children)

	s.pipe(document( // The first box lies inside itself, so its contents are in doubt.
		[]string{"4", "", box(0), item(milk, 1)}, []string{"0", "", box(2)},
	), 3, "check", "--goods", "--json", "-").goods("unknown [contents_unknown] 2 of 4", "bad [retired] 2 of 0 true")
	s.pipe(document(
		[]string{"1", milk, box(3)}, []string{"2.000", kefir, box(3)}, []string{"1", "", "", item(milk, 7), item(milk, 7)},
	), 0, "check", "--goods", "--json", "-").goods("ok [] 1 of 1", "ok [] 2 of 2.000", "warn [duplicate] 1 of 1")
	s.pipe(document([]string{"1500", "", box(4)}), 0, "check", "--goods", "--json", "-").goods("ok [] 1500 of 1500")
	s.pipe(document([]string{"1", "", box(10)}), 3, "check", "-").prints("it lies inside 20 others")
	s.pipe(box(2), 3, "check", "--json", "-").verdicts("1 bad [bad_contents]")
	s.pipe(box(2), 3, "check", "--json", "--open-boxes", "-").verdicts("1 bad [bad_contents]", "1 ok []", "1 bad [retired]")
}

func openBook(t *testing.T, name string) (*excelize.File, func(sheet string) string) {
	t.Helper()
	book, err := excelize.OpenFile(name)
	pgtest.Must(t, err)
	t.Cleanup(func() { book.Close() })
	return book, func(sheet string) string {
		rows, err := book.GetRows(sheet)
		pgtest.Must(t, err)
		return fmt.Sprint(rows)
	}
}

func TestTheReportOfACheck(t *testing.T) {
	s := newSite(t)
	dir := t.TempDir()
	s.packed(map[string][]string{simulator.Box(0): {goodCode}})
	delivery := document([]string{"1", "", simulator.Box(0), goodCode}, []string{"2", "", "", "=cmd|' /C calc'!A0", retiredCode})
	name := filepath.Join(dir, "report.xlsx")
	s.pipe(delivery, 3, "check", "--lang", "ru", "-o", name, "-")

	book, sheet := openBook(t, name)
	pgtest.Equal(t, "sheets", fmt.Sprint(book.GetSheetList()), "[Итог Товары Коды]")
	pgtest.Contains(t, sheet("Итог"), "Нельзя принимать: 2 из 4", "[Выбыл из оборота 1 Не принимайте", simulator.Owner)
	pgtest.Contains(t, sheet("Товары"), "] [Не принимать Выбыл из оборота; Это не код маркировки; Количество не совпадает с числом кодов 2 Товар 2 1 ")
	for cell, want := range map[string]string{
		"A2": "Не принимать", "B2": "Это не код маркировки: в нём пробел или другой недопустимый символ", "C2": "=cmd|' /C calc'!A0",
		"C3": retiredCode, "D3": "=HYPERLINK(1)", "E3": "Выбыл", "F3": simulator.Owner, "J3": "2",
		"A4": "В порядке", "C4": simulator.Box(0),
	} {
		got, _ := book.GetCellValue("Коды", cell)
		formula, _ := book.GetCellFormula("Коды", cell)
		pgtest.Equal(t, cell, got+formula, want)
	}
	panes, _ := book.GetPanes("Коды")
	pgtest.Equal(t, "the header is frozen", fmt.Sprint(panes.Freeze, panes.YSplit), "true 1")
	pgtest.Contains(t, fmt.Sprint(book.GetDefinedName()), "'Коды'!$A$1:$M$5")

	name = filepath.Join(dir, "report.csv")
	s.pipe(delivery, 3, "check", "-o", name, "-")
	text, err := os.ReadFile(name)
	pgtest.Must(t, err)
	pgtest.Contains(t, string(text), "\ufeffVerdict;Why;Code;", ";'=cmd|", ";'=HYPERLINK(1);", ";"+simulator.Box(0)+"\t;")

	s.sverka(2, "check", "-o", name, name).warns("would overwrite")
	s.pipe(delivery, 2, "check", "-o", "report.pdf", "-").warns(".xlsx")
	s.pipe(delivery, 2, "check", "-o", filepath.Join(dir, "no", "report.csv"), "-").warns("cannot write")
}

func TestTheReportOfADay(t *testing.T) {
	s := newSite(t)
	name := filepath.Join(t.TempDir(), "changes.xlsx")
	s.add(2000)
	s.sverka(0, "run")
	s.registry.SetDay(20)
	s.sverka(0, "run", "--all")

	var blocked, retired, hands, other int
	for n := range 2000 {
		a, b := simulator.Truth(simulator.Code(n), 0), simulator.Truth(simulator.Code(n), 20)
		switch {
		case len(b.OGVs) > 0 && len(a.OGVs) == 0:
			blocked++
		case b.WithdrawReason != "" && a.WithdrawReason == "":
			retired++
		case a.OwnerINN != b.OwnerINN:
			hands++
		case a.Differs(b):
			other++
		}
	}
	s.sverka(0, "report", "--json", "-o", name).
		prints(fmt.Sprintf(`{"sold_unfit":0,"blocked":%d,"retired":%d,"changed_hands":%d,"other":%d}`, blocked, retired, hands, other))
	book, sheet := openBook(t, name)
	rows, _ := book.GetRows("Changes")
	pgtest.Equal(t, "rows", len(rows), 1+blocked+retired+hands+other)
	pgtest.Equal(t, "their order", rows[blocked][0]+", "+rows[blocked+1][0]+", "+rows[blocked+retired+1][0],
		"Blocked, Retired, Changed hands")
	pgtest.Contains(t, sheet("Changes"), "Status: In circulation → Retired; Reason for withdrawal: none → Sold in a shop")
	s.sverka(0, "report", "--day", "01.01.2020", "-o", name).prints("0 changes on 2020-01-01")
}

func TestOnlyASellersDeliveryDocumentIsChecked(t *testing.T) {
	s := newSite(t)
	s.pipe(`<Файл><Документ><СвКСчФ/><ТаблКСчФ/></Документ></Файл>`, 1, "check", "-").warns("УКД")
	s.pipe(`<Файл><ИнфПок><СодФХЖ4/></ИнфПок></Файл>`, 1, "check", "-").warns("buyer's title")
}
