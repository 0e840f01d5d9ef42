package check

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/inn"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	countScans  = sql.Query("count_scans")
	insertScans = sql.Query("insert_scans")
)

const (
	maxScans = 2_000_000
	// maxUnlisted bounds the lines that the document lacks, which a receipt holds whole.
	maxUnlisted = 200_000
)

// The ways in which scans can be refused.
var (
	ErrRunning      = message.New("still_running", "the check is still running: wait for it with GET /v1/checks/{id}?wait=25s")
	ErrBoxesClosed  = message.New("boxes_closed", "the check does not list the contents of its boxes: check the list again with open_boxes")
	ErrTooManyScans = message.New("many_scans", "a check takes at most 2,000,000 scans, and 200,000 codes that its document lacks: see that the scans are of this delivery")
)

// A Scan is the answer to one scan.
type Scan struct {
	CIS      string           `json:"cis" doc:"The code without its crypto tail; of an unreadable scan, its start"`
	Verdict  rules.Verdict    `json:"verdict,omitempty" doc:"The worst of the code and its contents. Absent while the contents of a box are being asked for"`
	Reasons  []rules.Reason   `json:"reasons" nullable:"false"`
	Detail   string           `json:"detail,omitempty" doc:"Why the scan is unreadable"`
	Message  *message.Message `json:"message,omitempty" doc:"The detail, by its code"`
	Repeated bool             `json:"repeated,omitempty" doc:"It was counted before, itself or by a box around it"`
	Checking bool             `json:"checking,omitempty" doc:"The document lacks it, and the registry has not answered yet"`
	Items    int              `json:"items" doc:"The number of items that it stands for"`
	Goods    int              `json:"goods,omitempty" doc:"The place of its line among the check's goods, from 1"`
	Product  string           `json:"product,omitempty"`
}

// Receiving is how far the scanning of a delivery has come.
type Receiving struct {
	Check
	ScannedByGoods []int  `json:"scanned_by_goods" nullable:"false" doc:"The number of scanned items on each line of goods"`
	Latest         []Scan `json:"latest" nullable:"false" doc:"The last 20 scans, the newest first"`
	Answers        []Scan `json:"answers,omitempty" doc:"One for each line of the request"`
}

// Receiving returns the result of a check's scans. If there are none yet, all its codes are missing.
func (c *Checker) Receiving(ctx context.Context, id string) (*Receiving, error) {
	check, m, err := c.openForScans(ctx, id)
	if err != nil {
		return nil, err
	}
	m.amendCheck(check)
	r := &Receiving{Check: *check, ScannedByGoods: m.scannedByGoods(), Latest: []Scan{}}
	for _, s := range slices.Backward(m.latest) {
		if s.cis != "" {
			r.Latest = append(r.Latest, m.describe(s.cis))
		}
	}
	return r, nil
}

func (c *Checker) openForScans(ctx context.Context, id string) (stored *Check, m *matching, err error) {
	if stored, err = c.readStored(ctx, id); err != nil {
		return nil, nil, err
	} else if !stored.Done() {
		return nil, nil, ErrRunning
	}
	if m, err = c.match(ctx, stored); err == nil && m.closed {
		err = ErrBoxesClosed
	}
	return stored, m, err
}

// ScanOptions say how scans are taken.
type ScanOptions struct {
	// KeepUnreadable gives unreadable scans lines in the check. It is for a file, whose lines nobody can scan again.
	KeepUnreadable bool
}

// Scan adds scans to a finished check. From then on the check's result is that of the delivery: what
// was not scanned is missing. The check runs again while it asks about codes that its document lacks.
// Adding a scan twice changes nothing, so a request may be repeated.
func (c *Checker) Scan(ctx context.Context, id string, entries iter.Seq2[files.Entry, error], opts ScanOptions) (*Receiving, error) {
	check, before, err := c.openForScans(ctx, id)
	if err != nil {
		return nil, err
	}
	b := scanBatch{ScanOptions: opts, before: before, seen: map[uint64]bool{}}
	for entry, err := range entries {
		if err != nil {
			return nil, err
		}
		if b.add(entry); len(b.answers) > maxScans || len(b.unlisted) > 0 && len(before.added)+len(b.unlisted) > maxUnlisted {
			return nil, ErrTooManyScans
		}
	}
	if err := c.lookUpUnlisted(ctx, check, &b); err != nil {
		return nil, err
	}
	after, err := c.storeScans(ctx, id, b.rows, false)
	if err != nil {
		return nil, err
	}
	for i, s := range b.answers {
		if s.Message == nil {
			b.answers[i] = after.matching.describe(s.CIS)
			b.answers[i].Repeated = s.Repeated
		}
	}
	after.Answers = b.answers
	return after, nil
}

