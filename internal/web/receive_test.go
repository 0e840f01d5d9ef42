package web_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sverka/internal/code/cis"
	"sverka/internal/report/words"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

// hears expects the pitches of the tones since the last call.
func (v *visit) hears(pitches string) {
	v.Helper()
	v.await(fmt.Sprintf("String(heard) === %q && (heard.length = 0, true)", pitches))
}

func TestReceivingADelivery(t *testing.T) {
	inBothLanguages(t, func(v *visit) {
		document := apitest.SmallDelivery()
		codes := apitest.CodesOf(document)
		good := codes[:4]
		box := codes[4]
		sold := codes[7]
		stray := simulator.Find(0, func(s simulator.State) bool {
			return s.IsItem() && s.Sound() && s.Parent == "" && !slices.Contains(codes, s.Code)
		}).Code
		progress := func(scanned, extra int) {
			v.Helper()
			v.shows("#scan-progress", v.say("receive.summary", fmt.Sprint(scanned),
				"30", fmt.Sprint(30-scanned), fmt.Sprint(extra)))
		}
		v.open("#receive")
		v.upload("#document", "upd.xml", document)
		progress(0, 0)
		v.evaluate("window.heard = [], OscillatorNode.prototype.start = function () { heard.push(this.frequency.value) }, OscillatorNode.prototype.stop = () => {}")

		v.scan(good[0])
		v.shows("#scan-answer", v.say("verdict.ok"), "Товар 1: "+v.say("of", "1", "4"))
		v.hears("1320")
		v.scan(good[0])
		v.shows("#scan-answer", v.say("scan.repeated"))
		v.hears("660,660")
		v.scan(sold)
		v.shows("#scan-answer", v.say("verdict.bad"), v.say("reason.retired"))
		v.hears("180")
		v.scan("4609990000012")
		v.shows("#scan-answer", v.say("scan.unreadable"), v.say("message.bar_code"))
		v.scan("00" + box)
		v.shows("#scan-goods", "Товар 2", v.say("of", "20", "20")+" ✓", v.say("receive.count_by_hand"))
		v.scan(stray)
		v.shows("#scan-answer", v.say("scan.extra"))
		progress(22, 1)
		v.press("#scan-latest .undo", v.say("receive.undo"))
		progress(22, 0)

		v.stop()
		v.scan(good[1])
		v.shows("#scan-answer", v.say("scan.kept"))
		v.scan(good[2])
		v.shows("#scan-unsent", v.say("receive.unsent", "2"))
		v.keepsNoTail()
		hash := v.evaluate("location.hash")
		v.evaluate(`location.href = "about:blank"`)
		v.start()
		v.open(hash)
		progress(24, 0)

		v.press("#differences", v.say("receive.differences"))
		rows := v.downloaded("check-*.xlsx")
		pgtest.Equal(v, "the differences, under a header", len(rows), 1+6+1)
		isMissing := func(row []string) bool { return row[2] == good[3] && row[1] == v.say("reason.missing") }
		if !slices.ContainsFunc(rows, isMissing) {
			v.Errorf("%s did not arrive, but the differences are %q", good[3], rows)
		}
		v.set("#put-place", "Склад")
		v.press("#put", v.say("receive.put"))
		v.shows("#put-result", v.say("receive.put_done", "Склад", "4"))
		v.press("#receive-result", v.say("receive.result"))
		v.shows("#check-result", v.say("conclusion.bad", "7", "31"), v.say("reason.missing"))
	})
}

