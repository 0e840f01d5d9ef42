package simulator

// The made-up items are numbered, and an item's number decides what it is and where it lies.
//
// Each run of 400 items is a consignment: two lots of one kind of goods from one producer. It has 20
// places for 20 items each. The first 8 places are boxes, which may stand on a pallet. The place where
// the first lot ends and the second begins is a mixed box. The items in the other places are loose.
const (
	consignmentSize = 400
	boxSize         = 20
	palletBoxes     = 8

	// Days do not pass for the consignments from this one on. The sample delivery is taken from
	// them, so that it has the same faults on any day.
	firstFrozen = 25_000_000
)

// A consignment is 400 items with consecutive numbers, as they are on one day.
type consignment struct {
	*kind
	number int
	day    int
	seed   uint64
}

// A lot is items of one product that were made together.
type lot struct {
	*product
	seed uint64
}

func newConsignment(number, day int) consignment {
	if number >= firstFrozen {
		day = 0
	}
	all := kinds()
	return consignment{all[number%len(all)], number, day, seedOf('c', number)}
}

// consignmentOf returns the consignment of item n.
func consignmentOf(n, day int) consignment { return newConsignment(n/consignmentSize, day) }

func (c consignment) firstItem() int { return c.number * consignmentSize }

// secondLot returns the number of the first item of the second lot.
func (c consignment) secondLot() int {
	return c.firstItem() + (palletBoxes+int(c.seed%5))*boxSize + boxSize/2
}

func (c consignment) lotOf(n int) lot {
	i := c.seed >> 8 % uint64(len(c.products))
	seed := seedOf('l', c.number)
	if n >= c.secondLot() {
		i ^= 1 // another variant of the same product
		seed = mix(seed)
	}
	return lot{&c.products[i], seed}
}

// isBoxed reports whether item n was packed in a box. That box has the number n/boxSize.
func (c consignment) isBoxed(n int) bool {
	return !c.neverBox && (n-c.firstItem() < palletBoxes*boxSize || n/boxSize == c.secondLot()/boxSize)
}

func (c consignment) hasPallet() bool { return !c.neverBox && c.seed>>32%2 == 0 }

// isPalletized reports whether the box of item n was put on the pallet.
func (c consignment) isPalletized(n int) bool {
	return c.hasPallet() && n-c.firstItem() < palletBoxes*boxSize
}

// hasCustomsPallet reports whether the pallet is a customs aggregate (ATK).
func (c consignment) hasCustomsPallet() bool { return c.country != "" && c.seed>>33%2 == 0 }

// seedOf returns the seed from which everything random about a thing is taken, each choice from other bits.
// The letter stands for the sort of thing, so that item 5 and box 5 get different seeds.
func seedOf(letter byte, number int) uint64 { return mix(uint64(letter)<<56 | uint64(number)) }

// mix is the finalizer of SplitMix64: a number that looks random, for any number.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
