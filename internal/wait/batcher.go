package wait

import (
	"context"
	"sync"
	"time"
)

// A Batcher joins the requests that arrive during one call into the next call. So a lone caller never waits,
// and many callers share the fixed cost of a call. Each gets the result of a call that began after it asked.
type Batcher[Request, Result any] struct {
	Call func(context.Context, []Request) (Result, error)
	// MaxWait, if set, is how long a batch waits for the call before it. A call that hangs then delays no other.
	MaxWait time.Duration

	mu            sync.Mutex
	next, running *batch[Request, Result]
}

type batch[Request, Result any] struct {
	requests []Request
	done     chan struct{}

	result    Result
	err       error
	abandoned bool // the call ended because its first caller's context did, so the other callers ask again
}

// Do returns the result of the call that had the request. Other callers get the same result, so do not change it.
func (b *Batcher[Request, Result]) Do(ctx context.Context, request Request) (none Result, _ error) {
	b.mu.Lock()
	isFirst := b.next == nil
	if isFirst {
		b.next = &batch[Request, Result]{done: make(chan struct{})}
	}
	own := b.next
	before := b.running
	own.requests = append(own.requests, request)
	b.mu.Unlock()

	if isFirst {
		b.run(ctx, own, before)
		return own.result, own.err
	}
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case <-own.done:
	}
	if own.abandoned {
		return b.Do(ctx, request)
	}
	return own.result, own.err
}

func (b *Batcher[Request, Result]) run(ctx context.Context, own, before *batch[Request, Result]) {
	defer close(own.done)
	if before != nil {
		var timeout <-chan time.Time
		if b.MaxWait > 0 {
			timeout = time.After(b.MaxWait)
		}
		select {
		case <-before.done:
		case <-timeout:
		case <-ctx.Done():
		}
	}
	b.mu.Lock()
	b.next = nil
	b.running = own
	b.mu.Unlock()

	own.result, own.err = b.Call(ctx, own.requests)
	own.abandoned = own.err != nil && ctx.Err() != nil

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.running == own {
		b.running = nil
	}
}
