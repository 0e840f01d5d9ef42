package history

import (
	"time"

	"sverka/internal/code/field"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	insertStates       = sql.Query("insert_states")
	insertPastVersions = sql.Query("insert_past_versions")
	correctFields      = sql.Query("correct_fields")
	completeState      = sql.Query("complete_state")
)

// Writer collects one bucket's new history, and is the only writer of the tables states and
// past_versions. The caller must hold the bucket's lock. The zero value is ready to use.
type Writer struct {
	// Each table has an array per column, so that one statement inserts all its rows.
	states struct {
		codeIDs, numbers []int32
		firstSeenAt      []time.Time
		statuses, infos  []string
	}
	past struct {
		codeIDs, numbers []int32
		codes            []string
		hashes           []int64
		updatedAt        []time.Time
	}
	completed []completedState
	corrected []correctedState
}

type completedState struct {
	codeID, number int32
	info           string
}

type correctedState struct {
	completedState
	keys []string
}

// PastVersion is a version that is no longer its code's current one.
type PastVersion struct {
	CodeID, Number int32
	CIS            string
	Hash           int64
	// UpdatedAt is the time of the last check that saw the version's state.
	UpdatedAt time.Time
}

// AddState stores the state of a code's new version. info is the answer as JSON, or "" if there is none.
func (w *Writer) AddState(codeID, number int32, firstSeenAt time.Time, status, info string) {
	s := &w.states
	s.codeIDs, s.numbers, s.firstSeenAt = append(s.codeIDs, codeID), append(s.numbers, number), append(s.firstSeenAt, firstSeenAt)
	s.statuses, s.infos = append(s.statuses, status), append(s.infos, info)
}

// AddPastVersion stores a version that a later one has replaced.
func (w *Writer) AddPastVersion(v PastVersion) {
	p := &w.past
	p.codeIDs, p.numbers, p.codes = append(p.codeIDs, v.CodeID), append(p.numbers, v.Number), append(p.codes, v.CIS)
	p.hashes, p.updatedAt = append(p.hashes, v.Hash), append(p.updatedAt, v.UpdatedAt)
}

// CompleteState replaces an imported state with a whole answer that agrees with it.
func (w *Writer) CompleteState(codeID, number int32, info string) {
	w.completed = append(w.completed, completedState{codeID, number, info})
}

// CorrectFields gives some fields of a stored answer the values that they have in info, which may be "".
func (w *Writer) CorrectFields(codeID, number int32, fields []*field.Field, info string) {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.Key
	}
	w.corrected = append(w.corrected, correctedState{completedState{codeID, number, info}, keys})
}

// Write queues the statements for all that was collected.
func (w *Writer) Write(tx *postgres.Tx, bucket int16) {
	if p := w.past; len(p.codeIDs) > 0 {
		tx.Queue(insertPastVersions, bucket, p.codeIDs, p.numbers, p.codes, p.hashes, p.updatedAt)
	}
	if s := w.states; len(s.codeIDs) > 0 {
		tx.Queue(insertStates, bucket, s.codeIDs, s.numbers, s.firstSeenAt, s.statuses, s.infos)
	}
	for _, c := range w.completed {
		tx.Queue(completeState, bucket, c.codeID, c.number, c.info)
	}
	for _, c := range w.corrected {
		tx.Queue(correctFields, bucket, c.codeID, c.number, c.info, c.keys)
	}
}
