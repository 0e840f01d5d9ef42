package dispatcher

import (
	"context"
	"sync"
	"time"

	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/wait"
)

const hintInterval = 20 * time.Millisecond

// pulse is how often a node does its chores.
func (s *shift) pulse() time.Duration { return min(s.opts.Lease/3, time.Second) }

// briskly is for statements that never wait for a bucket, and are of no use once a lease is out.
func (s *shift) briskly(ctx context.Context) context.Context {
	return postgres.WithStatementTimeout(ctx, max(s.opts.Lease/3, 2*time.Second))
}

// join makes this process a node, and starts its chores. They go on until leave is called.
func (s *shift) join(ctx context.Context) (leave func(), err error) {
	if s.reserve, err = postgres.SingleConnection(ctx, s.pool); err != nil {
		return nil, err
	}
	if err := s.beat(ctx); err != nil {
		s.reserve.Close()
		return nil, err
	}
	ctx, stop := context.WithCancel(s.writing)
	var chores sync.WaitGroup
	chores.Go(func() { postgres.Listen(ctx, s.pool, s.heard) })
	chores.Go(func() { s.keepAlive(ctx) })
	chores.Go(func() { s.keepRescuing(ctx) })
	chores.Go(func() { s.keepProbing(ctx) })
	chores.Go(func() { s.keepHinting(ctx) })
	return func() {
		stop()
		chores.Wait()
		_ = s.node.Leave(s.briskly(s.writing), s.pool) // Otherwise it expires.
		s.reserve.Close()
	}, nil
}

func (s *shift) heard(hint postgres.Topic) {
	if hint == postgres.Control || hint == postgres.Anything {
		s.changed.raise()
	}
	if hint == postgres.Work || hint == postgres.Anything {
		s.wakeWorkers()
	}
}

// keepHinting tells those who wait for answers that some were written. A finish does not
// do so itself, as commits that notify go one at a time.
func (s *shift) keepHinting(ctx context.Context) {
	for ok := true; ok; ok = wait.For(ctx, hintInterval) {
		select {
		case <-s.wrote:
			_ = postgres.Notify(s.briskly(ctx), s.pool, postgres.Answers) // They poll too.
		case <-ctx.Done():
		}
	}
}

func (s *shift) keepAlive(ctx context.Context) {
	queue := batch.NewQueue(s.reserve, batch.Options{Lease: s.opts.Lease})
	var searchedAt time.Time
	for s.changed.wait(ctx, s.untilNextBeat()) {
		err := s.beat(ctx)
		if err == nil && time.Since(searchedAt) >= s.opts.Lease/3 {
			var ended int
			if ended, err = queue.EndFrozen(s.briskly(ctx)); ended > 0 {
				s.metrics.frozen.Add(float64(ended))
				s.log.Warn("ended transactions of a frozen process", "count", ended)
			}
			searchedAt = time.Now()
		}
		s.complain(ctx, err)
	}
}

// untilNextBeat is a pulse, or less if a probe falls due before that.
func (s *shift) untilNextBeat() time.Duration {
	if state := s.state.Load(); state.Breaker.IsOpen() && state.Breaker.ProbeAt.After(state.Now) {
		return min(s.pulse(), state.Breaker.ProbeAt.Sub(state.Now))
	}
	return s.pulse()
}

// beat renews the node's registration, and acts on what has changed in the shared state.
func (s *shift) beat(ctx context.Context) error {
	s.beating.Lock()
	defer s.beating.Unlock()
	node := s.node
	node.Load = s.activity.load()
	state, err := node.Heartbeat(s.briskly(ctx), s.reserve, s.opts.Lease)
	if err != nil {
		return err
	}
	if s.opts.APIHost != "" && state.Host != s.opts.APIHost {
		s.abort(&control.HostError{Known: state.Host, Given: s.opts.APIHost})
	}
	old := s.state.Swap(state)
	if old == nil {
		old = &control.State{}
	}
	s.dropPaused()
	s.announce(old, state)
	if state.Breaker.IsOpen() && !state.Breaker.ProbeAt.After(state.Now) {
		s.probe.raise()
	}
	if old.Breaker.IsOpen() && !state.Breaker.IsOpen() || len(old.Pauses) > 0 {
		s.wakeWorkers()
	}
	return nil
}

// catchUp reads the shared state now. A worker calls it before it lets codes go that
// must not be claimed again.
func (s *shift) catchUp() { s.complain(s.asking, s.beat(s.asking)) }

func (s *shift) announce(old, now *control.State) {
	switch b := now.Breaker; {
	case b.IsOpen() && (!old.Breaker.IsOpen() || b.Strikes != old.Breaker.Strikes):
		s.log.Warn("waiting for the registry; `sverka resume` probes it at once",
			"cause", b.Cause, "next_probe_in", max(0, b.ProbeAt.Sub(now.Now)).Round(time.Second))
	case old.Breaker.IsOpen() && !b.IsOpen():
		s.log.Info("the registry answers again")
	}
	for _, lane := range s.lanes {
		switch was, is := old.Paused(string(lane)), now.Paused(string(lane)); {
		case is != nil && was == nil:
			s.log.Warn(is.String())
		case is == nil && was != nil:
			s.log.Info("lane resumed", "lane", lane)
		}
	}
	from, to := now.Buckets(s.node.ID)
	if oldFrom, oldTo := old.Buckets(s.node.ID); from != oldFrom || to != oldTo {
		s.metrics.buckets.Set(float64(to - from))
		s.log.Info("owning buckets", "count", to-from, "first", from)
	}
}

// keepRescuing puts the codes of dead and frozen workers back, within a third of a
// lease after theirs has run out.
func (s *shift) keepRescuing(ctx context.Context) {
	for ok := true; ok; ok = wait.For(ctx, s.opts.Lease/3) {
		rescued, err := s.queue.Rescue(ctx)
		s.complain(ctx, err)
		if rescued > 0 {
			s.metrics.rescued.Add(float64(rescued))
			s.log.Warn("rescued codes whose lease had run out", "codes", rescued)
			s.wakeWorkers()
		}
	}
}
