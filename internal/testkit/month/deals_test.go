package month_test

import "slices"

// soundDeals are sound business, which must raise no alarm.
var soundDeals = map[string]story{
	"a delivery to the warehouse":        (*world).deliverToWarehouse,
	"a delivery to a shop":               (*world).deliverToShop,
	"a delivery that is signed first":    (*world).deliverSignedGoods,
	"a delivery that is listed first":    (*world).deliverListedGoods,
	"a delivery that lacks an item":      (*world).deliverTooLittle,
	"a delivery with a bad box":          (*world).refuseBox,
	"a delivery with a bad box, opened":  (*world).sortBox,
	"a move":                             moving((*world).move),
	"a move that only the lists tell":    moving((*world).moveQuietly),
	"a transfer":                         shipping(retail, (*world).receiveTransfer),
	"a transfer that only a list tells":  shipping(retail, (*world).shelveTransfer),
	"a transfer that is refused in part": shipping(retail, (*world).refusePartOfTransfer),
	"a transfer that is signed first":    shipping(retail, (*world).signTransferFirst),
	"a transfer that is sold unsigned":   shipping(retail, (*world).sellUnsignedTransfer),
	"a transfer that is only received":   (*world).transferWithoutShipping,
	"a shipment that is signed first":    (*world).shipSignedGoods,
	"a shipment":                         shipping(customer, (*world).signLate),
	"a shipment that is refused in part": shipping(customer, (*world).refusePartOfShipment),
	"a shipment that is returned":        shipping(customer, (*world).returnShipment),
	"a return to the supplier":           shipping(supplier, (*world).signLate),
	"goods for a marketplace":            (*world).supplyMarketplace,
	"parcels for a marketplace":          (*world).postParcels,
	"a return at the till":               (*world).returnAtTill,
}

// signInTime has the goods signed for within so many days, or today.
func (w *world) signInTime(days int, buyer *company, goods ...*thing) {
	w.later(w.dice.IntN(days+1), w.signing(buyer, goods...))
}

func (w *world) signLate(p *paper) { w.signInTime(4, p.buyer, p.goods...) }

// deliver brings a supplier's goods, of which the registry may have heard already.
func (w *world) deliver(to *place, goods ...[]*thing) *paper {
	p := w.newPaper(supplier, to.company, slices.Concat(goods...))
	if w.oneIn(3) {
		for _, t := range withContents(p.goods) {
			w.registry.awaitAcceptance(t)
		}
	}
	w.receiveAll(p, to)
	return p
}

func (w *world) deliverToWarehouse() bool {
	boxes := []*thing{w.newBox(shoes), w.newBox(shoes), w.newBox(jackets), w.newBox(jackets)}
	w.signLate(w.deliver(warehouse, boxes, w.newItems(jackets, 6), w.newItems(water, 2)))
	return true
}

func (w *world) deliverToShop() bool {
	w.signLate(w.deliver(anyOf(w, shops...), []*thing{w.newBox(shoes)}, w.newItems(milk, 5), w.newItems(water, 3)))
	return true
}

func (w *world) deliverSignedGoods() bool {
	p := w.newPaper(supplier, trade, append(w.newItems(shoes, 6), w.newBox(jackets), w.newBox(jackets)))
	w.signing(trade, p.goods...)()
	w.receiveAll(p, warehouse)
	return true
}

// deliverListedGoods has the goods in the shop's list before the clerk gets to their document.
func (w *world) deliverListedGoods() bool {
	p := w.newPaper(supplier, trade, append(w.newItems(shoes, 2), w.newBox(jackets)))
	carry(tradeShop, p.goods...)
	w.loadList(tradeShop)
	for _, t := range withContents(p.goods) {
		w.excuse(t, "wrong_owner")
	}
	w.receiveAll(p, tradeShop)
	w.signLate(p)
	return true
}

// acceptPart receives what the clerk takes of a faulty delivery. Only that is signed for, and the rest stays the supplier's.
func (w *world) acceptPart(goods, scanned, accepted []*thing) bool {
	to := anyOf(w, warehouse, anyOf(w, shops...))
	w.receive(w.newPaper(supplier, to.company, goods), to, findings, scanned, accepted)
	w.signInTime(4, to.company, accepted...)
	return true
}

func (w *world) deliverTooLittle() bool {
	goods := append(w.newItems(jackets, 6), w.newBox(shoes))
	return w.acceptPart(goods, goods[1:], goods[1:])
}

func (w *world) newBadBox() *thing {
	box := w.newBox(shoes)
	w.registry.block(box.contents[0])
	return box
}

func (w *world) refuseBox() bool {
	sound := append(w.newItems(shoes, 4), w.newBox(shoes))
	return w.acceptPart(slices.Concat(sound, []*thing{w.newBadBox()}), nil, sound)
}

func (w *world) sortBox() bool {
	box := w.newBadBox()
	return w.acceptPart([]*thing{box}, box.contents, box.contents[1:])
}

