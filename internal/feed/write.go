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

// A NewEvent is an event about one version of a code, before it is stored.
type NewEvent struct {
	Kind, CIS            string
	CodeID, LifecycleNum int32
	// NoParent spares the index of parents a look at the code's first state.
	NoParent bool
}

// Write queues the insert of a bucket's events, numbered from lastSeq + 1. The transaction
// must hold the bucket's lock, and add their number to the bucket's last_seq.
func Write(tx *postgres.Tx, bucket int16, lastSeq int64, events []NewEvent) {
	if len(events) == 0 {
		return
	}
	tx.Queue(insertEvents, pgx.StrictNamedArgs{
		"bucket":         bucket,
		"last_seq":       lastSeq,
		"kinds":          postgres.Column(events, func(e NewEvent) string { return e.Kind }),
		"code_ids":       postgres.Column(events, func(e NewEvent) int32 { return e.CodeID }),
		"lifecycle_nums": postgres.Column(events, func(e NewEvent) int32 { return e.LifecycleNum }),
		"codes":          postgres.Column(events, func(e NewEvent) string { return e.CIS }),
		"no_parent":      postgres.Column(events, func(e NewEvent) bool { return e.NoParent }),
	})
}
