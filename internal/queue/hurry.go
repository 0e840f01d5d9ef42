package queue

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var hurryCodes = sql.Query("hurry_codes")

// UrgentRequest is what a check wants of a code.
type UrgentRequest struct {
	// FreshAfter is the time of the oldest answer that will do.
	FreshAfter time.Time
	Ref        string
}

// EnqueueUrgent puts identities ahead of all other work, wherever they are, and adds those that
// are unknown. It leaves alone a code whose answer will do, and one that is already being
// asked about as urgent. A forgotten code gets its answer and stays forgotten.
func EnqueueUrgent(ctx context.Context, pool *pgxpool.Pool, needs map[string]UrgentRequest) error {
	err := byBucket(ctx, pool, slices.Collect(maps.Keys(needs)), lockCodes, func(tx *postgres.Tx, s *share) {
		var rows []pgtype.TID
		for _, k := range s.known {
			if k.UpdatedAt.Time.Before(needs[k.CIS].FreshAfter) && (k.RecordStatus != "PROCESSING" || k.Priority.Int16 != UrgentPriority) {
				rows = append(rows, k.Address)
				if !k.Forgotten {
					*k.counter(&s.Change)--
					s.Change.Waiting++
				}
			}
		}
		if len(rows) > 0 {
			tx.Queue(hurryCodes, s.ID, rows, tx.Now, UrgentPriority)
		}
		s.insert(tx, func(code string) AddOptions { return AddOptions{Priority: UrgentPriority, At: tx.Now, Ref: needs[code].Ref} })
	})
	if err == nil {
		err = postgres.Notify(ctx, pool, postgres.Work)
	}
	if err != nil {
		return fmt.Errorf("queue urgent codes: %w", err)
	}
	return nil
}
