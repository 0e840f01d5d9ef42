// Package check gives a verdict on each of a list of codes, from a fresh answer of the registry.
//
// A check is a list of lines, stored in pages, and a time, FreshAfter. A line whose stored answer is
// fresh gets its verdict at once. The node that runs the check queues the other codes as urgent, and
// writes each verdict when the code's answer arrives.
// The workers know nothing of checks, and any node can continue a check after its node has stopped.
//
// Package delivery sums up a document's lines of goods, and package receipt matches scans against a check.
package check

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/known"
	"sverka/internal/leader"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/internal/wait"
	"sverka/sql"
)

var (
	readCheck  = sql.Query("read_check")
	listChecks = sql.Query("list_checks")
)

const (
	// pageSize is the maximum number of lines on a stored page.
	pageSize = 1000
	// pollInterval is how often a waiter reads the database if no notification comes.
	pollInterval = time.Second
)

// ErrRunning means that a check has no final result yet.
var ErrRunning = message.New("still_running", "the check is still running: wait for it with GET /v1/checks/{id}?wait=25s")

// ErrNoCheck means that no check has the id.
var ErrNoCheck = message.New("no_check", "there is no such check, or it is older than check.retention")

// Options tune a Checker.
type Options struct {
	// Timeout is how long a check waits while none of its codes is answered.
	Timeout time.Duration
	// Policy is stored with each check, so every node that works on the check judges alike.
	Policy rules.Policy
	// Accounts are those in the settings, as roster.Roster takes them.
	Accounts []string
	// Companies are those accounts by name, or none unless each has a tax number.
	Companies map[string]leader.Company
	// Simulated marks every result as made up.
	Simulated bool
	Metrics   prometheus.Registerer
	Log       *slog.Logger
}

// Checker stores checks, runs them and reads them. It is safe for concurrent use.
type Checker struct {
	pool    *pgxpool.Pool
	hub     *postgres.Hub
	opts    Options
	metrics metrics

	submitted chan struct{} // tells the loop to claim checks now
	readSlots chan struct{} // limits the runners that read their codes at once
	batcher   *wait.Batcher[urgentCodes, struct{}]
	running   atomic.Int32
}

// New returns a checker. A check makes no progress until some node calls Run.
func New(pool *pgxpool.Pool, hub *postgres.Hub, opts Options) *Checker {
	opts.Log = cmp.Or(opts.Log, slog.Default())
	c := &Checker{pool: pool, hub: hub, opts: opts, batcher: newEnqueueBatcher(pool), submitted: make(chan struct{}, 1), readSlots: make(chan struct{}, maxReaders)}
	c.metrics = newMetrics(opts.Metrics, &c.running)
	return c
}

// Check is a copy of a stored check's row. Read the check again to see later progress.
type Check struct {
	ID         string        `json:"id"`
	State      string        `json:"state" enum:"running,done"`
	Account    string        `json:"account,omitempty" doc:"The account that gets its new codes. It is left out while the default account is the only one"`
	Name       string        `json:"name,omitempty" doc:"Of the file"`
	Ref        string        `json:"ref,omitempty"`
	Owner      string        `json:"owner,omitempty" doc:"The expected owners, with commas between them"`
	NoTrack    bool          `json:"no_track,omitempty"`
	OpenBoxes  bool          `json:"open_boxes,omitempty"`
	CreatedAt  time.Time     `json:"created_at"`
	FreshAfter time.Time     `json:"fresh_after" doc:"No older answer is used"`
	EndedAt    *time.Time    `json:"ended_at"`
	Lines      int           `json:"lines" doc:"While the check runs, the codes inside boxes count too"`
	Counts     rules.Counts  `json:"counts" doc:"Lines by verdict, so far"`
	Judged     int           `json:"judged" doc:"Lines that have a verdict so far. A long check counts them by verdict only at the end"`
	Verdict    rules.Verdict `json:"verdict,omitempty" doc:"Once it is done, the worst verdict of its lines and its lines of goods. At least unknown if a document has no codes"`
	Delivery   bool          `json:"delivery,omitempty" doc:"It has lines of goods"`
	Outgoing   bool          `json:"outgoing,omitempty" doc:"We are the seller of all its goods. Known once it is done"`
	From       string        `json:"from,omitempty" doc:"The place that its goods are to be shipped from"`
	Simulated  bool          `json:"simulated,omitempty" doc:"The registry's answers were made up by the simulator"`
	Matched    *Matched      `json:"matched,omitempty" doc:"Once it has scans. The lines, counts and verdict then take them into account"`
	files.Notes

	account      string // as Account, but never empty
	pages, depth int
	policy       rules.Policy
	side         Side
	timeout      time.Duration
	scans        *int   // the number of rows in its log of scans; nil until scanning has begun
	parent       string // of a hidden check, the one that it serves
	refresh      string // the id of the refresh that is under way
	pagesOf      string // the check that holds its pages: itself, or its last refresh
	judgedAt     *time.Time
	acceptAfter  *time.Time // only of a refresh
	overlay      Overlay
	ownLines     *ownLines
}

