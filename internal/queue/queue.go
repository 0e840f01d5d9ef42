// Package queue puts codes on the schedule and takes them off it. Whatever it
// does can be repeated with no further effect.
package queue

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
)

// share is the part of a chunk that falls into one bucket.
type share struct {
	*bucket.Locked
	codes []string // sorted, each once
	known []knownCode
}

// knownCode is a code's current version.
type knownCode struct {
	CIS          string
	Address      pgtype.TID
	ID           int32
	LifecycleNum int32 // 0 before its first answer
	RecordStatus string
	Forgotten    bool
	CheckOnly    bool // it is forgotten, and queued for a check's answer
	Priority     pgtype.Int2
	ScheduledAt  pgtype.Timestamptz
	UpdatedAt    pgtype.Timestamptz // null for an imported state, which is no answer
}

// counter returns the one of counts that includes the code.
func (k knownCode) counter(counts *bucket.Counts) *int64 {
	return StoredCode{Forgotten: k.Forgotten, InError: k.RecordStatus == "ERROR", Processed: !k.ScheduledAt.Valid}.counter(counts)
}

// byBucket locks each bucket that the codes fall into, finds those of them that it
// knows with the given query, and lets change queue its writes. It calls change from
// several goroutines.
func byBucket(ctx context.Context, pool *pgxpool.Pool, codes []string, find string, change func(*postgres.Tx, *share)) error {
	inBucket := cis.ByBucket(codes)
	return bucket.Each(ctx, pool, &inBucket, bucket.TransactionSize, func(ctx context.Context, tx *postgres.Tx, ids []int16) error {
		shares := make([]share, len(ids))
		for i, id := range ids {
			slices.Sort(inBucket[id])
			shares[i] = share{Locked: bucket.Lock(tx, id), codes: slices.Compact(inBucket[id])}
			postgres.Collect(tx, &shares[i].known, find, id, shares[i].codes, history.Unconfirmed)
		}
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		for i := range shares {
			change(tx, &shares[i])
			shares[i].Save()
		}
		return nil
	})
}

// ChunkSize gives each bucket about a batch's worth of neighbouring rows.
const ChunkSize = 200_000

// Chunks passes what arrives on codes to take, a chunk at a time, until codes is
// closed. A slow source's codes wait a second at most.
func Chunks(ctx context.Context, codes <-chan string, take func([]string) error) error {
	var chunk []string
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for open := true; open; {
		var code string
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-tick.C:
		case code, open = <-codes:
			if open {
				if chunk = append(chunk, code); len(chunk) < ChunkSize {
					continue
				}
			}
		}
		if len(chunk) > 0 {
			if err := take(chunk); err != nil {
				return err
			}
			chunk = chunk[:0]
			tick.Reset(time.Second)
		}
	}
	return nil
}
