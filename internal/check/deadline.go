package check

import (
	"fmt"
	"sync"
	"time"
)

// maxBlockedTime is how long a check waits for a pause or an outage to end.
const maxBlockedTime = 2 * time.Second

// deadline decides when a check stops waiting for answers. It is safe for concurrent use.
type deadline struct {
	timeout time.Duration

	mu           sync.Mutex
	lastAnswerAt time.Time // when a code was last answered
	blockedSince time.Time // zero while the registry can be asked
}

func (d *deadline) answered() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lastAnswerAt = time.Now()
}

// causeToGiveUp returns why the check should stop waiting for answers, or "" if it should keep waiting.
func (d *deadline) causeToGiveUp(snap snapshot) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(snap.blockers) == 0 {
		d.blockedSince = time.Time{}
	} else if d.blockedSince.IsZero() {
		d.blockedSince = snap.now
	}
	for _, b := range snap.blockers {
		if end := d.blockedSince.Add(maxBlockedTime); b.Until == nil || b.Until.After(end) || snap.now.After(end) {
			return b.Cause
		}
	}
	if time.Since(d.lastAnswerAt) >= d.timeout {
		return fmt.Sprintf("no answer came in %v (check.timeout)", d.timeout)
	}
	return ""
}
