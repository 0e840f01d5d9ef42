// Package doctor tries a set-up part by part, and says how to mend what fails. It writes
// nothing but the turns that its requests take from the quota.
package doctor

import (
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/control"
)

// A Result is how a trial went.
type Result string

// The results. Only Failed keeps sverka from working.
const (
	OK      Result = "ok"
	Warn    Result = "warn"
	Failed  Result = "failed"
	Skipped Result = "skipped"
)

// parts are what is tried, in this order.
var parts = []string{"settings", "database", "schema", "tuning", "sign_command", "token", "lookup", "clock"}

// FixSettings follows an error that names a wrong setting.
const FixSettings = "Correct it in the file or the environment; see docs/configuration.md."

// Finding is one thing that was found of a part.
type Finding struct {
	Part   string `json:"part"`
	Result Result `json:"result"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Examination gathers findings. Try the database first, so that the registry's trial can draw on it.
type Examination struct {
	findings []Finding
	// Both are nil unless the schema is right, and the pool unless it takes writes too.
	pool  *pgxpool.Pool
	state *control.State
}

// Note adds a finding.
func (e *Examination) Note(part string, result Result, detail, fix string) {
	e.findings = append(e.findings, Finding{Part: part, Result: result, Detail: detail, Fix: fix})
}

func (e *Examination) pass(part, format string, args ...any) {
	e.Note(part, OK, fmt.Sprintf(format, args...), "")
}

// failed notes err, if there is one.
func (e *Examination) failed(part string, err error, fix string) bool {
	if err != nil {
		e.Note(part, Failed, err.Error(), fix)
	}
	return err != nil
}

// Findings returns at least one for each part.
func (e *Examination) Findings() (all []Finding) {
	for _, part := range parts {
		found := slices.DeleteFunc(slices.Clone(e.findings), func(f Finding) bool { return f.Part != part })
		if len(found) == 0 {
			found = []Finding{{Part: part, Result: Skipped, Detail: "not tried: it needs a part above"}}
		}
		all = append(all, found...)
	}
	return all
}

// mostSkew is far more than synchronised clocks differ by, and than a Date header's second.
const mostSkew = 5 * time.Second

// compareClock takes another's time, as it was read between two moments of this machine's.
func (e *Examination) compareClock(whose string, theirs, before, after time.Time) {
	const fix = "Turn time synchronisation on (`timedatectl set-ntp true`), here and on the database's host."
	switch {
	case theirs.Sub(after) > mostSkew:
		e.Note("clock", Failed, fmt.Sprintf("%v behind the %s's", theirs.Sub(after).Round(time.Second), whose), fix)
	case before.Sub(theirs) > mostSkew:
		e.Note("clock", Failed, fmt.Sprintf("%v ahead of the %s's", before.Sub(theirs).Round(time.Second), whose), fix)
	default:
		e.pass("clock", "agrees with the %s's", whose)
	}
}
