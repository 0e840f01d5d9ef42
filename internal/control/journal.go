package control

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	insertJournalEntry = sql.Query("insert_journal_entry")
	readJournal        = sql.Query("read_journal")
)

// JournalEntry records who paused, resumed or accepted something, and why.
type JournalEntry struct {
	At     time.Time `json:"at"`
	By     string    `json:"by"`
	Action string    `json:"action"`
	Reason string    `json:"reason"`
}

// AddJournalEntry queues a new entry in the transaction.
func AddJournalEntry(tx *postgres.Tx, actor, action, reason string) {
	tx.Queue(insertJournalEntry, actor, action, reason)
}

// Journal returns the latest entries, the newest first.
func Journal(ctx context.Context, pool *pgxpool.Pool, limit int) ([]JournalEntry, error) {
	var entries []JournalEntry
	if err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { postgres.Collect(tx, &entries, readJournal, limit) }); err != nil {
		return nil, fmt.Errorf("read the journal: %w", err)
	}
	return entries, nil
}
