// Package history reads what is known of codes: stored states, and one code's versions.
package history

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/cis"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readCode     = sql.Query("read_code")
	readVersions = sql.Query("read_versions")
)

// ErrUnknown means that the code was never added.
var ErrUnknown = errors.New("sverka does not have this code")

// Code is a code's place in the queues, and its history.
type Code struct {
	CIS          string    `json:"cis"`
	AddedAt      time.Time `json:"added_at"`
	Ref          string    `json:"ref,omitempty"`
	RecordStatus string    `json:"record_status"`
	Forgotten    bool      `json:"forgotten"`
	// ScheduledAt is when a code that waits may be checked.
	ScheduledAt *time.Time `json:"scheduled_at,omitempty"`
	// Attempts, Cause and Detail tell of the failures since the last answer.
	Attempts int    `json:"attempts,omitempty"`
	Cause    string `json:"cause,omitempty"`
	Detail   string `json:"detail,omitempty"`

	// State is that of the last of Versions, if there is one.
	*State
	// Versions are the states that it was seen in, the oldest first.
	Versions []Version `json:"versions"`
}

// Version is one state, and the checks between which it held.
type Version struct {
	LifecycleNum int       `json:"lifecycle_num"`
	IsCurrent    bool      `json:"is_current"`
	FirstSeenAt  time.Time `json:"first_seen_at"`
	UpdatedAt    time.Time `json:"updated_at"`
	State
	// Changed names the fields that differ from the version before.
	Changed []string        `json:"changed,omitempty"`
	Info    json.RawMessage `json:"info"`
}

// Read returns a code's history: all of it, or as it was known at a time that is not zero.
func Read(ctx context.Context, pool *pgxpool.Pool, code string, at time.Time) (Code, error) {
	c := Code{CIS: code, Versions: []Version{}}
	err := postgres.Snapshot(ctx, pool, func(tx *postgres.Tx) error {
		var (
			id   int32
			v    Version
			info []byte
		)
		tx.Scan([]any{&id, &c.AddedAt, &c.Ref, &c.RecordStatus, &c.Forgotten, &c.ScheduledAt, &c.Attempts, &c.Cause, &c.Detail},
			readCode, cis.Bucket(code), code)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		tx.Each([]any{&v.LifecycleNum, &v.IsCurrent, &v.FirstSeenAt, &v.UpdatedAt, &v.Status, &info}, func() {
			if v.Info = info; at.IsZero() || !v.FirstSeenAt.After(at) {
				c.Versions = append(c.Versions, v)
			}
		}, readVersions, cis.Bucket(code), id)
		return nil
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return c, ErrUnknown
	}
	slices.SortFunc(c.Versions, func(a, b Version) int { return a.LifecycleNum - b.LifecycleNum })
	for i := 0; err == nil && i < len(c.Versions); i++ {
		v := &c.Versions[i]
		var state *State
		if state, err = Parse(string(v.Status), v.Info); err != nil {
			break
		}
		if v.State = *state; i > 0 {
			v.Changed = state.Changed(c.State)
		}
		c.State = &v.State
	}
	if err != nil {
		return c, fmt.Errorf("read the code's history: %w", err)
	}
	return c, nil
}
