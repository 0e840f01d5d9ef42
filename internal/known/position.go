package known

import (
	"cmp"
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
}

// IsListed reports whether the code is itself on a place's list. It takes nil for a code in no place.
func (p *Position) IsListed() bool { return p != nil && p.Distance == 0 }

// isNearerThan decides between two ways in which a code is in a place, as the view stock does.
func (p Position) isNearerThan(other *Position) bool {
	return other == nil || cmp.Or(cmp.Compare(p.Distance, other.Distance), cmp.Compare(p.Box, other.Box)) < 0
}

// Locate queues a read of the positions of those codes that are in a place.
// It does not read the view stock, whose joins get a slow plan if it is made while the tables are empty.
func Locate(tx *postgres.Tx, codes []string) map[string]*Position {
	var (
		positions = map[string]*Position{}
		code      string
		p         Position
	)
	tx.Each([]any{&code, &p.Place, &p.Account, &p.Since, &p.Box, &p.Distance, &p.PutBy}, func() {
		if p.isNearerThan(positions[code]) {
			positions[code] = new(p)
		}
	}, locateCodes, codes)
	return positions
}
