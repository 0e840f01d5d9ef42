// Package receipt matches the scans of arriving goods against a finished check, and keeps that check's
// verdicts up to date while it is in use.
//
// Each scan is answered from the newest stored answers about its own codes. Whoever reads the differences, or puts
// the goods in a place, has all codes compared with theirs. If any line is out of date, the check is refreshed.
package receipt

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/check"
	"sverka/internal/message"
	"sverka/internal/roster"
)

// A process keeps receipts in memory up to these limits.
const (
	maxReceipts     = 64
	maxReceiptLines = 2_000_000
)

// refreshWait is how long a reader waits for a refresh without having asked to wait. Most take less.
const refreshWait = 3 * time.Second

// ErrBoxesClosed refuses scans against a list whose boxes have no lines for their contents.
var ErrBoxesClosed = message.New("boxes_closed", "the check does not list the contents of its boxes: check the list again with open_boxes")

// A Desk takes scans, and reads checks together with their scans. It is safe for concurrent use.
type Desk struct {
	pool   *pgxpool.Pool
	checks *check.Checker

	mu   sync.Mutex
	kept []keptReceipt // the least recently used first
}

type keptReceipt struct {
	*receipt
	id    string
	lines int
}

// NewDesk returns a desk for the checker's checks.
func NewDesk(pool *pgxpool.Pool, checks *check.Checker) *Desk {
	return &Desk{pool: pool, checks: checks}
}

// receiptOf returns the receipt that is kept for a check, or a new one.
func (d *Desk) receiptOf(c *check.Check) *receipt {
	d.mu.Lock()
	defer d.mu.Unlock()
	wanted := keptReceipt{new(receipt), c.ID, c.Lines}
	if i := slices.IndexFunc(d.kept, func(k keptReceipt) bool { return k.id == c.ID }); i >= 0 {
		wanted.receipt = d.kept[i].receipt
		d.kept = slices.Delete(d.kept, i, i+1)
	}
	lines := wanted.lines
	for _, k := range d.kept {
		lines += k.lines
	}
	for len(d.kept) > 0 && (len(d.kept) >= maxReceipts || lines > maxReceiptLines) {
		lines -= d.kept[0].lines
		d.kept = slices.Delete(d.kept, 0, 1)
	}
	d.kept = append(d.kept, wanted)
	return wanted.receipt
}

// with calls use under the lock of the check's receipt, once that has caught up with the database.
func (d *Desk) with(ctx context.Context, id string, use func(r *receipt, stored *check.Check) error) error {
	stored, err := d.checks.Read(ctx, id)
	if err != nil {
		return err
	}
	if !stored.Done() {
		return check.ErrRunning
	}
	r := d.receiptOf(stored)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tally != nil && !stored.JudgedAt().Equal(r.check.JudgedAt()) {
		// The receipt may be the newer of the two, if a refresh has ended during the wait for the lock.
		if stored, err = d.checks.Read(ctx, id); err != nil {
			return err
		}
	}
	if err := r.catchUp(ctx, d.checks, stored); err != nil {
		return err
	}
	if r.closed {
		return ErrBoxesClosed
	}
	return use(r, stored)
}

// Read returns a check with its scans, as far as they are known. It compares no line with its code's record.
func (d *Desk) Read(ctx context.Context, id string) (*check.Check, error) {
	c, err := d.checks.Read(ctx, id)
	if err != nil {
		return nil, err
	}
	if _, isScanned := c.ScanRows(); !isScanned {
		return c, nil
	}
	err = d.with(ctx, id, func(r *receipt, _ *check.Check) error {
		c = r.result()
		return nil
	})
	return c, err
}

// List returns the accounts' newest checks as Read does, the newest first.
func (d *Desk) List(ctx context.Context, accounts roster.Set, limit int) (checks []*check.Check, err error) {
	ids, err := d.checks.Newest(ctx, accounts, limit)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		c, err := d.Read(ctx, id)
		if errors.Is(err, check.ErrNoCheck) {
			continue
		}
		if err != nil {
			return nil, err
		}
		checks = append(checks, c)
	}
	return checks, nil
}

// Wait returns a check once it is done. If it has scans, its result then rests on the newest answers.
// If waiting ends first, it returns the unfinished check and no error. ctx is for the reads of the database.
func (d *Desk) Wait(ctx, waiting context.Context, id string) (*check.Check, error) {
	c, err := d.checks.Wait(ctx, waiting, id)
	if err != nil {
		return nil, err
	}
	if _, isScanned := c.ScanRows(); !isScanned {
		return c, nil
	}
	err = d.whenSettled(ctx, waiting, id, (*receipt).allLinesSparingly, func(r *receipt) { c = r.result() })
	return c, err
}

// Receiving is Wait for the result of a check's scans. If there are none yet, all its codes are missing.
func (d *Desk) Receiving(ctx, waiting context.Context, id string) (result *Receiving, err error) {
	if _, err := d.checks.Wait(ctx, waiting, id); err != nil {
		return nil, err
	}
	err = d.whenSettled(ctx, waiting, id, (*receipt).allLinesSparingly, func(r *receipt) { result = r.receiving() })
	return result, err
}

// whenSettled compares the lines that pick returns with their records, and waits for whatever that
// starts. It calls use once the receipt is settled, or when waiting has ended.
func (d *Desk) whenSettled(ctx, waiting context.Context, id string, pick func(*receipt) []*line, use func(*receipt)) error {
	briefly, stop := context.WithTimeout(ctx, refreshWait)
	defer stop()
	for {
		awaited, limit, isUsed := "", waiting, false
		err := d.withCompared(ctx, id, pick, func(r *receipt, refresh string) error {
			askedAgain, err := d.askAgain(ctx, r.document, r.toAskAgain())
			if err != nil {
				return err
			}
			if r.needsRefresh {
				awaited = refresh
			}
			awaited = cmp.Or(awaited, askedAgain)
			if awaited != "" && waiting.Err() != nil {
				limit = briefly
			}
			awaited = cmp.Or(awaited, r.anyInquiry())
			isUsed = awaited == "" || limit.Err() != nil && askedAgain == ""
			if isUsed {
				use(r)
			}
			return nil
		})
		if err != nil || isUsed {
			return err
		}
		if _, err := d.checks.Wait(ctx, limit, awaited); err != nil && !errors.Is(err, check.ErrNoCheck) {
			return err
		}
	}
}
