package batch

import (
	"sverka/api"
	"sverka/internal/history"
	"sverka/sql"
)

var readUnconfirmed = sql.Query("read_unconfirmed")

// unconfirmed reports whether the row has a state, but no hash that can tell if an answer is a change:
// the state was imported, or more fields are tracked than at its last check. One answer ends that.
func (r *row) unconfirmed() bool { return r.Hash != 0 && !r.HashIsComplete() }

// readUnconfirmed queues a read of the states that answers must be compared with field by field.
func (bw *bucketWrite) readUnconfirmed() {
	var ids, numbers []int32
	for i := range bw.rows {
		r := &bw.rows[i]
		if r.unconfirmed() && bw.answers[i].Hash != 0 {
			ids = append(ids, r.id)
			numbers = append(numbers, r.lifecycleNum)
		}
	}
	if len(ids) == 0 {
		return
	}
	var (
		id    int32
		state history.Stored
	)
	bw.unconfirmed = make(map[int32]history.Stored, len(ids))
	keep := func() { bw.unconfirmed[id] = state }
	bw.tx.Each([]any{&id, &state.Status, &state.Info}, keep, readUnconfirmed, bw.bucket.ID, ids, numbers)
}

// confirm reports whether an answer is no change from the row's state. If it is none, but the stored answer
// was imported or has an outdated field, the new answer replaces it. That updates the indexes, and makes no event.
func (bw *bucketWrite) confirm(r *row, answer *api.Answer) bool {
	if !r.unconfirmed() {
		return r.Hash == answer.Hash
	}
	stored, _ := bw.unconfirmed[r.id].Parse()
	answered, _ := answer.Info.State(answer.Status)
	if stored == nil || answered == nil || answer.Info == nil {
		return !r.Differs(*answer) // There are no fields to compare.
	}
	if !answered.Confirms(stored, int(r.TrackedFields)) {
		return false
	}
	if stored.Imported() || stored.Hash() != answered.Hash() {
		bw.history.CompleteState(r.version(r.lifecycleNum), answer.Info)
		bw.bucket.Reindex(r.id, 0)
	}
	return true
}
