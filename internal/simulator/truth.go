package simulator

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

// The odds of rare stories: 30 means that one thing in 30 has it.
const (
	lastingItemOdds = 30
	lastingBoxOdds  = 80
	boxedItemOdds   = 50 // has episodes of its own inside its box
	unlistedOdds    = 80
)

// Truth returns the state of any code on any day. It depends on nothing else,
// so a test can tell what a history must hold.
func Truth(code string, day int) State {
	if id, ok := parseIdentity(code); ok && !isMakersBox(code) {
		return identityTruth(id, day)
	}
	if n, ok := containerNumber(code); ok {
		if c := newConsignment(n, day); c.hasPallet() && c.palletCode() == code {
			return c.pallet()
		}
		if c := consignmentOf(n*boxSize, day); c.isBoxed(n * boxSize) {
			registered := c.boxCode(n * boxSize)
			if registered == code {
				return c.box(n * boxSize)
			}
			if strings.TrimPrefix(registered, "00") == strings.TrimPrefix(code, "00") {
				return unknown(code) // The registry knows a box only as it was registered.
			}
		}
	}
	if isBox(code) {
		return usersBox(code, day)
	}
	return unknown(code)
}

func identityTruth(id identity, day int) State {
	n := itemNumber(id.code, id.form)
	c := consignmentOf(n, day)
	switch {
	case string(c.appendItemCode(make([]byte, 0, maxIdentityLength), n)) == id.code:
		return c.item(id.code, n)
	case c.packSize > 0 && c.isBoxed(n) && c.packCode(n) == id.code:
		return c.pack(n)
	default:
		return usersItem(id, day)
	}
}

func unknown(code string) State { return State{Code: code, Status: notFound, Story: Unknown} }

// newState returns the state of a thing of the lot to which nothing has happened.
func (l lot) newState(code, packageType string, seed uint64) State {
	s := State{
		Code:         code,
		Status:       introduced,
		OwnerINN:     Owner,
		Tracking:     l.tracking,
		ProductGroup: l.group,
		PackageType:  packageType,
		lot:          l,
		seed:         seed,
		produced:     l.started() + int64(seed>>16%uint64(8*hour)),
	}
	if l.untracked {
		s.OwnerINN = l.producerINN
		s.Story = OwnerUntracked
	}
	return s
}

func (l lot) newItem(code string, seed uint64) State {
	s := l.newState(code, typeUnit, seed)
	if l.bundle {
		s.PackageType = typeBundle
	}
	s.GTIN = l.gtin
	s.ProductName = l.name
	s.PartialSale.Units = l.volume
	s.price = l.price
	s.setShelfLife()
	return s
}

// shareWithLot gives an item or a pack what its whole lot has on the day: certificates, and perhaps a block.
func (s *State) shareWithLot(day int) {
	s.certify(day)
	if episodeOf(s.lot.seed, day, recallCycle).day > 0 && s.Story&(NotIntroduced|OwnerHidden) == 0 {
		s.Story |= Blocked
		s.OGVs = append(s.OGVs, "RPN")
	}
}

// leaveLoose gives an item the story of one that lies in no box.
func (s *State) leaveLoose(day int) {
	e := episodeOf(s.seed, day, itemCycle)
	switch {
	case s.seed%lastingItemOdds == 0:
		s.apply(pick(lastingItemEvents, s.lot.kind, s.seed), 0)
	case s.Story&PastDate != 0:
		s.apply(e.event(pastDateEvents, s.lot.kind), e.day)
	default:
		s.apply(e.event(itemEvents, s.lot.kind), e.day)
	}
	s.shareWithLot(day)
	if s.Story&Unknown != 0 {
		*s = unknown(s.Code)
	}
}

func (c consignment) item(code string, n int) State {
	s := c.lotOf(n).newItem(code, seedOf('i', n))
	if !c.isBoxed(n) {
		s.leaveLoose(c.day)
		return s
	}
	shared, inBox := c.contentsEvent(n)
	s.apply(shared, 0)
	if shared == nil && s.seed%boxedItemOdds == 0 {
		s.apply(episodeOf(s.seed, c.day, itemCycle).event(boxedItemEvents, c.kind), 0)
	}
	s.shareWithLot(c.day)
	if c.packSize > 0 {
		s.Parent = c.packCode(n)
	} else if inBox {
		s.Parent = c.boxCode(n)
	}
	return s
}

// pack returns the group pack or the set whose first item is n.
func (c consignment) pack(n int) State {
	l := c.lotOf(n)
	s := l.newState(c.packCode(n), c.packType, seedOf('g', n))
	s.GTIN = l.packGTIN
	s.ProductName = l.name
	s.price = l.price * c.packSize
	s.setShelfLife()
	shared, inBox := c.contentsEvent(n)
	s.apply(shared, 0)
	s.shareWithLot(c.day)
	if inBox {
		s.Parent = c.boxCode(n)
	}
	for i := n; i < n+c.packSize; i++ {
		s.hold(c.item(c.itemCode(i), i))
	}
	s.hideContents()
	return s
}

