package batch

import (
	"sverka/api"
	"sverka/internal/code/field"
	"sverka/internal/history"
	"sverka/sql"
)

var readImported = sql.Query("read_imported")

// readImported queues a read of the imported states. They have no hash to compare an answer with.
func (s *bucketWrite) readImported() {
	var ids, numbers []int32
	for i := range s.rows {
		if r := &s.rows[i]; r.Hash == history.Unconfirmed && s.answers[i].Hash != 0 {
			ids, numbers = append(ids, r.id), append(numbers, r.lifecycleNum)
		}
	}
	if len(ids) > 0 {
		var (
			id    int32
			state history.Stored
		)
		s.imported = make(map[int32]history.Stored, len(ids))
		s.tx.Each([]any{&id, &state.Status, &state.Info}, func() { s.imported[id] = state }, readImported, s.bucket.ID, ids, numbers)
	}
}

// confirmImported reports whether an answer agrees with every field that an imported state has. If so,
// the answer replaces that state. This is no change, so it updates the indexes and makes no event.
func (s *bucketWrite) confirmImported(w *rowUpdates, r *row, answer *api.Answer) bool {
	imported, _ := s.imported[r.id].Parse()
	answered, _ := field.Parse(answer.Status, answer.Info)
	if imported == nil || answered == nil || len(answered.Changed(imported)) > 0 {
		return false
	}
	w.history.CompleteState(r.id, r.lifecycleNum, string(answer.Info))
	s.bucket.Reindex(r.id, 0)
	return true
}
