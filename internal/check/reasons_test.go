package check

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/leader"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

const (
	milk  = "04609990000012"
	juice = "04609990000029"
	tray  = "04609990000036" // a group pack of milk
	agent = "7700000003"
	buyer = "7700000005"
)

// answers are the registry's, by the names of codes, without their braces. Every answer also says
// that the code is INTRODUCED and the seller's, unless it has those keys itself.
var answers = map[string]string{
	"milk1": ``, "milk2": ``, "milk3": ``, "milk4": ``, "juice1": ``, "juice2": ``,
	"milk5": `"parent": "$tray1"`, "milk6": `"parent": "$tray1"`,

	"milk10": `"status": "RETIRED"`,
	"milk11": `"markWithdraw": true`,
	"milk12": `"status": "APPLIED"`,
	"milk13": `"statusEx": "LOST_INVENTORY"`,
	"milk14": `"ownerInn": "` + agent + `"`,
	"milk15": `"ogvs": ["RPN"]`,
	"milk16": `"expirations": [{"expirationStorageDate": "2020-01-01"}, {"expirationStorageDate": "2021-01-01T00:00:00.000Z"}]`,
	"milk17": `"expirations": [{"expirationStorageDate": "2020-01-01"}, {"expirationStorageDate": "2199-01-01"}]`,
	"milk18": `"status": "NOT_FOUND"`,
	"milk19": `"partialSaleInfo": {"innerUnitCount": 15, "soldUnitCount": 14, "rest": 1}`,
	"milk20": `"partialSaleInfo": {"innerUnitCount": 15, "soldUnitCount": 0, "rest": 15}`,
	"milk21": `"isMultipleSales": true`,
	"milk22": `"statusEx": "WAIT_SHIPMENT"`,
	"milk23": `"status": "SOMETHING_NEW"`,
	"milk24": `"ownerInn": "` + agent + `", "isTracking": false`,
	"milk25": `"ownerInn": "` + agent + `", "productGroup": "water"`,
	"milk26": `"ownerInn": null`,
	"milk27": `"certDoc": [{"statusGroup": 3}, {"statusGroup": "17"}]`,
	"milk28": `"certDoc": [{"statusGroup": 3}, {"number": "1"}]`,
	"milk29": `"certDoc": [{"statusGroup": 2}, {"statusGroup": 1}]`,
	"milk30": `"ownerInn": "` + buyer + `"`,
	"milk31": `"quantityInPack": 400`, "milk32": `"quantityInPack": "400"`,
	"milk33": `"statusEx": "MOVING_BY_UD"`,

	"juice10": `"status": "RETIRED"`,

	"tray1": `"generalPackageType": "GROUP", "child": ["$milk5", "$milk6"]`,
	"tray2": `"generalPackageType": "GROUP"`,
	"tray3": `"generalPackageType": "BOX", "child": ["$milk3", "$juice2"]`, // a mixed box with an item's shape
	"tray4": `"packageType": "LEVEL2", "child": []`,
	"tray5": `"generalPackageType": "SET"`,

	"box1":  `"child": ["$milk1", "$milk2"]`,
	"box2":  `"child": ["$milk3", "$milk10"]`,
	"box3":  `"generalPackageType": "BOX"`,
	"box4":  `"status": "DISAGGREGATION", "generalPackageType": "BOX"`,
	"box5":  `"child": ["$milk4", "$milk19", "$milk22"]`,
	"box6":  `"child": ["$box1", "$box2"]`,
	"box7":  `"child": ["$milk1", "$milk99"]`, // The registry never answers about milk99.
	"box8":  `"child": ["$milk1", "$milk2", "$juice1"]`,
	"box9":  `"child": ["$juice1", "$juice2"]`,
	"box10": `"child": ["$tray1"]`,
	"box11": `"child": ["$box3", "$box1"]`,
	"box12": `"child": ["$milk1", "$juice10"]`,
}

var codeName = regexp.MustCompile(`\$(milk|juice|tray|box)(\d+)`)

