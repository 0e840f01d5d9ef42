package history

import (
	"cmp"
	"strings"
	"time"

	"sverka/internal/postgres"
	"sverka/sql"
)

var locateCodes = sql.Query("locate_codes")

// Position says where in the stock a code is.
type Position struct {
	Place      string     `json:"place,omitempty"`
	PlaceSince *time.Time `json:"place_since,omitempty"`
	PlaceBox   string     `json:"place_box,omitempty" doc:"It is in the place because this box is"`

	distance int
}

// Locate queues a read that fills the map with the codes that are in a place, as the view stock has them.
// It does not read that view, whose joins get a slow plan if it is made while the tables are empty.
func Locate(tx *postgres.Tx, codes []string) map[string]Position {
	var (
		positions = map[string]Position{}
		code      string
		p         Position
	)
	tx.Each([]any{&code, &p.Place, &p.PlaceSince, &p.PlaceBox, &p.distance}, func() {
		if other, seen := positions[code]; !seen || cmp.Or(p.distance-other.distance, strings.Compare(p.PlaceBox, other.PlaceBox)) < 0 {
			positions[code] = p
		}
	}, locateCodes, codes)
	return positions
}
