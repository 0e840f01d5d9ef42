package lease

import (
	"slices"
	"sort"

	"github.com/jackc/pgx/v5/pgtype"
)

// A Set holds code ids of one bucket, as an int4multirange. Most batches are a few runs of ids.
type Set struct {
	pgtype.Multirange[run]
}

// A run includes its lower end, and not its upper one.
type run = pgtype.Range[int32]

// SetOf takes the ids in any order.
func SetOf(ids []int32) Set {
	runs := []run{}
	for _, id := range slices.Sorted(slices.Values(ids)) {
		if last := len(runs) - 1; last >= 0 && id <= runs[last].Upper {
			runs[last].Upper = id + 1
		} else {
			runs = append(runs, run{Lower: id, Upper: id + 1, LowerType: pgtype.Inclusive, UpperType: pgtype.Exclusive, Valid: true})
		}
	}
	return Set{runs}
}

// Has reports whether the id is in the set.
func (s Set) Has(id int32) bool {
	runs := s.Multirange
	i := sort.Search(len(runs), func(i int) bool { return id < runs[i].Upper })
	return i < len(runs) && id >= runs[i].Lower
}

// Size returns the number of ids.
func (s Set) Size() (n int) {
	for _, r := range s.Multirange {
		n += int(r.Upper - r.Lower)
	}
	return n
}
