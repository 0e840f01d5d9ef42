package index

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/sql"
)

var findEntries = sql.Query("find_entries")

// pageSize is the maximum number of hits in a Page.
const pageSize = 100

// Hit is a code that has the value now.
type Hit struct {
	CIS    string       `json:"cis"`
	Status history.Text `json:"status"`
}

// Page is some of a search's hits.
type Page struct {
	Hits []Hit
	// Next is where the next page starts, or 0 after the last.
	Next int64
	// Buckets is the number of buckets read: the value's own, and those of the codes found.
	Buckets int
}

// Find returns a page of the accounts' codes that have the value. The page starts at from, which is 0 for the
// first. Each hit is confirmed against the code's current version. So an index that is behind may miss
// a code, but never gives one that no longer has the value.
func (x Index) Find(ctx context.Context, accounts roster.Set, value string, from int64) (page Page, err error) {
	err = postgres.Snapshot(ctx, x.pool, func(tx *postgres.Tx) error {
		value, err := x.registrySpelling(ctx, tx, value)
		if err != nil {
			return err
		}
		page, err = x.readPage(ctx, tx, accounts, value, from)
		return err
	})
	if err != nil {
		return Page{}, fmt.Errorf("find by %s: %w", x.Name, err)
	}
	return page, nil
}

// readPage reads entries until the page is full of confirmed hits, or the value has no more entries.
func (x Index) readPage(ctx context.Context, tx *postgres.Tx, accounts roster.Set, value string, from int64) (Page, error) {
	page := Page{Hits: []Hit{}, Next: from}
	visited := map[int16]bool{entryKey{ValueHash: hashOf(value)}.bucket(): true}
	for len(page.Hits) < pageSize {
		room := pageSize - len(page.Hits)
		keys, err := x.readKeys(ctx, tx, value, page.Next, room+1) // One more shows whether any follow.
		if err != nil {
			return Page{}, err
		}
		isLast := len(keys) <= room
		keys = keys[:min(len(keys), room)]
		current, err := readCurrentStates(ctx, tx, keys)
		if err != nil {
			return Page{}, err
		}
		for _, k := range keys {
			c := current[k.Code]
			if c.state != nil && x.value(c.state) == value && accounts.Has(c.account) {
				page.Hits = append(page.Hits, Hit{c.cis, history.Text(c.state.Status())})
			}
			page.Next = k.Code
			visited[k.codeBucket()] = true
		}
		if isLast {
			page.Next = 0
			break
		}
	}
	page.Buckets = len(visited)
	return page, nil
}

// readKeys returns up to limit of a value's entries whose codes come after the given one.
func (x Index) readKeys(ctx context.Context, tx *postgres.Tx, value string, afterCode int64, limit int) ([]entryKey, error) {
	var keys []entryKey
	wanted := entryKey{ValueHash: hashOf(value)}
	postgres.Collect(tx, &keys, findEntries, pgx.StrictNamedArgs{
		"bucket":     wanted.bucket(),
		"index_id":   x.ID,
		"value_hash": wanted.ValueHash,
		"after_code": afterCode,
		"limit":      limit,
	})
	err := tx.Flush(ctx)
	return keys, err
}

// registrySpelling returns the value as the registry writes it. People give a box as it was
// scanned, with or without the 00 of its SSCC, and a GTIN as its bar code shows it.
func (x Index) registrySpelling(ctx context.Context, tx *postgres.Tx, value string) (string, error) {
	value = strings.TrimSpace(value)
	code, _ := cis.Parser{}.Parse(value)
	digits := strings.Trim(code.CIS, "0123456789") == ""
	var other string // the spelling to use if the index has no entry for value
	switch {
	case x.Name == field.GTIN.Name && len(value) < 14:
		other = strings.Repeat("0", 14-len(value)) + value
	case field.ByName(x.Name).Kind != field.Code || code.CIS == "":
		return value, nil
	case digits && len(code.CIS) == 18:
		value = code.CIS
		other = "00" + code.CIS
	case digits && len(code.CIS) == 20:
		value = code.CIS
		other = strings.TrimPrefix(code.CIS, "00")
	default:
		other = code.CIS
	}
	keys, err := x.readKeys(ctx, tx, value, 0, 1)
	if err != nil || len(keys) > 0 {
		return value, err
	}
	return other, nil
}
