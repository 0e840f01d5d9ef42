package web_test

import (
	"fmt"
	"slices"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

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
		v.shows(".unsent", v.say("receive.unsent", "2"))
		v.keepsNoTail()
		hash := v.evaluate("location.hash")
		v.evaluate(`location.href = "about:blank"`)
		v.start()
		v.open(hash)
		progress(24, 0)

		v.press("#differences", v.say("receive.differences"))
		rows, _ := v.downloaded("check-*.xlsx")
		pgtest.Equal(v, "the differences, under a header", len(rows), 1+6+1)
		isMissing := func(row []string) bool { return row[2] == good[3] && row[1] == v.say("reason.missing") }
		if !slices.ContainsFunc(rows, isMissing) {
			v.Errorf("%s did not arrive, but the differences are %q", good[3], rows)
		}
		v.set("#put-place", "Склад")
		v.press("#put", v.say("receive.put"))
		v.shows("#question", v.say("receive.put_question", "2"))
		v.press("#question button", v.say("receive.put"))
		v.shows("#put-result", v.say("receive.put_done", "Склад", "4"))
		v.press("#receive-result", v.say("receive.result"))
		v.shows("#check-result", v.say("conclusion.bad", "7", "31"), v.say("reason.missing"))
	})
}

func TestTwoClerksReceiveOneDeliveryAtTheScannersPace(t *testing.T) {
	pgtest.Slow(t)
	inBothLanguages(t, func(a *visit) {
		good := looseItems(0, 10)
		bad := slices.Concat(looseItems(simulator.Blocked, 2), looseItems(simulator.Sold, 2))
		document := documentOf("7", simulator.Owner, customer, itemsLine(good...), itemsLine(bad...))
		b := a.colleague()
		a.open("#receive")
		a.upload("#document", "upd.xml", document)
		a.hasScanned(0, 14)
		b.open("#receive")
		b.upload("#document", "copy.xml", document)
		b.shows("#join-offer", b.say("join.title"), "upd.xml")
		b.scan(good[9]) // before she has chosen
		b.shows("#scan-answer", b.say("scan.kept"), b.say("join.choose"))
		b.press("#join", b.say("join.go"))
		a.hasScanned(1, 14)

		a.scanAtPace(good[0], bad[0], good[1], good[2], good[3])
		b.scanAtPace(good[4], good[5], good[6], good[7], good[8])
		a.shows("#scan-answer", a.say("verdict.ok"), good[3])
		for _, v := range []*visit{a, b} {
			v.hasScanned(11, 14)
			v.shows("#refused", v.say("refusals.title", "1"))
		}
		a.shows("#refusals", a.say("reason.blocked"), bad[0], a.say("scan.own"))
		b.shows("#refusals", bad[0], b.say("scan.colleague"))
		a.reload()
		a.press("#refusals .deal", a.say("refusals.set_aside"))
		b.counts("#refusals", 0)

		// Her scan of a colleague's item goes, and his stays.
		a.scan(good[4])
		a.shows("#scan-latest li", a.say("scan.repeated"), good[4], a.say("scan.own"))
		b.shows("#scan-latest li", good[4], b.say("scan.colleague"))
		b.counts("#scan-latest li:first-child .undo", 0)
		a.press("#scan-latest .undo", a.say("receive.undo"))
		b.await(fmt.Sprintf(`!document.querySelector("#scan-latest li").innerText.includes(%q)`, a.say("scan.repeated")))
		b.hasScanned(11, 14)

		a.goOffline()
		a.scanAtPace(bad[1], "4609990000012", bad[2], bad[3], good[0])
		a.shows("#scan-latest li", a.say("scan.unsent"), good[0], a.say("scan.own"))
		a.press("#scan-latest .undo", a.say("receive.undo"))
		a.shows("#scan-latest li", bad[3])
		a.press(`nav a[href^="#run"]`, a.say("tab.run"))
		a.shows(".unsent", a.say("receive.unsent", "5"))
		a.reload()
		a.shows(".refused", a.say("refusals.title", "4"))
		a.press(".refused a", "7")
		a.shows("#refusals", a.say("message.bar_code"), bad[3], bad[2], bad[1])
		a.hasScanned(14, 14)
		for left := 4; left > 0; left-- {
			a.counts("#refusals .deal", left)
			a.click("#refusals .deal")
		}
		a.counts("#refusals, .unsent", 0)
		b.counts("#refusals", 0)

		b.set("#put-place", "Склад")
		b.press("#put", b.say("receive.put"))
		b.shows("#put-result", b.say("receive.put_done", "Склад", "10"))
		a.shows("#put-result", "Склад")
		b.scan(good[8])
		b.shows("#scan-answer", b.say("scan.repeated"))
		b.press("#scan-latest .undo", b.say("receive.undo"))
		b.shows("#scan-latest li", bad[3])
		b.press("#scan-latest .undo", b.say("receive.undo"))
		b.shows("#put-result", b.say("receive.put_stale"))
		b.press("#put", b.say("receive.put"))
		b.shows("#put-result", b.say("receive.put_done", "Склад", "9"), b.say("receive.taken_back", "1"))
		pgtest.Equal(b, "the stock", b.value("SELECT count(*) FROM sverka.stock"), "9")
	})
}

