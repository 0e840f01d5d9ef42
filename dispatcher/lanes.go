package dispatcher

import (
	"context"
	"slices"
	"sync"
	"time"

	"sverka/batch"
)

// Every so many claims put the recheck lane first, so a flood of new codes leaves
// the daily run a quarter of the requests.
const recheckTurn = 4

// A post is where workers line up for batches. Only the first in line polls the database.
type post struct {
	urgentOnly bool
	first      chan struct{}
	wake       signal
	claims     int // guarded by first
}

func newPost(urgentOnly bool) *post {
	return &post{urgentOnly: urgentOnly, first: make(chan struct{}, 1), wake: newSignal()}
}

// next waits for a batch. It returns nil when ctx has ended.
func (s *shift) next(ctx context.Context, post *post) *batch.Batch {
	if post == s.ordinary { // The urgent worker counts only while it has a batch.
		defer s.activity.enter(lining)()
	}
	select {
	case post.first <- struct{}{}:
		defer func() { <-post.first }()
	case <-ctx.Done():
		return nil
	}
	for wait := shortestPoll; ctx.Err() == nil; wait = min(2*wait, longestPoll) {
		b, err := s.claim(post)
		if b != nil {
			post.claims++
			return b
		}
		s.rest(ctx, post, wait, err)
	}
	return nil
}

// rest waits after a claim that came back empty, or with a fault.
func (s *shift) rest(ctx context.Context, post *post, limit time.Duration, fault error) {
	if post == s.ordinary && fault == nil {
		defer s.activity.enter(resting)()
	}
	s.complain(ctx, fault)
	s.idle.raise()
	post.wake.wait(ctx, limit)
}

// claim is not cut short by a stop: a cancelled commit may yet succeed, and its codes
// would then wait for a rescue.
func (s *shift) claim(post *post) (b *batch.Batch, err error) {
	want := s.want(post)
	if len(want.Lanes) == 0 {
		return nil, nil
	}
	if want.Size = s.ledger.reserve(s.size.current()); want.Size == 0 {
		return nil, nil
	}
	began := time.Now()
	b, err = s.queue.Claim(s.writing, want)
	if b != nil {
		want.Size -= b.Len()
		s.metrics.claims.Observe(time.Since(began).Seconds())
		s.metrics.sizes.Observe(float64(b.Len()))
	}
	s.ledger.settle(want.Size, batch.Result{})
	return b, err
}

// want says which lanes the post's next claim may draw on, and in what order.
func (s *shift) want(post *post) batch.Want {
	state := s.state.Load()
	gathering := s.gathering.Load() > 0
	if state.Breaker.IsOpen() || gathering && post.urgentOnly {
		return batch.Want{}
	}
	want := batch.Want{UrgentOnly: post.urgentOnly, NoUrgent: gathering, Due: *s.due.Load()}
	for _, lane := range s.lanes {
		if state.Paused(string(lane)) == nil && (lane == batch.New || !post.urgentOnly) {
			want.Lanes = append(want.Lanes, lane)
		}
	}
	if post.claims%recheckTurn == recheckTurn-1 {
		slices.Reverse(want.Lanes)
	}
	if from, to := state.Buckets(s.node.ID); from < to {
		want.Owns = func(bucket int16) bool { return from <= bucket && bucket < to }
	}
	return want
}

// gather lets urgent codes pile up while a batch that took the last of them waits for its
// turn. Otherwise, under many small checks, every worker would book a turn for a few
// codes, and each check would wait for all those turns.
func (s *shift) gather(b *batch.Batch) (done func()) {
	if n := b.Urgent(); n == 0 || n >= s.size.current() {
		return func() {}
	}
	s.gathering.Add(1)
	return sync.OnceFunc(func() {
		s.gathering.Add(-1)
		s.wakeWorkers()
	})
}

// dropPaused abandons the requests for codes of a paused lane, so their batches go back.
func (s *shift) dropPaused() {
	for _, pause := range s.state.Load().Pauses {
		for b, cancel := range s.inHand.Range {
			if b.(*batch.Batch).Holds(batch.Lane(pause.Lane)) {
				cancel.(context.CancelFunc)()
			}
		}
	}
}

func (s *shift) wakeWorkers() {
	s.urgent.wake.raise()
	s.ordinary.wake.raise()
}
