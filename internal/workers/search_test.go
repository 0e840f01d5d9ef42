package workers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"testing"
	"time"

	"sverka/api"
	"sverka/internal/code/cis"
	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

var (
	errRefused  = &api.Error{Kind: api.Refused, Status: http.StatusForbidden}
	errServer   = &api.Error{Kind: api.Unavailable, Status: http.StatusInternalServerError}
	errTimedOut = &api.Error{Kind: api.TimedOut}
)

// A script says how the nth request fails, counted from 1. With nil, each of its codes gets an answer.
type script func(n int, codes []api.Code) *api.Error

// failsWith fails every request that holds a code for which bad is true.
func failsWith(fault *api.Error, bad func(code string) bool) script {
	return func(_ int, codes []api.Code) *api.Error {
		if slices.ContainsFunc(codes, func(c api.Code) bool { return bad(c.CIS) }) {
			return fault
		}
		return nil
	}
}

func oneOf(numbers ...int) func(string) bool {
	var codes []string
	for _, n := range numbers {
		codes = append(codes, simulator.Code(n))
	}
	return func(code string) bool { return slices.Contains(codes, code) }
}

func batchOf(n int) []api.Code {
	codes := make([]api.Code, n)
	for i := range codes {
		codes[i].CIS = simulator.Code(i)
	}
	return codes
}

// searched is what became of a batch.
type searched struct {
	answered, inError, lostAnAttempt int
	causes                           map[string]string // by code
	requests, batchSize              int
	err                              error
}

// lookUp asks about a batch. With canaries, the registry has answered for some other codes before.
func lookUp(codes []api.Code, canaries bool, fails script) searched {
	got := searched{causes: map[string]string{}}
	log := slog.New(slog.DiscardHandler)
	r := &registry{size: newBatchSize(api.MaxCodes, log), log: log}
	r.passing = func(context.Context) ([]string, error) {
		if !canaries {
			return nil, nil
		}
		return []string{simulator.Code(5000), simulator.Code(5001), simulator.Code(5002)}, nil
	}
	r.lookup = func(_ context.Context, _ api.Limits, asked []api.Code) ([]api.Answer, error) {
		got.requests++
		if fault := fails(got.requests, asked); fault != nil {
			return nil, fault
		}
		return slices.Repeat([]api.Answer{{Hash: 1}}, len(asked)), nil
	}

	answers, err := r.ask(context.Background(), api.Limits{}, codes)
	got.err = err
	got.batchSize = r.size.current()
	for i, answer := range answers {
		switch {
		case answer.Hash != 0:
			got.answered++
		case answer.Failure != nil && answer.Failure.Final:
			got.inError++
			got.causes[codes[i].CIS] = answer.Failure.Cause
		case answer.Failure != nil:
			got.lostAnAttempt++
		}
	}
	return got
}

// want compares the numbers of codes that got an answer, go to ERROR and lose an attempt, and limits the requests.
func (got searched) want(t *testing.T, answered, inError, lostAnAttempt, maxRequests int) {
	t.Helper()
	pgtest.Equal(t, "answered, in ERROR, lost an attempt",
		[3]int{got.answered, got.inError, got.lostAnAttempt}, [3]int{answered, inError, lostAnAttempt})
	if got.requests > maxRequests {
		t.Errorf("%d requests, want at most %d", got.requests, maxRequests)
	}
}

func TestOneBadCodeAmongAThousandIsSingledOut(t *testing.T) {
	t.Parallel()
	codes := batchOf(1000)
	for cause, test := range map[string]struct {
		fault       *api.Error
		maxRequests int
	}{
		"bad_request":     {&api.Error{Kind: api.Refused, Status: http.StatusBadRequest}, 25},
		"forbidden":       {errRefused, 25},
		"hidden_by_owner": {&api.Error{Kind: api.Refused, Status: http.StatusUnprocessableEntity}, 25},
		"server_error":    {errServer, 30},
		"timeout":         {errTimedOut, 30},
	} {
		for culprit := 0; culprit < len(codes); culprit += 37 {
			for _, canaries := range []bool{false, true} {
				got := lookUp(codes, canaries, failsWith(test.fault, oneOf(culprit)))
				pgtest.Must(t, got.err)
				got.want(t, 999, 1, 0, test.maxRequests)
				pgtest.Equal(t, "the culprit's cause", got.causes[simulator.Code(culprit)], cause)
			}
		}
	}
}

func TestABatchOfOneBadCode(t *testing.T) {
	t.Parallel()
	lookUp(batchOf(1), true, failsWith(errRefused, oneOf(0))).want(t, 0, 1, 0, 3)
	lookUp(batchOf(1), true, failsWith(&api.Error{Kind: api.TooLarge}, oneOf(0))).want(t, 0, 1, 0, 3)

	breakdowns := 0
	got := lookUp(batchOf(1), false, func(_ int, codes []api.Code) *api.Error {
		if codes[0].CIS != simulator.Code(0) {
			return nil
		}
		breakdowns++
		return errServer
	})
	got.want(t, 0, 1, 0, 13)
	pgtest.Equal(t, "breakdowns before the code is blamed", breakdowns, breakdownsToBlame)
}

