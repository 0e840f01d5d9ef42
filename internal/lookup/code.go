package lookup

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/calendar"
	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/history"
	"sverka/internal/known"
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

	Place        string     `json:"place,omitempty" doc:"With at, that of the time"`
	PlaceSince   *time.Time `json:"place_since,omitempty"`
	PlaceBox     string     `json:"place_box,omitempty" doc:"It is in the place because this box is. Absent with at"`
	PlaceAccount string     `json:"place_account,omitempty" doc:"With at, whose place it was, if the code has another account now"`

	// Before the first answer, the verdict is unknown.
	Judgement
	AgeSeconds *int `json:"age_seconds,omitempty" doc:"How old the answer is that the verdict rests on"`

	PurgedVersions int `json:"purged_versions,omitempty" doc:"The number of earlier versions that a purge has deleted"`

	Story []Step `json:"story" nullable:"false" doc:"Its states, moves and discrepancies, the oldest first"`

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

// Show returns a code as it is now or, if at is not zero, as it was known at that time.
// A code whose account is not within the set is unknown. The story leaves out what concerns other accounts.
func (j Judge) Show(ctx context.Context, pool *pgxpool.Pool, within roster.Set, text string, at time.Time) (Code, error) {
	var (
		c      = Code{pool: pool}
		record *known.Record
		now    time.Time
		story  = teller{within: within}
	)
	err := postgres.Snapshot(ctx, pool, func(tx *postgres.Tx) error {
		story.labels.Read(tx)
		query := queryOf([]string{text})
		query.Journals = true
		records, err := known.ReadIn(ctx, tx, query)
		if err != nil {
			return err
		}
		now = records.Now
		if record, _ = records.Within(within).Choose(text, time.Time{}); !record.Stored {
			return ErrUnknown
		}
		c.setRecord(record, story.labels)
		if story.past, err = readPast(ctx, tx, record); err != nil {
			return err
		}
		return c.readPeriods(ctx, tx, at)
	})
	if err != nil {
		return Code{}, err
	}
	if len(c.periods) > 0 {
		if c.State, c.Info, err = c.readState(ctx, c.periods[len(c.periods)-1]); err != nil {
			return Code{}, err
		}
	}
	c.Story = story.tell(c.periods, at)
	if !at.IsZero() {
		c.judgeAt(j, record, at)
		c.Discrepancies = story.discrepanciesAt(at)
		c.setStay(story.stayAt(at), story.labels)
		return c, nil
	}
	judgements, err := j.withContents(ctx, pool, within, []*known.Record{record}, now)
	if err != nil {
		return Code{}, err
	}
	c.Judgement = judgements[0]
	c.AgeSeconds = record.AgeSeconds(now)
	return c, nil
}

func (c *Code) setRecord(r *known.Record, labels roster.Labels) {
	c.CIS = r.CIS
	c.Account = labels.Of(r.Account)
	c.RecordStatus = r.Queue.Status
	c.Forgotten = r.Forgotten
	c.Attempts, c.Cause, c.Detail = r.Queue.Attempts, r.Queue.Cause, r.Queue.Detail
	if !r.Queue.ScheduledAt.IsZero() {
		c.ScheduledAt = new(calendar.Clamp(r.Queue.ScheduledAt))
	}
	if p := r.Position; p != nil {
		c.Place, c.PlaceSince, c.PlaceBox = p.Place, &p.Since, p.Box
	}
}

// setStay replaces the present place with that of a stay, which may be none. The journal does not say in which box the code lay.
func (c *Code) setStay(stay known.Stay, labels roster.Labels) {
	c.Place, c.PlaceSince, c.PlaceBox = stay.Place, nil, ""
	if stay.IsNone() {
		return
	}
	c.PlaceSince = &stay.Since
	if account := labels.Of(stay.Account); account != c.Account {
		c.PlaceAccount = account
	}
}

// readPeriods reads how the code was added, and the versions that had been seen by a time. The zero time means all.
func (c *Code) readPeriods(ctx context.Context, tx *postgres.Tx, at time.Time) error {
	bucket := cis.Bucket(c.CIS)
	tx.Scan([]any{&c.id, &c.AddedAt, &c.Ref}, readCode, bucket, c.CIS)
	if err := tx.Flush(ctx); err != nil {
		return fmt.Errorf("read the code: %w", err)
	}
	c.AddedAt = calendar.Clamp(c.AddedAt)
	var all []Period
	postgres.Collect(tx, &all, readVersions, bucket, c.id)
	if err := tx.Flush(ctx); err != nil {
		return fmt.Errorf("read the code's history: %w", err)
	}
	slices.SortFunc(all, func(a, b Period) int { return a.LifecycleNum - b.LifecycleNum })
	if len(all) > 0 {
		c.PurgedVersions = all[0].LifecycleNum - 1
	}
	for _, p := range all {
		if at.IsZero() || !p.FirstSeenAt.After(at) {
			p.FirstSeenAt, p.UpdatedAt = calendar.Clamp(p.FirstSeenAt), calendar.Clamp(p.UpdatedAt)
			c.periods = append(c.periods, p)
		}
	}
	return nil
}

// judgeAt judges the code's own state as it was known at a time. If a later check saw the same state, it was up to date then.
func (c *Code) judgeAt(j Judge, today *known.Record, at time.Time) {
	if c.State == nil {
		c.Judgement = j.alone(&known.Record{CIS: c.CIS}, 0, at)
		return
	}
	then := known.InState(c.CIS, c.State)
	then.CheckedAt = slices.MinFunc([]time.Time{c.periods[len(c.periods)-1].UpdatedAt, at}, time.Time.Compare)
	then.Imported = c.State.Imported()
	then.Queue.Cadence = today.Queue.Cadence
	c.Judgement = j.alone(then, 0, at)
	c.AgeSeconds = then.AgeSeconds(at)
}

func (c Code) readState(ctx context.Context, v Period) (state *field.State, info []byte, err error) {
	var stored history.Stored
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
