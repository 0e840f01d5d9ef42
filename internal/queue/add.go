package queue

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	findCodes           = sql.Query("find_codes")
	insertCodes         = sql.Query("insert_codes")
	insertFirstVersions = sql.Query("insert_first_versions")
	restoreCodes        = sql.Query("restore_codes")
	restoreQueuedCode   = sql.Query("restore_queued_code")
	hastenCodes         = sql.Query("hasten_codes")
)

// longestRef is in bytes. Every code of a list keeps its own copy.
const longestRef = 500

// ValidateRef returns what is wrong with a caller's note, to follow its name in a message.
func ValidateRef(ref string) error {
	if len(ref) > longestRef || !utf8.ValidString(ref) || strings.ContainsRune(ref, 0) {
		return fmt.Errorf("must be UTF-8 text of at most %d bytes", longestRef)
	}
	return nil
}

// ValidateTime returns what is wrong with the time of a first check, to follow its name in a message.
func ValidateTime(at time.Time) error {
	if at.UTC().Year() > 9999 {
		return errors.New("must be before the year 10000 in UTC")
	}
	return nil
}

// AddOptions say when and how soon added codes get their first check.
type AddOptions struct {
	Priority uint8
	At       time.Time // zero, or any time before 1970, for now
	Ref      string    // the caller's own note, kept with each new code
}

// AddResult counts what Add did. Each code given is either added or known.
type AddResult struct {
	Added int `json:"added"`
	Known int `json:"known"`
	// Restored are those of the known that had been forgotten.
	Restored int `json:"restored"`
}

// Add queues identities for their first check. A known code that was forgotten is
// brought back, and one that still waits gets the sooner of its terms and these.
func Add(ctx context.Context, pool *pgxpool.Pool, codes []string, terms AddOptions) (AddResult, error) {
	return AddEach(ctx, pool, codes, func(string) AddOptions { return terms })
}

// AddEach is Add for codes that have terms of their own.
func AddEach(ctx context.Context, pool *pgxpool.Pool, codes []string, termsOf func(code string) AddOptions) (AddResult, error) {
	var added, restored atomic.Int64
	err := byBucket(ctx, pool, codes, findCodes, func(tx *postgres.Tx, s *share) {
		termsOf := func(code string) AddOptions {
			terms := termsOf(code)
			if terms.At.Unix() < 0 { // Other systems write "no date" as the year 1 or 1900, in their own zone.
				terms.At = tx.Now
			}
			return terms
		}
		restored.Add(s.revisit(tx, termsOf))
		added.Add(s.insert(tx, termsOf))
	})
	if err == nil {
		err = postgres.Notify(ctx, pool, postgres.Work)
	}
	if err != nil {
		return AddResult{}, fmt.Errorf("add codes: %w", err)
	}
	return AddResult{Added: int(added.Load()), Known: len(codes) - int(added.Load()), Restored: int(restored.Load())}, nil
}

// revisit applies their terms to the known codes, and returns how many it restored.
func (s *share) revisit(tx *postgres.Tx, termsOf func(string) AddOptions) (restored int64) {
	restore, hasten := map[AddOptions][]pgtype.TID{}, map[AddOptions][]pgtype.TID{}
	for _, k := range s.known {
		switch terms := termsOf(k.CIS); {
		case k.Forgotten:
			if k.CheckOnly {
				tx.Queue(restoreQueuedCode, s.ID, k.ID)
			} else {
				restore[terms] = append(restore[terms], k.Address)
			}
			restored++
			s.Change.Forgotten--
			k.Forgotten = false
			*k.counter(&s.Change)++
		case k.RecordStatus == "NEW" && k.Priority.Int16 >= 0 && (k.Priority.Int16 < int16(terms.Priority) || k.ScheduledAt.Time.After(terms.At)):
			hasten[terms] = append(hasten[terms], k.Address)
		}
	}
	for terms, rows := range restore {
		tx.Queue(restoreCodes, s.ID, rows, int16(terms.Priority), terms.At)
	}
	for terms, rows := range hasten {
		tx.Queue(hastenCodes, s.ID, rows, int16(terms.Priority), terms.At)
	}
	return restored
}

// insert writes the codes that are not known, and returns their number.
func (s *share) insert(tx *postgres.Tx, termsOf func(string) AddOptions) (added int64) {
	known := make(map[string]bool, len(s.known))
	for _, k := range s.known {
		known[k.CIS] = true
	}
	fresh := map[AddOptions][]string{}
	for _, code := range s.codes {
		if !known[code] {
			terms := termsOf(code)
			fresh[terms] = append(fresh[terms], code)
			added++
		}
	}
	for terms, codes := range fresh {
		tx.Queue(insertCodes, s.ID, s.LastCodeID, codes, terms.Ref)
		tx.Queue(insertFirstVersions, s.ID, s.LastCodeID, codes, int16(terms.Priority), terms.At)
		s.LastCodeID += int32(len(codes))
	}
	s.Change.Waiting += added
	return added
}