// moving is a move between two places of one company, also of goods whose document is not signed yet.
func moving(move func(*world, *place, ...*thing)) story {
	return func(w *world) bool {
		route := anyOf(w, []*place{warehouse, tradeShop}, []*place{warehouse, tradeShop}, retailShops)
		goods := w.pick(4, isIn(route[0]), keeps)
		if len(goods) > 0 {
			move(w, route[1], goods...)
		}
		return len(goods) > 0
	}
}

// shipping ships boxes and items, also out of boxes, from the warehouse. The story goes on with then.
func shipping(buyer *company, then func(*world, *paper)) story {
	return func(w *world) bool {
		goods := w.pick(3, isIn(warehouse), isSettled)
		if len(goods) < 2 {
			return false
		}
		p := w.newPaper(trade, buyer, goods)
		w.ship(p, warehouse, allWell)
		then(w, p)
		return true
	}
}

// onArrival plans the arrival of a transfer at a shop, today or tomorrow.
func (w *world) onArrival(do func(shop *place)) {
	w.later(w.dice.IntN(2), func() { do(anyOf(w, retailShops...)) })
}

func (w *world) receiveTransfer(p *paper) {
	w.onArrival(func(shop *place) {
		w.receiveAll(p, shop)
		w.signInTime(3, retail, p.goods...)
	})
}

func (w *world) shelveTransfer(p *paper) {
	w.onArrival(func(shop *place) {
		w.moveQuietly(shop, p.goods...)
		w.signInTime(3, retail, p.goods...)
	})
}

func (w *world) refusePartOfTransfer(p *paper) {
	w.onArrival(func(shop *place) {
		w.receive(p, shop, findings, p.goods[1:], p.goods[1:])
		w.signInTime(3, retail, p.goods[1:]...)
		w.later(1, func() { w.receiveAll(bareList(p.goods[0]), warehouse) })
	})
}

// signTransferFirst signs at once, as companies of one group do, while the goods spend the night on the road.
func (w *world) signTransferFirst(p *paper) {
	w.signing(retail, p.goods...)()
	w.between(closing, closing, w.loadBalances)
	w.later(1, func() { w.receiveAll(p, anyOf(w, retailShops...)) })
}

// sellUnsignedTransfer sells an item that tomorrow's balance still lists as the other company's.
func (w *world) sellUnsignedTransfer(p *paper) {
	w.receiveAll(p, kiosk)
	w.later(2, w.signing(retail, p.goods...))
	all := withContents(p.goods)
	w.sell(all[slices.IndexFunc(all, isItem)])
	w.later(1, w.loadBalances)
}

func (w *world) transferWithoutShipping() bool {
	goods := w.pick(3, isIn(warehouse), isSettled)
	if len(goods) > 0 {
		p := w.newPaper(trade, retail, goods)
		w.receiveAll(p, anyOf(w, retailShops...))
		w.signLate(p)
	}
	return len(goods) > 0
}

func (w *world) shipSignedGoods() bool {
	goods := w.pick(2, isIn(warehouse), isSettled)
	if len(goods) > 0 {
		w.signing(customer, goods...)()
		w.ship(w.newPaper(trade, customer, goods), warehouse, allWell)
	}
	return len(goods) > 0
}

func (w *world) refusePartOfShipment(p *paper) {
	w.signInTime(4, customer, p.goods[1:]...)
	w.later(w.upTo(3), func() { w.receiveAll(bareList(p.goods[0]), warehouse) })
}

func (w *world) returnShipment(p *paper) {
	w.signInTime(1, customer, p.goods...)
	w.later(1+w.upTo(3), func() {
		back := w.newPaper(customer, trade, p.goods[1:])
		w.receiveAll(back, warehouse)
		w.signLate(back)
	})
}

func (w *world) supplyMarketplace() bool {
	goods := w.pick(2, isIn(warehouse), isSettled)
	if len(goods) > 0 {
		w.ship(bareList(goods...), warehouse, allWell, "--to", marketplace.inn)
		w.signInTime(4, marketplace, goods...)
	}
	return len(goods) > 0
}

// postParcels sends three parcels to people. One is bought, one is never collected, and one is bought and then sent back.
func (w *world) postParcels() bool {
	parcels := w.pick(3, isIn(warehouse), isSettled, isItem)
	if len(parcels) < 3 {
		return false
	}
	w.ship(bareList(parcels...), warehouse, allWell)
	w.later(w.upTo(2), func() {
		for _, t := range parcels[:2] {
			w.registry.withdraw(t, "DISTANCE")
			t.isUnderWay = false
		}
	})
	w.later(2+w.upTo(2), func() {
		w.registry.restore(parcels[1])
		w.receiveAll(bareList(parcels[1:]...), warehouse)
	})
	return true
}

func (w *world) returnAtTill() bool {
	t := w.holdOne(keeps, func(t *thing) bool {
		return t.soldAt != nil && t.owner == t.soldAt.company && t.bookedPlace() == nil
	})
	if t == nil {
		return false
	}
	w.registry.restore(t)
	w.receiveAll(bareList(t), t.soldAt)
	t.soldAt = nil
	hold(false, t)
	return true
}
