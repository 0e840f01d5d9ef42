package server_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sverka/internal/code/cis"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

const (
	shoesGTIN = "04609990000012"
	milkGTIN  = "04609990000821"
)

func carton(n int) string { return fmt.Sprintf("01%s215mK%03d", milkGTIN, n) }

func cartons(from, to int) (codes []string) {
	for n := from; n < to; n++ {
		codes = append(codes, carton(n))
	}
	return codes
}

// upd returns a delivery document with lines that goodsLine has made.
func upd(seller, buyer string, lines ...string) string {
	return fmt.Sprintf(`<Файл><Документ><СвСчФакт НомерДок="7" ДатаДок="01.12.2026"><ИспрДок НомИспр="2" ДатаИспр="03.12.2026"/>
		<СвПрод><ИдСв><СвЮЛУч ИННЮЛ="%s"/></ИдСв></СвПрод><СвПокуп><ИдСв><СвЮЛУч ИННЮЛ="%s"/></ИдСв></СвПокуп></СвСчФакт>
		<ТаблСчФакт>%s</ТаблСчФакт></Документ></Файл>`, seller, buyer, strings.Join(lines, ""))
}

// goodsLine returns a line of so many pairs. The attributes are those of the element around its codes.
func goodsLine(pairs int, attributes string, codes ...string) string {
	var elements strings.Builder
	for _, code := range codes {
		element := "НомУпак"
		if strings.Contains(code, "shoe") {
			element = "КИЗ"
		}
		fmt.Fprintf(&elements, "<%s>%s</%[1]s>", element, code)
	}
	return fmt.Sprintf(`<СведТов НаимТов="Товар" ОКЕИ_Тов="715" КолТов="%d"><ДопСведТов><НомСредИдентТов %s>%s</НомСредИдентТов></ДопСведТов></СведТов>`,
		pairs, attributes, &elements)
}

func (c *company) sample(name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	pgtest.Must(c, err)
	return string(text)
}

func (c *company) file(text string) string {
	name := filepath.Join(c.TempDir(), "input")
	pgtest.Must(c, os.WriteFile(name, []byte(text), 0o600))
	return name
}

// upload returns the path of the finished check of a file.
func (c *company) upload(text string) string {
	c.Helper()
	reply := c.call("POST /v1/checks?wait=50s", text, "Content-Type", "application/octet-stream").is(202, `"state":"done"`)
	return "/v1/checks/" + reply.fields().ID
}

func (c *company) scanFile(document, scans string) response {
	c.Helper()
	c.call("POST "+document+"/scans", scans, "Content-Type", "text/plain").is(200)
	return c.call("GET "+document+"/scans?wait=50s", "").is(200)
}

type lineResult struct {
	Verdict string
	Reasons []string
}

// goodsOf describes the results of a document's lines of goods, which the command and the route must agree on.
func (c *company) goodsOf(document string, exit int) string {
	c.Helper()
	var overHTTP struct{ Items []lineResult }
	c.call("GET "+c.upload(document)+"/goods", "").is(200).decode(&overHTTP)
	var printed []lineResult
	for line := range strings.Lines(c.env.StartOn(c.T, c.pool, document, "check", "--goods", "--json", "-").Exits(c.T, exit)) {
		printed = append(printed, lineResult{})
		pgtest.Must(c, json.Unmarshal([]byte(line), &printed[len(printed)-1]))
	}
	pgtest.Equal(c, "the command against the route", fmt.Sprint(printed), fmt.Sprint(overHTTP.Items))
	return fmt.Sprint(printed)
}