// spell puts a code in place of each name such as $milk1.
func spell(text string) string {
	return codeName.ReplaceAllStringFunc(text, func(name string) string {
		parts := codeName.FindStringSubmatch(name)
		if gtin := map[string]string{"milk": milk, "juice": juice, "tray": tray}[parts[1]]; gtin != "" {
			return fmt.Sprintf("01%s21A%012s", gtin, parts[2])
		}
		n, _ := strconv.Atoi(parts[2])
		return histest.SSCC(n)
	})
}

// newAnswered returns a checker whose database has the answers.
func newAnswered(t *testing.T) fixture {
	t.Helper()
	f, byCode := newFixture(t, 50*time.Millisecond), map[string]json.RawMessage{}
	f.opts.Policy.OwnerUntrackedGroups = []string{"water"}
	for name, keys := range answers {
		answer := map[string]json.RawMessage{"status": []byte(`"INTRODUCED"`), "ownerInn": []byte(`"` + seller + `"`)}
		pgtest.Must(t, json.Unmarshal([]byte("{"+spell(keys)+"}"), &answer))
		byCode[spell("$"+name)], _ = json.Marshal(answer)
	}
	pgtest.Must(t, histest.CheckJSON(t.Context(), f.pool, slices.Collect(maps.Keys(byCode)), func(code string) json.RawMessage { return byCode[code] }))
	return f
}

func (f fixture) checkText(req Request, text string) *Check {
	f.Helper()
	req.MaxAge = time.Hour
	return f.finish(f.Submit(f.Context(), req, files.Read(f.Context(), strings.NewReader(spell(text)), files.Options{AllGoods: true})))
}

// reasons describes each line of a check by its verdict and its reasons, and proves that the counts agree with the lines.
func (f fixture) reasons(check *Check) string {
	f.Helper()
	var lines []string
	var counts rules.Counts
	pgtest.Must(f, f.Each(f.Context(), check, func(item Item) error {
		*counts.Of(item.Verdict)++
		lines = append(lines, fmt.Sprint(item.Verdict, " ", item.Reasons))
		return nil
	}))
	pgtest.Equal(f, "counts", check.Counts, counts)
	pgtest.Equal(f, "lines", check.Lines, len(lines))
	return strings.ReplaceAll(strings.Join(lines, "; "), " []", "")
}

var listCases = []struct{ name, lines, want string }{
	{"a sound code", "$milk1", "ok"},
	{"retired", "$milk10", "bad [retired]"},
	{"sold at a till while in circulation", "$milk11", "bad [sold]"},
	{"not yet introduced", "$milk12", "bad [not_introduced]"},
	{"lost", "$milk13", "bad [unusable]"},
	{"another owner, isTracking absent", "$milk14", "bad [wrong_owner]"},
	{"blocked", "$milk15", "bad [blocked]"},
	{"every shelf life has passed", "$milk16", "bad [expired]"},
	{"one shelf life has passed", "$milk17", "warn [expiring]"},
	{"not found", "$milk18", "bad [not_found]"},
	{"14 of 15 sold", "$milk19", "warn [partly_sold]"},
	{"nothing sold yet", "$milk20", "ok"},
	{"sold more than once", "$milk21", "warn [multiple_sales]"},
	{"awaits shipment", "$milk22", "warn [special_state]"},
	{"a new status", "$milk23", "warn [unknown_status]"},
	{"another owner, not traced", "$milk24", "warn [owner_untracked]"},
	{"another owner, received by quantity", "$milk25", "warn [owner_untracked]"},
	{"a hidden owner", "$milk26", "warn [owner_unknown]"},
	{"every certificate is red", "$milk27", "bad [certificate_revoked]"},
	{"one certificate is red", "$milk28", "warn [certificate_doubtful]"},
	{"a suspended certificate", "$milk29", "ok"},
	{"shipped beer", "$milk33", "warn [special_state]"},
	{"no answer", "$milk99", "unknown [not_checked]"},
	{"a duplicate, and no code", "$milk1 $milk1 123", "ok; warn [duplicate]; bad [unreadable]"},

	{"a sound box", "$box1", "ok"},
	{"a retired item inside", "$box2", "bad [bad_contents]"},
	{"a retired item two levels down", "$box6", "bad [bad_contents]"},
	{"a retired item inside, and listed too", "$milk10 $box2", "bad [retired]; bad [bad_contents]"},
	{"a box twice", "$box2 $box2", "bad [bad_contents]; bad [duplicate bad_contents]"},
	{"an item twice beside its box", "$box1 $milk1 $milk1", "ok; ok; warn [duplicate]"},
	{"warnings inside", "$box5", "warn [partly_sold special_state]"},
	{"a box with no child", "$box3", "unknown [contents_unknown]"},
	{"a box with no child, on a pallet", "$box11", "unknown [contents_unknown]"},
	{"a box by its old type only", "$tray4", "unknown [contents_unknown]"},
	{"a group pack with no child", "$tray2", "unknown [contents_unknown]"},
	{"a set with no child", "$tray5", "ok"},
	{"no answer about an item inside", "$box7", "unknown [contents_unknown]"},
	{"an unpacked box", "$box4", "bad [disaggregated]"},
}

