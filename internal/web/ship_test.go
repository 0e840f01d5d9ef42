package web_test

import (
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

func TestTwoClerksPickAndShip(t *testing.T) {
	inBothLanguages(t, func(a *visit) {
		items := looseItems(0, 8)
		ordered, stray, elsewhere := items[:6], items[6], items[7]
		a.sverka(strings.Join(items[:7], "\n"), "stock", "load", "--place", "Склад", "-").Exits(a.T, 0)
		a.sverka(elsewhere, "stock", "load", "--place", "Магазин", "-").Exits(a.T, 0)
		open := func(v *visit, document []byte) {
			v.open("#ship")
			v.set("#ship-from", "Склад")
			v.upload("#document", "out.xml", document)
		}
		open(a, documentOf("90", simulator.Owner, customer, itemsLine(ordered[0], elsewhere)))
		a.shows("#problems", a.say("reason.not_in_place"))
		a.scanAtPace(elsewhere, ordered[0])
		a.shows("#refusals", a.say("outgoing.verdict.bad"), a.say("message.in_place", "Магазин"))
		a.hasScanned(2, 2)
		a.press("#ship", a.say("ship.go_from", "Склад"))
		a.press("#question button", a.say("ship.go"))
		a.shows("#ship-result", a.say("ship.refused"))
		a.press("#refusals .deal", a.say("outgoing.refusals.set_aside"))
		a.hasScanned(1, 2)

		corrected := documentOf("90", simulator.Owner, customer, itemsLine(ordered...))
		open(a, corrected) // It has other codes, so there is nothing to join.
		a.hasScanned(0, 6)
		b := a.colleague()
		open(b, corrected)
		b.shows("#join-offer", b.say("outgoing.join.title"))
		b.press("#join", b.say("join.go"))
		a.scanAtPace(ordered[0], stray, ordered[1], ordered[2])
		b.scanAtPace(ordered[3], ordered[4])
		b.shows("#refusals", b.say("scan.extra"), stray)
		b.press("#refusals .deal", b.say("outgoing.refusals.set_aside"))
		a.counts("#refusals", 0)
		a.hasScanned(5, 6)
		a.press("#ship", a.say("ship.go_from", "Склад"))
		a.shows("#ship-result", a.say("ship.refused"), a.say("ship.differs", "1", "0"))
		pgtest.Equal(a, "the stock after a refusal", a.value("SELECT count(*) FROM sverka.stock"), "8")

		b.scan(ordered[5])
		a.hasScanned(6, 6)
		a.press("#ship", a.say("ship.go_from", "Склад"))
		b.shows("#ship-result", "Склад")
		pgtest.Equal(a, "what is left", a.value("SELECT string_agg(cis, ' ') FROM sverka.stock WHERE place = 'Склад'"), stray)
		b.scan(stray)
		b.shows("#scan-answer", b.say("ship.too_late"))

		incoming := documentOf("5", "7700000055", simulator.Owner, itemsLine(looseItems(simulator.Blocked, 2)...))
		a.sverka(string(incoming), "check", "-").Exits(a.T, 3)
		a.open("#documents")
		a.shows("#suppliers", "7700000055", a.say("of", "1", "1"), a.say("of", "2", "2"), a.say("reason.blocked"))
		a.shows("#journal", "5", a.say("direction.in"), "7700000055", a.say("verdict.bad"),
			"90", a.say("direction.out"), customer, a.say("verdict.ok"), "Склад", a.say("outgoing.verdict.bad"))
		a.press("#suppliers a", "7700000055")
		a.counts("#journal tbody tr", 1)

		a.open("#code")
		a.scan(ordered[0])
		a.shows("#code-result .ok", a.say("verdict.ok"))
		a.shows("#story", a.say("story.shipped", "Склад"), "90", customer, a.say("story.came", "Склад"))
	}, "ACCOUNTS_DEFAULT_INN", simulator.Owner)
}
