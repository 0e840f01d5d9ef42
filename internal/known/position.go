package known

import (
	"cmp"
	"time"

	"sverka/internal/postgres"
	"sverka/sql"
)

var locateCodes = sql.Query("locate_codes")

// A Position says where in the stock a code is.
type Position struct {
	Place string
	Since time.Time
	// Box is set if the code is in the place because this box is.
	Box string
	// Distance is 0 for a code on the place's list, and grows with each box between the two.
	Distance int16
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
	tx.Each([]any{&code, &p.Place, &p.Since, &p.Box, &p.Distance}, func() {
		if p.isNearerThan(positions[code]) {
			positions[code] = new(p)
		}
	}, locateCodes, codes)
	return positions
}