func TestTheLinesOfADocument(t *testing.T) {
	c := newCompany(t)
	const third, makersBox, oddBox = "7700000008", "04600000000015BOX00000451", "0104600000000015Korob-00000451/LOT-2026-12-01"
	countedBox := "02" + shoesGTIN + "37221K000000017"
	c.knows(sound, shoe(1), shoe(2))
	c.knows(goods{Status: "RETIRED", Owner: us}, shoe(3), shoe(4))
	c.knows(goods{Status: "INTRODUCED", Owner: them}, shoe(5))
	c.knows(goods{Status: "INTRODUCED", Owner: us, Special: "MOVING_BY_UD"}, shoe(6))
	c.knows(uncertified, shoe(7))
	c.knows(holding(shoe(3), shoe(4)), countedBox)
	c.knows(holding(shoe(1), shoe(2)), makersBox, oddBox)
	var reply []struct{ CisInfo goodsWithCode }
	pgtest.Must(t, json.Unmarshal([]byte(c.sample("quantity-in-pack.reply.json")), &reply))
	for _, item := range reply {
		c.knows(item.CisInfo.goods, item.CisInfo.CIS)
	}
	c.knows(sound, "0104609990000210215Fg4hJk8LzX2c", "0104609990000210215Vb6nMq1WeR3t")

	ours := func(lines ...string) string { return upd(us, them, lines...) }
	for _, test := range []struct {
		name, document, want string
		exit                 int
	}{
		{"a revoked certificate", ours(goodsLine(1, "", shoe(7))), "[{bad [certificate_revoked]}]", 3},
		{"10 pairs", ours(goodsLine(10, "", shoe(1), shoe(2))), "[{warn [quantity_differs]}]", 0},
		{"10 marked units", ours(goodsLine(2, `КолВедМарк="10"`, shoe(1), shoe(2))), "[{warn [quantity_differs]}]", 0},
		{"brackets", ours(goodsLine(1, "", "(01)"+shoesGTIN+"(21)shoe000000001")), "[{bad [miswritten]}]", 3},
		{"a tail", ours(goodsLine(1, "", shoe(1)+"93dGVz")), "[{bad [miswritten]}]", 3},
		{"a box that starts like a quantity", ours(goodsLine(2, "", countedBox)), "[{bad [retired]}]", 3},
		{"a line with no codes", ours(goodsLine(2, "", shoe(1), shoe(2)), goodsLine(50, "")), "[{ok []} {warn [no_codes]}]", 0},
		{"no codes at all", ours(goodsLine(50, "")), "[{warn [no_codes]}]", 3},
		{"another buyer", upd(them, third, goodsLine(1, "", shoe(5))), "[{warn [other_buyer]}]", 0},
		{"a maker's box", ours(goodsLine(2, `ИдентТрансУпак="`+makersBox+`"`)), "[{ok []}]", 0},
		{"a maker's box as a pack", ours(goodsLine(2, "", makersBox)), "[{ok []}]", 0},
		{"a box that starts like an item", ours(goodsLine(2, `ИдентТрансУпак="`+oddBox+`"`)), "[{ok []}]", 0},
		{"signed already", upd(them, us, goodsLine(1, "", shoe(1))), "[{warn [already_signed]}]", 0},
		{"codes of 400 pieces", c.sample("quantity-in-pack.xml"), "[{ok []}]", 0},
		{"shipped beer", ours(goodsLine(1, "", shoe(6))), "[{ok []}]", 0},
		{"a box in another attribute", c.sample("upd-code-elsewhere.xml"), "[{ok []} {bad [unreadable quantity_differs]}]", 3},
	} {
		pgtest.Equal(t, test.name, c.goodsOf(test.document, test.exit), test.want)
	}

	document := ours(goodsLine(2, `ИдентТрансУпак="`+makersBox+`"`))
	pgtest.Contains(t, c.pipe([]string{document}, 0, "check", "-"), "Document 7 of 01.12.2026, revision 2, for the buyer "+them)
	path := c.upload(document)
	c.call("GET "+path+"/goods", "").is(200, `"revision":"2"`, `"buyer":"`+them+`"`)
	c.scanFile(path, "]C1"+makersBox).is(200, `"scanned":2,"missing":0,"extra":0`)
	c.call("POST "+path+"/scans/undo", body(makersBox)).is(200, `"scanned":0`)
	pgtest.Contains(t, c.pipe([]string{makersBox}, 0, "check", "-"), "ok       "+makersBox)
	c.call("GET /v1/codes?cis="+url.QueryEscape(makersBox), "").is(200, `"cis":"`+makersBox+`"`)

	mislabelled := c.sample("upd-wrong-declaration.xml")
	pgtest.Contains(t, c.pipe([]string{mislabelled}, 1, "check", "-"), "windows-1251")
	c.call("POST /v1/checks", mislabelled, "Content-Type", "application/xml").is(422, "xml_encoding", "windows-1251")
}

