package workers

import (
	"context"
	"sync"
	"time"

	"sverka/internal/wait"
)

const (
	// maxWaitingBatches is enough to use every request slot: one batch has the next slot, and one the slot after that.
	maxWaitingBatches = 2
	// An account is stalled if it has had no reply for stallFactor times as long as the last reply took, and for minStall.
	stallFactor = 3
	minStall    = time.Second
)

// workerPool shares dispatcher.workers among the accounts. An account may use all the workers that
// no other wants, and a free worker goes to the account that has the fewest.
//
// A batch that waits for its rate limiter uses no worker. Nor does one whose account is stalled, as
// far as the other accounts are concerned. So a company that is slow or down delays no other.
type workerPool struct {
	size int

	mu        sync.Mutex
	shares    []*workerShare
	replyTook time.Duration
}

// A workerShare is one account's use of the pool.
type workerShare struct {
	pool    *workerPool
	granted wait.Signal
	// Of the batches that it holds, some are being looked up, and some of those wait for the rate limiter.
	held, lookingUp, waiting int
	wantedAt                 time.Time // zero unless it waits for a worker
	progressAt               time.Time // the last reply, or the first request since none was under way
}

func (p *workerPool) newShare() *workerShare {
	p.shares = append(p.shares, &workerShare{pool: p, granted: wait.NewSignal()})
	return p.shares[len(p.shares)-1]
}

// acquire waits until the account may claim a batch, and reports whether ctx is still alive. One goroutine calls it at a time.
func (s *workerShare) acquire(ctx context.Context) bool {
	s.pool.update(func() { s.wantedAt = time.Now() })
	for {
		select {
		case <-s.granted:
			return true
		case <-time.After(minStall / 4):
			s.pool.update(func() {}) // Another account may have become stalled.
		case <-ctx.Done():
			s.pool.update(func() {
				if s.wantedAt.IsZero() { // It was granted meanwhile.
					s.held--
				}
				s.wantedAt = time.Time{}
			})
			return false
		}
	}
}

// acquireExtra never waits. It is for the worker that is kept for urgent codes.
func (s *workerShare) acquireExtra() { s.pool.update(func() { s.held++ }) }

func (s *workerShare) release() { s.pool.update(func() { s.held-- }) }

// beginLookup records that the look-up of a batch has started.
func (s *workerShare) beginLookup() {
	s.pool.update(func() {
		s.beginRequest()
		s.lookingUp++
	})
}

func (s *workerShare) endLookup() { s.pool.update(func() { s.lookingUp-- }) }

// replied records that a reply has come, and how long it took.
func (s *workerShare) replied(took time.Duration) {
	s.pool.update(func() {
		s.progressAt = time.Now()
		s.pool.replyTook = took
	})
}

// beginWait records that a look-up waits for the rate limiter.
func (s *workerShare) beginWait() { s.pool.update(func() { s.waiting++ }) }

// endWait records that the rate limiter has let a request through.
func (s *workerShare) endWait() {
	s.pool.update(func() {
		s.beginRequest()
		s.waiting--
	})
}

// beginRequest is called right before a request starts. If no other is under way, a stall counts from now.
func (s *workerShare) beginRequest() {
	if s.lookingUp == s.waiting {
		s.progressAt = time.Now()
	}
}

// update makes a change, and then hands out the free workers.
func (p *workerPool) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	for s := p.nextInLine(); s != nil; s = p.nextInLine() {
		s.held++
		s.wantedAt = time.Time{}
		s.granted.Raise()
	}
}

// nextInLine returns the account that gets a worker now, or nil.
func (p *workerPool) nextInLine() (next *workerShare) {
	used := 0
	stalledBefore := time.Now().Add(-max(minStall, stallFactor*p.replyTook))
	for _, s := range p.shares {
		used += s.usedForOthers(stalledBefore)
	}
	for _, s := range p.shares {
		usedByOthers := used - s.usedForOthers(stalledBefore)
		hasRoom := s.waiting < maxWaitingBatches && usedByOthers+s.used() < p.size
		alone := len(p.shares) == 1 // A single account is limited by its number of goroutines.
		wants := !s.wantedAt.IsZero()
		if wants && (hasRoom || alone) && (next == nil || s.goesBefore(next)) {
			next = s
		}
	}
	return next
}

// goesBefore reports whether s uses fewer workers than the other, or as many and has waited longer.
func (s *workerShare) goesBefore(other *workerShare) bool {
	if s.used() != other.used() {
		return s.used() < other.used()
	}
	return s.wantedAt.Before(other.wantedAt)
}

func (s *workerShare) used() int { return s.held - s.waiting }

// usedForOthers returns how many workers the account keeps from the others. Stalled requests keep none.
func (s *workerShare) usedForOthers(stalledBefore time.Time) int {
	if s.progressAt.Before(stalledBefore) {
		return s.held - s.lookingUp
	}
	return s.used()
}
