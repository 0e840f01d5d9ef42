package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/postgres"
	"sverka/sql"
)

var readScans = sql.Query("read_scans")

// A process keeps receipts in memory up to these limits.
const (
	maxReceipts     = 64
	maxReceiptLines = 2_000_000
)

// A receipt is a check's document and scans, as one process has read them. The database has them all, so
// any process can take the next scan. Keeping them makes a scan cost no more with a long document.
type receipt struct {
	mu       sync.Mutex
	manifest *manifest
	rowsRead int // of the table of scans
	scans    []scan
	lookups  map[string]*lookup
	matching *matching
}

// receipts are those that a process keeps, the least recently used first.
type receipts struct {
	mu   sync.Mutex
	kept []keptReceipt
}

type keptReceipt struct {
	*receipt
	id    string
	lines int
}

func (rs *receipts) of(check *Check) *receipt {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	wanted, lines := keptReceipt{&receipt{lookups: map[string]*lookup{}}, check.ID, check.Lines}, check.Lines
	rs.kept = slices.DeleteFunc(rs.kept, func(k keptReceipt) bool {
		if k.id == check.ID {
			wanted = k
		} else {
			lines += k.lines
		}
		return k.id == check.ID
	})
	for len(rs.kept) > 0 && (len(rs.kept) >= maxReceipts || lines > maxReceiptLines) {
		lines -= rs.kept[0].lines
		rs.kept = slices.Delete(rs.kept, 0, 1)
	}
	rs.kept = append(rs.kept, wanted)
	return wanted.receipt
}

// match returns the matching of a finished check, given as it is stored.
func (c *Checker) match(ctx context.Context, stored *Check) (_ *matching, err error) {
	r := c.receipts.of(stored)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.manifest == nil {
		if r.manifest, err = c.readManifest(ctx, stored); err != nil {
			return nil, err
		}
	}
	if stored.scans != nil && *stored.scans > r.rowsRead {
		if err := c.readScans(ctx, stored.ID, r); err != nil {
			return nil, err
		}
	}
	for _, l := range r.lookups {
		if l.done {
			continue
		}
		if r.matching = nil; err == nil {
			err = c.readLookup(ctx, r.manifest, l)
		}
	}
	if err == nil && r.matching == nil {
		r.matching = match(r.manifest, r.scans)
	}
	return r.matching, err
}

func (c *Checker) readManifest(ctx context.Context, stored *Check) (*manifest, error) {
	goods, err := c.Goods(ctx, stored)
	m, products := newManifest(len(goods), ExpectedOwners(stored, goods)), map[string]string{}
	err = cmp.Or(err, c.Each(ctx, stored, func(item Item) error {
		if products[item.Product] == "" {
			products[item.Product] = item.Product
		}
		item.Product = products[item.Product] // One copy for all codes of a product.
		m.closed = m.closed || item.Holds > 0 && item.Goods == 0 && !stored.OpenBoxes
		m.add(item)
		return nil
	}))
	if err != nil {
		return nil, err
	}
	m.link()
	return m, nil
}

// readScans reads the rows that were added since the last time.
func (c *Checker) readScans(ctx context.Context, id string, r *receipt) error {
	var rows []scanRow
	if err := postgres.Send(ctx, c.pool, func(tx *postgres.Tx) { postgres.Collect(tx, &rows, readScans, cis.Bucket(id), id, r.rowsRead) }); err != nil {
		return fmt.Errorf("read the scans: %w", err)
	}
	r.apply(rows)
	return nil
}

type scanRow struct {
	CIS     string
	Undo    bool
	Lookups []string
}

// apply lets the last row about a code decide.
func (r *receipt) apply(rows []scanRow) {
	last := map[uint64]int{}
	for i, row := range rows {
		last[codeKey(row.CIS)] = i
	}
	r.scans = slices.DeleteFunc(r.scans, func(s scan) bool { _, again := last[s.key]; return again })
	for i, row := range rows {
		s := scan{cis: row.CIS, key: codeKey(row.CIS)}
		if row.Undo || last[s.key] != i {
			continue
		}
		for _, id := range row.Lookups {
			if r.lookups[id] == nil {
				r.lookups[id] = &lookup{id: id}
			}
			s.lookups = append(s.lookups, r.lookups[id])
		}
		r.scans = append(r.scans, s)
	}
	r.rowsRead, r.matching = r.rowsRead+len(rows), nil
}

// readLookup fills the lookup, if its check is done.
func (c *Checker) readLookup(ctx context.Context, m *manifest, l *lookup) error {
	check, err := c.readStored(ctx, l.id)
	if err != nil || !check.Done() {
		return err
	}
	read := lookup{id: l.id, done: true, lines: map[uint64]Item{}, children: map[uint64][]uint64{}}
	if err := c.Each(ctx, check, func(item Item) error { read.add(m, item); return nil }); err != nil {
		return err
	}
	*l = read
	return nil
}

func (l *lookup) add(m *manifest, item Item) {
	if item.has(rules.Unreadable) {
		l.unreadable = append(l.unreadable, item)
		return
	}
	key := codeKey(item.CIS)
	if _, isListed := m.byKey[key]; !isListed {
		l.lines[key] = item
	}
	if parent := cmp.Or(item.Box, item.Parent); parent != "" {
		l.children[codeKey(parent)] = append(l.children[codeKey(parent)], key)
	}
}