func TestEachReasonInAList(t *testing.T) {
	t.Parallel()
	f := newAnswered(t)
	for _, c := range listCases {
		check := f.checkText(Request{Owners: []string{seller}}, strings.ReplaceAll(c.lines, " ", "\n"))
		pgtest.Equal(t, c.name, f.reasons(check), c.want)
	}
	pgtest.Equal(t, "either owner", f.reasons(f.checkText(Request{Owners: []string{agent, seller}}, "$milk1\n$milk14")), "ok; ok")
	pgtest.Equal(t, "with the contents", f.reasons(f.checkText(Request{OpenBoxes: true}, "$box6\n$milk1")),
		"bad [bad_contents]; ok; ok; bad [bad_contents]; ok; ok; bad [retired]")
}

// line is a line of goods. The quantity is in pieces, unless a space and a unit's code follow it.
func line(gtin, quantity, box string, codes ...string) string {
	quantity, unit, _ := strings.Cut(quantity+" 796", " ")
	var text strings.Builder
	fmt.Fprintf(&text, `<СведТов КолТов="%s" ОКЕИ_Тов="%.3s"><ДопСведТов ГТИН="%s"><НомСредИдентТов ИдентТрансУпак="%s">`, quantity, unit, gtin, box)
	for _, code := range codes {
		element := map[bool]string{true: "КИЗ", false: "НомУпак"}[strings.HasPrefix(code, "$milk") || strings.HasPrefix(code, "$juice")]
		fmt.Fprintf(&text, "<%s>%s</%[1]s>", element, code)
	}
	return text.String() + "</НомСредИдентТов></ДопСведТов></СведТов>"
}

// marked makes a line state its number of marked units.
func marked(units int, line string) string {
	return strings.Replace(line, "<НомСредИдентТов", fmt.Sprintf(`<НомСредИдентТов КолВедМарк="%d"`, units), 1)
}

