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

// longestRetryWait stops the doubling short of a run's default patience.
const longestRetryWait = 10 * time.Minute

// settlement is the part of a finish that concerns one bucket.
//
// Nearly all re-checks find nothing changed. Those rows are touched at the address
// that the claim returned, with no look-up. Every other row is first found by its key.
type settlement struct {
	batch   *Batch
	tx      *postgres.Tx
	bucket  *bucket.Locked
	rows    []row
	answers []api.Answer
	whole   bool // rows are all that the batch holds in the bucket
	last    bool // no later settlement holds rows under this bucket's lease

	located  map[int32]location       // by code id, of rows that are still the batch's
	imported map[int32]history.Stored // by code id
	same     []pgtype.TID
	touched  int
	result   Result
}

// location is where a claimed row is now.
type location struct {
	address pgtype.TID
	// forgotten is true of a code that only a check has queued. It is read under the bucket's
	// lock, since the code may have been added again after the claim.
	forgotten bool
	updatedAt pgtype.Timestamptz // null before the first answer
}

// usual reports whether row i was a re-check that found nothing changed, and may be
// touched at its old address. That is safe only once the bucket's other rows are settled.
func (s *settlement) usual(i int) bool {
	return s.whole && !s.rows[i].waited() && s.answers[i].Hash != 0 && s.answers[i].Hash == s.rows[i].Hash
}

func (s *settlement) locate() {
	s.find(false)
	s.readImported()
}

// find looks up the rows that are usual, or those that are not.
func (s *settlement) find(usual bool) {
	var ids []int32
	for i := range s.rows {
		if s.usual(i) == usual {
			ids = append(ids, s.rows[i].id)
		}
	}
	s.located = make(map[int32]location, len(ids))
	if len(ids) > 0 {
		var (
			id int32
			at location
		)
		s.tx.Each([]any{&id, &at.address, &at.forgotten, &at.updatedAt}, func() { s.located[id] = at }, locateClaimed, s.bucket.ID, s.batch.id, ids)
	}
}

func (s *settlement) write() {
	var w writes
	s.same = make([]pgtype.TID, 0, len(s.rows))
	for i := range s.rows {
		r := &s.rows[i]
		if s.usual(i) {
			s.same = append(s.same, r.address)
		} else if at, ours := s.located[r.id]; ours {
			s.settle(&w, r, at, &s.answers[i])
		}
	}
	w.queue(s.tx, s.bucket.ID, s.batch)
	// Last, because an address gone stale may now be that of another of the batch's rows.
	s.touch(s.same)
}

func (s *settlement) touch(rows []pgtype.TID) {
	if len(rows) > 0 {
		s.tx.Count(&s.touched, touchVersions, s.bucket.ID, s.batch.id, rows, s.batch.claimedAt)
	}
}

// relocate and retouch fall back on the key for rows that a VACUUM FULL or the like has moved.
func (s *settlement) relocate() {
	clear(s.located)
	if s.touched < len(s.same) {
		s.find(true)
	}
}

func (s *settlement) retouch() {
	var rows []pgtype.TID
	for _, at := range s.located {
		rows = append(rows, at.address)
	}
	s.touch(rows)
}

func (s *settlement) close() {
	s.result.Unchanged += s.touched
	s.bucket.Change.Tries += int64(s.touched)
	s.bucket.Change.RecheckChecked += int64(s.touched)
	s.bucket.Save()
	if s.last {
		s.tx.Queue(endLease, s.bucket.ID, s.batch.id)
	}
}

// settle decides what one answer does to its row, and counts it.
func (s *settlement) settle(w *writes, r *row, at location, answer *api.Answer) {
	address := at.address
	if answer.Hash == 0 && answer.Failure == nil {
		w.released = append(w.released, address)
		s.result.Released++
		return
	}
	counts := &s.bucket.Change
	counts.Tries++
	if at.forgotten {
		counts = new(bucket.Counts) // It stays counted as forgotten, whatever the answer.
	}
	if r.waited() {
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
		w.fail(address, answer.Failure, retryAt)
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
	case r.Hash == answer.Hash, r.Hash == history.Unconfirmed && s.confirm(w, r, answer):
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
	w.answer(address, number, answer.Hash, s.bucket.Cadence(answer.Status))
}

// retryAt returns null for a code that goes to ERROR. There is no jitter: codes that
// failed together come back together, as one request.
func (s *settlement) retryAt(r *row, failure *api.Failure) pgtype.Timestamptz {
	opts := s.batch.queue.opts
	if failure.Permanent || failure.Final || int(r.attempts)+1 >= opts.Attempts {
		return pgtype.Timestamptz{}
	}
	wait := opts.Backoff
	for range r.attempts {
		wait = min(2*wait, max(longestRetryWait, opts.Backoff))
	}
	return pgtype.Timestamptz{Time: s.tx.Now.Add(wait), Valid: true}
}
