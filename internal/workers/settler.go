package workers

import (
	"context"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/control"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/queue/review"
	"sverka/internal/quota"
	"sverka/internal/wait"
)

// settler asks the registry which reading of a text it knows. See known.Readings.
// It stores only that, so the reading that the registry does not know never becomes a code.
type settler struct {
	pool     *pgxpool.Pool
	view     accountView
	size     *batchSize
	gate     quota.Gate
	registry *registry
	failures failureHandler
	faults   faultLog
	due      wait.Signal // raised when there are questions, and the registry may be asked
	idle     wait.Signal // raised when it has stopped asking
	isAsking atomic.Bool
}

func (s *settler) settleIfDue(now *control.AccountState) {
	if now.HasQuestions && !now.Breaker.IsOpen() && now.Paused(string(batch.New)) == nil {
		s.due.Raise()
	}
}

// isIdle reports whether the account has no question that is due, or that this process is asking.
func (s *settler) isIdle() bool { return !s.view.state().HasQuestions && !s.isAsking.Load() }

func (s *settler) run(ctx stages) {
	for {
		select {
		case <-s.due:
			s.isAsking.Store(true)
			err := s.settleSome(ctx)
			s.faults.note(ctx.asking, err)
			if err == nil {
				s.view.refresh(ctx.claiming) // That raises the signal again if more are left.
			}
			s.isAsking.Store(false)
			s.idle.Raise()
		case <-ctx.claiming.Done():
			return
		}
	}
}

func (s *settler) settleSome(ctx stages) error {
	questions, err := known.TakeQuestions(ctx.asking, s.pool, s.view.account, s.size.current())
	if err != nil || len(questions) == 0 {
		return err
	}
	answers, askErr := s.ask(ctx.asking, questions)
	s.registry.partsAnswered.Add(int64(len(answers)))
	err = postgres.Transact(ctx.writing, s.pool, func(tx *postgres.Tx) error {
		var listed []string
		for _, q := range questions {
			if found, isSettled := choose(q, answers); isSettled {
				q.Answer(tx, found, func() { listed = append(listed, q.Shorter, q.Longer) })
			} else if askErr != nil {
				q.Release(tx)
			}
		}
		err := tx.Flush(ctx.writing)
		review.Add(tx, 0, listed)
		tx.Notify(postgres.Answers)
		return err
	})
	if askErr != nil {
		s.failures.failed(ctx, len(questions), askErr)
	}
	return err
}

// ask asks about the shorter readings, and then about the longer ones of those that were not found.
// So a crypto tail is not sent to the registry while the code before it is known there.
func (s *settler) ask(ctx context.Context, questions []known.Readings) (map[string]api.Answer, error) {
	answers := map[string]api.Answer{}
	askAbout := func(reading func(known.Readings) string) error {
		var codes []api.Code
		for _, q := range questions {
			if _, isAsked := answers[reading(q)]; !isAsked && !isFound(answers[q.Shorter]) {
				answers[reading(q)] = api.Answer{}
				codes = append(codes, api.Code{CIS: reading(q)})
			}
		}
		if len(codes) == 0 {
			return nil
		}
		got, err := s.registry.ask(ctx, api.Limits{Gate: s.gate}, codes)
		for i, answer := range got {
			answer.Info = nil
			answers[codes[i].CIS] = answer
		}
		return err
	}
	if err := askAbout(func(q known.Readings) string { return q.Shorter }); err != nil {
		return answers, err
	}
	return answers, askAbout(func(q known.Readings) string { return q.Longer })
}

func isFound(a api.Answer) bool { return a.Status != "" && a.Status != api.StatusNotFound }

// choose returns the reading that the registry knows, or "" for neither. If it fails on one reading and does not
// know the other, it can only be the first. That one then gets the retries and the error of any other code.
func choose(q known.Readings, answers map[string]api.Answer) (found string, isSettled bool) {
	shorter, longer := answers[q.Shorter], answers[q.Longer]
	switch {
	case isFound(shorter), shorter.Failure != nil && longer.Status == api.StatusNotFound:
		return q.Shorter, true
	case isFound(longer), longer.Failure != nil && shorter.Status == api.StatusNotFound:
		return q.Longer, true
	}
	return "", shorter.Status == api.StatusNotFound && longer.Status == api.StatusNotFound
}
