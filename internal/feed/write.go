package feed

import (
	"github.com/jackc/pgx/v5"

	"sverka/internal/postgres"
	"sverka/sql"
)

var insertEvents = sql.Query("insert_events")

// The kinds of event.
const (
	FirstSeen = "first_seen"
	Changed   = "changed"
	Forgotten = "forgotten"
)

// Kinds are all the kinds of event.
var Kinds = []string{FirstSeen, Changed, Forgotten}

// Writer collects the events that one transaction adds to one bucket's feed.
type Writer struct {
	kinds, codes           []string
	codeIDs, lifecycleNums []int32
}

// Add collects an event about one version of a code.
func (w *Writer) Add(kind, code string, codeID, lifecycleNum int32) {
	w.kinds = append(w.kinds, kind)
	w.codes = append(w.codes, code)
	w.codeIDs = append(w.codeIDs, codeID)
	w.lifecycleNums = append(w.lifecycleNums, lifecycleNum)
}

// Len returns the number of events collected.
func (w *Writer) Len() int { return len(w.kinds) }

// Write queues the insert of the events, numbered from lastSeq + 1. The transaction
// must hold the bucket's lock, and add Len to the bucket's last_seq.
func (w *Writer) Write(tx *postgres.Tx, bucket int16, lastSeq int64) {
	if w.Len() > 0 {
		tx.Queue(insertEvents, pgx.StrictNamedArgs{
			"bucket":         bucket,
			"last_seq":       lastSeq,
			"kinds":          w.kinds,
			"code_ids":       w.codeIDs,
			"lifecycle_nums": w.lifecycleNums,
			"codes":          w.codes,
		})
	}
}
