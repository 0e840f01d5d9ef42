package workers

import (
	"context"
	"errors"

	"sverka/api"
	"sverka/internal/code/cis"
	"sverka/internal/control"
	"sverka/internal/quota"
	"sverka/internal/wait"
)

// prober tests the registry while the circuit breaker is open, and closes the breaker when it answers.
type prober struct {
	*registryClient
	due wait.Signal // raised when it is time for a probe
}

func newProber(registry *registryClient) prober { return prober{registry, wait.NewSignal()} }

func (p prober) probeIfDue(now *control.AccountState) {
	if now.Breaker.IsOpen() && !now.Breaker.ProbeAt.After(now.Now) {
		p.due.Raise()
	}
}

func (p prober) run(ctx context.Context) {
	for {
		select {
		case <-p.due:
			p.logError(ctx, p.account.Breaker.Probe(ctx, p.session.heartbeat.node.ID, p.probe))
		case <-ctx.Done():
			return
		}
	}
}

// probe asks about one canary. If there is none, "not found" for a made-up code is a good answer too.
func (p prober) probe(ctx context.Context) (*quota.Outage, error) {
	p.lastAnswered.Store(nil) // Each probe picks anew, so that one bad code cannot hold the breaker open.
	l := p.newLookup(nil)
	canaries, err := l.canaries(ctx)
	if err != nil {
		return nil, err
	}
	err = l.askCanary(ctx, append(canaries, cis.Example)[0])
	fault, failed := errors.AsType[*api.Error](err)
	if !failed {
		return nil, err
	}
	if p.isFatal(fault) {
		p.abort(fault)
	}
	return new(outageOf(fault)), nil
}
