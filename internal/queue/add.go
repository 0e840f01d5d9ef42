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
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	findCodes           = sql.Query("find_codes")
	insertCodes         = sql.Query("insert_codes")
	insertFirstVersions = sql.Query("insert_first_versions")
	restoreCodes        = sql.Query("restore_codes")
	restoreQueuedCode   = sql.Query("restore_queued_code")
	raisePriority       = sql.Query("raise_priority")
)

// maxRefBytes is small because every code of a list keeps its own copy of the ref.
const maxRefBytes = 500

// ValidateRef checks a value for AddOptions.Ref. The caller puts the name of the flag or field before the error's text.
func ValidateRef(ref string) error {
	if len(ref) > maxRefBytes || !utf8.ValidString(ref) || strings.ContainsRune(ref, 0) {
		return fmt.Errorf("must be UTF-8 text of at most %d bytes", maxRefBytes)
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
	// Move gives it the known codes too.
	Move bool
	// OnlyNew leaves the known codes as they are, the forgotten ones too.
	OnlyNew bool

	Priority uint8
	At       time.Time // zero, or any time before 1970, for now
	Ref      string    // the caller's own text, kept with each new code

	checkOnly bool // a new code gets one answer, and is then a forgotten code
}

// AddResult counts what Add did. Each code given is either added or known.
type AddResult struct {
	Added int `json:"added"`
	Known int `json:"known"`
	// Restored counts the known codes that had been forgotten.
	Restored int `json:"restored"`
	// Moved counts the known codes that were another account's.
	Moved int `json:"moved,omitempty"`
}

// Add adds another result to r.
func (r *AddResult) Add(other AddResult) {
	r.Added += other.Added
	r.Known += other.Known
	r.Restored += other.Restored
	r.Moved += other.Moved
}

// Add queues codes for their first check. They must be identities, as cis.Parser returns them.
// A forgotten code is restored. One that still waits gets the higher priority and the earlier time.
func Add(ctx context.Context, pool *pgxpool.Pool, codes []string, opts AddOptions) (AddResult, error) {
	return AddEach(ctx, pool, nil, codes, func(string) AddOptions { return opts })
}

// AddEach is Add with separate options for each code. It changes a known code only if its account is within the set.
func AddEach(
	ctx context.Context, pool *pgxpool.Pool, within roster.Set, codes []string, optionsOf func(code string) AddOptions,
) (AddResult, error) {
	var (
		mu    sync.Mutex
		total = AddResult{Known: len(codes)}
	)
	err := changeByBucket(ctx, pool, codes, findCodes, func(tx *postgres.Tx, b *bucketCodes) {
		result := b.add(tx, within, optionsOf)
		mu.Lock()
		defer mu.Unlock()
		total.Add(result)
	})
	if err != nil {
		return AddResult{}, fmt.Errorf("add codes: %w", err)
	}
	if err := postgres.Notify(ctx, pool, postgres.Work); err != nil {
		return AddResult{}, fmt.Errorf("add codes: %w", err)
	}
	total.Known -= total.Added
	return total, nil
}

// AddIn is AddEach in the caller's transaction, which must hold no bucket yet. It returns how many codes it added or restored.
func AddIn(ctx context.Context, tx *postgres.Tx, codes []string, optionsOf func(code string) AddOptions) (n int, err error) {
	var ids []int16
	inBucket := cis.ByBucket(codes)
	for id := range int16(cis.Buckets) {
		if len(inBucket[id]) > 0 {
			ids = append(ids, id)
		}
	}
	err = changeBuckets(ctx, tx, ids, &inBucket, findCodes, func(tx *postgres.Tx, b *bucketCodes) {
		result := b.add(tx, nil, optionsOf)
		n += result.Added + result.Restored
	})
	if n > 0 {
		tx.Notify(postgres.Work)
	}
	return n, err
}

// add queues new codes, restores forgotten ones and moves those of other accounts. It leaves the result's Known at 0.
func (b *bucketCodes) add(tx *postgres.Tx, within roster.Set, given func(string) AddOptions) (result AddResult) {
	optionsOf := func(code string) AddOptions {
		opts := given(code)
		if opts.At.Unix() < 0 { // Other systems write "no date" as the year 1 or 1900, in their own zone.
			opts.At = tx.Now
		}
		return opts
	}
	result.Added = b.insertUnknown(tx, optionsOf)
	b.known = slices.DeleteFunc(b.known, func(k knownCode) bool { return !within.Has(k.Account) || given(k.CIS).OnlyNew })
	result.Restored = b.updateKnown(tx, optionsOf)
	result.Moved = b.moveKnown(tx, optionsOf) // This comes last, because it moves the rows.
	return result
}

// updateKnown restores forgotten codes and moves waiting ones forward. It returns how many it restored.
func (b *bucketCodes) updateKnown(tx *postgres.Tx, optionsOf func(string) AddOptions) (restored int) {
	restore := map[AddOptions][]pgtype.TID{}
	raise := map[AddOptions][]pgtype.TID{}
	for i := range b.known {
		k := &b.known[i]
		opts := optionsOf(k.CIS)
		switch {
		case k.Forgotten:
			if k.CheckOnly {
				tx.Queue(restoreQueuedCode, b.ID, k.ID)
			} else {
				restore[opts] = append(restore[opts], k.CTID)
			}
			restored++
			b.Review(k.CIS)
			b.Change(k.Account).Forgotten--
			k.Forgotten = false
			*k.stored().counter(b.Locked)++
		case k.waitsLongerThan(opts):
			raise[opts] = append(raise[opts], k.CTID)
		}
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
	known := make(map[string]bool, len(b.known))
	for _, k := range b.known {
		known[k.CIS] = true
	}
	unknown := map[AddOptions][]string{}
	for _, code := range b.codes {
		if !known[code] {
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
