package simulator

import (
	"slices"
	"time"
)

// Owner is the tax number of the wholesaler who owns most codes.
const Owner = "7700000001"

const (
	buyer = "7700000003"

	introduced = "INTRODUCED"
	notFound   = "NOT_FOUND"

	typeUnit    = "UNIT"
	typeBundle  = "BUNDLE"
	typeGroup   = "GROUP"
	typeSet     = "SET"
	typeBox     = "BOX"
	typeCustoms = "ATK"
)

// State is the truth about a code on some day: what the registry says, and what has really happened.
type State struct {
	Code string

	// These are the fields that sverka tracks.
	Status         string // "NOT_FOUND" for an unknown code, which has no other field of the registry's
	StatusEx       string // "" for EMPTY
	OwnerINN       string
	OGVs           []string // sorted
	Parent         string
	Child          []string // in the order of their numbers
	ExpirationDate string
	Expirations    []string // the earliest first
	WithdrawReason string
	MarkWithdraw   bool
	PartialSale    PartialSale
	MultipleSales  bool
	Tracking       Tracking
	Certificates   Certificates // Only whether some or all are red is tracked.

	GTIN         string
	ProductName  string
	ProductGroup string
	PackageType  string // UNIT, BUNDLE, GROUP, SET, BOX or ATK. A reply may say LEVEL1 to LEVEL5 instead.

	// Story is what has happened to the thing itself, and Inside to the things in it, at any depth.
	Story, Inside Story

	goodUntil int64 // when the thing, or the first thing in it, is past its last date; 0 is never
	lot       lot
	seed      uint64
	produced  int64 // in Unix milliseconds, like goodUntil
	level     int   // 1 for a box, 2 for a pallet, and otherwise 0
	price     int   // of tobacco, in kopecks; 0 if the registry has none
}

// PartialSale is partialSaleInfo. It is zero for goods that are only sold whole.
type PartialSale struct{ Units, Sold int }

// Tracking is isTracking as JSON, or "" if the registry leaves it out.
type Tracking string

// The values of isTracking.
const (
	Tracked    Tracking = "true"
	NotTracked Tracking = "false"
)

// Unfit reports whether a buyer must refuse the thing, whoever is selling it. It follows from what
// happened to the thing or to anything in it, and not from the registry's fields.
func (s State) Unfit(now time.Time) bool {
	return (s.Story|s.Inside)&unfit != 0 || s.goodUntil != 0 && s.goodUntil <= now.UnixMilli()
}

// Sound reports whether nothing at all has happened to the thing or to anything in it: it is in circulation,
// belongs to Owner and is good for decades. A thing can be neither sound nor unfit, such as a keg on tap.
func (s State) Sound() bool { return s.Story|s.Inside == 0 }

// IsItem reports whether the thing is one that Code gives, and not a pack, a box or a pallet.
func (s State) IsItem() bool { return s.PackageType == typeUnit || s.PackageType == typeBundle }

// Differs reports whether any tracked field differs.
func (s State) Differs(other State) bool {
	return s.Status != other.Status || s.StatusEx != other.StatusEx || s.OwnerINN != other.OwnerINN ||
		!slices.Equal(s.OGVs, other.OGVs) ||
		s.Parent != other.Parent || !slices.Equal(s.Child, other.Child) ||
		s.ExpirationDate != other.ExpirationDate || !slices.Equal(s.Expirations, other.Expirations) ||
		s.WithdrawReason != other.WithdrawReason || s.MarkWithdraw != other.MarkWithdraw ||
		s.PartialSale != other.PartialSale || s.MultipleSales != other.MultipleSales || s.Tracking != other.Tracking ||
		(s.Story^other.Story)&(Uncertified|PartlyCertified) != 0
}