// Undo takes scans back. A code that is counted by the scan of its box stays counted.
func (c *Checker) Undo(ctx context.Context, id string, codes []string) (*Receiving, error) {
	if _, _, err := c.openForScans(ctx, id); err != nil {
		return nil, err
	}
	rows := make([]scanRow, len(codes))
	for i, code := range codes {
		rows[i].CIS = code
	}
	return c.storeScans(ctx, id, rows, true)
}

// Accepted returns the codes to put into stock: those of the document that were scanned, and are neither bad nor unknown.
// A box that was scanned whole, and holds only such codes, stands for its contents.
func (c *Checker) Accepted(ctx context.Context, id string) (codes []string, err error) {
	check, m, err := c.openForScans(ctx, id)
	if err != nil {
		return nil, err
	} else if m.awaited != "" {
		return nil, ErrRunning
	}
	err = c.Each(ctx, check, func(item Item) error {
		if id, isListed := m.byKey[codeKey(item.CIS)]; isListed && m.isAccepted(id) {
			codes = append(codes, item.CIS)
		}
		return nil
	})
	return codes, err
}

// A scanBatch is the scans of one request.
type scanBatch struct {
	ScanOptions
	before   *matching
	seen     map[uint64]bool
	answers  []Scan
	rows     []scanRow
	unlisted []files.Entry
}

func (b *scanBatch) add(entry files.Entry) {
	key := codeKey(entry.Code.CIS)
	_, isListed := b.before.byKey[key]
	entry.Goods = nil // The scans may come as a document too.
	switch {
	case entry.Err != nil:
		b.answers = append(b.answers, Scan{
			CIS: entry.Text, Verdict: rules.Bad, Reasons: []rules.Reason{rules.Unreadable}, Detail: entry.Err.Error(), Message: message.Of(entry.Err),
		})
		if !b.KeepUnreadable {
			return
		}
	case entry.Code.CIS == "":
		return
	default:
		if b.answers = append(b.answers, Scan{CIS: entry.Code.CIS, Repeated: b.seen[key] || b.before.has(key)}); b.seen[key] {
			return
		}
	}
	if b.seen[key], b.rows = true, append(b.rows, scanRow{CIS: entry.Code.CIS}); !isListed {
		b.unlisted = append(b.unlisted, entry)
	}
}

// lookUpUnlisted starts checks of the scans that the document lacks, and names them in the batch's rows.
// A box is asked about in both spellings, since its label does not tell which one the registry knows.
func (c *Checker) lookUpUnlisted(ctx context.Context, check *Check, b *scanBatch) error {
	if len(b.unlisted) == 0 {
		return nil
	}
	var respelled []files.Entry
	for _, entry := range b.unlisted {
		if entry.Code.CIS = cis.OtherSpelling(entry.Code.CIS); entry.Code.CIS != "" {
			respelled = append(respelled, entry)
		}
	}
	req := Request{
		Account: check.account, Owners: inn.Split(b.before.owners), Ref: check.Ref,
		MaxAge: check.CreatedAt.Sub(check.FreshAfter), NoTrack: true, OpenBoxes: true, parent: check.ID,
	}
	var ids []string
	for _, entries := range [][]files.Entry{b.unlisted, respelled} {
		if len(entries) > 0 {
			started, err := c.submit(ctx, req, withoutErrors(entries))
			if err != nil {
				return err
			}
			ids = append(ids, started.ID)
		}
	}
	for i, row := range b.rows {
		if _, isListed := b.before.byKey[codeKey(row.CIS)]; !isListed && cis.SSCC(row.CIS) != "" {
			b.rows[i].Lookups = ids
		} else if !isListed {
			b.rows[i].Lookups = ids[:1]
		}
	}
	return nil
}

func withoutErrors(entries []files.Entry) iter.Seq2[files.Entry, error] {
	return func(yield func(files.Entry, error) bool) {
		for i := 0; i < len(entries) && yield(entries[i], nil); {
			i++
		}
	}
}

// storeScans numbers the rows under the lock of the check's row, so they commit in the order of their numbers.
func (c *Checker) storeScans(ctx context.Context, id string, rows []scanRow, undo bool) (*Receiving, error) {
	codes, lookups := make([]string, len(rows)), make([]string, len(rows))
	for i, row := range rows {
		codes[i], lookups[i] = row.CIS, strings.Join(row.Lookups, " ")
	}
	err := postgres.Transact(ctx, c.pool, func(tx *postgres.Tx) error {
		var total int
		tx.Scan([]any{&total}, countScans, id, len(rows))
		if err := tx.Flush(ctx); err != nil {
			return err
		} else if total > maxScans {
			return ErrTooManyScans
		}
		tx.Queue(insertScans, pgx.StrictNamedArgs{
			"bucket": cis.Bucket(id), "check_id": id, "earlier_scans": total - len(rows), "undo": undo,
			"codes": codes, "lookups": lookups,
		})
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("store the scans: %w", err)
	}
	return c.Receiving(ctx, id)
}
