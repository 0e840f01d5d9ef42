// Package retention puts an end to growth: it forgets codes that have long been retired, and purges old history.
package retention

import (
	"context"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	findEndedVersions = sql.Query("find_ended_versions")
	findEventVersions = sql.Query("find_event_versions")
	findLongForgotten = sql.Query("find_long_forgotten")
)

// versionRange is the oldest versions of one code.
type versionRange struct{ CodeID, First, Last int32 }

func (r versionRange) len() int { return max(0, int(r.Last-r.First)+1) }

// bucketPlan is what a purge may delete in one bucket. Workers cannot make it wrong: a new event
// shows only versions that were current when the plan was made, or later ones.
type bucketPlan struct {
	versions []versionRange
	codes    []int32
	held     int // versions and codes that are old enough, but that an event still shows
}

// plan finds what a purge may delete in a bucket. Old events whose numbers are at most `read` count as deleted.
func (p *purge) plan(ctx context.Context, bucket int16, read int64) (plan bucketPlan, err error) {
	var (
		ended      []versionRange
		forgotten  []struct{ ID int32 }
		firstShown = map[int32]int32{} // by code id
	)
	err = postgres.Snapshot(ctx, p.pool, func(tx *postgres.Tx) error {
		var id, number int32
		postgres.Collect(tx, &ended, findEndedVersions, bucket, p.before)
		postgres.Collect(tx, &forgotten, findLongForgotten, bucket, p.before)
		tx.Each([]any{&id, &number}, func() { firstShown[id] = number }, findEventVersions, bucket, read, p.before)
		return nil
	})
	for _, r := range ended {
		oldEnough := r.len()
		if number, shown := firstShown[r.CodeID]; shown {
			r.Last = min(r.Last, number-1)
		}
		plan.held += oldEnough - r.len()
		if r.len() > 0 {
			plan.versions = append(plan.versions, r)
		}
	}
	for _, code := range forgotten {
		if _, shown := firstShown[code.ID]; shown {
			plan.held++
		} else {
			plan.codes = append(plan.codes, code.ID)
		}
	}
	return plan, err
}
