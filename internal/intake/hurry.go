package intake

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var hurryCodes = sql.Query("hurry_codes")

// Hurry puts identities ahead of all other work, wherever they are, and adds those that
// are unknown. It leaves alone a code with an answer from the given time on, and one that
// is already being asked about as urgent.
func Hurry(ctx context.Context, pool *pgxpool.Pool, codes []string, freshAfter time.Time, ref string) error {
	err := byBucket(ctx, pool, codes, lockCodes, func(tx *postgres.Tx, s *share) {
		var rows []pgtype.TID
		for _, k := range s.known {
			if k.UpdatedAt.Time.Before(freshAfter) && (k.RecordStatus != "PROCESSING" || k.Priority.Int16 != Urgent) {
				rows = append(rows, k.Address)
				*k.counter(&s.Change)--
				s.Change.Waiting++
			}
		}
		if len(rows) > 0 {
			tx.Queue(hurryCodes, s.ID, rows, tx.Now)
		}
		s.insert(tx, func(string) Terms { return Terms{Priority: Urgent, At: tx.Now, Ref: ref} })
	})
	if err == nil {
		err = postgres.Notify(ctx, pool, postgres.Work)
	}
	if err != nil {
		return fmt.Errorf("queue urgent codes: %w", err)
	}
	return nil
}
