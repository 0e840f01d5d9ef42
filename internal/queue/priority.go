package queue

// A waiting code has a priority, and the higher goes first. Users choose from 0 to UrgentPriority.
const (
	// UrgentPriority goes before all other work, and is accepted however long the backlog is.
	UrgentPriority = 255
	// RetryPriority marks a re-check that failed. It waits among the new codes, below all of
	// them, but only the recheck lane claims it.
	RetryPriority = -1
)