func TestARefusedProductLosesAnAttemptWithinFiftyRequests(t *testing.T) {
	t.Parallel()
	gtin := cis.GTIN(simulator.Code(5))
	bad := func(code string) bool { return cis.GTIN(code) == gtin }
	codes := slices.DeleteFunc(batchOf(700), func(c api.Code) bool { return bad(c.CIS) })
	innocent := len(codes)
	for n := range 300 {
		codes = append(codes, api.Code{CIS: fmt.Sprintf("01%s21%013d", gtin, n)})
	}
	got := lookUp(codes, false, failsWith(errRefused, bad))
	pgtest.Must(t, got.err)
	got.want(t, innocent, 0, 300, maxRefusalRequests)
}

func TestARefusedCodeBesideOneThatBreaksItsRequests(t *testing.T) {
	t.Parallel()
	refusing := failsWith(errRefused, oneOf(3))
	breaking := failsWith(errServer, oneOf(4))
	for _, order := range [][2]script{{refusing, breaking}, {breaking, refusing}} {
		got := lookUp(batchOf(100), true, func(n int, codes []api.Code) *api.Error {
			if fault := order[0](n, codes); fault != nil {
				return fault
			}
			return order[1](n, codes)
		})
		pgtest.Must(t, got.err)
		got.want(t, 98, 2, 0, maxRefusalRequests)
		pgtest.Equal(t, "causes", got.causes[simulator.Code(3)]+" "+got.causes[simulator.Code(4)], "forbidden server_error")
	}
}

func TestAFaultOfTheRegistryBlamesNoCode(t *testing.T) {
	t.Parallel()
	always := func(int, int) bool { return true }
	for name, test := range map[string]struct {
		fault       *api.Error
		canaries    bool
		fails       func(request, codes int) bool
		maxRequests int
	}{
		"all is refused, and no code ever passed": {errRefused, false, always, maxRefusalRequests},
		"the canaries are refused too":            {errRefused, true, always, 4},
		"a refusal begins in the search":          {errRefused, true, func(n, _ int) bool { return n != 2 }, maxRefusalRequests},
		"an outage":                               {errServer, true, always, 2},
		"no replies":                              {errTimedOut, false, always, 2},
		"an outage with Retry-After":              {&api.Error{Kind: api.Unavailable, RetryAfter: time.Second}, true, always, 1},
		"an outage begins in the search":          {errServer, true, func(n, _ int) bool { return n != 2 }, 15},
		"only single codes pass":                  {errServer, true, func(_, codes int) bool { return codes > 1 }, 15},
	} {
		t.Run(name, func(t *testing.T) {
			got := lookUp(batchOf(300), test.canaries, func(n int, codes []api.Code) *api.Error {
				if test.fails(n, len(codes)) {
					return test.fault
				}
				return nil
			})
			pgtest.Equal[error](t, "error", got.err, test.fault)
			got.want(t, got.answered, 0, 0, test.maxRequests)
		})
	}
}

func TestARegistryThatFailsTwoRequestsInThreeBlamesNoCode(t *testing.T) {
	t.Parallel()
	for start := range 3 {
		got := lookUp(batchOf(200), true, func(n int, _ []api.Code) *api.Error {
			if (start+n)%3 != 0 {
				return errServer
			}
			return nil
		})
		got.want(t, got.answered, 0, 0, maxBreakdownRequests)
	}
}

func TestAFailureThatDoesNotComeAgainCostsNothing(t *testing.T) {
	t.Parallel()
	for _, fault := range []*api.Error{errRefused, errServer} {
		got := lookUp(batchOf(100), true, func(n int, _ []api.Code) *api.Error {
			if n == 1 {
				return fault
			}
			return nil
		})
		pgtest.Must(t, got.err)
		got.want(t, 100, 0, 0, 12)
		pgtest.Equal(t, "batch size", got.batchSize, api.MaxCodes)
	}
}

func TestLargeRequestsThatBreakDownLowerTheBatchSize(t *testing.T) {
	t.Parallel()
	for _, fault := range []*api.Error{errTimedOut, errServer} {
		got := lookUp(batchOf(1000), true, func(_ int, codes []api.Code) *api.Error {
			if len(codes) > 200 {
				return fault
			}
			return nil
		})
		if !errors.Is(got.err, errSmallerBatches) || got.batchSize > 200 || got.batchSize < 100 {
			t.Errorf("got %v, and the batch size %d", got.err, got.batchSize)
		}
		got.want(t, got.answered, 0, 0, 7)
	}
}
