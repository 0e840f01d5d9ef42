package workers

import (
	"context"
	"errors"

	"sverka/api"
	"sverka/internal/control"
	"sverka/internal/quota"
	"sverka/internal/wait"
)

// prober tests the registry while the circuit breaker is open, and closes the breaker when it answers.
type prober struct {
	breaker  quota.Breaker
	nodeID   int64
	gate     quota.Gate // lets requests through the open breaker
	registry *registry
	failures failureHandler
	faults   faultLog
	due      wait.Signal // raised when it is time for a probe
}

func (p prober) probeIfDue(now *control.AccountState) {
	if now.Breaker.IsOpen() && !now.Breaker.ProbeAt.After(now.Now) {
		p.due.Raise()
	}
}

func (p prober) run(ctx context.Context) {
	for {
		select {
		case <-p.due:
			p.faults.note(ctx, p.breaker.Probe(ctx, p.nodeID, p.probe))
		case <-ctx.Done():
			return
		}
	}
}

// probe returns the outage that a request about one code meets, or nil if it gets an answer.
func (p prober) probe(ctx context.Context) (*quota.Outage, error) {
	err := p.registry.probe(ctx, api.Limits{Gate: p.gate})
	fault, failed := errors.AsType[*api.Error](err)
	if !failed {
		return nil, err
	}
	if p.failures.isFatal(fault) {
		p.failures.abort(fault)
	}
	return new(outageOf(fault)), nil
}
