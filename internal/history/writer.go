package history

import (
	"context"
	"iter"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"sverka/internal/code/packed"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	insertStates       = sql.Query("insert_states")
	insertPastVersions = sql.Query("insert_past_versions")
	completeState      = sql.Query("complete_state")
)

// VersionKey names one version of a code.
type VersionKey struct {
	Bucket         int16
	CodeID, Number int32
	CIS            string
}

// Writer collects the new history of one transaction, which must hold the locks of the
// versions' buckets. The zero value is ready to use.
type Writer struct {
	added     []newState
	past      []pastVersion
	completed []newState
}

type newState struct {
	VersionKey
	firstSeenAt time.Time
	status      string
	info        *packed.Info
}

// columns returns the values that hold the answer in the table states. All are null if there is no answer.
func (s *newState) columns(bases map[int32]packed.Answer) (whole pgtype.Text, baseID pgtype.Int4, diff pgtype.Text) {
	if s.info.IsPacked() {
		slots := s.info.Slots
		if diff.String, diff.Valid = slots.Diff(bases[slots.BaseID]); diff.Valid {
			return whole, pgtype.Int4{Int32: slots.BaseID, Valid: true}, diff
		}
	}
	json := s.info.JSON(s.CIS)
	return pgtype.Text{String: string(json), Valid: len(json) > 0}, baseID, diff
}

// storedValues returns what the views read in place of a packed answer. blocked is null for any other.
func (s *newState) storedValues() (expiresAt pgtype.Timestamptz, blocked pgtype.Bool) {
	if !s.info.IsPacked() {
		return expiresAt, blocked
	}
	return pgtype.Timestamptz{Time: s.info.ExpiresAt, Valid: !s.info.ExpiresAt.IsZero()}, pgtype.Bool{Bool: s.info.IsBlocked, Valid: true}
}

type pastVersion struct {
	VersionKey
	hash      int64
	updatedAt time.Time
}

// AddState stores the state of a code's new version. info is nil if only the status is known.
func (w *Writer) AddState(key VersionKey, firstSeenAt time.Time, status string, info *packed.Info) {
	w.added = append(w.added, newState{key, firstSeenAt, status, info})
}

// AddPastVersion stores a version that a later one has replaced. updatedAt is the time of the last check that saw its state.
func (w *Writer) AddPastVersion(key VersionKey, hash int64, updatedAt time.Time) {
	w.past = append(w.past, pastVersion{key, hash, updatedAt})
}

// CompleteState replaces a stored answer that is imported or outdated with a new one that confirms it.
func (w *Writer) CompleteState(key VersionKey, info *packed.Info) {
	w.completed = append(w.completed, newState{VersionKey: key, info: info})
}

// Write queues the statements for all that was collected. It may flush the transaction first.
func (w *Writer) Write(ctx context.Context, tx *postgres.Tx) error {
	bases, err := findBases(ctx, tx, w.added, w.completed)
	if err != nil {
		return err
	}
	for versions := range inRuns(w.past, func(v *pastVersion) int16 { return v.Bucket }) {
		queuePastVersions(tx, versions)
	}
	for states := range inRuns(w.added, func(s *newState) int16 { return s.Bucket }) {
		queueStates(tx, states, bases)
	}
	for _, s := range w.completed {
		whole, baseID, diff := s.columns(bases)
		expiresAt, blocked := s.storedValues()
		tx.Queue(completeState, pgx.StrictNamedArgs{
			"bucket": s.Bucket, "code_id": s.CodeID, "lifecycle_num": s.Number, "whole": whole, "base_id": baseID,
			"diff": diff, "expires_at": expiresAt, "blocked": blocked,
		})
	}
	return nil
}

// queuePastVersions and queueStates send an array per column, so that one statement inserts all the rows of a bucket.
func queuePastVersions(tx *postgres.Tx, versions []pastVersion) {
	var (
		codeIDs, numbers []int32
		hashes           []int64
		updatedAt        []time.Time
	)
	for _, v := range versions {
		codeIDs, numbers = append(codeIDs, v.CodeID), append(numbers, v.Number)
		hashes, updatedAt = append(hashes, v.hash), append(updatedAt, v.updatedAt)
	}
	tx.Queue(insertPastVersions, pgx.StrictNamedArgs{
		"bucket": versions[0].Bucket, "code_ids": codeIDs, "lifecycle_nums": numbers, "hashes": hashes,
		"updated_at": updatedAt,
	})
}

func queueStates(tx *postgres.Tx, states []newState, bases map[int32]packed.Answer) {
	var (
		n                = len(states)
		codeIDs, numbers = make([]int32, n), make([]int32, n)
		firstSeenAt      = make([]time.Time, n)
		statuses         = make([]string, n)
		wholes, diffs    = make(pgtype.FlatArray[pgtype.Text], n), make(pgtype.FlatArray[pgtype.Text], n)
		baseIDs          = make(pgtype.FlatArray[pgtype.Int4], n)
		expiresAt        = make(pgtype.FlatArray[pgtype.Timestamptz], n)
		blocked          = make(pgtype.FlatArray[pgtype.Bool], n)
	)
	for i, s := range states {
		codeIDs[i], numbers[i], firstSeenAt[i], statuses[i] = s.CodeID, s.Number, s.firstSeenAt, s.status
		wholes[i], baseIDs[i], diffs[i] = s.columns(bases)
		expiresAt[i], blocked[i] = s.storedValues()
	}
	tx.Queue(insertStates, pgx.StrictNamedArgs{
		"bucket": states[0].Bucket, "code_ids": codeIDs, "lifecycle_nums": numbers,
		"first_seen_at": firstSeenAt, "statuses": statuses, "wholes": wholes, "base_ids": baseIDs,
		"diffs": diffs, "expires_at": expiresAt, "blocked": blocked,
	})
}

// inRuns yields each run of items that are in one bucket.
func inRuns[T any](items []T, bucket func(*T) int16) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for start, end := 0, 1; start < len(items); end++ {
			if end < len(items) && bucket(&items[end]) == bucket(&items[start]) {
				continue
			}
			if !yield(items[start:end]) {
				return
			}
			start = end
		}
	}
}
