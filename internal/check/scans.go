package check

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	countScans  = sql.Query("count_scans")
	insertScans = sql.Query("insert_scans")
	readScans   = sql.Query("read_scans")
	findSimilar = sql.Query("find_similar_checks")
)

// MaxScans is the number of scans that one check takes.
const MaxScans = 2_000_000

// ErrTooManyScans refuses scans past the limits.
var ErrTooManyScans = message.New("many_scans",
	"a check takes at most 2,000,000 scans, and 200,000 codes that its document lacks: see that the scans are of this delivery")

// A ScanRow is a row in a check's log of scans, to which rows are only added. Package receipt gives them their meaning.
type ScanRow struct {
	// CIS is empty for the unreadable lines of a file.
	CIS  string
	Undo bool
	// Inquiry is the id of a hidden check that asks about the code, if the document lacks it.
	Inquiry string
	// AskedAgain is set if nobody scanned the code, and the row only gives an earlier scan a newer inquiry.
	AskedAgain bool
	// ScanID is the caller's own name for the scan, or empty. With Undo, it takes back that scan alone.
	ScanID    string
	ScannedBy string
	// SetAside is set if the row only says that someone has dealt with the code's refusal.
	SetAside bool
}

// Matched counts how a delivery's scans compare with its document. It counts the codes that hold no others.
type Matched struct {
	Listed  int `json:"listed" doc:"Items in the document, with those inside its boxes"`
	Scanned int `json:"scanned" doc:"Of those, the ones that were scanned, themselves or by a box"`
	Missing int `json:"missing"`
	Extra   int `json:"extra"`
}

// Plus returns the sum of two counts.
func (m Matched) Plus(other Matched) Matched {
	return Matched{m.Listed + other.Listed, m.Scanned + other.Scanned, m.Missing + other.Missing, m.Extra + other.Extra}
}

// ScanRows returns the length of the check's log of scans, and whether scanning has begun.
func (c *Check) ScanRows() (n int, begun bool) {
	if c.scans == nil {
		return 0, false
	}
	return *c.scans, true
}

// AddScanRows numbers the rows under the lock of the check's row, so they commit in the order of their numbers.
func (c *Checker) AddScanRows(ctx context.Context, id string, rows []ScanRow) error {
	var (
		codes, inquiries, ids, by []string
		undo, again, aside        []bool
	)
	for _, row := range rows {
		codes = append(codes, row.CIS)
		inquiries = append(inquiries, row.Inquiry)
		undo = append(undo, row.Undo)
		again = append(again, row.AskedAgain)
		ids = append(ids, row.ScanID)
		by = append(by, row.ScannedBy)
		aside = append(aside, row.SetAside)
	}
	err := postgres.Transact(ctx, c.pool, func(tx *postgres.Tx) error {
		var total int
		tx.Scan([]any{&total}, countScans, id, len(rows))
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		if total > MaxScans {
			return ErrTooManyScans
		}
		tx.Queue(insertScans, pgx.StrictNamedArgs{
			"bucket": cis.Bucket(id), "check_id": id, "earlier_scans": total - len(rows),
			"codes": codes, "undo": undo, "inquiries": inquiries, "asked_again": again,
			"scan_ids": ids, "scanned_by": by, "set_aside": aside,
		})
		return nil
	})
	if err != nil {
		return fmt.Errorf("store the scans: %w", err)
	}
	return nil
}

// ReadScanRows returns the rows that follow the first ones.
func (c *Checker) ReadScanRows(ctx context.Context, id string, after int) (rows []ScanRow, err error) {
	err = postgres.Send(ctx, c.pool, func(tx *postgres.Tx) { postgres.Collect(tx, &rows, readScans, cis.Bucket(id), id, after) })
	if err != nil {
		return nil, fmt.Errorf("read the scans: %w", err)
	}
	return rows, nil
}

// Similar returns the ids of a few checks that are being scanned, and may be of the same document. They may be any account's.
func (c *Checker) Similar(ctx context.Context, check *Check) (ids []string, err error) {
	var id string
	err = postgres.Send(ctx, c.pool, func(tx *postgres.Tx) {
		tx.Each([]any{&id}, func() { ids = append(ids, id) }, findSimilar, check.ID, check.Lines)
	})
	if err != nil {
		return nil, fmt.Errorf("find the other checks of the document: %w", err)
	}
	return ids, nil
}
