// Package known owns what sverka knows of a code. It has one reader (Read), one record (Record), one
// rule of trust (Record.Doubt) and one tree of boxes (Tree). Checks, scans, look-ups, `show`, the
// feed's filters and the discrepancies all judge codes through it, so they cannot disagree.
package known

import (
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/code/rules"
)

// A Record is what sverka knows of one code. For a code that is not stored, only CIS is set.
type Record struct {
	CIS       string
	Stored    bool
	Account   string
	Forgotten bool
	Answer
	Queue Queue
	// Position is nil if the code is in no place, or if the query did not ask for places.
	Position *Position
	// Journal and Discrepancies are set only if the query asked for them.
	Journal       Journal
	Discrepancies []OpenDiscrepancy
}

// An Answer is the last that the registry has said about a code. Before the first one it is the zero value.
type Answer struct {
	// State is nil also if the query left it out.
	State *field.State
	// Holds is the number of codes that the registry lists directly inside the code.
	Holds int
	// Version is the code's lifecycle_num.
	Version int32
	// FirstSeenAt and CheckedAt are the first and the last check that saw the state. FirstSeenAt is read with the state.
	FirstSeenAt, CheckedAt time.Time
	// Imported is set until the registry has confirmed a state that came from another system.
	Imported bool
	// Partial is set if fewer fields were tracked at the last check, so that the others may be out of date.
	Partial bool
}

// Queue is a code's place in the queue.
type Queue struct {
	// Status is NEW, PROCESSING, PROCESSED or ERROR.
	Status string
	// Cadence is the number of days between the code's checks. 0 is never.
	Cadence int16
	// Priority and ScheduledAt are set while the code waits. A forgotten code that no check has queued has no priority.
	Priority    int16
	ScheduledAt time.Time
	// These describe the failures since the last answer.
	Attempts      int
	FailedAt      time.Time
	Cause, Detail string
}

// InError reports whether the code has failed for the last time.
func (q Queue) InError() bool { return q.Status == "ERROR" }

// UrgentPriority is that of the codes that a check waits for.
const UrgentPriority = 255

// hasFailed reports whether the code is in ERROR, or is a failing one that a check is trying again.
func (q Queue) hasFailed() bool { return q.InError() || q.Attempts > 0 && q.Priority == UrgentPriority }

// IsClaimed reports whether a worker is asking about the code.
func (q Queue) IsClaimed() bool { return q.Status == "PROCESSING" }

// IsAnswered reports whether there is an answer, trusted or not.
func (a *Answer) IsAnswered() bool { return !a.CheckedAt.IsZero() }

// AgeSeconds returns the answer's age, or nil if there is no answer or its time lies in the future.
func (a *Answer) AgeSeconds(now time.Time) *int {
	if !a.IsAnswered() || a.CheckedAt.After(now) {
		return nil
	}
	return new(int(now.Sub(a.CheckedAt).Seconds()))
}

// IsBox reports whether the code is a box or a pallet, by its shape or by its answer.
// A pack is not: it is a product, with a GTIN of its own.
func (r *Record) IsBox() bool {
	return cis.IsBox(r.CIS) || rules.IsBox(r.State) || r.Holds > 0 && cis.GTIN(r.CIS) == ""
}

// Contents returns the codes that the registry lists directly inside the code, if the query kept them.
// It leaves out any text that is not a code.
func (r *Record) Contents() (codes []string) {
	for _, text := range r.State.List(field.Child) {
		if code, err := r.ParseContent(text); err == nil {
			codes = append(codes, code.CIS)
		}
	}
	return codes
}

// ParseContent reads one of the codes that the registry lists inside this one.
// Text that looks like a tobacco pack with its price is a maker's own box, unless the goods may be tobacco.
func (r *Record) ParseContent(text string) (cis.Code, error) {
	code, err := cis.Parser{}.ParsePackage(text)
	if code.CIS == text || cis.GTIN(text) != "" {
		return code, err
	}
	group := r.State.Text(field.ProductGroup)
	if group == "tobacco" || group == "otp" || group == "ncp" || group == "" && !r.IsBox() {
		return code, err
	}
	return cis.Parser{}.ParseBox(text)
}

// Facts returns what the rules need to judge the last answer, whether or not it is trusted.
// With no owners, any owner will do.
func (r *Record) Facts(policy rules.Policy, now time.Time, owners ...string) rules.Facts {
	return rules.Facts{Policy: policy, State: r.State, Holds: r.Holds, Now: now, Box: r.IsBox(), ExpectedOwners: owners}
}

// Judge returns the reasons of the last answer, and beside them NotChecked if that answer is not trusted.
func (r *Record) Judge(policy rules.Policy, limit AgeLimit, now time.Time, owners ...string) rules.Set {
	reasons := rules.Judge(r.Facts(policy, now, owners...))
	if r.Doubt(limit, now) != nil {
		reasons |= rules.SetOf(rules.NotChecked)
	}
	return reasons
}

// InState returns the record of a code in a state that it once had, such as that of an event.
func InState(code string, state *field.State) *Record {
	return &Record{CIS: code, Stored: true, Answer: Answer{State: state, Holds: len(state.List(field.Child))}}
}
