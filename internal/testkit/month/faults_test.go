package month_test

import (
	"slices"
	"time"

	"sverka/internal/testkit/pgtest"
)

// transferWithin is the default of stock.transfer_within.
const transferWithin = 5 * day

// A fault must be reported on each morning from when it is due until it is over, and on no other.
type fault struct {
	story  string
	goods  []*thing
	alarms []finding
	due    time.Time
	isOver bool
	// wasFound says that the first morning reported it.
	wasFound, wasDue bool
}

// plantedFaults has a story for each way in which a fault arises or ends.
var plantedFaults = map[string]story{
	"a block that is lifted":           faulty((*world).block, (*world).liftBlock),
	"a block, and a return":            faulty((*world).block, (*world).returnBlocked),
	"a block, and a sale":              faulty((*world).block, (*world).sellUnfit),
	"an annulled certificate, a sale":  faulty((*world).revokeCertificate, (*world).sellUnfit),
	"an expiry, and a write-off":       faulty((*world).overlookMilk, (*world).writeOffExpired),
	"an expiry, and a sale":            (*world).sellJustExpired,
	"a theft, and a write-off":         faulty((*world).steal, (*world).writeOffStolen),
	"a loss, and a find":               faulty((*world).steal, (*world).findLost),
	"the wrong shop, and a move back":  faulty((*world).misplace, (*world).carryBack),
	"the wrong shop, and a document":   faulty((*world).misplace, (*world).transferAfterwards),
	"the wrong shop, and a sale":       faulty((*world).misplace, (*world).sellUnfit),
	"the wrong shop, after a receipt":  faulty((*world).misplaceReturn, (*world).carryBack),
	"a return that never leaves":       faulty((*world).returnOnPaper, (*world).returnInFact),
	"a delivery that is never signed":  (*world).neverSignDelivery,
	"a shipment that is never signed":  shipping(customer, (*world).neverSignShipment),
	"a transfer that is never signed":  shipping(retail, (*world).neverSignTransfer),
	"a code shipped twice, and mended": shippingTwice((*world).mendSecondPaper),
	"a code shipped twice, by force":   shippingTwice((*world).forceSecondPaper),
}

// plant records a fault of the goods, and holds them. Each must be reported where it lies, or else as the company's.
func (w *world) plant(reason string, due time.Time, of *company, goods ...*thing) *fault {
	f := &fault{story: w.story, goods: withContents(goods), due: due}
	for _, t := range f.goods {
		alarm := finding{Code: t.code, Reason: reason, Account: of.account}
		if t.place != nil {
			alarm.Place = t.place.name
		}
		f.alarms = append(f.alarms, alarm)
	}
	hold(true, goods...)
	w.faults = append(w.faults, f)
	return f
}

// endAfter plans the end of a fault, for the day of its first morning or for a later one.
func (w *world) endAfter(f *fault, moreDays int, end func()) {
	firstMorning := int(f.due.Add(day-morning).Sub(w.today()) / day)
	w.later(firstMorning+moreDays, func() {
		f.isOver = true
		hold(false, f.goods...)
		w.story = f.story
		end()
	})
}

// faulty is a story about one item: begin plants its fault, or returns nil, and end puts an end to that.
func faulty(begin func(*world) *fault, end func(*world, *fault, *thing)) story {
	return func(w *world) bool {
		f := begin(w)
		if f != nil {
			w.endAfter(f, w.dice.IntN(3), func() { end(w, f, f.goods[0]) })
		}
		return f != nil
	}
}

// spoil gives an item in a shop a fault that only the registry knows of.
func (w *world) spoil(reason string, change func(*thing)) *fault {
	t := w.holdOne(isIn(shops...), isSettled, isItem, keeps)
	if t == nil {
		return nil
	}
	change(t)
	return w.plant(reason, w.now, t.place.company, t)
}

func (w *world) block() *fault { return w.spoil("blocked", w.registry.block) }

func (w *world) revokeCertificate() *fault {
	return w.spoil("certificate_revoked", w.registry.revokeCertificate)
}

// liftBlock keeps the item off sale until its alarm has closed.
// If the lifting and a sale came between the same two checks, the registry would not tell which was first.
func (w *world) liftBlock(_ *fault, t *thing) {
	w.registry.unblock(t)
	hold(true, t)
	w.later(1, func() { hold(false, t) })
}

func (w *world) returnBlocked(_ *fault, t *thing) {
	p := w.newPaper(t.owner, supplier, []*thing{t})
	w.ship(p, t.place, findings, "--force")
	w.signLate(p)
}

// overlookMilk delivers milk that expires in two days, just after the daily run, and leaves one bottle on the shelf.
func (w *world) overlookMilk() *fault {
	shop := anyOf(w, shops...)
	expires := w.today().Add(2*day + midnightInUTC)
	bottles := []*thing{w.register(&thing{product: milk, expires: expires}), w.register(&thing{product: milk, expires: expires})}
	w.signInTime(0, shop.company, w.deliver(shop, bottles).goods...)
	return w.plant("expired", expires, shop.company, bottles[0])
}

func (w *world) sellJustExpired() bool {
	f := w.overlookMilk()
	w.endAfter(f, 0, func() { w.sellUnfit(f, f.goods[0]) })
	return true
}

func (w *world) writeOffExpired(_ *fault, t *thing) { w.writeOff("EXPIRATION", t) }

func (w *world) steal() *fault {
	t := w.holdOne(isSettled, isLoose, keeps)
	if t == nil {
		return nil
	}
	w.moveQuietly(nil, t)
	return w.plant("not_in_stock", w.now, t.owner, t)
}

