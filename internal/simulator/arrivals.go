package simulator

import (
	"slices"
	"sort"
	"time"
)

// arrivals are the times of the last minute's requests, in order.
type arrivals []time.Time

// add records a request, and returns how many are in the busiest second that has it.
// A request may be added after others that arrived later.
func (a *arrivals) add(at time.Time) (most int) {
	*a = (*a)[a.firstAfter(at.Add(-time.Minute)):]
	place := a.firstAfter(at)
	*a = slices.Insert(*a, place, at)
	// Try each second that has the request and ends with an arrival.
	end := a.firstAfter(at.Add(time.Second - 1))
	for last := place; last < end; last++ {
		first := a.firstAfter((*a)[last].Add(-time.Second))
		most = max(most, last+1-first)
	}
	return most
}

func (a *arrivals) firstAfter(t time.Time) int {
	return sort.Search(len(*a), func(i int) bool { return (*a)[i].After(t) })
}
