package workers

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/wait"
)

const (
	// One claim in this many puts the recheck lane first, so a flood of new codes leaves the
	// daily run a quarter of the requests.
	recheckFirstEvery = 4
	// An idle worker looks for codes after minPoll, and then doubles the wait, up to maxPoll.
	minPoll = 50 * time.Millisecond
	maxPoll = 5 * time.Second
)

// claimer decides which of an account's codes each worker takes next.
type claimer struct {
	queue  *batch.Queue
	lanes  []batch.Lane
	view   accountView
	size   *batchSize
	budget *runBudget
	share  *workerShare
	// wakerPolls is set if the session's waker looks for new codes, so that idle workers need not.
	wakerPolls bool
	activity   *activity
	metrics    *metrics
	faults     faultLog

	// One worker waits in the queue urgent, so urgent codes are claimed even when all other workers are busy.
	ordinary, urgent *claimQueue
	idle             wait.Signal               // raised when a claim has found nothing, and when a run opens or ends
	due              atomic.Pointer[batch.Due] // which known codes the recheck lane holds
	urgentDelays     atomic.Int32              // see delayUrgentClaims
}

// A claimQueue is where workers wait for batches. Only the first worker in it polls the database.
type claimQueue struct {
	urgentOnly bool
	first      chan struct{} // held by the first worker
	wake       wait.Signal
	claimCount int // guarded by first
}

func newClaimQueue(urgentOnly bool) *claimQueue {
	return &claimQueue{urgentOnly: urgentOnly, first: make(chan struct{}, 1), wake: wait.NewSignal()}
}

func (c *claimer) setDue(due batch.Due) { c.due.Store(&due) }

func (c *claimer) wakeWorkers() {
	c.urgent.wake.Raise()
	c.ordinary.wake.Raise()
}

func (c *claimer) stateChanged(old, now *control.AccountState) {
	breakerClosed := old.Breaker.IsOpen() && !now.Breaker.IsOpen()
	pauseMayHaveEnded := len(old.Pauses) > 0
	if breakerClosed || pauseMayHaveEnded {
		c.wakeWorkers()
	}
	if (old.OpenRun() == nil) != (now.OpenRun() == nil) {
		c.idle.Raise() // The scheduler joins or leaves the run.
	}
}

// next waits for a batch, and returns nil when ctx.claiming has ended. The claim itself uses ctx.writing,
// which ends later: a cancelled commit may still succeed, and its codes would then have to wait for a rescue.
func (c *claimer) next(ctx stages, q *claimQueue) *batch.Batch {
	if q == c.ordinary { // The metrics count the urgent worker only while it has a batch.
		defer c.activity.enter(stepClaim)()
	}
	select {
	case q.first <- struct{}{}:
		defer func() { <-q.first }()
	case <-ctx.claiming.Done():
		return nil
	}
	for poll := minPoll; ctx.claiming.Err() == nil; poll = min(2*poll, maxPoll) {
		if !c.acquireWorker(ctx.claiming, q) {
			break
		}
		b, err := c.claim(ctx.writing, q)
		if b != nil {
			q.claimCount++
			return b
		}
		c.share.release()
		c.sleep(ctx.claiming, q, poll, err)
	}
	return nil
}

func (c *claimer) acquireWorker(ctx context.Context, q *claimQueue) bool {
	if q == c.urgent {
		c.share.acquireExtra()
		return true
	}
	defer c.activity.enter(stepNoWorker)()
	return c.share.acquire(ctx)
}

// sleep waits after a claim that found nothing or failed, until the queue is woken or limit has passed.
func (c *claimer) sleep(ctx context.Context, q *claimQueue, limit time.Duration, claimErr error) {
	if q == c.ordinary && claimErr == nil {
		defer c.activity.enter(stepIdle)()
	}
	c.faults.note(ctx, claimErr)
	c.idle.Raise()
	noRunIsOpen := c.due.Load().Since.IsZero()
	if c.wakerPolls && limit == maxPoll && claimErr == nil && noRunIsOpen {
		limit = time.Hour
	}
	q.wake.Wait(ctx, limit)
}

func (c *claimer) claim(ctx context.Context, q *claimQueue) (*batch.Batch, error) {
	want := c.want(q)
	if len(want.Lanes) == 0 {
		return nil, nil
	}
	want.Size = c.budget.reserve(c.size.current())
	if want.Size == 0 {
		return nil, nil
	}
	began := time.Now()
	unused := want.Size
	b, err := c.queue.Claim(ctx, want)
	if b != nil {
		unused -= b.Len()
		c.metrics.claims.Observe(time.Since(began).Seconds())
		c.metrics.sizes.Observe(float64(b.Len()))
	}
	c.budget.release(unused, batch.Result{})
	return b, err
}

// want says from which lanes the next claim may take codes, and in what order.
func (c *claimer) want(q *claimQueue) batch.Want {
	state := c.view.state()
	urgentDelayed := c.urgentDelays.Load() > 0
	if state.Breaker.IsOpen() || (urgentDelayed && q.urgentOnly) {
		return batch.Want{}
	}
	want := batch.Want{UrgentOnly: q.urgentOnly, NoUrgent: urgentDelayed, Due: *c.due.Load()}
	for _, lane := range c.lanes {
		if state.Paused(string(lane)) == nil && (lane == batch.New || !q.urgentOnly) {
			want.Lanes = append(want.Lanes, lane)
		}
	}
	if q.claimCount%recheckFirstEvery == recheckFirstEvery-1 {
		slices.Reverse(want.Lanes)
	}
	if from, to := c.view.buckets(); from < to {
		want.Owns = func(bucket int16) bool { return from <= bucket && bucket < to }
	}
	return want
}

// delayUrgentClaims stops claims of urgent codes while a batch that took the last of them waits for the
// rate limiter, so urgent codes that arrive meanwhile share the next request. Otherwise, under many small
// checks, every worker would take a request slot for a few codes.
func (c *claimer) delayUrgentClaims(b *batch.Batch) (release func()) {
	if n := b.Urgent(); n == 0 || n >= c.size.current() {
		return func() {}
	}
	c.urgentDelays.Add(1)
	return sync.OnceFunc(func() {
		c.urgentDelays.Add(-1)
		c.wakeWorkers()
	})
}

// done adds a batch's result to the run's budget, frees its worker, and wakes another.
func (c *claimer) done(b *batch.Batch, result batch.Result) {
	c.budget.release(b.Len(), result)
	c.share.release()
	c.ordinary.wake.Raise()
}
