package month_test

import (
	"slices"
	"time"
)

// openBooks fills the places with the goods that the companies had before the month, and tells sverka of them.
func (w *world) openBooks() {
	w.story = "the opening stock"
	fill := func(p *place, goods ...[]*thing) {
		all := slices.Concat(goods...)
		carry(p, all...)
		w.signing(p.company, all...)()
	}
	for range 4 {
		fill(warehouse, []*thing{w.newBox(shoes), w.newBox(jackets)}, w.newItems(shoes, 4))
	}
	for _, shop := range shops {
		fill(shop, []*thing{w.newBox(shoes)}, w.newItems(jackets, 6), w.newItems(water, 3))
	}
	w.loadList(slices.Concat(shops, []*place{warehouse})...)
	w.sverka(allWell, "run")
	w.loadBalances()
}

// planRoutine plans what happens on each day and in the night after it.
// A list may come before the last sale or after it, and before the daily run or after it.
func (w *world) planRoutine(dayNumber int) {
	const (
		firstList = 19 * time.Hour
		lastList  = day + 7*time.Hour
		dailyRun  = day + 30*time.Minute
	)
	for range 2 * *pace {
		w.between(opening, closing, w.sellAnything)
	}
	w.between(closing-time.Hour, closing, w.clearOldMilk)

	w.between(firstList, lastList, func() { w.loadList(tradeShop) })
	w.between(firstList, lastList, func() { w.loadList(retailShops...) })
	w.between(firstList, lastList, func() {
		if dayNumber%5 == 4 || slices.Contains(w.toCount, warehouse) {
			w.loadList(warehouse)
		}
		w.toCount = nil
	})
	if dayNumber%7 == 6 {
		w.between(firstList, lastList, w.loadBalances)
	}
	w.between(dailyRun, dailyRun, func() { w.sverka(allWell, "run") })
}

// sellAnything sells an item in a shop, also out of a box, and also before its document is signed.
func (w *world) sellAnything() {
	w.story = "a sale"
	for _, t := range w.pick(1, isIn(shops...), isItem) {
		w.sell(t)
	}
}

// sell takes an item through the till of its shop. Nobody tells sverka.
func (w *world) sell(t *thing) {
	w.registry.sell(t, t.place.company)
	t.soldAt = t.place
	carry(nil, t)
	if w.expiresTonight(t) {
		w.excuse(t, "expired") // Its date may pass before a list or the daily run shows the sale.
	}
}

func (w *world) expiresTonight(t *thing) bool {
	return !keeps(t) && t.expires.Before(w.today().Add(day+morning))
}

// clearOldMilk sells the milk that expires tonight, or writes it off.
func (w *world) clearOldMilk() {
	w.story = "the last day of milk"
	old := w.pick(len(w.things), isIn(shops...), w.expiresTonight)
	var left []*thing
	for _, t := range old {
		if w.oneIn(3) {
			left = append(left, t)
		} else {
			w.sell(t)
		}
	}
	if len(left) > 0 {
		w.writeOff("EXPIRATION", left...)
	}
}