func TestTheStockFromALoadToAnAcceptedDiscrepancy(t *testing.T) {
	inBothLanguages(t, func(v *visit) {
		good := simulator.FindItem(0, 0)
		blocked := simulator.FindItem(0, simulator.Blocked)
		v.open("#stock")
		v.shows("#stock-result", v.say("stock.empty"))
		v.set("#load-place", "Магазин 1")
		v.upload("#load-file", "shop.txt", []byte(good+"\n"+blocked))
		v.shows("#load-result", v.say("load.preview", "Магазин 1"), v.say("moves.added"), "2", blocked)
		pgtest.Equal(v, "stock after a preview", v.sverka("", "stock", "list", "--json").Exits(v.T, 0), "")
		v.press("#load", v.say("load.go"))
		v.shows("#load-result", v.say("load.done", "Магазин 1"))
		v.sverka(good+"\n"+blocked, "check", "-").Exits(v.T, 3)

		v.upload("#load-file", "cut.txt", []byte(good+"\n0104609"))
		v.shows("#load-result", v.say("message.load_unreadable", "1", "1"), v.say("load.force"))
		v.reload()
		v.shows("#stock-result", v.say("stock.open")+": 1")
		v.press("#stock-report", v.say("check.xlsx"))
		pgtest.Equal(v, "the report's code", v.downloaded("discrepancies-*.xlsx")[1][2], blocked)
		v.press("#stock-groups a", v.say("reason.blocked"))
		v.press("#choose-all", v.say("stock.choose_all"))
		v.set("#accept-note", "вернём")
		v.press("#accept", v.say("stock.accept"))
		v.shows("#stock-codes", v.say("stock.none"))
		v.evaluate(`document.querySelector("#show-accepted").click()`)
		v.shows("#stock-codes", blocked, "вернём")

		v.scan(blocked)
		v.shows("#code-result", v.say("verdict.bad")+": "+v.say("reason.blocked"), v.say("ogvs.FNS"), "Магазин 1")
	}, "ACCOUNTS_DEFAULT_INN", clitest.DefaultINN)
}

func TestThePageCutsTailsAsTheServerDoes(t *testing.T) {
	const head, key = "010460999000001221", "91EE06"
	scans := []string{
		"]d2" + head + "5Ab3dE7gH9jKm\x1d93Zz01",
		"(01)04609990000012(21)5Ab3dE(93)Zz01",
		"04609990000012Ab3dE7gACW5Zz01",
		"00146099900000000017",
	}
	for serial, tails := range map[string][]string{
		"5Ab3dE":               {"93Zz01", "93Zz013103000350", key + "92" + strings.Repeat("Zz01", 11)},
		"5Ab3dE7":              {"8005145000", "800514500093Zz01"},
		"5Ab3dE7g":             {"93Zz01"},
		"5Ab93E7gH91Km":        {"", "93Zz01", key + "92" + strings.Repeat("Zz01", 11), key + "92" + strings.Repeat("Zz01", 22)},
		"5Ab3dE7gH9jKm1234567": {"93Zz01", key + "92" + strings.Repeat("Zz01", 11)},
	} {
		for _, tail := range tails {
			scans = append(scans, head+serial+tail, head+serial+"\x1d"+tail)
		}
	}
	v := newVisit(t, words.English)
	v.open("")
	v.evaluate(`import("/page/scanner.js").then((scanner) => (window.cut = scanner.withoutTail))`)
	v.await("window.cut !== undefined")
	cut := func(text string) string {
		quoted, _ := json.Marshal(text)
		return v.evaluate(fmt.Sprintf("cut(%s)", quoted))
	}
	for _, scan := range scans {
		code, err := cis.Parser{}.Parse(scan)
		pgtest.Must(t, err)
		pgtest.Equal(t, scan, cut(scan), code.CIS)
	}
	for _, damaged := range []string{
		head + "5Ab3dE7gH93Zz01",
		"x" + head + "5Ab3dE7gH9jKm93Zz01",
		head + "5Фи3вУ7пР9оЛь" + key + "92Zz01",
	} {
		_, err := cis.Parser{}.Parse(cut(damaged))
		if err == nil {
			t.Errorf("%s is readable", cut(damaged))
		}
		pgtest.Lacks(t, cut(damaged), tail)
	}
}
