package balance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/internal/postgres"
	"sverka/internal/postgres/storable"
	"sverka/internal/wait"
	"sverka/sql"
)

var recordBalanceError = sql.Query("record_balance_error")

const (
	// The wait between two steps of a pull doubles, from Puller.FirstWait to longestWait.
	defaultFirstWait = 500 * time.Millisecond
	longestWait      = 30 * time.Second
	// maxFailures is how many steps in a row may fail.
	maxFailures = 6
	// maxRefusalTime is how long the registry may refuse a file that it says is ready.
	maxRefusalTime = 10 * time.Minute
	maxExportTime  = 6 * time.Hour
)

// A Source is the balance of one account in one product group.
type Source struct {
	Account, INN, Group string
	Registry            Registry
}

// An Outcome is how the pull of one source ended. Codes may have been added before an error.
type Outcome struct {
	Source
	Result
	Err error
}

// Puller orders exports from the registry, and takes them in.
type Puller struct {
	Pool *pgxpool.Pool
	// Tell is called with each step's news, from several goroutines.
	Tell func(s Source, news string)
	// FirstWait is the wait after a pull's first step; half a second by default.
	FirstWait time.Duration
}

// Pull pulls all the sources at once. One that fails does not stop the others.
func (p Puller) Pull(ctx context.Context, sources []Source) []Outcome {
	var (
		outcomes = make([]Outcome, len(sources))
		pulls    sync.WaitGroup
		reading  sync.Mutex
	)
	for i, source := range sources {
		pulls.Go(func() {
			one := pull{Puller: p, Source: source, reading: &reading}
			err := one.run(ctx)
			if err != nil && ctx.Err() == nil {
				err = errors.Join(err, postgres.Send(ctx, p.Pool, func(tx *postgres.Tx) {
					tx.Queue(recordBalanceError, source.Account, source.Group, storable.Text(err.Error()))
				}))
			}
			outcomes[i] = Outcome{source, one.result, err}
		})
	}
	pulls.Wait()
	return outcomes
}

// A pull takes one source from its order to its last file. Each step can be repeated.
type pull struct {
	Puller
	Source
	dispenser dispenser
	reading   *sync.Mutex // One file is read at a time, which bounds the memory.

	onlyLevels bool   // the registry may not take all types of package
	failedTask string // the id of the task that fallBack replaces

	order   order
	ordered bool // this pull has made a task
	polls   int
	began   time.Time
	ready   *result
	readyAt time.Time
	files   takenFiles
	result  Result
}

func (p *pull) tell(news string) { p.Tell(p.Source, news) }

func (p *pull) run(ctx context.Context) error {
	number, err := GroupNumber(p.Group)
	if err != nil {
		return err
	}
	p.began = time.Now()
	p.dispenser = dispenser{registry: p.Registry, gate: gate{pool: p.Pool, account: p.Account}, inn: p.INN, group: number}
	firstWait := cmp.Or(p.FirstWait, defaultFirstWait)
	failures := 0
	for delay := firstWait; ; delay = min(2*delay, longestWait) {
		wasReady := p.ready != nil
		err := p.step(ctx)
		if !wasReady && p.ready != nil {
			delay = firstWait
		}
		failure, _ := errors.AsType[*api.Error](err)
		pause := delay
		switch {
		case err == nil:
			return Record(ctx, p.Pool, p.Account, p.Group, p.result)
		case errors.Is(err, errOvertaken):
			p.tell(err.Error())
			return nil
		case errors.Is(err, errNotYet) && time.Since(p.began) > maxExportTime:
			return fmt.Errorf("%w after %v: pull again to go on waiting", err, maxExportTime)
		case errors.Is(err, errNotYet):
			failures = 0
		case failure == nil, failure.Kind == api.Misconfigured, failures == maxFailures:
			return err
		case failure.Status == http.StatusForbidden:
			return fmt.Errorf("%w: check that you have a contract for the product group", err)
		case failure.Kind == api.Refused:
			return err
		case failure.Kind == api.Throttled: // Other programs of the company use the same limits.
			failures++
			pause = min(cmp.Or(failure.RetryAfter, minute), time.Hour)
			p.tell(fmt.Sprintf("%v; trying again in %v", err, pause))
		default:
			failures++
			p.tell(fmt.Sprintf("%v; trying again in %v", err, pause))
		}
		if !wait.For(ctx, pause) {
			return ctx.Err()
		}
	}
}

// step does all that can be done now. It returns nil when the last file is in.
func (p *pull) step(ctx context.Context) error {
	if p.order.taskID == "" {
		if err := p.ensureTask(ctx); err != nil {
			return err
		}
		if p.ordered {
			return errNotYet
		}
	}
	if p.ready == nil {
		if err := p.poll(ctx); err != nil {
			return err
		}
	}
	return p.takeFiles(ctx)
}

// poll asks for the export's result. It returns errNotYet until that is ready.
func (p *pull) poll(ctx context.Context) error {
	found, err := p.dispenser.result(ctx, p.order.taskID)
	p.polls++
	if err != nil {
		return err
	}
	switch {
	case found.isReady():
		p.ready = &found
		p.readyAt = time.Now()
		return nil
	case found.Status == statusFailed:
		return p.fallBack(ctx, fmt.Errorf("the registry could not make the export: %.300q", found.Error))
	case p.polls%2 == 0:
		t, err := p.dispenser.task(ctx, p.order.taskID)
		if t.hasEnded() || statusOf(err) == http.StatusNotFound {
			status := cmp.Or(t.Status, "the registry does not know it")
			why := fmt.Errorf("the export's task has ended with no file: %s", status)
			if t.Status == statusFailed {
				return p.fallBack(ctx, why)
			}
			return p.giveUp(ctx, why)
		}
		p.tell(fmt.Sprintf("waiting for the export, %v so far", time.Since(p.began).Round(time.Second)))
	}
	return errNotYet
}

// giveUp drops a task that will give no balance. If an earlier pull made that task, this one makes its own.
func (p *pull) giveUp(ctx context.Context, why error) error {
	if err := p.dropOrder(ctx); err != nil || p.ordered {
		return errors.Join(why, err)
	}
	p.tell(why.Error())
	p.ready = nil
	p.files = takenFiles{}
	return errNotYet
}
