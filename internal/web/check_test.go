package web_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sverka/internal/report/words"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func TestTheButtonChecksWhatIsShown(t *testing.T) {
	inBothLanguages(t, func(v *visit) {
		good, sold := looseItems(0, 3), looseItems(simulator.Sold, 1)[0]
		v.open("")
		v.set("#codes", base64.StdEncoding.EncodeToString([]byte(good[0]+"\x1d93"+tail))+"\n"+good[1])
		v.scan(good[2])
		v.reload()
		v.keepsNoTail()
		v.evaluate(`[1, 2].forEach((detail) => document.querySelector("#check-go").dispatchEvent(new MouseEvent("click", {detail, bubbles: true, cancelable: true})))`)
		v.shows("#check-result", v.say("conclusion.ok", "", "3"))
		v.evaluate(`document.querySelector("#check-go").dispatchEvent(new MouseEvent("click", {detail: 2, bubbles: true, cancelable: true}))`)

		v.set("#column", "2")
		v.upload("#file", "bad.csv", fmt.Appendf(nil, "1;%q\n2;%q\n", good[0], sold))
		v.shows("#check-result", v.say("conclusion.bad", "1", "2"), "bad.csv")
		pgtest.Equal(v, "checks after a double click and a file", v.value("SELECT count(*) FROM sverka.checks"), "2")
		v.reload()
		v.shows("#check-result", "bad.csv")
		before := v.evaluate("location.hash")
		v.press("#check-go", v.say("check.again"))
		v.await(fmt.Sprintf("location.hash !== %q", before))
		v.shows("#check-result", v.say("conclusion.bad", "1", "2"), "bad.csv")
		v.press("#check-list", v.say("check.go_list"))
		v.shows("#check-result", v.say("conclusion.ok", "", "3"))
		v.evaluate("history.back()")
		v.shows("#check-go", v.say("check.again"))

		v.set("#column", "5")
		v.upload("#file", "narrow.csv", []byte("1;2\n"))
		v.shows("#error", "")
		v.upload("#file", "list.txt", []byte(sold))
		v.shows("#check-result", v.say("conclusion.bad", "1", "1"), "list.txt")
	})
}

func TestALongResultIsWholeAndOutlastsTheServer(t *testing.T) {
	pgtest.Slow(t)
	inBothLanguages(t, func(v *visit) {
		good, sold := soundItems(1100), looseItems(simulator.Sold, 2)
		v.open("")
		v.registry.SetFault(simulator.Hang)
		v.upload("#file", "list.txt", []byte(strings.Join(slices.Concat(good, sold), "\n")))
		v.counts("#check-result progress[value]", 1)
		v.stop()
		v.shows("#trouble", v.say("offline"))
		v.registry.SetFault(simulator.NoFault)
		v.start()
		v.shows("#check-result", v.say("verdict.bad")+": 2")
		v.counts("#trouble", 0)

		v.click("#filter-reason")
		v.set("#filter-reason", "retired")
		v.counts("#check-codes tbody tr", 2)
		v.await(`document.activeElement.id === "filter-reason"`)
		v.press("#report", v.say("filter.download"))
		rows, text := v.downloaded("check-*.xlsx")
		pgtest.Equal(v, "the report's rows", len(rows), 1+2)
		pgtest.Contains(v, text, v.say("filter.only", v.say("reason.retired")))
		v.click("#find")
		v.scan(good[1050])
		v.shows("#check-codes", good[1050])
		v.counts("#check-codes tbody tr", 1)
		v.keepsNoTail()

		v.evaluate(`location.hash = location.hash.split("?")[0] + "?shown=1000"`)
		v.counts("#check-codes tbody tr", 1000)
		v.evaluate(`window.failing = () => (window.failing = null, new Response("", {status: 500}))`)
		v.click("#check-codes .more")
		v.counts("#error", 1)
		v.click("#check-codes .more")
		v.counts("#check-codes tbody tr", 1100)
		v.click("#check-codes .more")
		v.counts("#check-codes tbody tr", 1102)
	})
}

