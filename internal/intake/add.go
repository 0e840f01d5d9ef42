package intake

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	findCodes           = sql.Query("find_codes")
	insertCodes         = sql.Query("insert_codes")
	insertFirstVersions = sql.Query("insert_first_versions")
	restoreCodes        = sql.Query("restore_codes")
	hastenCodes         = sql.Query("hasten_codes")
)

// LongestRef is in bytes. Every code of a list keeps its own copy.
const LongestRef = 500

// Terms say when and how soon added codes get their first check.
type Terms struct {
	Priority uint8
	At       time.Time // zero for now
	Ref      string    // the caller's own note, kept with each new code
}

// Added counts what Add did. Each code given is either added or known.
type Added struct {
	Added int `json:"added"`
	Known int `json:"known"`
	// Restored are those of the known that had been forgotten.
	Restored int `json:"restored"`
}

// Add queues identities for their first check. A known code that was forgotten is
// brought back, and one that still waits gets the sooner of its terms and these.
func Add(ctx context.Context, pool *pgxpool.Pool, codes []string, terms Terms) (Added, error) {
	var added, restored atomic.Int64
	err := byBucket(ctx, pool, codes, findCodes, func(tx *postgres.Tx, s *share) {
		terms := terms
		if terms.At.IsZero() {
			terms.At = tx.Now
		}
		restored.Add(s.revisit(tx, terms))
		added.Add(s.insert(tx, terms))
	})
	if err == nil {
		err = postgres.Notify(ctx, pool, postgres.Work)
	}
	if err != nil {
		return Added{}, fmt.Errorf("add codes: %w", err)
	}
	return Added{Added: int(added.Load()), Known: len(codes) - int(added.Load()), Restored: int(restored.Load())}, nil
}

// revisit applies the terms to the known codes, and returns how many it restored.
func (s *share) revisit(tx *postgres.Tx, terms Terms) int64 {
	var restore, hasten []pgtype.TID
	priority := int16(terms.Priority)
	for _, k := range s.known {
		switch {
		case k.Forgotten:
			restore = append(restore, k.Address)
			s.Change.Forgotten--
			*k.counter(&s.Change)++
		case k.RecordStatus == "NEW" && k.Priority.Int16 >= 0 && (k.Priority.Int16 < priority || k.ScheduledAt.Time.After(terms.At)):
			hasten = append(hasten, k.Address)
		}
	}
	if len(restore) > 0 {
		tx.Queue(restoreCodes, s.ID, restore, priority, terms.At)
	}
	if len(hasten) > 0 {
		tx.Queue(hastenCodes, s.ID, hasten, priority, terms.At)
	}
	return int64(len(restore))
}

// insert writes the codes that are not known, and returns their number.
func (s *share) insert(tx *postgres.Tx, terms Terms) int64 {
	known := make(map[string]bool, len(s.known))
	for _, k := range s.known {
		known[k.CIS] = true
	}
	fresh := slices.DeleteFunc(slices.Clone(s.codes), func(code string) bool { return known[code] })
	if len(fresh) == 0 {
		return 0
	}
	tx.Queue(insertCodes, s.ID, s.LastCodeID, fresh, terms.Ref)
	tx.Queue(insertFirstVersions, s.ID, s.LastCodeID, fresh, int16(terms.Priority), terms.At)
	s.LastCodeID += int32(len(fresh))
	s.Change.Waiting += int64(len(fresh))
	return int64(len(fresh))
}