type goodsWithCode struct {
	CIS string
	goods
}

var uncertified = goods{Status: "INTRODUCED", Owner: us, Certificates: []certificate{{3}}}

func TestALaterAnnulmentIsAVersionAnEventAndADiscrepancy(t *testing.T) {
	c := newStoppedCompany(t)
	certified := func(group int) goods {
		return goods{Status: "INTRODUCED", Owner: us, Certificates: []certificate{{group}}}
	}
	c.knows(certified(1), shoe(1), shoe(2))
	c.pipe([]string{shoe(1), shoe(2)}, 0, "stock", "load", "--place", "Shop", "-")
	c.sverka("feed", "read", "--consumer", "erp")
	c.sverka("run")
	c.sverka("feed", "read", "--consumer", "erp")

	c.knows(uncertified, shoe(1))
	c.knows(certified(2), shoe(2))
	c.sverka("run", "--all")
	c.awaitRows("SELECT cis FROM sverka.code_history WHERE lifecycle_num = 2", shoe(1))
	pgtest.Contains(t, c.sverka("feed", "read", "--consumer", "erp"), shoe(1), `"changed":["certificate"]`)
	pgtest.Contains(t, c.pipe(nil, 3, "reconcile"), "Open discrepancies: 1.", "certificate_revoked")
}

func TestScansMatchALineByQuantity(t *testing.T) {
	c := newCompany(t)
	box := histest.SSCC(1)
	producers := goods{Status: "INTRODUCED", Owner: "7700000008"}
	c.knows(producers, cartons(0, 50)...)
	c.knows(goods{Status: "INTRODUCED", Owner: producers.Owner, Child: cartons(0, 12)}, box)
	c.knows(goods{Status: "INTRODUCED", Owner: producers.Owner, Expires: "2020-01-01"}, carton(50))
	c.knows(sound, shoe(1))
	document := upd(them, us, goodsLine(48, "", "02"+milkGTIN+"3748"))

	for _, test := range []struct {
		scans   []string
		exit    int
		matched string
		parts   []string
	}{
		{cartons(0, 48), 0, "48 48 0 0", []string{`"verdict":"ok"`}},
		{append(cartons(12, 48), box), 0, "48 48 0 0", []string{`"verdict":"ok"`}},
		{cartons(0, 45), 3, "48 45 3 0", []string{`"cis":"02` + milkGTIN + `373","verdict":"bad","reasons":["missing"]`}},
		{cartons(0, 50), 3, "48 48 0 2", []string{carton(49) + `","verdict":"bad","reasons":["extra"]`}},
		{append(cartons(0, 47), carton(50)), 3, "48 48 0 0", []string{`"reasons":["expired"]`}},
		{[]string{shoe(1)}, 3, "0 0 0 1", []string{`"extra"`}},
	} {
		var listed, scanned, missing, extra int
		_, err := fmt.Sscan(test.matched, &listed, &scanned, &missing, &extra)
		pgtest.Must(t, err)
		scans := strings.Join(test.scans, "\n")
		pgtest.Contains(t, c.pipe([]string{document}, test.exit, "check", "--json", "--scanned", c.file(scans), "-"), test.parts...)
		path := c.upload(document)
		c.scanFile(path, scans).is(200, fmt.Sprintf(`"listed":%d,"scanned":%d,"missing":%d,"extra":%d`, listed, scanned, missing, extra))
		c.call("GET "+path+"/items", "").is(200, test.parts...)
	}

	c.knows(sound, "0104609990000814215Gh5jKl6ZxC7v")
	c.knows(producers, "0104609990000821215aQw3E", "0104609990000821215sWe4R")
	printed := c.pipe(nil, 0, "check", "--scanned", "testdata/scan-by-quantity.txt", "testdata/scan-by-quantity.document.xml")
	pgtest.Contains(t, printed, "Scanned 3 of 3 items: 0 missing, 0 extra.")

	path := c.upload(document)
	c.call("POST "+path+"/scans", body(carton(49))).is(200)
	c.scanFile(path, strings.Join(append(cartons(0, 47), carton(50)), "\n")).is(200, `"extra":1`)
	c.call("POST "+path+"/scans/undo", body(carton(50))).is(200, `"missing":0,"extra":0`, `"verdict":"ok"`, `"scanned_by_goods":[48]`)
	c.call("GET "+path+"/goods", "").is(200, `"scanned":48`, `"verdict":"ok","reasons":[]`)
	c.call("POST "+path+"/stock", `{"place": "Shop"}`).is(200, `"added":48`)
}

