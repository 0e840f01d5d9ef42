// Package history reads what is known of codes: stored states, and one code's versions.
package history

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/config/calendar"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readCode     = sql.Query("read_code")
	readVersions = sql.Query("read_versions")
	readState    = sql.Query("read_state")
)

// ErrUnknown means that the code was never added.
var ErrUnknown = errors.New("sverka does not have this code")

// Code is a code's place in the queues, and its last state. EachVersion gives its history.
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

	// State is that of the last version, if there is one, and Info is the answer that it came from.
	*State
	Info json.RawMessage `json:"-"`

	pool *pgxpool.Pool
	id   int32
	// versions have no states. A pallet's may be many, and take megabytes each.
	versions []Version
}

// Version is one state, and the checks between which it held.
type Version struct {
	LifecycleNum int       `json:"lifecycle_num"`
	IsCurrent    bool      `json:"is_current"`
	FirstSeenAt  time.Time `json:"first_seen_at"`
	UpdatedAt    time.Time `json:"updated_at"`
	State
	// Changed names the fields that differ from the version before.
	Changed []string        `json:"changed,omitempty" nullable:"false"`
	Info    json.RawMessage `json:"info"`
}

// Read returns a code as it is, or as it was known at a time that is not zero.
func Read(ctx context.Context, pool *pgxpool.Pool, code string, at time.Time) (Code, error) {
	c := Code{CIS: code, pool: pool}
	err := postgres.Snapshot(ctx, pool, func(tx *postgres.Tx) error {
		tx.Scan([]any{&c.id, &c.AddedAt, &c.Ref, &c.RecordStatus, &c.Forgotten, &c.ScheduledAt, &c.Attempts, &c.Cause, &c.Detail},
			readCode, cis.Bucket(code), code)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		var v Version
		tx.Each([]any{&v.LifecycleNum, &v.IsCurrent, &v.FirstSeenAt, &v.UpdatedAt}, func() {
			if at.IsZero() || !v.FirstSeenAt.After(at) {
				v.FirstSeenAt, v.UpdatedAt = calendar.Clamp(v.FirstSeenAt), calendar.Clamp(v.UpdatedAt)
				c.versions = append(c.versions, v)
			}
		}, readVersions, cis.Bucket(code), c.id)
		return nil
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return c, ErrUnknown
	} else if err != nil {
		return c, fmt.Errorf("read the code's history: %w", err)
	}
	if c.AddedAt = calendar.Clamp(c.AddedAt); c.ScheduledAt != nil {
		c.ScheduledAt = new(calendar.Clamp(*c.ScheduledAt))
	}
	if len(c.versions) == 0 {
		return c, nil
	}
	slices.SortFunc(c.versions, func(a, b Version) int { return a.LifecycleNum - b.LifecycleNum })
	c.State, c.Info, err = c.readState(ctx, c.versions[len(c.versions)-1])
	return c, err
}

func (c Code) readState(ctx context.Context, v Version) (state *State, info []byte, err error) {
	var status string
	err = postgres.Send(ctx, c.pool, func(tx *postgres.Tx) {
		tx.Scan([]any{&status, &info}, readState, cis.Bucket(c.CIS), c.id, v.LifecycleNum)
	})
	if err == nil {
		state, err = Parse(status, info)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("read version %d of the code: %w", v.LifecycleNum, err)
	}
	return state, info, nil
}

// EachVersion visits the code's versions, the oldest first, and reads them one at a time.
// It passes the state of the version before, which is nil for the first.
func (c Code) EachVersion(ctx context.Context, visit func(v Version, before *State) error) error {
	var before *State
	for _, v := range c.versions {
		state, info, err := c.readState(ctx, v)
		if err != nil {
			return err
		}
		if v.State, v.Info = *state, info; before != nil {
			v.Changed = state.Changed(before)
		}
		if err := visit(v, before); err != nil {
			return err
		}
		before = state
	}
	return nil
}

// Document is the form of the JSON that WriteJSON writes.
type Document struct {
	Code
	Versions []Version `json:"versions" nullable:"false" doc:"The oldest first"`
}

// WriteJSON writes the code with all its versions as one line.
func (c Code) WriteJSON(ctx context.Context, w io.Writer) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // Serials hold <, > and &.
	if err := encoder.Encode(Document{c, []Version{}}); err != nil {
		return err
	}
	const end = "]}\n" // The versions are the last field, and go before this.
	text.Truncate(text.Len() - len(end))
	err := c.EachVersion(ctx, func(v Version, before *State) error {
		if before != nil {
			text.WriteByte(',')
		}
		if err := encoder.Encode(v); err != nil {
			return err
		}
		text.Truncate(text.Len() - len("\n"))
		_, err := text.WriteTo(w)
		return err
	})
	if err != nil {
		return err
	}
	text.WriteString(end)
	_, err = text.WriteTo(w)
	return err
}
