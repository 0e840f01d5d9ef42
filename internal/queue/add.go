package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/config"
	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	insertCodes         = sql.Query("insert_codes")
	insertFirstVersions = sql.Query("insert_first_versions")
	restoreCodes        = sql.Query("restore_codes")
	restoreQueuedCodes  = sql.Query("restore_queued_codes")
	enqueueProcessed    = sql.Query("enqueue_processed")
	raisePriority       = sql.Query("raise_priority")
)

// maxRefBytes is small because every code of a list keeps its own copy of the ref.
const maxRefBytes = 500

// ValidateRef checks a value for AddOptions.Ref. The caller puts the name of the flag or field before the error's text.
func ValidateRef(ref string) error {
	if len(ref) > maxRefBytes || !utf8.ValidString(ref) || strings.ContainsRune(ref, 0) {
		return message.New("long_ref", "must be UTF-8 text of at most %d bytes", maxRefBytes)
	}
	return nil
}

// ValidateTime checks the time of a first check. The caller puts the name of the flag or field before the error's text.
func ValidateTime(at time.Time) error {
	if at.UTC().Year() > 9999 {
		return errors.New("must be before the year 10000 in UTC")
	}
	return nil
}

// AddOptions say when and how soon added codes get their first check.
type AddOptions struct {
	// Account gets the new codes. By default it is the default account.
	Account string
	// Move gives it the known codes too, but for those in another account's place.
	Move bool

	// Again has a known code checked once more, unless it waits already.
	Again bool

	Priority uint8
	At       time.Time // zero, or any time before 1970, for now
	Ref      string    // the caller's own text, kept with each new code

	checkOnly bool // a new code gets one answer, and is then a forgotten code
}

// AddResult counts what Add did. Each code given is added, known or denied.
type AddResult struct {
	Added int `json:"added"`
	Known int `json:"known"`
	// Restored counts the known codes that had been forgotten.
	Restored int `json:"restored"`
	// Moved counts the known codes that were another account's.
	Moved int `json:"moved,omitempty"`
	// InStock counts those that were not moved, because a code in a place has that place's account.
	InStock int `json:"in_stock,omitempty" doc:"Known codes that stay with another account, because they are in its place"`
}

// Add adds another result to r.
func (r *AddResult) Add(other AddResult) {
	r.Added += other.Added
	r.Known += other.Known
	r.Restored += other.Restored
	r.Moved += other.Moved
	r.InStock += other.InStock
}

// Add queues codes for their first check. They must be identities, as cis.Parser returns them.
// A forgotten code is restored. One that still waits gets the higher priority and the earlier time.
func Add(ctx context.Context, pool *pgxpool.Pool, codes []string, opts AddOptions) (AddResult, error) {
	return AddEach(ctx, pool, codes, func(string) AddOptions { return opts })
}

// AddEach is Add with separate options for each code.
func AddEach(ctx context.Context, pool *pgxpool.Pool, codes []string, optionsOf func(code string) AddOptions) (AddResult, error) {
	result, _, err := addAs(ctx, pool, known.Taker{Accounts: roster.Everyone}, codes, optionsOf)
	return result, err
}

// addAs is AddEach for a taker who may be limited. Such a one takes the codes of other accounts that it may, even
// without Move. The others are denied.
func addAs(
	ctx context.Context, pool *pgxpool.Pool, taker known.Taker, codes []string, optionsOf func(code string) AddOptions,
) (total AddResult, denied []string, err error) {
	total, others, err := AddOwn(ctx, pool, taker.Accounts, codes, optionsOf)
	if err != nil || len(others) == 0 {
		return total, nil, err
	}
	taken, denied, err := take(ctx, pool, taker, others, optionsOf)
	total.Add(taken)
	total.Known -= len(denied)
	return total, denied, err
}

// AddOwn is AddEach for the codes that keep their accounts. It returns the others, which it leaves as they are.
func AddOwn(
	ctx context.Context, pool *pgxpool.Pool, within roster.Set, codes []string, optionsOf func(code string) AddOptions,
) (total AddResult, others []string, err error) {
	total, others, err = addBut(ctx, pool, codes, optionsOf, func(k knownCode) bool {
		opts := optionsOf(k.CIS)
		return !within.Has(k.Account) || opts.Move && opts.Account != k.Account
	})
	total.Known = len(codes) - total.Added
	return total, others, err
}

// addBut adds the codes, but for the known ones that isLeft chooses. It leaves the result's Known at 0.
func addBut(
	ctx context.Context, pool *pgxpool.Pool, codes []string, optionsOf func(code string) AddOptions, isLeft func(knownCode) bool,
) (total AddResult, left []string, err error) {
	if len(codes) == 0 {
		return total, nil, nil
	}
	var mu sync.Mutex
	err = changeByBucket(ctx, pool, codes, func(tx *postgres.Tx, b *bucketCodes) {
		leftHere := b.leave(isLeft)
		result := b.add(tx, optionsOf)
		mu.Lock()
		defer mu.Unlock()
		total.Add(result)
		left = append(left, leftHere...)
	})
	if err == nil {
		err = postgres.Notify(ctx, pool, postgres.Work)
	}
	if err != nil {
		return AddResult{}, nil, fmt.Errorf("add codes: %w", err)
	}
	return total, left, nil
}

