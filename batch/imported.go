package batch

import (
	"sverka/api"
	"sverka/internal/code/field"
	"sverka/internal/history"
	"sverka/sql"
)

var readImported = sql.Query("read_imported")

// readImported queues a read of the imported states. They have no hash to compare an answer with.
func (bw *bucketWrite) readImported() {
	var ids, numbers []int32
	for i := range bw.rows {
		if r := &bw.rows[i]; r.Hash == history.Unconfirmed && bw.answers[i].Hash != 0 {
			ids, numbers = append(ids, r.id), append(numbers, r.lifecycleNum)
		}
	}
	if len(ids) > 0 {
		var (
			id    int32
			state history.Stored
		)
		bw.imported = make(map[int32]history.Stored, len(ids))
		bw.tx.Each([]any{&id, &state.Status, &state.Info}, func() { bw.imported[id] = state }, readImported, bw.bucket.ID, ids, numbers)
	}
}

// confirmImported reports whether an answer agrees with every field that an imported state has. If so,
// the answer replaces that state. This is no change, so it updates the indexes and makes no event.
func (bw *bucketWrite) confirmImported(w *rowUpdates, r *row, answer *api.Answer) bool {
	imported, _ := bw.imported[r.id].Parse()
	answered, _ := field.Parse(answer.Status, answer.Info)
	if imported == nil || answered == nil || len(answered.Changed(imported)) > 0 {
		return false
	}
	w.history.CompleteState(r.id, r.lifecycleNum, string(answer.Info))
	bw.bucket.Reindex(r.id, 0)
	return true
}
