package simulator

import "iter"

// searchedConsignments is how far Goods goes: a million items, among which every story occurs.
const searchedConsignments = 2500

// Goods yields the states on a day of the first million made-up items, in the order of Code.
// After each 400 items come their packs, boxes and pallet.
func Goods(day int) iter.Seq[State] { return goodsFrom(0, day) }

// Find returns the first of the Goods that is as wanted. It panics if there is none.
func Find(day int, wanted func(State) bool) State {
	for s := range Goods(day) {
		if wanted(s) {
			return s
		}
	}
	panic("the simulator has no such goods")
}

// FindItem returns the code of the first item that has this story on the day, and no other.
// The story 0 gives a sound item.
func FindItem(day int, story Story) string {
	return Find(day, func(s State) bool { return s.Story == story && (s.IsItem() || story == Unknown) }).Code
}

func goodsFrom(first, day int) iter.Seq[State] {
	return func(yield func(State) bool) {
		for number := first; number < first+searchedConsignments; number++ {
			if !newConsignment(number, day).yieldAll(yield) {
				return
			}
		}
	}
}

func (c consignment) yieldAll(yield func(State) bool) bool {
	first, end := c.firstItem(), c.firstItem()+consignmentSize
	for n := first; n < end; n++ {
		if !yield(c.item(c.itemCode(n), n)) {
			return false
		}
	}
	for n := first; n < end && c.packSize > 0; n += c.packSize {
		if c.isBoxed(n) && !yield(c.pack(n)) {
			return false
		}
	}
	for n := first; n < end; n += boxSize {
		if c.isBoxed(n) && !yield(c.box(n)) {
			return false
		}
	}
	return !c.hasPallet() || yield(c.pallet())
}
