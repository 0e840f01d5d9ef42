package importer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
)

// Comparison counts where the result differs from the source.
type Comparison struct {
	Read     int `json:"read"`
	Rejected int `json:"rejected"`
	// Codes = Same + Missing + Different.
	Codes     int `json:"codes"`
	Same      int `json:"same"`
	Missing   int `json:"missing"`
	Different int `json:"different"`
}

// Verify compares each code of the source with what is stored, and writes nothing. The
// observer receives each difference as a Rejection.
func (s *Source) Verify(ctx context.Context, pool *pgxpool.Pool, w Observer) (v Comparison, err error) {
	j := job{Observer: w}
	err = s.eachChunk(ctx, &j, func(ctx context.Context, c *chunk) error {
		return c.each(ctx, pool, func(ctx context.Context, tx *postgres.Tx, ids []int16) error {
			for _, id := range ids {
				inBucket := readStoredCodes(tx, id, c[id])
				if err := cmp.Or(tx.Flush(ctx), inBucket.err); err != nil {
					return err
				}
				j.mu.Lock()
				for _, code := range c[id] {
					v.compare(w, code, inBucket.codes[code.cis])
				}
				j.mu.Unlock()
			}
			return nil
		})
	})
	if err != nil {
		return v, fmt.Errorf("verify the import: %w", err)
	}
	v.Read = j.Read
	v.Rejected = j.Rejected
	v.Codes = j.Codes
	return v, nil
}

func (v *Comparison) compare(w Observer, c *code, known *stored) {
	if known == nil {
		v.Missing++
		w.Reject(Rejection{Code: c.cis, Cause: "sverka does not have the code"})
	} else if len(c.unordered) > 0 {
		v.Different++ // Its rows are already listed, with the cause.
	} else if difference := known.lacks(c.versions); difference != "" {
		v.Different++
		w.Reject(Rejection{Code: c.cis, Cause: difference})
	} else {
		v.Same++
	}
}

// lacks says which of the source's versions is not among the stored ones, in its order and with its times.
// Sverka's own answers may lie between and after them, and have times of their own.
func (s *stored) lacks(source []version) string {
	rest := s.kept()
	for i, v := range source {
		if s.purged() && v.firstSeen.Before(s.kept()[0].firstSeen) {
			continue
		}
		at := slices.IndexFunc(rest, func(ours version) bool {
			return ours.matches(v) && (!ours.Imported() || ours.spans(v, len(source) == 1))
		})
		if at < 0 {
			return fmt.Sprintf("sverka lacks the source's version %d, %s, or has it with other times", i+1, v.Status())
		}
		rest = rest[at+1:]
	}
	return ""
}

// spans reports whether a stored version covers the whole time of the source's. only says that the source has no other.
func (v version) spans(source version, only bool) bool {
	if source.best.future {
		return true // The import did not keep that time.
	}
	startsInTime := only || !v.firstSeen.After(source.firstSeen) // A code's only row may have been overwritten since it was made.
	return startsInTime && !v.updated.Before(source.updated)
}
