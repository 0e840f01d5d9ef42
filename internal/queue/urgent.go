package queue

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/sql"
)

var enqueueUrgent = sql.Query("enqueue_urgent")

// UrgentRequest is what a check wants of a code.
type UrgentRequest struct {
	// Fresh says which answer will do.
	Fresh known.Fresh
	// Account and Ref are for an unknown code. A known one keeps its own.
	Account, Ref string
	// NoTrack adds an unknown code as a forgotten one, so that it does not join the daily run.
	NoTrack bool
}

// record returns as much of the code's record as the rule of trust needs.
func (k knownCode) record() *known.Record {
	return &known.Record{
		Forgotten: k.Forgotten,
		Answer:    known.Answer{CheckedAt: k.UpdatedAt.Time},
		Queue:     known.Queue{Status: k.RecordStatus},
	}
}

// needsUrgency reports whether the code must be put ahead. One that is urgent already may have been
// given up, or wait for the retry of an earlier check.
func (k knownCode) needsUrgency(fresh known.Fresh, now time.Time) bool {
	if k.Priority.Int16 != UrgentPriority {
		return k.record().Doubt(fresh, now) != nil
	}
	isInLane := k.RecordStatus == "NEW" && (!k.Forgotten || k.CheckOnly)
	hasItsTurn := isInLane && (!k.ScheduledAt.Time.After(now) || fresh.HasTried(k.FailedAt.Time, now))
	return !hasItsTurn && k.RecordStatus != "PROCESSING"
}

// EnqueueUrgent puts codes ahead of all other work, whatever their state, and adds the unknown ones.
// It skips a code whose answer will do, and one that is urgent and due already.
// A forgotten code gets its answer and stays forgotten.
func EnqueueUrgent(ctx context.Context, pool *pgxpool.Pool, requests map[string]UrgentRequest) error {
	codes := slices.Collect(maps.Keys(requests))
	err := changeByBucket(ctx, pool, codes, func(tx *postgres.Tx, b *bucketCodes) {
		var rows []pgtype.TID
		for _, k := range b.known {
			if k.needsUrgency(requests[k.CIS].Fresh, tx.Now) {
				rows = append(rows, k.CTID)
				b.LeaveBatch(k.ID) // That batch may be waiting for a request slot behind many others.
				if !k.Forgotten {
					*k.stored().counter(b.Locked)--
					b.Change(k.Account).Waiting++
				}
			}
		}
		if len(rows) > 0 {
			tx.Queue(enqueueUrgent, pgx.StrictNamedArgs{
				"bucket": b.ID, "rows": rows, "now": tx.Now, "urgent_priority": UrgentPriority,
			})
		}
		b.insertUnknown(tx, func(code string) AddOptions {
			r := requests[code]
			return AddOptions{Account: r.Account, Priority: UrgentPriority, At: tx.Now, Ref: r.Ref, checkOnly: r.NoTrack}
		})
	})
	if err != nil {
		return fmt.Errorf("queue urgent codes: %w", err)
	}
	if err := postgres.Notify(ctx, pool, postgres.Work); err != nil {
		return fmt.Errorf("queue urgent codes: %w", err)
	}
	return nil
}
