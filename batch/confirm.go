package batch

import (
	"sverka/api"
	"sverka/internal/code/field"
	"sverka/internal/history"
	"sverka/sql"
)

var readUnconfirmed = sql.Query("read_unconfirmed")

// unconfirmed reports whether the row's hash cannot tell if an answer is a change. An imported state has
// no hash, and a hash from the first release covers only some fields. One answer gives the row a full hash.
func (r *row) unconfirmed() bool {
	return r.Hash == history.Unconfirmed || r.Hash != 0 && !r.fullHash
}

// readUnconfirmed queues a read of the states that answers must be compared with field by field.
func (bw *bucketWrite) readUnconfirmed() {
	var ids, numbers []int32
	for i := range bw.rows {
		if r := &bw.rows[i]; r.unconfirmed() && bw.answers[i].Hash != 0 {
			ids, numbers = append(ids, r.id), append(numbers, r.lifecycleNum)
		}
	}
	if len(ids) > 0 {
		var (
			id    int32
			state history.Stored
		)
		bw.unconfirmed = make(map[int32]history.Stored, len(ids))
		bw.tx.Each([]any{&id, &state.Status, &state.Info}, func() { bw.unconfirmed[id] = state }, readUnconfirmed, bw.bucket.ID, ids, numbers)
	}
}

// confirm reports whether an answer is no change from the row's state. If so, it completes an unconfirmed state.
func (bw *bucketWrite) confirm(r *row, answer *api.Answer) bool {
	switch {
	case !r.unconfirmed():
		return r.Hash == answer.Hash
	case r.Hash == history.Unconfirmed:
		return r.Hash == answer.Hash || bw.confirmImported(r, answer)
	}
	return bw.confirmPartlyHashed(r, answer)
}

// confirmImported reports whether an answer agrees with every field that an imported state has. If so,
// the answer replaces that state. This is no change, so it updates the indexes and makes no event.
func (bw *bucketWrite) confirmImported(r *row, answer *api.Answer) bool {
	imported, _ := bw.unconfirmed[r.id].Parse()
	answered, _ := field.Parse(answer.Status, answer.Info)
	if imported == nil || answered == nil {
		return false
	}
	if _, ok := answered.Confirms(imported); !ok {
		return false
	}
	bw.history.CompleteState(r.version(r.lifecycleNum), answer.Info)
	bw.bucket.Reindex(r.id, 0)
	return true
}

// confirmPartlyHashed reports whether an answer agrees with one that the first release stored.
// If so, the stored answer's outdated fields are corrected, with no event.
func (bw *bucketWrite) confirmPartlyHashed(r *row, answer *api.Answer) bool {
	stored, _ := bw.unconfirmed[r.id].Parse()
	answered, _ := field.Parse(answer.Status, answer.Info)
	switch {
	case stored == nil || answered == nil:
		return r.Hash == answer.Hash
	case r.Hash == answer.Hash && len(answer.Info) == 0:
		answered = stored.WithoutLaterFields() // That is all that an answer with this hash can hold.
	}
	outdated, ok := answered.Confirms(stored)
	if len(outdated) > 0 {
		bw.history.CorrectFields(r.version(r.lifecycleNum), outdated, answer.Info)
	}
	return ok
}
