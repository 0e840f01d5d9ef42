package queue

import "sverka/internal/known"

// A waiting code has a priority, and the higher goes first. Users choose from 0 to UrgentPriority.
const (
	// UrgentPriority goes before all other work, and is accepted however long the backlog is.
	UrgentPriority = known.UrgentPriority
	// RetryPriority marks a re-check that failed. It waits among the new codes, below all of
	// them, but only the recheck lane claims it.
	RetryPriority = -1
)