// Close frees the lines that the check holds outside the database, if it has any.
func (c *Check) Close() {
	if c.ownLines != nil {
		c.ownLines.close()
	}
}

const running = "running"

// IsWithin reports whether the check is one of those accounts'.
func (c *Check) IsWithin(accounts roster.Set) bool { return accounts.Has(c.account) }

// AccountName returns the check's account, also if it is the only one.
func (c *Check) AccountName() string { return c.account }

// Done reports whether the check has ended. Until then, opening boxes may add lines, and verdicts may get worse.
func (c *Check) Done() bool { return c.EndedAt != nil }

// ShowAsRunning makes this copy of a finished check say that its result is not final.
func (c *Check) ShowAsRunning() {
	c.State = running
	c.Verdict = ""
	c.EndedAt = nil
}

// MaxAge returns the age of the oldest answer that the check may reuse.
func (c *Check) MaxAge() time.Duration { return c.CreatedAt.Sub(c.FreshAfter) }

func (c *Check) fresh() known.Fresh { return known.Fresh{After: c.FreshAfter, AskedAt: c.CreatedAt} }

func newID() string { return strings.ToLower(rand.Text()) }

var validID = regexp.MustCompile(`^[a-z2-7]{26}$`)

// progressTopic is the notification that a check has new verdicts. All checks share 64 topics,
// so few waiters wake for another check.
func progressTopic(id string) postgres.Topic {
	return postgres.Topic(fmt.Sprint("check ", cis.Bucket(id)%64))
}

func (c *Check) read(tx *postgres.Tx, id string) {
	var labels roster.Labels
	labels.Read(tx)
	columns := []any{
		&c.ID, &c.State, &c.Ref, &c.Owner, &c.CreatedAt, &c.FreshAfter, &c.EndedAt,
		&c.Lines, &c.Counts.OK, &c.Counts.Warn, &c.Counts.Unknown, &c.Counts.Bad,
		&c.Delivery, &c.NoTrack, &c.OpenBoxes, &c.Verdict, &c.pages, &c.depth, &c.policy, &c.policy.MinShelfLife, &c.timeout, &c.account,
		&c.Name, &c.Notes, &c.scans, &c.parent, &c.refresh, &c.pagesOf, &c.judgedAt, &c.acceptAfter, &c.side, &c.Outgoing,
		&c.Judged,
	}
	tx.Queue(readCheck, id).QueryRow(func(row pgx.Row) error {
		err := row.Scan(columns...)
		c.Account = labels.Of(c.account)
		c.From = c.side.From.Place
		return err
	})
}

// Newest returns the ids of the accounts' newest checks, the newest first.
func (c *Checker) Newest(ctx context.Context, accounts roster.Set, limit int) (ids []string, err error) {
	var id string
	err = postgres.Send(ctx, c.pool, func(tx *postgres.Tx) {
		tx.Each([]any{&id}, func() { ids = append(ids, id) }, listChecks, accounts, limit)
	})
	if err != nil {
		return nil, fmt.Errorf("list the checks: %w", err)
	}
	return ids, nil
}

// Read returns a check as it is stored, without what its scans change, or ErrNoCheck.
func (c *Checker) Read(ctx context.Context, id string) (*Check, error) {
	check := Check{Simulated: c.opts.Simulated}
	if !validID.MatchString(id) {
		return nil, ErrNoCheck
	}
	switch err := postgres.Send(ctx, c.pool, func(tx *postgres.Tx) { check.read(tx, id) }); {
	case errors.Is(err, pgx.ErrNoRows):
		return nil, ErrNoCheck
	case err != nil:
		return nil, fmt.Errorf("read the check: %w", err)
	}
	return &check, nil
}

// Wait returns the check once it is done. If waiting ends first, it returns the unfinished check and
// no error. ctx is for the reads of the database.
func (c *Checker) Wait(ctx, waiting context.Context, id string) (*Check, error) {
	for {
		waitForNotification := c.hub.Subscribe(progressTopic(id))
		check, err := c.Read(ctx, id)
		if err != nil || check.Done() || !waitForNotification(waiting, pollInterval) {
			return check, err
		}
	}
}
