package history

import (
	"context"
	"fmt"
	"iter"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/files"
	"sverka/internal/postgres"
	"sverka/sql"
)

var readSpellings = sql.Query("read_spellings")

// A Speller finds the spelling under which a box is stored. A label gives a box's SSCC with 00
// before it, and the registry knows the box in only one of the two spellings.
type Speller struct {
	Pool *pgxpool.Pool
	// KeepStored keeps a spelling that is stored, even if the registry knows only the other. It is for
	// undoing things: whoever forgets the wrong spelling must not lose the right one.
	KeepStored bool
}

// Respell replaces each box whose other spelling is the stored one. Boxes that are new stay as they are.
func (s Speller) Respell(ctx context.Context, codes []string) error {
	var both []string
	for _, code := range codes {
		if other := cis.OtherSpelling(code); other != "" {
			both = append(both, code, other)
		}
	}
	if len(both) == 0 {
		return nil
	}
	var code, status string
	statuses := map[string]string{}
	err := postgres.Send(ctx, s.Pool, func(tx *postgres.Tx) {
		tx.Each([]any{&code, &status}, func() { statuses[code] = status }, readSpellings, both)
	})
	if err != nil {
		return fmt.Errorf("look for boxes: %w", err)
	}
	isFound := func(code string) bool { return statuses[code] != "" && statuses[code] != field.NotFound }
	for i, own := range codes {
		other := cis.OtherSpelling(own)
		_, ownStored := statuses[own]
		status, otherStored := statuses[other]
		if !ownStored && otherStored && status != field.NotFound || !s.KeepStored && !isFound(own) && isFound(other) {
			codes[i] = other
		}
	}
	return nil
}

// Entries is Respell for the lines of a file. From a box on, it holds back a few thousand at a time.
func (s Speller) Entries(ctx context.Context, entries iter.Seq2[files.Entry, error]) iter.Seq2[files.Entry, error] {
	const maxHeld = 2000
	return func(yield func(files.Entry, error) bool) {
		var held []files.Entry
		for entry, err := range entries {
			if err != nil || len(held) == 0 && cis.SSCC(entry.Code.CIS) == "" {
				if !yield(entry, err) || err != nil {
					return
				}
			} else if held = append(held, entry); len(held) == maxHeld {
				if !s.yieldAll(ctx, held, yield) {
					return
				}
				held = held[:0]
			}
		}
		s.yieldAll(ctx, held, yield)
	}
}

func (s Speller) yieldAll(ctx context.Context, entries []files.Entry, yield func(files.Entry, error) bool) (more bool) {
	codes := make([]string, len(entries))
	for i, entry := range entries {
		codes[i] = entry.Code.CIS
	}
	if err := s.Respell(ctx, codes); err != nil {
		yield(files.Entry{}, err)
		return false
	}
	for i, entry := range entries {
		if entry.Code.CIS = codes[i]; !yield(entry, nil) {
			return false
		}
	}
	return true
}
