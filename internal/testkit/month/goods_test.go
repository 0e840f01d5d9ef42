package month_test

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"
)

type company struct {
	inn     string
	account string // empty if the company is not ours
}

type place struct {
	*company
	name string
}

func (p *place) String() string { return p.account + "/" + p.name }

var (
	trade       = &company{"7700000001", "trade"}
	retail      = &company{"7700000002", "retail"}
	supplier    = &company{inn: "7700000003"}
	customer    = &company{inn: "7700000004"}
	marketplace = &company{inn: "7700000005"}

	// Each company has a place named Магазин.
	warehouse   = &place{trade, "Склад"}
	tradeShop   = &place{trade, "Магазин"}
	retailShop  = &place{retail, "Магазин"}
	kiosk       = &place{retail, "Павильон"}
	retailShops = []*place{retailShop, kiosk}
	shops       = []*place{tradeShop, retailShop, kiosk}
)

type product struct {
	name, gtin, group string
	// byQuantity is set if documents give only a count, and the registry does not follow the owner.
	byQuantity bool
}

var (
	shoes   = &product{name: "Ботинки", gtin: "04609990000012", group: "shoes"}
	jackets = &product{name: "Куртка", gtin: "04609990000029", group: "lp"}
	milk    = &product{name: "Молоко", gtin: "04609990000036", group: "milk"}
	water   = &product{name: "Вода", gtin: "04609990000043", group: "water", byQuantity: true}
)

// A thing is an item or a box, as it really is.
type thing struct {
	*product
	code    string
	expires time.Time // zero for goods that keep
	isBox   bool
	// An opened box has no contents and no place, and its items have no box.
	contents []*thing
	box      *thing

	place      *place   // nil unless it lies in a place of ours
	owner      *company // by the documents that are signed
	isUnderWay bool     // it was received or shipped, and the registry has yet to hear of it
	soldAt     *place
	isHeld     bool // a story needs it, so no other may touch it

	stays   []stay   // what sverka has been told of its places
	stories []string // those that it had a part in, to explain a failure
}

func (t *thing) String() string { return fmt.Sprintf("%s %q", t.code, t.stories) }

func (t *thing) isOpenedBox() bool { return t.isBox && len(t.contents) == 0 }

// open takes all items out of a box, and throws the box away.
func (t *thing) open() {
	for _, item := range t.contents {
		item.box = nil
	}
	t.contents = nil
	t.place = nil
}

// withContents returns the goods, and what their boxes hold.
func withContents(goods []*thing) []*thing {
	all := slices.Clone(goods)
	for _, t := range goods {
		all = append(all, t.contents...)
	}
	return all
}

func codesOf(goods []*thing) (codes []string) {
	for _, t := range goods {
		codes = append(codes, t.code)
	}
	return codes
}

// carry takes goods to a place, or away if that is nil. It opens the box of an item that goes alone.
func carry(to *place, goods ...*thing) {
	for _, t := range goods {
		if t.box != nil {
			t.box.open()
		}
	}
	for _, t := range withContents(goods) {
		t.place = to
	}
}

func hold(isHeld bool, goods ...*thing) {
	for _, t := range withContents(goods) {
		t.isHeld = isHeld
	}
}

// midnightInUTC is the hour at which some dates end. Others end at midnight in Moscow, before the daily run.
const midnightInUTC = 3 * time.Hour

// newItems makes items that the supplier owns. Milk keeps for about a week.
func (w *world) newItems(p *product, count int) (items []*thing) {
	var expires time.Time
	if p == milk {
		expires = w.today().AddDate(0, 0, 5+w.upTo(2)).Add(anyOf(w, 0, midnightInUTC))
	}
	for range count {
		items = append(items, w.register(&thing{product: p, expires: expires}))
	}
	return items
}

func (w *world) newBox(p *product) *thing {
	box := w.register(&thing{product: p, isBox: true, contents: w.newItems(p, 2+w.upTo(2))})
	for _, item := range box.contents {
		item.box = box
	}
	return box
}

func (w *world) register(t *thing) *thing {
	for t.code == "" || xxhash.Sum64String(t.code)%256 >= *buckets {
		if t.isBox {
			t.code = withCheckDigit(fmt.Sprintf("14609990%09d", w.dice.IntN(1e9)))
		} else {
			t.code = fmt.Sprintf("01%s21Sn%011d", t.gtin, w.dice.Int64N(1e11))
		}
	}
	t.owner = supplier
	t.stories = []string{w.story}
	w.things = append(w.things, t)
	w.registry.introduce(t)
	return t
}

func withCheckDigit(digits string) string {
	sum := 0
	for i, digit := range digits {
		sum += int(digit-'0') * (3 - i%2*2)
	}
	return digits + strconv.Itoa((10-sum%10)%10)
}

// A wish says which goods a story can use.
type wish func(*thing) bool

func isItem(t *thing) bool { return !t.isBox }

func isLoose(t *thing) bool { return !t.isBox && t.box == nil }

func keeps(t *thing) bool { return t.product != milk }

func isTraced(t *thing) bool { return !t.byQuantity }

func isIn(places ...*place) wish {
	return func(t *thing) bool { return slices.Contains(places, t.place) }
}

// isSettled reports whether the thing belongs to the company of its place, and sverka knows that it lies there.
func isSettled(t *thing) bool {
	return t.place != nil && t.owner == t.place.company && t.bookedPlace() == t.place && isTraced(t)
}

// pick returns up to so many random things that meet all the wishes, and are not held. It never gives a box and also its item.
func (w *world) pick(count int, wishes ...wish) (picked []*thing) {
	for _, i := range w.dice.Perm(len(w.things)) {
		t := w.things[i]
		if len(picked) == count {
			break
		}
		isTaken := func(part *thing) bool { return part.isHeld || slices.Contains(withContents(picked), part) }
		isUnmet := func(wanted wish) bool { return !wanted(t) }
		if t.isOpenedBox() || slices.ContainsFunc(wishes, isUnmet) || slices.ContainsFunc(withContents([]*thing{t}), isTaken) {
			continue
		}
		picked = append(picked, t)
	}
	for _, t := range withContents(picked) {
		t.stories = append(t.stories, w.story)
	}
	return picked
}

// holdOne picks one thing and holds it. It returns nil if there is none.
func (w *world) holdOne(wishes ...wish) *thing {
	picked := w.pick(1, wishes...)
	if len(picked) == 0 {
		return nil
	}
	hold(true, picked...)
	return picked[0]
}