// box returns the box whose first item is n.
func (c consignment) box(n int) State {
	s := c.lotOf(n).newState(c.boxCode(n), typeBox, seedOf('b', n/boxSize))
	s.level = 1
	if c.number%boxLabelTurns == datedTurn {
		s.GTIN = s.lot.boxGTIN
	}
	e, onPallet := c.boxEvent(n)
	s.apply(e, 0)
	if onPallet {
		s.Parent = c.palletCode()
	}
	for i := n; i < n+boxSize; i += max(1, c.packSize) {
		if c.packSize > 0 {
			s.hold(c.pack(i))
		} else {
			s.hold(c.item(c.itemCode(i), i))
		}
	}
	s.hideContents()
	return s
}

func (c consignment) pallet() State {
	first := c.firstItem()
	s := c.lotOf(first).newState(c.palletCode(), typeBox, seedOf('p', c.number))
	s.level = 2
	if c.hasCustomsPallet() {
		s.PackageType = typeCustoms
	}
	s.apply(c.palletEvent(), 0)
	for n := first; c.isPalletized(n); n += boxSize {
		if box := c.box(n); box.Parent != "" || s.Story&Unpacked != 0 {
			s.hold(box)
		}
	}
	s.hideContents()
	return s
}

func (s *State) hold(content State) {
	s.Child = append(s.Child, content.Code)
	s.Inside |= content.Story | content.Inside
	if s.goodUntil == 0 || content.goodUntil != 0 && content.goodUntil < s.goodUntil {
		s.goodUntil = content.goodUntil
	}
}

// hideContents drops the list of contents from a few boxes, and from half of the unpacked ones.
// The other unpacked boxes still list what they once held.
func (s *State) hideContents() {
	switch {
	case s.Story&Unpacked != 0:
		s.Inside = 0
		if s.seed>>60%2 == 0 {
			s.Child = nil
		}
	case s.seed>>40%unlistedOdds == 0, len(s.Child) == 0:
		s.Story |= Unlisted
		s.Child = nil
	}
}

func (c consignment) palletEvent() *event {
	return episodeOf(seedOf('p', c.number), c.day, palletCycle).event(boxEvents, c.kind)
}

// boxEvent returns what is happening to the box of item n, if anything.
// A box with an event of its own is off its pallet.
func (c consignment) boxEvent(n int) (_ *event, onPallet bool) {
	seed := seedOf('b', n/boxSize)
	if seed%lastingBoxOdds == 0 {
		return pick(lastingBoxEvents, c.kind, seed), false
	}
	if own := episodeOf(seed, c.day, boxCycle).event(boxEvents, c.kind); own != nil || !c.isPalletized(n) {
		return own, false
	}
	return passOn(c.palletEvent())
}

// contentsEvent returns what is happening to all that was packed with item n, and whether it is still in the box.
func (c consignment) contentsEvent(n int) (_ *event, inBox bool) {
	e, _ := c.boxEvent(n)
	return passOn(e)
}

// passOn returns what the event of a box or a pallet means for its contents, and whether they are still inside.
func passOn(e *event) (_ *event, inside bool) {
	if e != nil && e.story == Unpacked {
		return nil, false
	}
	return e, true
}

// usersItem makes up a loose item for a code that is not one of the simulator's.
// Its product is one whose codes have the same shape.
func usersItem(id identity, day int) State {
	const lotsPerProduct = 8
	seed := mix(xxhash.Sum64String(id.code))
	productSeed := xxhash.Sum64String(id.gtin)
	if id.serialLength > maxIdentityLength-headLength { // an early shoe code
		id.serialLength = 13
	}
	all := kinds()
	k := all[productSeed%uint64(len(all))]
	for i := productSeed % uint64(len(all)); k.form != id.form || k.serialLength != id.serialLength; i++ {
		k = all[i%uint64(len(all))]
	}
	l := lot{
		product: &k.products[productSeed>>8%uint64(len(k.products))],
		seed:    mix(productSeed + seed>>56%lotsPerProduct),
	}
	s := l.newItem(id.code, seed)
	s.price = 0
	if id.gtin != "" {
		s.GTIN = id.gtin
	}
	s.leaveLoose(day)
	return s
}

// usersBox makes up a box for a code that is not one of the simulator's. Nothing tells what the box holds.
func usersBox(code string, day int) State {
	seed := mix(xxhash.Sum64String(code))
	l := newConsignment(0, day).lotOf(0)
	s := l.newState(code, typeBox, seed)
	s.level = 1
	s.apply(episodeOf(seed, day, boxCycle).event(boxEvents, l.kind), 0)
	s.hideContents()
	return s
}
