package check

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sverka/api"
	"sverka/internal/history"
)

// A Verdict says whether a code may be accepted.
type Verdict string

// The verdicts, from best to worst.
const (
	OK      Verdict = "ok"
	Warn    Verdict = "warn"
	Unknown Verdict = "unknown"
	Bad     Verdict = "bad"
)

// Verdicts go from best to worst.
var Verdicts = []Verdict{OK, Warn, Unknown, Bad}

// A Reason is one thing that is wrong with a code.
type Reason string

// The reasons. NotFound, Unreadable and NotChecked stand alone.
const (
	Retired       Reason = "retired"
	NotIntroduced Reason = "not_introduced"
	Disaggregated Reason = "disaggregated"
	WrongOwner    Reason = "wrong_owner"
	Blocked       Reason = "blocked"
	Expired       Reason = "expired"
	NotFound      Reason = "not_found"
	Unreadable    Reason = "unreadable"

	NotChecked Reason = "not_checked"

	Expiring      Reason = "expiring"
	SpecialState  Reason = "special_state"
	UnknownStatus Reason = "unknown_status"
	OwnerUnknown  Reason = "owner_unknown"
	Duplicate     Reason = "duplicate"
)

// Reasons go from the worst to the least.
var Reasons = []Reason{
	Retired, NotIntroduced, Disaggregated, WrongOwner, Blocked, Expired, NotFound, Unreadable,
	NotChecked, Expiring, SpecialState, UnknownStatus, OwnerUnknown, Duplicate,
}

// Verdict returns the verdict that the reason brings.
func (r Reason) Verdict() Verdict {
	switch r {
	case Expiring, SpecialState, UnknownStatus, OwnerUnknown, Duplicate:
		return Warn
	case NotChecked:
		return Unknown
	}
	return Bad
}

// worse returns the worse of two verdicts.
func (v Verdict) worse(other Verdict) Verdict {
	return Verdicts[max(0, slices.Index(Verdicts, v), slices.Index(Verdicts, other))]
}

// Counts are lines by verdict.
type Counts struct {
	OK      int `json:"ok"`
	Warn    int `json:"warn"`
	Unknown int `json:"unknown"`
	Bad     int `json:"bad"`
}

// Of returns the count of one verdict.
func (c *Counts) Of(v Verdict) *int {
	return [...]*int{&c.OK, &c.Warn, &c.Unknown, &c.Bad}[slices.Index(Verdicts, v)]
}

// Total returns the number of lines that have a verdict.
func (c *Counts) Total() int { return c.OK + c.Warn + c.Unknown + c.Bad }

// reasons returns all that is wrong with a code in the given state.
func (c *Check) reasons(item *Item, s *history.State, now time.Time) []Reason {
	if s.Status == api.StatusNotFound {
		return []Reason{NotFound}
	}
	all := []Reason{statusReason(string(s.Status)), ownerReason(cmp.Or(c.Owner, item.ExpectedOwner), string(s.OwnerINN)), c.dateReason(string(s.ExpirationDate), now)}
	if len(s.OGVs) > 0 {
		all = append(all, Blocked)
	}
	if s.StatusEx != "" {
		all = append(all, SpecialState)
	}
	if item.has(Duplicate) {
		all = append(all, Duplicate)
	}
	return slices.DeleteFunc(all, func(r Reason) bool { return r == "" })
}

// KnowsStatus reports whether a status is one that the registry is known to give.
func KnowsStatus(status string) bool {
	return status == api.StatusNotFound || statusReason(status) != UnknownStatus
}

// IsRetired reports whether a code with the status has left circulation.
func IsRetired(status string) bool { return statusReason(status) == Retired }

func statusReason(status string) Reason {
	switch status {
	case "INTRODUCED":
		return ""
	case "RETIRED", "WITHDRAWN", "WRITTEN_OFF":
		return Retired
	case "DISAGGREGATION", "DISAGGREGATED":
		return Disaggregated
	}
	if status == "EMITTED" || strings.HasPrefix(status, "APPLIED") {
		return NotIntroduced
	}
	return UnknownStatus
}

func ownerReason(expected, owner string) Reason {
	switch {
	case expected == "" || expected == owner:
		return ""
	case owner == "":
		return OwnerUnknown
	}
	return WrongOwner
}

func (c *Check) dateReason(date string, now time.Time) Reason {
	if date == "" {
		return ""
	}
	switch end, ok := history.ParseDate(date); {
	case ok && !end.After(now):
		return Expired
	case !ok, end.Sub(now) < c.expiring: // A date that cannot be read must not pass for a good one.
		return Expiring
	}
	return ""
}