func TestABoxWithABadItemAndOneWithUnlistedContents(t *testing.T) {
	inBothLanguages(t, func(v *visit) {
		var sold, sound string
		spoiled := simulator.Find(0, func(s simulator.State) bool {
			if s.Story != 0 || s.Inside != simulator.Sold || len(s.Child) != 20 || len(s.Code) != 18 {
				return false
			}
			bad := slices.DeleteFunc(slices.Clone(s.Child), func(code string) bool { return simulator.Truth(code, 0).Story == 0 })
			sold, sound = bad[0], s.Child[(slices.Index(s.Child, bad[0])+1)%20]
			return len(bad) == 1 && simulator.Truth(sold, 0).IsItem()
		})
		blind, inside := blindBox(3)
		v.open("#receive")
		v.upload("#document", "upd.xml", documentOf("8", simulator.Owner, customer,
			boxLine(spoiled.Code, sound, 20), boxLine(blind, inside[0], 2)))
		v.hasScanned(0, 21)

		v.scan("00" + spoiled.Code)
		v.shows("#scan-answer", v.say("scan.open_box"), v.say("scan.faulty", "1", "20"), sold)
		v.shows("#refusals", sold, v.say("reason.retired"), v.say("scan.open_advice"))
		v.press("#refusals .deal", v.say("refusals.opened"))
		v.scan(sound)
		v.shows("#scan-answer", v.say("verdict.ok"), sound)

		v.scan("00" + blind)
		v.shows("#refusals", v.say("scan.open_box"), v.say("scan.blind_advice"))
		v.scan(inside[0])
		v.shows("#scan-answer", v.say("verdict.ok"), v.say("of", "1", "2"))
		v.set("#put-place", "Склад")
		v.click("#put-place")
		v.scan(inside[1]) // into the wrong field
		v.hasScanned(22, 22)
		v.scan(inside[2]) // one more than the line has
		v.shows("#refusals", v.say("refusals.title", "1"), v.say("scan.extra"))
		v.press("#scan-latest .undo", v.say("receive.undo"))
		v.counts("#refusals", 0)
		v.hasScanned(22, 22)

		v.press("#put", v.say("receive.put"))
		v.shows("#put-result", v.say("receive.put_done", "Склад", "3"))
		v.shows("#scan-latest li", inside[1])
		v.press("#scan-latest .undo", v.say("receive.undo"))
		v.hasScanned(21, 22)
		v.press("#put", v.say("receive.put"))
		v.shows("#put-result", v.say("receive.put_done", "Склад", "2"))
		pgtest.Equal(v, "the stock", v.value("SELECT count(*) FROM sverka.stock"), "2")

		// The page can make the same check again without the file.
		v.press("#receive-result", v.say("receive.result"))
		v.shows("#check-result", v.say("reason.missing"))
		v.press("#check-go", v.say("check.again"))
		v.shows("#check-result", v.say("conclusion.bad", "1", "22"), v.say("goods.named", "8", "24.12.2026"))
	})
}

func TestALateRefusalSoundsAndAColleagueNeedNotWaitForIt(t *testing.T) {
	inBothLanguages(t, func(a *visit) {
		good := looseItems(0, 2)
		strayBox, _ := blindBox(1)
		a.open("#receive")
		a.upload("#document", "upd.xml", documentOf("9", simulator.Owner, customer, itemsLine(good...)))
		a.hasScanned(0, 2)
		a.registry.SetFault(simulator.Hang)
		a.scan("00" + strayBox)
		a.shows("#scan-progress", a.say("receive.unanswered", "1"))
		a.hears("440")
		b := a.colleague()
		b.open(a.evaluate("location.hash"))
		b.hasScanned(0, 2)
		a.scan(good[0])
		a.hears("1320")
		b.hasScanned(1, 2)

		a.registry.SetFault(simulator.NoFault)
		a.shows("#scan-answer", a.say("scan.extra"), strayBox)
		a.hears("180")
		b.shows("#refusals", strayBox)
		b.hears("")
	})
}
