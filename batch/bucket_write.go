package batch

import (
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"sverka/api"
	"sverka/internal/feed"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/sql"
)

var (
	readClaimed     = sql.Query("read_claimed")
	locateClaimed   = sql.Query("locate_claimed")
	touchVersions   = sql.Query("touch_versions")
	answerVersions  = sql.Query("answer_versions")
	failVersions    = sql.Query("fail_versions")
	releaseVersions = sql.Query("release_versions")
)

// maxRetryWait limits the wait before a retry, which doubles each time. With a longer wait, a run would end before the retry.
const maxRetryWait = 10 * time.Minute

// bucketWrite is the part of a finish that concerns one bucket.
//
// Nearly all re-checks find nothing changed. Those rows are only "touched": they get a new
// updated_at, at the ctid that the claim returned. Every other row is read first.
type bucketWrite struct {
	batch     *Batch
	tx        *postgres.Tx
	bucket    *bucket.Locked
	history   *history.Writer // of the whole transaction
	rows      []row
	answers   []api.Answer
	allRows   bool // rows are all that the batch holds in the bucket
	endsLease bool // rows include the last that the batch holds in the bucket

	located       map[int32]location       // by code id, of rows that are still the batch's
	unconfirmed   map[int32]history.Stored // by code id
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
func (bw *bucketWrite) unchanged(i int) bool {
	r := &bw.rows[i]
	return bw.allRows && !r.wasWaiting() && r.HashIsComplete() && bw.answers[i].Hash != 0 && bw.answers[i].Hash == r.Hash
}

// readOthers reads the rows that need more than a touch, where the claim left them.
func (bw *bucketWrite) readOthers() {
	var rows []pgtype.TID
	for i := range bw.rows {
		if !bw.unchanged(i) {
			rows = append(rows, bw.rows[i].ctid)
		}
	}
	bw.located = make(map[int32]location, len(rows))
	if len(rows) > 0 {
		bw.collectLocations(readClaimed, rows)
	}
	bw.readUnconfirmed()
}

// locateOthers looks by key for the rows that readOthers did not find. They have moved, or left the batch.
func (bw *bucketWrite) locateOthers() { bw.locate(false) }

// locate queues a search by key for the rows that have not been found: either the unchanged ones, or all the others.
func (bw *bucketWrite) locate(unchanged bool) {
	var ids []int32
	for i := range bw.rows {
		_, found := bw.located[bw.rows[i].id]
		if !found && bw.unchanged(i) == unchanged {
			ids = append(ids, bw.rows[i].id)
		}
	}
	if len(ids) > 0 {
		bw.collectLocations(locateClaimed, ids)
	}
}

// collectLocations runs a statement that takes an array of ctids or of ids.
func (bw *bucketWrite) collectLocations(statement string, rows any) {
	var (
		id int32
		at location
	)
	columns := []any{&id, &at.ctid, &at.forgotten, &at.updatedAt}
	bw.tx.Each(columns, func() { bw.located[id] = at }, statement, bw.bucket.ID, bw.batch.id, rows)
}

// write queues the updates of all the rows.
func (bw *bucketWrite) write() {
	var w rowUpdates
	bw.unchangedRows = make([]pgtype.TID, 0, len(bw.rows))
	for i := range bw.rows {
		r := &bw.rows[i]
		if bw.unchanged(i) {
			bw.unchangedRows = append(bw.unchangedRows, r.ctid)
		} else if at, stillInBatch := bw.located[r.id]; stillInBatch {
			bw.applyAnswer(&w, r, at, &bw.answers[i])
		}
	}
	w.write(bw.tx, bw.bucket.ID, bw.batch)
	// This comes last: if rows have moved, an old ctid may now belong to another row of the batch.
	bw.touch(bw.unchangedRows)
}

func (bw *bucketWrite) touch(rows []pgtype.TID) {
	if len(rows) > 0 {
		bw.tx.Count(&bw.touched, touchVersions, pgx.StrictNamedArgs{
			"bucket": bw.bucket.ID, "batch_id": bw.batch.id, "rows": rows, "claimed_at": bw.batch.claimedAt,
		})
	}
}

// locateMoved and touchMoved handle unchanged rows that have moved since the claim, as after a VACUUM FULL.
func (bw *bucketWrite) locateMoved() {
	clear(bw.located)
	if bw.touched < len(bw.unchangedRows) {
		bw.locate(true)
	}
}

func (bw *bucketWrite) touchMoved() {
	var rows []pgtype.TID
	for _, at := range bw.located {
		rows = append(rows, at.ctid)
	}
	bw.touch(rows)
}

// save updates the bucket's counters, and ends the lease.
func (bw *bucketWrite) save() {
	bw.result.Unchanged += bw.touched
	counts := bw.bucket.Change(bw.batch.queue.account)
	counts.Tries += int64(bw.touched)
	counts.RecheckChecked += int64(bw.touched)
	bw.bucket.Save()
	if bw.endsLease {
		bw.tx.Queue(endLease, bw.bucket.ID, bw.batch.id)
	}
}

// applyAnswer decides what one answer does to its row, and counts it.
func (bw *bucketWrite) applyAnswer(w *rowUpdates, r *row, at location, answer *api.Answer) {
	if answer.Hash == 0 && answer.Failure == nil {
		w.released = append(w.released, at.ctid)
		bw.result.Released++
		return
	}
	bw.bucket.Review(r.CIS)
	counts := bw.bucket.Change(bw.batch.queue.account)
	counts.Tries++
	if at.forgotten {
		counts = new(bucket.Counts) // The code stays counted as forgotten, so the changes below are dropped.
	}
	if r.wasWaiting() {
		counts.Waiting--
	} else {
		counts.Processed--
	}
	var recheck int64 // 1 for a re-check and otherwise 0, to add to the counters of that lane
	if r.lane() == Recheck {
		recheck = 1
	}

	if answer.Failure != nil {
		retryAt := bw.retryAt(r, answer.Failure)
		w.fail(at.ctid, answer.Failure, retryAt)
		if retryAt.Valid {
			bw.result.Retried++
			counts.Waiting++
		} else {
			bw.result.Failed++
			counts.Errors++
			counts.RecheckFailed += recheck
		}
		return
	}

	counts.Processed++
	counts.RecheckChecked += recheck
	number := r.lifecycleNum
	switch {
	case bw.confirm(r, answer):
		bw.result.Unchanged++
	case r.Hash == 0: // the code's first answer
		noParent := bw.history.AddState(r.version(number), bw.batch.claimedAt, answer.Status, answer.Info)
		bw.bucket.AddEvent(feed.NewEvent{Kind: feed.FirstSeen, CIS: r.CIS, CodeID: r.id, LifecycleNum: number, NoParent: noParent})
		bw.result.FirstSeen++
	default:
		bw.history.AddPastVersion(r.version(number), r.Hash, at.updatedAt.Time)
		number++
		bw.history.AddState(r.version(number), bw.batch.claimedAt, answer.Status, answer.Info)
		bw.bucket.AddEvent(feed.NewEvent{Kind: feed.Changed, CIS: r.CIS, CodeID: r.id, LifecycleNum: number})
		bw.result.Changed++
		counts.RecheckChanged += recheck
	}
	w.answer(at.ctid, number, answer.Hash, bw.bucket.Cadence(answer.Status))
}

// retryAt returns null for a code that goes to ERROR. There is no jitter, so codes that
// failed together are retried together, in one request.
func (bw *bucketWrite) retryAt(r *row, failure *api.Failure) pgtype.Timestamptz {
	opts := bw.batch.queue.opts
	if failure.Permanent || failure.Final || int(r.attempts)+1 >= opts.Attempts {
		return pgtype.Timestamptz{}
	}
	wait := opts.Backoff
	for range r.attempts {
		wait = min(2*wait, max(maxRetryWait, opts.Backoff))
	}
	return pgtype.Timestamptz{Time: bw.tx.Now.Add(wait), Valid: true}
}