func TestScansInTheWrongCaseAreRejected(t *testing.T) {
	c := newCompany(t)
	shirts := []string{"0104609990000517215aBcDe7gHiJ2L", "0104609990000517215mNoP4RsTuV8X"}
	c.knows(sound, shirts...)
	printed := c.pipe(nil, 3, "check", "--scanned", "testdata/caps-lock.txt", "testdata/caps-lock.document.xml")
	pgtest.Contains(t, printed, "Caps Lock", "0 missing, 0 extra")
	pgtest.Lacks(t, printed, "corrected document", "Return it")

	path := c.upload(c.sample("caps-lock.document.xml"))
	for _, scan := range []string{cis.SwapCase(shirts[0]), strings.ToLower(shirts[0]), strings.ToUpper(shirts[1])} {
		c.call("POST "+path+"/scans", body(scan)).is(200, `"caps_lock"`, `"scanned":0,"missing":2,"extra":0`)
	}
	for _, lookup := range c.registry.Lookups() {
		pgtest.Equal(t, "a code that was asked about", strings.Contains(strings.Join(shirts, " "), lookup[0]), true)
	}
}

func TestACodeInTheWrongCaseNeverReplacesOneInStock(t *testing.T) {
	c := newCompany(t)
	box, boxed := histest.SSCC(1), carton(3)
	c.knows(sound, cartons(1, 5)...)
	c.knows(holding(boxed), box)
	c.pipe([]string{carton(1), carton(2), box}, 0, "stock", "load", "--place", "Shop", "-")
	want := []string{carton(1) + " Shop", carton(2) + " Shop", box + " Shop", boxed + " Shop " + box}
	c.awaitRows(stockRows, want...)

	wrong := []string{cis.SwapCase(carton(1)), strings.ToLower(carton(2)), box, strings.ToUpper(boxed)}
	for _, command := range [][]string{{"load", "--place", "Shop"}, {"load", "--force", "--place", "Shop"}, {"add", "--place", "Shop"}} {
		pgtest.Contains(t, c.pipe(wrong, 3, append(append([]string{"stock"}, command...), "-")...), "Caps Lock", "0 removed, 3 rejected")
	}
	pgtest.Contains(t, c.pipe(wrong[:1], 3, "stock", "remove", "-"), "Caps Lock")
	c.call("PUT /v1/stock?place=Shop", body(wrong...)).is(200, `"rejected":3`, `"caps_lock"`, `"removed":0`)
	c.awaitRows(stockRows, want...)
	c.awaitRows("SELECT count(*)::text FROM sverka.code_history WHERE is_current", "4")

	// Two real codes may differ only in case.
	c.knows(sound, wrong[0])
	c.check("", wrong[0])
	c.pipe(wrong[:1], 0, "stock", "add", "--place", "Shop", "-")
}