func TestAHangingRegistryAndADatabaseThatIsDown(t *testing.T) {
	pgtest.Slow(t)
	v := newVisit(t, words.Russian)
	v.registry.SetFault(simulator.Hang)
	v.sverka(simulator.Code(1), "add", "-").Exits(t, 0)
	v.open("#run")
	_, unanswered, _ := strings.Cut(v.say("run.unanswered"), "{0}")
	v.shows("#run-now", unanswered, v.say("limit.breaker"))
	v.registry.SetFault(simulator.NoFault)

	pgtest.AlterDatabase(t, v.env["DATABASE_URL"], "ALLOW_CONNECTIONS false")
	v.reload()
	v.shows(".alerts", v.say("problem.503"))
	pgtest.AlterDatabase(t, v.env["DATABASE_URL"], "ALLOW_CONNECTIONS true")
	v.shows("#run-now", v.say("run.waiting"))
}

// isWithin fails unless an element starts within so many screens of the page's top.
func (v *visit) isWithin(screens int, selector string) {
	v.Helper()
	v.counts(selector, 1)
	place := v.evaluate(fmt.Sprintf("Math.floor((document.querySelector(%q).getBoundingClientRect().top + scrollY) / innerHeight)", selector))
	if len(place) > 1 || place >= fmt.Sprint(screens) {
		v.Errorf("%s is %s screens down", selector, place)
	}
}

func TestAPhoneHasAllWithinReach(t *testing.T) {
	pgtest.Slow(t)
	v := newVisit(t, words.Russian)
	long := strings.Repeat("Длинноеназвание", 8)
	lines := strings.ReplaceAll(string(apitest.SmallDelivery()), "Товар", long)
	_, table, _ := strings.Cut(lines, "<ТаблСчФакт>")
	table, _, _ = strings.Cut(table, "</ТаблСчФакт>")
	v.open("")
	v.upload("#file", long[:120]+".xml", []byte(strings.Replace(lines, table, strings.Repeat(table, 6), 1)))
	v.isWithin(2, "#filter-reason")
	v.press("#receive", v.say("receive.start"))
	v.isWithin(2, "#put")

	v.evaluate(`document.documentElement.style.fontSize = "200%"`)
	v.scan(apitest.CodesOf([]byte(lines))[0])
	v.shows("#scan-answer", long)
	v.set("#put-place", long[:150])
	v.press("#put", v.say("receive.put"))
	v.shows("#put-result", long[:150])
	v.press("#receive-result", v.say("receive.result"))
	v.press("#check-goods summary", v.say("goods"))
	v.shows("#check-goods", long)
	v.press(`nav a[href^="#documents"]`, v.say("tab.documents"))
	v.shows("#journal", long[:150])
}

func TestASaleAndAPurchaseInOneCheckEachGetTheirOwnAdvice(t *testing.T) {
	v := newVisit(t, words.English, "ACCOUNTS_DEFAULT_INN", simulator.Owner)
	sold := looseItems(simulator.Sold, 2)
	var both bytes.Buffer
	archive := zip.NewWriter(&both)
	for i, document := range [][]byte{
		documentOf("90", simulator.Owner, customer, itemsLine(sold[0])),
		documentOf("5", "7700000055", simulator.Owner, itemsLine(sold[1])),
	} {
		file, err := archive.Create(fmt.Sprint(i, ".xml"))
		pgtest.Must(t, err)
		_, err = file.Write(document)
		pgtest.Must(t, err)
	}
	pgtest.Must(t, archive.Close())

	v.open("")
	v.upload("#file", "both.zip", both.Bytes())
	v.shows("#check-result", v.say("outgoing.verdict.bad"), sold[0], v.say("outgoing.advice.retired"),
		v.say("verdict.bad"), sold[1], v.say("advice.retired"))
}
