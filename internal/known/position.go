package known

import (
	"cmp"
	"slices"
	"time"

	"sverka/internal/postgres"
	"sverka/sql"
)

var locateCodes = sql.Query("locate_codes")

// A PlaceID names a place. Two companies may each have one of the same name. The zero value is no place.
type PlaceID struct {
	Place   string `json:"place"`
	Account string `json:"account,omitempty" doc:"The company that it belongs to. Absent while there is only one"`
}

// IsNone reports whether it is no place.
func (p PlaceID) IsNone() bool { return p.Place == "" }

// String returns the name, and after it the account if that is set.
func (p PlaceID) String() string {
	if p.Account == "" || p.IsNone() {
		return p.Place
	}
	return p.Place + " (" + p.Account + ")"
}

// A Position says where in the stock a code is.
type Position struct {
	PlaceID
	Since time.Time
	// Box is set if the code is in the place because this box is.
	Box string
	// Distance is 0 for a code on the place's list, and grows with each box between the two.
	Distance int16
	// PutBy has the accounts of the limited key that put the code there, or the box around it, with commas between them.
	// It is empty if the caller had no limit.
	PutBy string
	// Document is the id of the one that brought the code, or empty.
	Document string
}

// IsListed reports whether the code is itself on a place's list. It takes nil for a code in no place.
func (p *Position) IsListed() bool { return p != nil && p.Distance == 0 }

// isNearerThan decides between two ways in which a code is in a place, as the view stock does.
func (p Position) isNearerThan(other *Position) bool {
	return other == nil || cmp.Or(cmp.Compare(p.Distance, other.Distance), cmp.Compare(p.Box, other.Box)) < 0
}

// Ways are all the positions that one code has: by its own row of a list, and by each box that holds it.
type Ways []Position

// Nearest returns the position that counts, or nil if there is none.
func (w Ways) Nearest() (nearest *Position) {
	for _, p := range w {
		if p.isNearerThan(nearest) {
			nearest = &p
		}
	}
	return nearest
}

// InBoxes returns the ways without the code's own row of a list.
func (w Ways) InBoxes() Ways {
	return slices.DeleteFunc(slices.Clone(w), func(p Position) bool { return p.IsListed() })
}

// Locate queues a read of the positions of those codes that are in a place.
// It does not read the view stock, whose joins get a slow plan if it is made while the tables are empty.
func Locate(tx *postgres.Tx, codes []string) map[string]*Position {
	positions := map[string]*Position{}
	eachWay(tx, codes, func(code string, p Position) {
		if p.isNearerThan(positions[code]) {
			positions[code] = &p
		}
	})
	return positions
}

// LocateAll is Locate for all the ways in which each code is in a place.
func LocateAll(tx *postgres.Tx, codes []string) map[string]Ways {
	ways := map[string]Ways{}
	eachWay(tx, codes, func(code string, p Position) { ways[code] = append(ways[code], p) })
	return ways
}

func eachWay(tx *postgres.Tx, codes []string, visit func(code string, p Position)) {
	var (
		code string
		p    Position
	)
	columns := []any{&code, &p.Place, &p.Account, &p.Since, &p.Box, &p.Distance, &p.PutBy, &p.Document}
	tx.Each(columns, func() { visit(code, p) }, locateCodes, codes)
}
