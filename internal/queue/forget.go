package queue

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/feed"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	lockCodes   = sql.Query("lock_codes")
	forgetCodes = sql.Query("forget_codes")
)

// Forget stops checking codes, and keeps their history. It returns how many were not forgotten before.
func Forget(ctx context.Context, pool *pgxpool.Pool, codes []string) (int, error) {
	return forget(ctx, pool, codes, func(knownCode) bool { return true })
}

// ForgetFor is Forget for a user who may change only the codes of some accounts. It finds a box in either spelling.
func ForgetFor(ctx context.Context, pool *pgxpool.Pool, within roster.Set, codes []string) (int, error) {
	if err := (history.Speller{Pool: pool, KeepStored: true}).Respell(ctx, codes); err != nil {
		return 0, err
	}
	return forget(ctx, pool, codes, func(k knownCode) bool { return within.Has(k.Account) })
}

// ForgetUnchanged is Forget for codes whose current versions still have the given numbers, and that are not queued.
func ForgetUnchanged(ctx context.Context, pool *pgxpool.Pool, versions map[string]int32) (int, error) {
	if len(versions) == 0 {
		return 0, nil
	}
	return forget(ctx, pool, slices.Collect(maps.Keys(versions)), func(k knownCode) bool {
		return k.LifecycleNum == versions[k.CIS] && k.RecordStatus == "PROCESSED"
	})
}

func forget(ctx context.Context, pool *pgxpool.Pool, codes []string, wanted func(knownCode) bool) (int, error) {
	var forgotten atomic.Int64
	err := changeByBucket(ctx, pool, codes, lockCodes, func(tx *postgres.Tx, b *bucketCodes) {
		var rows []pgtype.TID
		for _, k := range b.known {
			if !k.Forgotten && wanted(k) {
				rows = append(rows, k.CTID)
				b.AddEvent(feed.Forgotten, k.CIS, k.ID, k.LifecycleNum)
				b.Review(k.CIS)
				b.Change(k.Account).Forgotten++
				*k.stored().counter(b.Locked)--
			}
		}
		if len(rows) > 0 {
			tx.Queue(forgetCodes, b.ID, rows)
			forgotten.Add(int64(len(rows)))
		}
	})
	if err != nil {
		return 0, fmt.Errorf("forget codes: %w", err)
	}
	if err := postgres.Notify(ctx, pool, postgres.Answers); err != nil {
		return 0, fmt.Errorf("forget codes: %w", err)
	}
	return int(forgotten.Load()), nil
}
