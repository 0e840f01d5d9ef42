package batch

import (
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"sverka/api"
	"sverka/internal/feed"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/sql"
)

var (
	locateClaimed   = sql.Query("locate_claimed")
	touchVersions   = sql.Query("touch_versions")
	answerVersions  = sql.Query("answer_versions")
	failVersions    = sql.Query("fail_versions")
	releaseVersions = sql.Query("release_versions")
)

// maxRetryWait limits the doubling, so that a retry comes before a run gives up waiting for it.
const maxRetryWait = 10 * time.Minute

// bucketWrite is the part of a finish that concerns one bucket.
//
// Nearly all re-checks find nothing changed. Those rows are only "touched": they get a new
// updated_at, at the ctid that the claim returned. Every other row is first found by its key.
type bucketWrite struct {
	batch     *Batch
	tx        *postgres.Tx
	bucket    *bucket.Locked
	rows      []row
	answers   []api.Answer
	allRows   bool // rows are all that the batch holds in the bucket
	endsLease bool // rows include the last that the batch holds in the bucket

	located       map[int32]location       // by code id, of rows that are still the batch's
	imported      map[int32]history.Stored // by code id
	unchangedRows []pgtype.TID
	touched       int
	result        Result
}

// location is where a claimed row is now.
type location struct {
	ctid pgtype.TID
	// forgotten is true for a forgotten code that a check has queued. It is read under the
	// bucket's lock, because the code may have been added again after the claim.
	forgotten bool
	updatedAt pgtype.Timestamptz // null before the first answer
}

// unchanged reports whether row i is a re-check that found no change, and may be touched at its
// old ctid. That is safe only if this transaction writes all the batch's rows in the bucket.
func (s *bucketWrite) unchanged(i int) bool {
	return s.allRows && !s.rows[i].wasWaiting() && s.answers[i].Hash != 0 && s.answers[i].Hash == s.rows[i].Hash
}

// locateOthers finds the rows that need more than a touch.
func (s *bucketWrite) locateOthers() {
	s.find(false)
	s.readImported()
}

// find queues a look-up by key of the unchanged rows, or of all the others.
func (s *bucketWrite) find(unchanged bool) {
	var ids []int32
	for i := range s.rows {
		if s.unchanged(i) == unchanged {
			ids = append(ids, s.rows[i].id)
		}
	}
	s.located = make(map[int32]location, len(ids))
	if len(ids) > 0 {
		var (
			id int32
			at location
		)
		s.tx.Each([]any{&id, &at.ctid, &at.forgotten, &at.updatedAt}, func() { s.located[id] = at }, locateClaimed, s.bucket.ID, s.batch.id, ids)
	}
}

func (s *bucketWrite) write() {
	var w rowUpdates
	s.unchangedRows = make([]pgtype.TID, 0, len(s.rows))
	for i := range s.rows {
		r := &s.rows[i]
		if s.unchanged(i) {
			s.unchangedRows = append(s.unchangedRows, r.ctid)
		} else if at, ours := s.located[r.id]; ours {
			s.applyAnswer(&w, r, at, &s.answers[i])
		}
	}
	w.write(s.tx, s.bucket.ID, s.batch)
	// This comes last: if rows have moved, an old ctid may now belong to another row of the batch.
	s.touch(s.unchangedRows)
}

func (s *bucketWrite) touch(rows []pgtype.TID) {
	if len(rows) > 0 {
		s.tx.Count(&s.touched, touchVersions, s.bucket.ID, s.batch.id, rows, s.batch.claimedAt)
	}
}

// locateMoved and touchMoved handle unchanged rows that have moved since the claim, as after a VACUUM FULL.
func (s *bucketWrite) locateMoved() {
	clear(s.located)
	if s.touched < len(s.unchangedRows) {
		s.find(true)
	}
}

func (s *bucketWrite) touchMoved() {
	var rows []pgtype.TID
	for _, at := range s.located {
		rows = append(rows, at.ctid)
	}
	s.touch(rows)
}

// save updates the bucket's counters, and ends the lease.
func (s *bucketWrite) save() {
	s.result.Unchanged += s.touched
	s.bucket.Change.Tries += int64(s.touched)
	s.bucket.Change.RecheckChecked += int64(s.touched)
	s.bucket.Save()
	if s.endsLease {
		s.tx.Queue(endLease, s.bucket.ID, s.batch.id)
	}
}

// applyAnswer decides what one answer does to its row, and counts it.
func (s *bucketWrite) applyAnswer(w *rowUpdates, r *row, at location, answer *api.Answer) {
	if answer.Hash == 0 && answer.Failure == nil {
		w.released = append(w.released, at.ctid)
		s.result.Released++
		return
	}
	counts := &s.bucket.Change
	counts.Tries++
	if at.forgotten {
		counts = new(bucket.Counts) // The code stays counted as forgotten, so the changes below are dropped.
	}
	if r.wasWaiting() {
		counts.Waiting--
	} else {
		counts.Processed--
	}
	var recheck int64
	if r.lane() == Recheck {
		recheck = 1
	}

	if answer.Failure != nil {
		retryAt := s.retryAt(r, answer.Failure)
		w.fail(at.ctid, answer.Failure, retryAt)
		if retryAt.Valid {
			s.result.Retried++
			counts.Waiting++
		} else {
			s.result.Failed++
			counts.Errors++
			counts.RecheckFailed += recheck
		}
		return
	}

	counts.Processed++
	counts.RecheckChecked += recheck
	number := r.lifecycleNum
	switch {
	case r.Hash == answer.Hash, r.Hash == history.Unconfirmed && s.confirmImported(w, r, answer):
		s.result.Unchanged++
	case r.Hash == 0:
		w.history.AddState(r.id, number, s.batch.claimedAt, answer.Status, string(answer.Info))
		s.bucket.AddEvent(feed.FirstSeen, r.CIS, r.id, number)
		s.result.FirstSeen++
	default:
		w.history.AddPastVersion(history.PastVersion{CodeID: r.id, Number: number, CIS: r.CIS, Hash: r.Hash, UpdatedAt: at.updatedAt.Time})
		number++
		w.history.AddState(r.id, number, s.batch.claimedAt, answer.Status, string(answer.Info))
		s.bucket.AddEvent(feed.Changed, r.CIS, r.id, number)
		s.result.Changed++
		counts.RecheckChanged += recheck
	}
	w.answer(at.ctid, number, answer.Hash, s.bucket.Cadence(answer.Status))
}

// retryAt returns null for a code that goes to ERROR. There is no jitter, so codes that
// failed together are retried together, in one request.
func (s *bucketWrite) retryAt(r *row, failure *api.Failure) pgtype.Timestamptz {
	opts := s.batch.queue.opts
	if failure.Permanent || failure.Final || int(r.attempts)+1 >= opts.Attempts {
		return pgtype.Timestamptz{}
	}
	wait := opts.Backoff
	for range r.attempts {
		wait = min(2*wait, max(maxRetryWait, opts.Backoff))
	}
	return pgtype.Timestamptz{Time: s.tx.Now.Add(wait), Valid: true}
}
