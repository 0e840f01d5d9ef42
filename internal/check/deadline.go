package check

import (
	"cmp"
	"sync"
	"time"

	"sverka/internal/known"
	"sverka/internal/message"
)

// maxBlockedTime is how long a check waits for a pause or an outage to end.
const maxBlockedTime = 2 * time.Second

// A blocker is a pause or an outage that keeps an account from asking the registry.
type blocker struct {
	Account, Kind, Cause string
	Until                *time.Time // the earliest that it can end by itself
}

// deadline decides when a check stops waiting for answers. It is safe for concurrent use.
type deadline struct {
	timeout time.Duration
	account string // the check's

	mu           sync.Mutex
	lastAnswerAt time.Time            // when a code was last answered
	hasPassed    bool                 // the timeout has run out since then
	blockedSince map[string]time.Time // of the accounts that cannot ask the registry
}

func (d *deadline) answered() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lastAnswerAt, d.hasPassed = time.Now(), false
}

// resume leaves out the time in which the check has needed no answers. If it has given up before, it does not wait again.
func (d *deadline) resume() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.hasPassed {
		d.lastAnswerAt = time.Now()
	}
}

// A causeToGiveUp returns why the check should stop waiting for a code's answer, or nil if it should keep waiting.
type causeToGiveUp func(*known.Record) error

// causes returns a function that says why to stop waiting for a code, at one moment:
// a blocker of the code's account, or the check's timeout.
func (d *deadline) causes(blockers []blocker, now time.Time) causeToGiveUp {
	d.mu.Lock()
	defer d.mu.Unlock()
	since, byAccount := map[string]time.Time{}, map[string]error{}
	for _, b := range blockers {
		since[b.Account] = cmp.Or(d.blockedSince[b.Account], now)
		if end := since[b.Account].Add(maxBlockedTime); b.Until == nil || b.Until.After(end) || now.After(end) {
			byAccount[b.Account] = cmp.Or(byAccount[b.Account], d.describe(b))
		}
	}
	d.blockedSince = since
	var timedOut error
	if d.hasPassed = time.Since(d.lastAnswerAt) >= d.timeout; d.hasPassed {
		timedOut = message.New("timed_out", "no answer came in %v (check.timeout)", d.timeout)
	}
	return func(r *known.Record) error { return cmp.Or(byAccount[cmp.Or(r.Account, d.account)], timedOut) }
}

// describe leaves out the name of another account and its cause, which the check's readers may have no right to see.
func (d *deadline) describe(b blocker) error {
	switch {
	case b.Account != d.account:
		return message.New("account_stopped", "the code belongs to another account, which cannot ask the registry now")
	case b.Kind == "paused":
		return message.New("paused", "lane new is paused by %s", b.Cause)
	case b.Kind == "unserved":
		return message.New("account_unserved", "the running sverka does not have the account in its settings")
	}
	outage := message.New("outage."+b.Kind, "the registry is down: %s", b.Cause)
	outage.Params = nil // Each line would store the long cause once more.
	return outage
}
