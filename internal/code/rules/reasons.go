package rules

import "sverka/internal/code/field"

// A Reason is one thing that is wrong with a code.
type Reason string

// The reasons that other packages refer to. Any other reason is named only in the table.
const (
	WrongOwner    Reason = "wrong_owner"
	Unreadable    Reason = "unreadable"
	UnknownStatus Reason = "unknown_status"
	NotChecked    Reason = "not_checked"
	Duplicate     Reason = "duplicate"
)

// table has a row for each reason, the worst first, in the same order as docs/checks.md.
// A new reason needs a row here, a row there, and its words in report/words/words.json.
var table = []rule{
	{"retired", Bad, aboutStatus, func(f *Facts) bool { return IsRetired(f.status()) }},
	{"not_introduced", Bad, aboutStatus, func(f *Facts) bool { return isNotIntroduced(f.status()) }},
	{"disaggregated", Bad, aboutStatus, func(f *Facts) bool { return isDisaggregated(f.status()) }},
	{WrongOwner, Bad, aboutOwner, func(f *Facts) bool { return f.ExpectedOwner != "" && f.owner() != "" && f.owner() != f.ExpectedOwner }},
	{"blocked", Bad, aboutOther, func(f *Facts) bool { return len(f.State.List(field.OGVs)) > 0 }},
	{"expired", Bad, aboutDate, (*Facts).isExpired},
	{"not_found", Bad, standsAlone, func(f *Facts) bool { return isNotFound(f.status()) }},
	{Unreadable, Bad, standsAlone, func(f *Facts) bool { return f.Unreadable }},

	{NotChecked, Unknown, standsAlone, func(f *Facts) bool { return f.State == nil }},

	{"expiring", Warn, aboutDate, (*Facts).isExpiring},
	{"special_state", Warn, aboutOther, func(f *Facts) bool { return f.State.Text(field.StatusEx) != "" }},
	{UnknownStatus, Warn, aboutStatus, func(f *Facts) bool { return !IsKnownStatus(f.status()) }},
	{"owner_unknown", Warn, aboutOwner, func(f *Facts) bool { return f.ExpectedOwner != "" && f.owner() == "" }},
	{Duplicate, Warn, aboutOther, func(f *Facts) bool { return f.Duplicate }},
}