// leave takes some known codes out of the change, and returns them.
func (b *bucketCodes) leave(isLeft func(knownCode) bool) (left []string) {
	b.known = slices.DeleteFunc(b.known, func(k knownCode) bool {
		if !isLeft(k) {
			return false
		}
		left = append(left, k.CIS)
		return true
	})
	slices.Sort(left)
	b.codes = slices.DeleteFunc(slices.Clone(b.codes), func(code string) bool {
		_, found := slices.BinarySearch(left, code)
		return found
	})
	return left
}

// AddIn is AddEach in the caller's transaction, which must hold no bucket yet. It moves whatever it is told to.
// It returns how many codes it queued.
func AddIn(ctx context.Context, tx *postgres.Tx, codes []string, optionsOf func(code string) AddOptions) (n int, err error) {
	var ids []int16
	inBucket := cis.ByBucket(codes)
	for id := range int16(cis.Buckets) {
		if len(inBucket[id]) > 0 {
			ids = append(ids, id)
		}
	}
	err = changeBuckets(ctx, tx, ids, &inBucket, func(tx *postgres.Tx, b *bucketCodes) {
		result := b.add(tx, optionsOf)
		n += result.Added + result.Restored + b.requeued
	})
	if n > 0 {
		tx.Notify(postgres.Work)
	}
	return n, err
}

// add queues new codes, restores forgotten ones and moves those of other accounts. It leaves the result's Known at 0.
func (b *bucketCodes) add(tx *postgres.Tx, given func(string) AddOptions) (result AddResult) {
	optionsOf := func(code string) AddOptions {
		opts := given(code)
		if opts.At.Unix() < 0 { // Other systems write "no date" as the year 1 or 1900, in their own zone.
			opts.At = tx.Now
		}
		return opts
	}
	result.Added = b.insertUnknown(tx, optionsOf)
	result.Restored = b.updateKnown(tx, optionsOf)
	result.Moved = b.moveKnown(tx, optionsOf) // This comes last, because it moves the rows.
	return result
}

// updateKnown restores forgotten codes and moves waiting ones forward. It returns how many it restored.
func (b *bucketCodes) updateKnown(tx *postgres.Tx, optionsOf func(string) AddOptions) (restored int) {
	restore := map[AddOptions][]pgtype.TID{}
	var queuedByCheck []pgtype.TID
	raise := map[AddOptions][]pgtype.TID{}
	for i := range b.known {
		k := &b.known[i]
		opts := optionsOf(k.CIS)
		switch {
		case k.Forgotten:
			if k.CheckOnly {
				queuedByCheck = append(queuedByCheck, k.CTID)
			} else {
				restore[opts] = append(restore[opts], k.CTID)
			}
			restored++
			b.Review(k.CIS)
			b.Change(k.Account).Forgotten--
			k.Forgotten = false
			*k.stored().counter(b.Locked)++
		case opts.Again && k.stored().Processed && !k.stored().InError:
			tx.Queue(enqueueProcessed, b.ID, k.ID, tx.Now)
			b.LeaveBatch(k.ID)
			b.Change(k.Account).Processed--
			b.Change(k.Account).Waiting++
			b.requeued++
		case k.waitsLongerThan(opts):
			raise[opts] = append(raise[opts], k.CTID)
		}
	}
	if len(queuedByCheck) > 0 {
		tx.Queue(restoreQueuedCodes, b.ID, queuedByCheck)
	}
	for opts, rows := range restore {
		tx.Queue(restoreCodes, pgx.StrictNamedArgs{
			"bucket": b.ID, "rows": rows, "priority": int16(opts.Priority), "scheduled_at": opts.At,
		})
	}
	for opts, rows := range raise {
		tx.Queue(raisePriority, pgx.StrictNamedArgs{
			"bucket": b.ID, "rows": rows, "priority": int16(opts.Priority), "scheduled_at": opts.At,
		})
	}
	return restored
}

// waitsLongerThan reports whether the code waits in the new lane with a lower priority or a later time than opts give.
func (k knownCode) waitsLongerThan(opts AddOptions) bool {
	inNewLane := k.RecordStatus == "NEW" && k.Priority.Int16 != RetryPriority
	return inNewLane && (k.Priority.Int16 < int16(opts.Priority) || k.ScheduledAt.Time.After(opts.At))
}

// insertUnknown writes the codes that are not known, and returns their number.
func (b *bucketCodes) insertUnknown(tx *postgres.Tx, optionsOf func(string) AddOptions) (added int) {
	isKnown := make(map[string]bool, len(b.known))
	for _, k := range b.known {
		isKnown[k.CIS] = true
	}
	unknown := map[AddOptions][]string{}
	for _, code := range b.codes {
		if !isKnown[code] {
			opts := optionsOf(code)
			unknown[opts] = append(unknown[opts], code)
			added++
		}
	}
	for opts, codes := range unknown {
		account := cmp.Or(opts.Account, config.DefaultAccount)
		tx.Queue(insertCodes, pgx.StrictNamedArgs{
			"bucket": b.ID, "last_id": b.LastCodeID, "codes": codes, "ref": opts.Ref,
		})
		tx.Queue(insertFirstVersions, pgx.StrictNamedArgs{
			"bucket": b.ID, "last_id": b.LastCodeID, "codes": codes, "priority": int16(opts.Priority),
			"scheduled_at": opts.At, "check_only": opts.checkOnly, "account": account,
		})
		b.LastCodeID += int32(len(codes))
		if opts.checkOnly {
			b.Change(account).Forgotten += int64(len(codes))
		} else {
			b.Change(account).Waiting += int64(len(codes))
		}
	}
	return added
}