var documentCases = []struct{ name, lines, want string }{
	{"sound goods", line(milk, "2", "", "$milk1", "$milk2"), "ok: ok 2"},
	{"a GTIN of 13 digits", line(milk[1:], "1", "", "$milk1"), "ok: ok 1"},
	{"another product", line(milk, "2", "", "$juice1", "$milk1"), "bad: bad [wrong_product] 2"},
	{"another product in a box", line(milk, "2", "$box9"), "bad: bad [wrong_product] 2"},
	{"another line's product in a box", line(milk, "2", "$box9") + line(juice, "1", "", "$juice10"), "bad: bad [wrong_product] 2; bad [retired] 1"},
	{"a GTIN with a wrong check digit", line("04609990000013", "1", "", "$juice1"), "ok: ok 1"},
	{"a GTIN of zeros", line("00000000000000", "1", "", "$juice1"), "ok: ok 1"},
	{"the line names a group pack's items", line(milk, "2", "", "$tray1"), "ok: ok 2"},
	{"the line names the group pack", line(tray, "1", "", "$tray1"), "ok: ok 2"},
	{"the line names a group pack in a box", line(tray, "1", "$box10"), "ok: ok 2"},
	{"the line names the pack, and lists its items", line(tray, "2", "", "$milk5", "$milk6"), "ok: ok 2"},
	{"a group pack of another product", line(juice, "1", "", "$tray1"), "bad: bad [wrong_product] 2"},
	{"a group pack with no child", line(milk, "6", "", "$tray2"), "unknown: unknown [contents_unknown] 1"},

	{"400 pieces and 2 codes", line(milk, "400", "", "$milk1", "$milk2"), "warn: warn [quantity_differs] 2"},
	{"a quantity with a fraction", line(milk, "2,000", "", "$milk1", "$milk2"), "ok: ok 2"},
	{"a quantity in kilograms", line(milk, "400 166", "", "$milk1", "$milk2"), "ok: ok 2"},
	{"a quantity in boxes", line(milk, "1", "$box1"), "ok: ok 2"},
	{"a duplicate is no second piece", line(milk, "2", "", "$milk1", "$milk1"), "warn: warn [quantity_differs duplicate] 1"},
	{"a box beside its items", line(milk, "2", "$box1", "$milk1", "$milk2"), "ok: ok 2"},
	{"a box beside its items is no piece", line(milk, "3", "$box1", "$milk1", "$milk2"), "warn: warn [quantity_differs] 2"},
	{"a box with no child has no count", line(milk, "20", "$box3"), "unknown: unknown [contents_unknown] 0"},
	{"no answer about an item in a box", line(milk, "2", "$box7"), "unknown: unknown [not_checked contents_unknown] 2"},
	{"a retired item in a box", line(milk, "2", "$box2"), "bad: bad [retired] 2"},

	{"a mixed box", line(milk, "2", "$box8") + line(juice, "1", "$box8"), "ok: ok 2; ok 1"},
	{"a mixed box as a pack", line(milk, "2", "", "$box8") + line(juice, "1", "", "$box8"), "ok: ok 2; ok 1"},
	{"a mixed box with an item's shape", line(milk, "1", "", "$tray3") + line(juice, "1", "", "$tray3"), "ok: ok 1; ok 1"},
	{"a mixed box named once", line(milk, "2", "$box8") + line(juice, "1", ""), "ok: ok 2; ok 1"},
	{"a mixed box that lacks a product", line(milk, "2", "$box1") + line(juice, "1", "$box1"), "warn: ok 2; warn [quantity_differs] 0"},
	{"a mixed box on lines with no GTIN", line("", "2", "$box8") + line("", "1", "$box8"), "ok: ok 3; ok 0"},
	{"the same, with a wrong total", line("", "2", "$box8") + line("", "2", "$box8"), "warn: warn [quantity_differs] 3; warn [quantity_differs] 0"},
	{"the same, with a retired item", line("", "1", "$box12") + line("", "1", "$box12"), "bad: bad [retired] 2; bad [retired] 0"},
	{"one product on two lines of a box", line(milk, "1", "$box1") + line(milk, "1", "$box1"), "ok: ok 2; ok 0"},
	{"a group pack on two lines", line(tray, "1", "", "$tray1") + line(tray, "1", "", "$tray1"), "warn: ok 2; warn [quantity_differs duplicate] 0"},

	{"someone else's goods", line(milk, "1", "", "$milk14"), "bad: bad [wrong_owner] 1"},
	{"unmarked goods beside marked ones", line(milk, "1", "", "$milk1") + line("", "5", ""), "warn: ok 1; warn [no_codes] 0"},
	{"no codes at all", line(milk, "5", ""), "unknown: warn [no_codes] 0"},
	{"only a quantity", line(milk, "5", "", "02"+milk+"375"), "unknown: warn [no_codes] 0"},
	{"codes and a quantity", line(milk, "6", "", "$milk1", "02"+milk+"375"), "ok: ok 1"},
	{"codes and too small a quantity", line(milk, "7", "", "$milk1", "02"+milk+"375"), "warn: warn [quantity_differs] 1"},

	{"pairs", line(milk, "10 715", "", "$milk1", "$milk2"), "warn: warn [quantity_differs] 2"},
	{"as many pairs as codes", line(milk, "2 715", "", "$milk1", "$milk2"), "ok: ok 2"},
	{"more marked units than codes", marked(10, line(milk, "2", "", "$milk1", "$milk2")), "warn: warn [quantity_differs] 2"},
	{"the same, by weight", marked(10, line(milk, "7 166", "", "$milk1", "$milk2")), "warn: warn [quantity_differs] 2"},
	{"as many marked units as codes", marked(2, line(milk, "2", "", "$milk1", "$milk2")), "ok: ok 2"},
	{"codes of 400 pieces", line(milk, "800", "", "$milk31", "$milk32"), "ok: ok 2"},
	{"too few of them", line(milk, "1200", "", "$milk31", "$milk32"), "warn: warn [quantity_differs] 2"},

	{"a tail", line(milk, "1", "", "$milk1"+"&#232;93dGVz"), "bad: bad [miswritten] 1"},
	{"brackets", line(milk, "1", "", "(01)"+milk+"(21)A000000000001"), "bad: bad [miswritten] 1"},
	{"a box in brackets", line(milk, "2", "(00)$box1"), "bad: bad [miswritten] 2"},
	{"a box with 00", line(milk, "2", "00$box1"), "ok: ok 2"},
	{"signed already", line(milk, "1", "", "$milk30"), "warn: warn [already_signed] 1"},
	{"beer that its seller has shipped", line(milk, "1", "", "$milk33"), "ok: ok 1"},
}

