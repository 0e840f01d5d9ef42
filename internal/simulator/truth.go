package simulator

import (
	"fmt"

	"github.com/cespare/xxhash/v2"
)

// Owner is the tax number of the participant who owns most codes.
const Owner = "7700000001"

const (
	producer = "7700000002"
	buyer    = "7700000003"

	introduced = "INTRODUCED"
	notFound   = "NOT_FOUND"
	unpacked   = "DISAGGREGATION"
)

const (
	// Everything leaves its usual state once in a cycle and comes back: two
	// changes in 200 days are 1% a day.
	cycleDays   = 200
	maxAwayDays = 30

	boxedEvery     = 3 // every third made-up code lies in a box
	codesPerBox    = 20 * boxedEvery
	boxesPerPallet = 8
	palletEvery    = 4 // one run of boxes in four stands on a pallet
)

// State is what the registry knows about a code on some day.
type State struct {
	Status         string // "NOT_FOUND" for an unknown code, which has nothing else
	StatusEx       string // "" for EMPTY
	OwnerINN       string
	Parent         string
	ExpirationDate string
	WithdrawReason string
	Blocked        bool
	Child          []string // in the order of their numbers
}

// Truth returns the state of any code on any day. It depends on nothing else,
// so a test can tell what a history must hold.
func Truth(code string, day int) State {
	if n, ok := codeNumber(code); ok && n%boxedEvery == 0 {
		return boxedItem(n, day)
	}
	if n, ok := ssccNumber(boxDigit, code); ok {
		return box(n, day)
	}
	if n, ok := ssccNumber(palletDigit, code); ok {
		return pallet(n, day)
	}
	seed := xxhash.Sum64String(code)
	if seed%140 == 0 || isRaw(code) {
		return State{Status: notFound}
	}
	return looseItem(mix(seed), day)
}

// episode reports whether the thing with this seed is out of its usual state,
// and gives a number that stays the same until it is back.
func episode(seed uint64, day int) (roll uint64, away bool) {
	const epoch = cycleDays << 32 // keeps negative days positive
	age := uint64(int64(day)+epoch) + seed>>8%cycleDays
	roll = mix(seed + age/cycleDays)
	return roll >> 32, age%cycleDays <= roll%maxAwayDays
}

func looseItem(seed uint64, day int) State {
	s := State{Status: introduced, OwnerINN: Owner, ExpirationDate: expiration(seed)}
	if seed>>48%50 == 0 {
		s.OwnerINN = producer
	}
	roll, away := episode(seed, day)
	if !away {
		return s
	}
	switch roll % 10 {
	case 0:
		s.Blocked = true
	case 1:
		s.Status, s.WithdrawReason = "WRITTEN_OFF", "DAMAGE_LOSS"
	case 2:
		s.StatusEx = "WAIT_SHIPMENT"
	case 3, 4:
		s.OwnerINN = buyer
	default:
		s.Status, s.WithdrawReason = "RETIRED", "RETAIL"
	}
	return s
}

// boxAlone is the state of a box without its children.
func boxAlone(n, day int) State {
	s := State{Status: introduced, OwnerINN: Owner}
	roll, away := episode(mix(^uint64(n)), day)
	switch {
	case !away:
		if p := n / boxesPerPallet; p%palletEvery == 0 {
			s.Parent = sscc(palletDigit, p)
		}
	case roll%4 == 0:
		s.StatusEx = "WAIT_SHIPMENT"
	case roll%4 == 1:
		s.OwnerINN = buyer
	default:
		s.Status = unpacked
	}
	return s
}

func box(n, day int) State {
	s := boxAlone(n, day)
	for i := 0; i < codesPerBox && s.Status != unpacked; i += boxedEvery {
		s.Child = append(s.Child, Code(n*codesPerBox+i))
	}
	return s
}

// boxedItem shares the fate of its box.
func boxedItem(n, day int) State {
	b := n / codesPerBox
	s := boxAlone(b, day)
	s.ExpirationDate = expiration(mix(uint64(b)))
	if s.Status == unpacked {
		s.Status = introduced
	} else {
		s.Parent = Box(b)
	}
	return s
}

func pallet(n, day int) State {
	if n%palletEvery != 0 {
		return State{Status: notFound}
	}
	s := State{Status: introduced, OwnerINN: Owner}
	for b := n * boxesPerPallet; b < (n+1)*boxesPerPallet; b++ {
		if boxAlone(b, day).Parent != "" {
			s.Child = append(s.Child, Box(b))
		}
	}
	return s
}

// expirations has one date in the past, and the rest from 2031 on.
var expirations = func() (all [128]string) {
	for i := range all {
		all[i] = fmt.Sprintf("%d-%02d-%02dT00:00:00.000Z", 2031+i%5, 1+i%12, 1+i%28)
	}
	all[0] = "2025-11-30T00:00:00.000Z"
	return all
}()

func expiration(seed uint64) string { return expirations[seed>>32%uint64(len(expirations))] }
