package rules

import (
	"strings"

	"sverka/internal/code/field"
)

// IsKnownStatus reports whether a status is one that the registry is known to give.
func IsKnownStatus(status string) bool {
	return status == "INTRODUCED" || IsRetired(status) || isNotIntroduced(status) ||
		IsDisaggregated(status) || IsNotFound(status)
}

// IsRetired reports whether a code with the status is no longer on the market, for example because it was sold.
func IsRetired(status string) bool {
	return status == "RETIRED" || status == "WITHDRAWN" || status == "WRITTEN_OFF"
}

func isNotIntroduced(status string) bool {
	return status == "EMITTED" || strings.HasPrefix(status, "APPLIED")
}

// IsDisaggregated reports whether a box with the status has been unpacked.
func IsDisaggregated(status string) bool {
	return status == "DISAGGREGATION" || status == "DISAGGREGATED"
}

// IsNotFound reports whether the registry does not know the code.
func IsNotFound(status string) bool { return status == field.NotFound }

// isUnusable reports whether a special state says that the goods were lost, or that their code must not be used.
func isUnusable(statusEx string) bool {
	return statusEx == "LOST_INVENTORY" || statusEx == "RESERVED_NOT_USED"
}