// The seller is a person.
func documentOf(lines string) string {
	return `<Файл><СвПрод><ИдСв><СвФЛУч ИННФЛ="` + seller + `"/></ИдСв></СвПрод>` +
		`<СвПокуп><ИдСв><СвЮЛУч ИННЮЛ="` + buyer + `"/></ИдСв></СвПокуп><ТаблСчФакт>` + lines + `</ТаблСчФакт></Файл>`
}

func TestEachReasonInADocument(t *testing.T) {
	t.Parallel()
	f := newAnswered(t)
	for _, c := range documentCases {
		check := f.checkText(Request{}, documentOf(c.lines))
		f.reasons(check)
		goods, err := f.Goods(t.Context(), check)
		pgtest.Must(t, err)
		var lines []string
		for _, g := range goods {
			lines = append(lines, strings.Replace(fmt.Sprintf("%s %v %d", g.Verdict, g.Reasons, g.Found), " []", "", 1))
		}
		pgtest.Equal(t, c.name, string(check.Verdict)+": "+strings.Join(lines, "; "), c.want)
	}
}

const ofOthers = "warn [other_buyer]"

func TestADocumentBetweenOtherCompanies(t *testing.T) {
	t.Parallel()
	f, document := newAnswered(t), documentOf(line(milk, "1", "", "$milk1"))
	for ours, want := range map[string]string{agent: ofOthers, buyer: "ok", seller: "ok"} {
		f.opts.Companies = map[string]leader.Company{"default": {TaxNumber: ours}}
		pgtest.Equal(t, "if we are "+ours, f.reasons(f.checkText(Request{}, document)), want)
		pgtest.Equal(t, "with an owner", f.reasons(f.checkText(Request{Owners: []string{seller}}, document)), "ok")
	}
}

func TestEveryReasonHasACase(t *testing.T) {
	t.Parallel()
	wanted := fmt.Sprint(listCases, documentCases, ofOthers)
	for _, reason := range rules.Reasons {
		if rules.SetOf(rules.Missing, rules.Extra, rules.NotInPlace, rules.AlreadyInStock).Has(reason) {
			continue // These need scans or stock, whose own tests have them.
		}
		if !regexp.MustCompile(`\[(\w+ )*` + string(reason) + `( \w+)*]`).MatchString(wanted) {
			t.Errorf("no case expects %s", reason)
		}
	}
}

func TestOnlyASellerWhoIsNotTheOwnerMayBeAnAgent(t *testing.T) {
	t.Parallel()
	f, document := newAnswered(t), documentOf(line(milk, "1", "", "$milk14"))
	pgtest.Equal(t, "against the seller", f.verdicts(f.checkText(Request{}, document)),
		"1 bad [wrong_owner] the seller is not the owner; if the seller is an agent, name the owner with --owner")
	pgtest.Equal(t, "against another owner", f.verdicts(f.checkText(Request{Owners: []string{"7700000009"}}, document)), "1 bad [wrong_owner]")
	pgtest.Equal(t, "against the real owner", f.verdicts(f.checkText(Request{Owners: []string{agent}}, document)), "1 ok []")
}
