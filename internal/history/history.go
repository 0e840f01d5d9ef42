// Package history reads what is known of codes: stored states, and one code's versions.
package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/calendar"
	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	readCode     = sql.Query("read_code")
	readVersions = sql.Query("read_versions")
	readState    = sql.Query("read_state")
)

// ErrUnknown means that the code was never added.
var ErrUnknown = message.New("unknown_code", "sverka does not have this code")

// Code is a code's status in the queues, and its last state. EachVersion gives its history.
type Code struct {
	CIS          string    `json:"cis"`
	Account      string    `json:"account,omitempty"` // as roster.Labels gives it
	AddedAt      time.Time `json:"added_at"`
	Ref          string    `json:"ref,omitempty"`
	RecordStatus string    `json:"record_status"`
	Forgotten    bool      `json:"forgotten"`
	// ScheduledAt is when a code that waits may be checked.
	ScheduledAt *time.Time `json:"scheduled_at,omitempty"`
	// Attempts, Cause and Detail describe the failures since the last answer.
	Attempts int    `json:"attempts,omitempty"`
	Cause    string `json:"cause,omitempty"`
	Detail   string `json:"detail,omitempty"`

	// Position is that of now, whatever time the code is shown for.
	Position

	// Judge sets these.
	Verdict rules.Verdict  `json:"verdict,omitempty" doc:"On its last known state, whoever owns it. The contents of a box are not judged"`
	Reasons []rules.Reason `json:"reasons,omitempty" nullable:"false"`

	PurgedVersions int `json:"purged_versions,omitempty" doc:"The number of earlier versions that a purge has deleted"`

	// State is that of the last version, if there is one, and Info is the answer that it came from.
	State *field.State    `json:"-"`
	Info  json.RawMessage `json:"-"`

	pool *pgxpool.Pool
	id   int32
	// periods are the versions without their states, which for a pallet take megabytes each.
	periods []Period
}

// Version is one row of a code's history.
type Version struct {
	Period
	State *field.State `json:"-"`
	Details
}

// Period is a version's number, and the first and last checks that saw its state.
type Period struct {
	LifecycleNum int       `json:"lifecycle_num"`
	IsCurrent    bool      `json:"is_current"`
	FirstSeenAt  time.Time `json:"first_seen_at"`
	UpdatedAt    time.Time `json:"updated_at"`
}

// Details are what a version has besides its period and its state.
type Details struct {
	// Changed names the fields that differ from the version before.
	Changed []string `json:"changed,omitempty" nullable:"false"`
	// Info is the whole answer.
	Info json.RawMessage `json:"info"`
}

// Read returns a code as it is now or, if at is not zero, as it was known at that time.
// A code whose account is not within the set is unknown. A box is found in either spelling.
func Read(ctx context.Context, pool *pgxpool.Pool, within roster.Set, code string, at time.Time) (Code, error) {
	spelled := []string{code}
	if err := (Speller{Pool: pool}).Respell(ctx, spelled); err != nil {
		return Code{}, err
	}
	code = spelled[0]
	c, oldest := Code{CIS: code, pool: pool}, 0
	var positions map[string]Position
	err := postgres.Snapshot(ctx, pool, func(tx *postgres.Tx) error {
		var labels roster.Labels
		labels.Read(tx)
		tx.Scan([]any{&c.id, &c.AddedAt, &c.Ref, &c.RecordStatus, &c.Forgotten, &c.ScheduledAt, &c.Attempts, &c.Cause, &c.Detail, &c.Account},
			readCode, cis.Bucket(code), code)
		if err := tx.Flush(ctx); err != nil {
			return err
		} else if !within.Has(c.Account) {
			return pgx.ErrNoRows
		}
		c.Account = labels.Of(c.Account)
		positions = Locate(tx, spelled)
		var v Period
		tx.Each([]any{&v.LifecycleNum, &v.IsCurrent, &v.FirstSeenAt, &v.UpdatedAt}, func() {
			oldest = min(cmp.Or(oldest, v.LifecycleNum), v.LifecycleNum)
			if at.IsZero() || !v.FirstSeenAt.After(at) {
				v.FirstSeenAt, v.UpdatedAt = calendar.Clamp(v.FirstSeenAt), calendar.Clamp(v.UpdatedAt)
				c.periods = append(c.periods, v)
			}
		}, readVersions, cis.Bucket(code), c.id)
		return nil
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return Code{}, ErrUnknown
	} else if err != nil {
		return c, fmt.Errorf("read the code's history: %w", err)
	}
	c.Position = positions[code]
	if c.AddedAt = calendar.Clamp(c.AddedAt); c.ScheduledAt != nil {
		c.ScheduledAt = new(calendar.Clamp(*c.ScheduledAt))
	}
	if c.PurgedVersions = max(0, oldest-1); len(c.periods) == 0 {
		return c, nil
	}
	slices.SortFunc(c.periods, func(a, b Period) int { return a.LifecycleNum - b.LifecycleNum })
	c.State, c.Info, err = c.readState(ctx, c.periods[len(c.periods)-1])
	return c, err
}

// Judge gives the code the verdict of its last state at a time, or now if that is zero. With no state it gives none.
func (c *Code) Judge(policy rules.Policy, at time.Time) {
	if c.State != nil {
		reasons := rules.JudgeAlone(policy, c.CIS, c.State, cmp.Or(at, time.Now()))
		c.Verdict, c.Reasons = reasons.Verdict(), reasons.List()
	}
}

func (c Code) readState(ctx context.Context, v Period) (state *field.State, info []byte, err error) {
	var stored Stored
	err = postgres.Send(ctx, c.pool, func(tx *postgres.Tx) {
		tx.Scan([]any{&stored.Status, &stored.Info}, readState, pgx.StrictNamedArgs{
			"bucket": cis.Bucket(c.CIS), "code_id": c.id, "lifecycle_num": v.LifecycleNum, "cis": c.CIS,
		})
	})
	if err == nil {
		state, err = stored.Parse()
	}
	if err != nil {
		return nil, nil, fmt.Errorf("read version %d of the code: %w", v.LifecycleNum, err)
	}
	return state, stored.Info, nil
}

// EachVersion visits the code's versions, the oldest first, and reads them one at a time.
// It passes the state of the version before, which is nil for the first.
func (c Code) EachVersion(ctx context.Context, visit func(v Version, before *field.State) error) error {
	var before *field.State
	for _, period := range c.periods {
		state, info, err := c.readState(ctx, period)
		if err != nil {
			return err
		}
		v := Version{period, state, Details{Info: info}}
		if before != nil {
			v.Changed = state.Changed(before)
		}
		if err := visit(v, before); err != nil {
			return err
		}
		before = state
	}
	return nil
}
