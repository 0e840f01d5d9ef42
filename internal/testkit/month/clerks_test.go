package month_test

import (
	"slices"
	"time"
)

// This file has what the clerks tell sverka. Each step also notes what the stock and its history must then say.

// askAgain keeps a check from using the answers of the command before it, since a paper may have been signed in between.
const askAgain = "--max-age=1m"

// A stay is a time for which a thing was booked in a place, with the numbers of the papers that began and ended it.
type stay struct {
	place          *place
	since, until   time.Time
	cameBy, leftBy string
}

func (t *thing) bookedPlace() *place {
	if n := len(t.stays); n > 0 && t.stays[n-1].until.IsZero() {
		return t.stays[n-1].place
	}
	return nil
}

// book notes that the last command has told sverka of the goods' new place, or that they have left if that is nil.
func (w *world) book(to *place, paperNumber string, goods ...*thing) {
	for _, t := range goods {
		from := t.bookedPlace()
		if from == to {
			continue
		}
		if from != nil {
			last := &t.stays[len(t.stays)-1]
			last.until = w.now
			last.leftBy = paperNumber
		}
		if to != nil {
			t.stays = append(t.stays, stay{place: to, since: w.now, cameBy: paperNumber})
		}
	}
}

// receive takes the accepted goods of a paper into a place. The clerk scans them unless scanned is nil.
func (w *world) receive(p *paper, to *place, exitCode int, scanned, accepted []*thing) {
	args := []string{"receive", w.write(p), "--place", to.name, "--account", to.account, askAgain}
	if scanned != nil {
		args = append(args, "--scanned", w.scans(scanned...))
	}
	w.sverka(exitCode, args...)
	carry(to, accepted...)
	w.book(to, p.number, withContents(accepted)...)
	for _, t := range withContents(accepted) {
		t.isUnderWay = t.owner != to.company
		t.stays[len(t.stays)-1].cameBy = p.number // It may have been there before its paper.
	}
	w.repeatByMistake(exitCode, args)
}

// receiveAll takes all the goods of a paper. Those that it gives by quantity must be scanned, and others may be.
func (w *world) receiveAll(p *paper, to *place) {
	var scanned []*thing
	if w.oneIn(3) || slices.ContainsFunc(p.goods, func(t *thing) bool { return t.byQuantity }) {
		scanned = p.goods
	}
	w.receive(p, to, allWell, scanned, p.goods)
}

func (w *world) shipArguments(p *paper, from *place, flags ...string) []string {
	return append([]string{"ship", w.write(p), "--from", from.name, "--account", from.account, askAgain}, flags...)
}

// ship sends all the goods of a paper away.
func (w *world) ship(p *paper, from *place, exitCode int, flags ...string) {
	args := w.shipArguments(p, from, flags...)
	w.sverka(exitCode, args...)
	carry(nil, p.goods...)
	w.book(nil, p.number, withContents(p.goods)...)
	for _, t := range withContents(p.goods) {
		t.isUnderWay = t.owner == from.company
	}
	w.repeatByMistake(exitCode, args)
}

func (w *world) repeatByMistake(exitCode int, args []string) {
	if w.oneIn(10) {
		w.sverka(exitCode, args...)
	}
}

// move carries goods to another place, and tells sverka at once.
func (w *world) move(to *place, goods ...*thing) {
	carry(to, goods...)
	w.sverka(allWell, "stock", "add", "--place", to.name, "--account", to.account, w.scans(goods...))
	w.book(to, "", withContents(goods)...)
}

// moveQuietly carries goods to another place, or away, and leaves it to tonight's lists to tell sverka.
func (w *world) moveQuietly(to *place, goods ...*thing) {
	w.toCount = append(w.toCount, to)
	for _, t := range withContents(goods) {
		w.toCount = append(w.toCount, t.place)
		w.excuse(t, "not_in_stock") // The list that lacks it may come hours before the one that has it.
	}
	carry(to, goods...)
}

// writeOff withdraws items from circulation, and throws them away.
func (w *world) writeOff(reason string, items ...*thing) {
	carry(nil, items...)
	for _, t := range items {
		w.registry.withdraw(t, reason)
	}
	w.sverka(allWell, "stock", "remove", w.scans(items...))
	w.book(nil, "", items...)
}

// loadList gives sverka the ERP's table of what lies in the places now.
func (w *world) loadList(places ...*place) {
	rows := []string{"Организация;Склад;Код маркировки"}
	for _, p := range places {
		rows = append(rows, p.inn+";"+p.name+";без маркировки")
		for _, t := range w.things {
			if t.place == p && t.box == nil {
				rows = append(rows, p.inn+";"+p.name+";"+t.code)
			}
		}
	}
	args := []string{"stock", "load", "--account-column", "Организация", "--place-column", "Склад", w.file("stock.csv", rows...)}
	if !slices.ContainsFunc(w.things, isIn(places...)) {
		args = append(args, "--force") // They are sold out, and sverka refuses a list with no codes.
	}
	w.sverka(allWell, args...)
	for _, t := range w.things {
		if slices.Contains(places, t.place) {
			w.book(t.place, "", t)
		} else if slices.Contains(places, t.bookedPlace()) {
			w.book(nil, "", t)
		}
	}
}

func (w *world) loadBalances() {
	for _, c := range []*company{trade, retail} {
		w.sverka(allWell, "balance", "load", "--account", c.account, w.file("balance.csv", w.registry.export(c)...))
	}
}
