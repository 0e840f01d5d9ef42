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
	"sverka/internal/queue/lease"
	"sverka/sql"
)

var (
	readClaimed    = sql.Query("read_claimed")
	locateClaimed  = sql.Query("locate_claimed")
	touchVersions  = sql.Query("touch_versions")
	touchMoved     = sql.Query("touch_moved")
	answerVersions = sql.Query("answer_versions")
	failVersions   = sql.Query("fail_versions")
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
	endsLease bool // rows include the last that the batch holds in the bucket

	held        lease.Set                // the codes that are still in the batch
	located     map[int32]location       // by code id
	unconfirmed map[int32]history.Stored // by code id
	unchanged   []int32
	touched     int
	result      Result
}

// location is where a claimed row is now.
type location struct {
	ctid pgtype.TID
	// forgotten is true for a forgotten code that a check has queued. It is read under the
	// bucket's lock, because the code may have been added again after the claim.
	forgotten bool
	updatedAt pgtype.Timestamptz // null before the first answer
}

// needsOnlyTouch reports whether row i is a re-check that found no change.
func (bw *bucketWrite) needsOnlyTouch(i int) bool {
	r := &bw.rows[i]
	return !r.wasWaiting() && r.HashIsComplete() && bw.answers[i].Hash != 0 && bw.answers[i].Hash == r.Hash
}

// isReleased reports whether row i goes back to its lane as it is.
func (bw *bucketWrite) isReleased(i int) bool {
	return bw.answers[i].Hash == 0 && bw.answers[i].Failure == nil
}

// needsRead reports whether row i gets more than a touch.
func (bw *bucketWrite) needsRead(i int) bool {
	return !bw.needsOnlyTouch(i) && !bw.isReleased(i)
}

// read reads the lease, and the rows that need it where the claim found them.
func (bw *bucketWrite) read() {
	bw.held = bw.batch.leaseIn(bw.bucket.ID).Read(bw.tx)
	var rows []pgtype.TID
	for i := range bw.rows {
		if bw.needsRead(i) {
			rows = append(rows, bw.rows[i].ctid)
		}
	}
	bw.located = make(map[int32]location, len(rows))
	if len(rows) > 0 {
		bw.collectLocations(readClaimed, rows)
	}
	bw.readUnconfirmed()
}

// locateMoved looks by key for the rows that read did not find. They have moved since the claim, as after a VACUUM FULL.
func (bw *bucketWrite) locateMoved() {
	var ids []int32
	for i := range bw.rows {
		id := bw.rows[i].id
		if _, found := bw.located[id]; !found && bw.needsRead(i) && bw.held[id] {
			ids = append(ids, id)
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
	bw.tx.Each(columns, func() { bw.located[id] = at }, statement, bw.bucket.ID, rows)
}

// write queues the updates of all the rows that are still in the batch.
func (bw *bucketWrite) write() {
	var (
		w       rowUpdates
		toTouch []pgtype.TID
	)
	for i := range bw.rows {
		switch r := &bw.rows[i]; {
		case !bw.held[r.id]:
		case bw.isReleased(i):
			bw.result.Released++
		case bw.needsOnlyTouch(i):
			bw.unchanged = append(bw.unchanged, r.id)
			toTouch = append(toTouch, r.ctid)
		default:
			bw.applyAnswer(&w, r, bw.located[r.id], &bw.answers[i])
		}
	}
	w.write(bw.tx, bw.bucket.ID, bw.batch)
	if len(toTouch) > 0 {
		bw.tx.Count(&bw.touched, touchVersions, pgx.StrictNamedArgs{
			"bucket": bw.bucket.ID, "rows": toTouch, "code_ids": bw.unchanged, "claimed_at": bw.batch.claimedAt,
		})
	}
}

// save touches the rows by key if some have moved, updates the bucket's counters, and takes the codes out of the batch.
func (bw *bucketWrite) save() {
	if bw.touched < len(bw.unchanged) {
		bw.tx.Queue(touchMoved, bw.bucket.ID, bw.unchanged, bw.batch.claimedAt)
	}
	bw.result.Unchanged += len(bw.unchanged)
	counts := bw.bucket.Change(bw.batch.queue.account)
	counts.Tries += int64(len(bw.unchanged))
	counts.RecheckChecked += int64(len(bw.unchanged))
	if bw.endsLease {
		bw.batch.leaseIn(bw.bucket.ID).End(bw.tx)
	} else {
		for _, r := range bw.rows {
			if bw.held[r.id] {
				bw.bucket.LeaveBatch(r.id)
			}
		}
	}
	bw.bucket.Save()
}

// applyAnswer decides what one answer does to its row, and counts it.
func (bw *bucketWrite) applyAnswer(w *rowUpdates, r *row, at location, answer *api.Answer) {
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
		bw.history.AddState(r.version(number), bw.batch.claimedAt, answer.Status, answer.Info)
		noParent := answer.Info.IsPacked() && !answer.Info.HasParent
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
