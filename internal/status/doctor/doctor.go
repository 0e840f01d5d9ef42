// Package doctor tests a set-up part by part, and says how to fix what fails. It writes
// nothing to the database, except that its requests take slots from the rate limiter.
package doctor

import (
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/control"
)

// A Result is how the test of a part went.
type Result string

// The results. Only Failed keeps sverka from working.
const (
	OK      Result = "ok"
	Info    Result = "info" // worth knowing, and no problem
	Warn    Result = "warn"
	Failed  Result = "failed"
	Skipped Result = "skipped"
)

// parts are what is tested, in this order.
var parts = []string{"settings", "database", "schema", "codes", "tuning", "sign_command", "token", "lookup", "clock"}

// FixSettings follows an error that names a wrong setting.
const FixSettings = "Correct it in the file or the environment; see docs/configuration.md."

// Finding is one result about a part.
type Finding struct {
	Part string `json:"part"`
	// Account is left out while the default account is the only one.
	Account string `json:"account,omitempty"`
	Result  Result `json:"result"`
	Detail  string `json:"detail"`
	Fix     string `json:"fix,omitempty"`
}

// Examination collects findings. Test the database first, because the registry's test uses it.
type Examination struct {
	findings []Finding
	// state is nil unless the schema is up to date. pool is nil unless the database also takes writes.
	pool    *pgxpool.Pool
	state   *control.State
	account string // of the findings that are added next
}

// Note adds a finding.
func (e *Examination) Note(part string, result Result, detail, fix string) {
	e.findings = append(e.findings, Finding{Part: part, Account: e.account, Result: result, Detail: detail, Fix: fix})
}

func (e *Examination) pass(part, format string, args ...any) {
	e.Note(part, OK, fmt.Sprintf(format, args...), "")
}

// failed reports whether there is an error, and adds a finding if so.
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

// maxClockSkew is far more than synchronised clocks differ by. It also covers the rounding of a Date header.
const maxClockSkew = 5 * time.Second

// compareClock compares this machine's clock with another one. That showed the time theirs at some
// moment between this machine's times before and after.
func (e *Examination) compareClock(whose string, theirs, before, after time.Time) {
	const fix = "Turn time synchronisation on (`timedatectl set-ntp true`), here and on the database's host."
	switch {
	case theirs.Sub(after) > maxClockSkew:
		e.Note("clock", Failed, fmt.Sprintf("%v behind the %s's", theirs.Sub(after).Round(time.Second), whose), fix)
	case before.Sub(theirs) > maxClockSkew:
		e.Note("clock", Failed, fmt.Sprintf("%v ahead of the %s's", before.Sub(theirs).Round(time.Second), whose), fix)
	default:
		e.pass("clock", "agrees with the %s's", whose)
	}
}
