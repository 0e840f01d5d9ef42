package index

import (
	"context"
	"fmt"
	"strings"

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

// Find returns the page of the accounts' codes with the value that starts at from, which is 0 for the
// first. Each hit is confirmed against the code's current version. So an index that is
// behind may miss a code, but never gives one that has moved.
func (x Index) Find(ctx context.Context, accounts roster.Set, value string, from int64) (page Page, err error) {
	page.Hits = []Hit{}
	visited := map[int16]bool{}
	err = postgres.Snapshot(ctx, x.pool, func(tx *postgres.Tx) error {
		value, err := x.registrySpelling(ctx, tx, value)
		wanted := entryKey{ValueHash: hashOf(value)}
		visited[wanted.bucket()] = true
		for page.Next = from; err == nil && len(page.Hits) < pageSize; {
			var keys []entryKey
			limit := pageSize - len(page.Hits)
			postgres.Collect(tx, &keys, findEntries, wanted.bucket(), x.ID, wanted.ValueHash, page.Next, limit+1)
			if err := tx.Flush(ctx); err != nil {
				return err
			}
			last := len(keys) <= limit
			keys = keys[:min(len(keys), limit)]
			var now map[int64]codeState
			now, err = readCurrentStates(ctx, tx, keys)
			for _, k := range keys {
				if c := now[k.Code]; c.state != nil && x.value(c.state) == value && accounts.Has(c.account) {
					page.Hits = append(page.Hits, Hit{c.cis, history.Text(c.state.Status())})
				}
				page.Next, visited[k.codeBucket()] = k.Code, true
			}
			if last {
				page.Next = 0
				break
			}
		}
		return err
	})
	if err != nil {
		return Page{}, fmt.Errorf("find by %s: %w", x.Name, err)
	}
	page.Buckets = len(visited)
	return page, nil
}

// registrySpelling returns the value as the registry writes it. People give a box as it was
// scanned, with or without the 00 of its SSCC, and a GTIN as its bar code shows it.
func (x Index) registrySpelling(ctx context.Context, tx *postgres.Tx, value string) (string, error) {
	value = strings.TrimSpace(value)
	code, _ := cis.Parser{}.Parse(value)
	var other string
	switch digits := strings.Trim(code.CIS, "0123456789") == ""; {
	case x.Name == field.GTIN.Name && len(value) < 14:
		other = strings.Repeat("0", 14-len(value)) + value
	case field.ByName(x.Name).Kind != field.Code || code.CIS == "":
		return value, nil
	case digits && len(code.CIS) == 18:
		value, other = code.CIS, "00"+code.CIS
	case digits && len(code.CIS) == 20:
		value, other = code.CIS, strings.TrimPrefix(code.CIS, "00")
	default:
		other = code.CIS
	}
	var keys []entryKey
	wanted := entryKey{ValueHash: hashOf(value)}
	postgres.Collect(tx, &keys, findEntries, wanted.bucket(), x.ID, wanted.ValueHash, 0, 1)
	if err := tx.Flush(ctx); err != nil || len(keys) > 0 {
		return value, err
	}
	return other, nil
}
