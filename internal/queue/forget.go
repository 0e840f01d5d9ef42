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
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/sql"
)

var forgetCodes = sql.Query("forget_codes")

// ForgetResult counts the codes that were not forgotten before.
type ForgetResult struct {
	Forgotten int
	// InStock were passed over: whatever is in a place must be checked, or a block would go unnoticed.
	InStock int
}

// Forget stops checking codes, and keeps their history. It returns how many it forgot, and passes over those in a place.
func Forget(ctx context.Context, pool *pgxpool.Pool, codes []string) (int, error) {
	result, err := forget(ctx, pool, codes, func(knownCode) bool { return true })
	return result.Forgotten, err
}

// ForgetFor is Forget for the texts of a user who may change only the codes of some accounts.
func ForgetFor(ctx context.Context, pool *pgxpool.Pool, within roster.Set, texts []string) (ForgetResult, error) {
	codes, err := known.SpellStored(ctx, pool, texts)
	if err != nil {
		return ForgetResult{}, err
	}
	return forget(ctx, pool, codes, func(k knownCode) bool { return within.Has(k.Account) })
}

// ForgetUnchanged is Forget for codes whose current versions still have the given numbers, and that are not queued.
func ForgetUnchanged(ctx context.Context, pool *pgxpool.Pool, versions map[string]int32) (int, error) {
	if len(versions) == 0 {
		return 0, nil
	}
	result, err := forget(ctx, pool, slices.Collect(maps.Keys(versions)), func(k knownCode) bool {
		return k.LifecycleNum == versions[k.CIS] && k.RecordStatus == "PROCESSED"
	})
	return result.Forgotten, err
}

// forget finds the places first. If a code is put in one meanwhile, its review restores it.
func forget(ctx context.Context, pool *pgxpool.Pool, codes []string, wanted func(knownCode) bool) (ForgetResult, error) {
	var positions map[string]*known.Position
	if err := postgres.Send(ctx, pool, func(tx *postgres.Tx) { positions = known.Locate(tx, codes) }); err != nil {
		return ForgetResult{}, fmt.Errorf("forget codes: %w", err)
	}
	var forgotten, inStock atomic.Int64
	err := changeByBucket(ctx, pool, codes, func(tx *postgres.Tx, b *bucketCodes) {
		b.known = slices.DeleteFunc(b.known, func(k knownCode) bool { return k.Forgotten || !wanted(k) })
		all := len(b.known)
		b.known = slices.DeleteFunc(b.known, func(k knownCode) bool { return positions[k.CIS] != nil })
		b.forgetKnown(tx)
		forgotten.Add(int64(len(b.known)))
		inStock.Add(int64(all - len(b.known)))
	})
	if err == nil {
		err = postgres.Notify(ctx, pool, postgres.Answers)
	}
	if err != nil {
		return ForgetResult{}, fmt.Errorf("forget codes: %w", err)
	}
	return ForgetResult{int(forgotten.Load()), int(inStock.Load())}, nil
}

// forgetKnown takes only codes that are not forgotten yet.
func (b *bucketCodes) forgetKnown(tx *postgres.Tx) {
	var rows []pgtype.TID
	for _, k := range b.known {
		rows = append(rows, k.CTID)
		b.LeaveBatch(k.ID)
		b.AddEvent(feed.NewEvent{Kind: feed.Forgotten, CIS: k.CIS, CodeID: k.ID, LifecycleNum: k.LifecycleNum})
		b.Review(k.CIS)
		b.Change(k.Account).Forgotten++
		*k.stored().counter(b.Locked)--
	}
	if len(rows) > 0 {
		tx.Queue(forgetCodes, b.ID, rows)
	}
}