func (w *world) writeOffStolen(_ *fault, t *thing) { w.registry.withdraw(t, "LOSS") }

func (w *world) findLost(_ *fault, t *thing) { w.moveQuietly(t.stays[len(t.stays)-1].place, t) }

// misplace takes an item to the other company's shop, with no document.
func (w *world) misplace() *fault {
	t := w.holdOne(isIn(warehouse, tradeShop), isSettled, isItem, keeps)
	if t == nil {
		return nil
	}
	return w.putInWrongShop(t)
}

// misplaceReturn does that with a parcel that was never collected. Its receipt at the warehouse does not explain the shop.
func (w *world) misplaceReturn() *fault {
	t := w.holdOne(isIn(warehouse), isSettled, isLoose)
	if t == nil {
		return nil
	}
	w.ship(bareList(t), warehouse, allWell)
	w.receiveAll(bareList(t), warehouse)
	return w.putInWrongShop(t)
}

func (w *world) putInWrongShop(t *thing) *fault {
	w.excuse(t, "wrong_owner") // If it was signed for today, the last answer still names its supplier.
	anyOf(w, w.move, w.moveQuietly)(anyOf(w, retailShops...), t)
	return w.plant("other_company", w.now, retail, t)
}

func (w *world) carryBack(_ *fault, t *thing) { anyOf(w, w.move, w.moveQuietly)(warehouse, t) }

func (w *world) transferAfterwards(_ *fault, t *thing) {
	p := w.newPaper(trade, retail, []*thing{t})
	w.receiveAll(p, t.place)
	w.signLate(p)
}

// returnOnPaper signs for a delivery, and tomorrow for its return, while the goods stay on the shelf.
func (w *world) returnOnPaper() *fault {
	shop := anyOf(w, shops...)
	t := w.deliver(shop, w.newItems(shoes, 1)).goods[0]
	w.signing(shop.company, t)()
	w.later(1, w.signing(supplier, t))
	return w.plant("wrong_owner", w.today().Add(day+officeEnd), shop.company, t)
}

func (w *world) returnInFact(_ *fault, t *thing) { w.moveQuietly(nil, t) }

// sellUnfit sells an item in spite of its alarm. The new alarm must outlast the next lists, until someone accepts it.
func (w *world) sellUnfit(unfit *fault, t *thing) {
	f := w.plant("sold_unfit", w.now, t.place.company, t)
	f.alarms[0].Was = unfit.alarms[0].Reason
	w.sell(t)
	w.endAfter(f, w.upTo(2), func() {
		w.sverka(allWell, "reconcile", "accept", "--note", "The fine is paid", w.scans(t))
		hold(true, t) // Nobody brings it back.
	})
}

// neverSign leaves a paper unsigned until sverka has reported it.
func (w *world) neverSign(p *paper, of *company, due time.Time) {
	f := w.plant("overdue_transfer", due, of, p.goods...)
	w.endAfter(f, w.dice.IntN(2), w.signing(p.buyer, p.goods...))
}

func (w *world) neverSignDelivery() bool {
	to := anyOf(w, warehouse, anyOf(w, shops...))
	p := w.deliver(to, []*thing{w.newBox(shoes)}, w.newItems(jackets, 2))
	w.neverSign(p, to.company, w.now.Add(transferWithin))
	return true
}

func (w *world) neverSignShipment(p *paper) { w.neverSign(p, trade, w.now.Add(transferWithin)) }

func (w *world) neverSignTransfer(p *paper) {
	due := w.now.Add(transferWithin)
	story := w.story
	w.onArrival(func(shop *place) {
		w.receiveAll(p, shop)
		w.story = story
		w.neverSign(p, retail, due)
	})
}

// shippingTwice ships some goods, and names one of their codes again in tomorrow's paper, in place of the item that is
// really picked. Sverka must say at once by which paper that code has left. The story goes on with then.
func shippingTwice(then func(w *world, second *paper, picked *thing)) story {
	return func(w *world) bool {
		picked := w.holdOne(isIn(warehouse), isSettled, isLoose)
		if picked == nil {
			return false
		}
		story := w.story
		hasShipped := shipping(customer, func(w *world, first *paper) {
			w.signLate(first)
			w.later(1, func() {
				w.story = story
				second := w.newPaper(trade, marketplace, first.goods[:1])
				refusal := w.sverka(findings, w.shipArguments(second, warehouse, "--json")...)
				pgtest.Contains(w.t, refusal, "not_in_place", first.number)
				then(w, second, picked)
			})
		})(w)
		hold(hasShipped, picked)
		return hasShipped
	}
}

// mendSecondPaper needs no morning, since the refusal has reported the fault.
func (w *world) mendSecondPaper(second *paper, picked *thing) {
	w.faults = append(w.faults, &fault{story: w.story, wasDue: true, wasFound: true, isOver: true})
	second.goods = []*thing{picked}
	w.ship(second, warehouse, allWell)
	w.signLate(second)
}

// forceSecondPaper sends the picked item away under the other's code, so it is missing until the paper is corrected.
func (w *world) forceSecondPaper(second *paper, picked *thing) {
	w.sverka(findings, w.shipArguments(second, warehouse, "--force")...)
	w.moveQuietly(nil, picked)
	w.endAfter(w.plant("not_in_stock", w.now, trade, picked), w.dice.IntN(3), w.signing(second.buyer, picked))
}

func (f *fault) isAbout(code, reason string) bool {
	return slices.ContainsFunc(f.alarms, func(a finding) bool { return a.Code == code && a.Reason == reason })
}
