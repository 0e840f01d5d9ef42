package batch

import (
	"github.com/jackc/pgx/v5/pgtype"

	"sverka/api"
	"sverka/internal/postgres"
)

// writes gathers one bucket's rows into an array per column, for a statement per kind of write.
type writes struct {
	released []pgtype.TID
	failed   map[failure][]pgtype.TID

	answered struct {
		rows     []pgtype.TID
		hashes   []int64
		cadences []int16
	}
	succeeded struct {
		rows         []pgtype.TID
		ids, numbers []int32
		codes        []string
		hashes       []int64
		cadences     []int16
	}
	states struct {
		ids, numbers    []int32
		statuses, infos []string
	}
}

type failure struct {
	api.Failure
	retryAt pgtype.Timestamptz
}

func (w *writes) fail(address pgtype.TID, cause *api.Failure, retryAt pgtype.Timestamptz) {
	if w.failed == nil {
		w.failed = map[failure][]pgtype.TID{}
	}
	key := failure{*cause, retryAt}
	w.failed[key] = append(w.failed[key], address)
}

// answer gives a version its first answer, or confirms it.
func (w *writes) answer(address pgtype.TID, hash int64, cadence int16) {
	a := &w.answered
	a.rows, a.hashes, a.cadences = append(a.rows, address), append(a.hashes, hash), append(a.cadences, cadence)
}

// succeed closes a version and opens the next.
func (w *writes) succeed(address pgtype.TID, r *row, hash int64, cadence int16) {
	s := &w.succeeded
	s.rows, s.ids, s.numbers = append(s.rows, address), append(s.ids, r.id), append(s.numbers, r.lifecycleNum+1)
	s.codes, s.hashes, s.cadences = append(s.codes, r.CIS), append(s.hashes, hash), append(s.cadences, cadence)
}

func (w *writes) state(id, lifecycleNum int32, answer *api.Answer) {
	s := &w.states
	s.ids, s.numbers = append(s.ids, id), append(s.numbers, lifecycleNum)
	s.statuses, s.infos = append(s.statuses, answer.Status), append(s.infos, string(answer.Info))
}

func (w *writes) queue(tx *postgres.Tx, bucket int16, b *Batch) {
	if len(w.released) > 0 {
		tx.Queue(releaseVersions, bucket, b.id, w.released)
	}
	for f, rows := range w.failed {
		tx.Queue(failVersions, bucket, b.id, rows, f.retryAt, f.Cause, f.Detail, f.Permanent)
	}
	if a := w.answered; len(a.rows) > 0 {
		tx.Queue(answerVersions, bucket, b.id, a.rows, b.claimedAt, a.hashes, a.cadences)
	}
	if s := w.succeeded; len(s.rows) > 0 {
		tx.Queue(closeVersions, bucket, b.id, s.rows)
		tx.Queue(insertVersions, bucket, b.claimedAt, s.ids, s.numbers, s.codes, s.hashes, s.cadences)
	}
	if s := w.states; len(s.ids) > 0 {
		tx.Queue(insertStates, bucket, b.claimedAt, s.ids, s.numbers, s.statuses, s.infos)
	}
}
