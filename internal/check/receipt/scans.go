package receipt

import (
	"context"
	"iter"
	"slices"

	"sverka/internal/check"
	"sverka/internal/code/inn"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/known"
	"sverka/internal/message"
)

// maxUnlisted bounds the lines that the document lacks, which a receipt holds whole.
const maxUnlisted = 200_000

// Scan adds scans to a finished check, and answers each. From then on the check's result is that of the
// delivery: what was not scanned is missing. The check runs again while some scan waits for the registry.
// Adding a scan twice changes nothing, so a request may be repeated.
func (d *Desk) Scan(ctx context.Context, id string, entries iter.Seq2[files.Entry, error]) (result *Receiving, err error) {
	b := scanBatch{}
	if err := d.store(ctx, id, &b, entries); err != nil {
		return nil, err
	}
	pick := func(r *receipt) (lines []*line) {
		for _, row := range b.rows {
			if s := r.scanOf(row.CIS); s != nil {
				lines = append(lines, r.linesOf(s)...)
			}
		}
		// A line that was not checked gets another try now.
		r.needsRefresh = r.needsRefresh || slices.ContainsFunc(lines, func(l *line) bool { return l.by == r.check && !l.wasChecked() })
		return lines
	}
	err = d.withCompared(ctx, id, pick, func(r *receipt, _ string) error {
		result = r.receiving()
		result.Answers = b.answers
		for i, given := range b.answers {
			if s := r.scanOf(given.CIS); s != nil && given.Message == nil {
				result.Answers[i] = r.describe(s)
				result.Answers[i].Repeated = given.Repeated
			}
		}
		return nil
	})
	return result, err
}

// ScanFile is Scan for a file, whose lines nobody can scan again. So its unreadable lines get lines in the check.
func (d *Desk) ScanFile(ctx context.Context, id string, entries iter.Seq2[files.Entry, error]) error {
	return d.store(ctx, id, &scanBatch{keepUnreadable: true}, entries)
}

// Undo takes scans back. A code that is counted by the scan of its box stays counted.
func (d *Desk) Undo(ctx context.Context, id string, entries iter.Seq2[files.Entry, error]) (result *Receiving, err error) {
	document, err := d.documentOf(ctx, id)
	if err != nil {
		return nil, err
	}
	var rows []check.ScanRow
	for entry, err := range entries {
		if err != nil {
			return nil, err
		}
		if code, _ := document.spelling(document.reread(entry).Code.CIS); code != "" {
			rows = append(rows, check.ScanRow{CIS: code, Undo: true})
		}
	}
	if err := d.checks.AddScanRows(ctx, id, rows); err != nil {
		return nil, err
	}
	err = d.with(ctx, id, func(r *receipt, _ *check.Check) error {
		result = r.receiving()
		return nil
	})
	return result, err
}

func (d *Desk) documentOf(ctx context.Context, id string) (found *document, err error) {
	err = d.with(ctx, id, func(r *receipt, _ *check.Check) error {
		found = r.document
		return nil
	})
	return found, err
}

// A scanBatch is the scans of one request.
type scanBatch struct {
	keepUnreadable bool
	seen           map[known.Key]bool
	// answers have only the code, until the scans are stored. A file gets none.
	answers []Scan
	rows    []check.ScanRow
	// unlisted are the entries that the document lacks, and unlistedRows their places among the rows.
	unlisted     []files.Entry
	unlistedRows []int
}

func (d *Desk) store(ctx context.Context, id string, b *scanBatch, entries iter.Seq2[files.Entry, error]) error {
	var (
		r        *receipt
		document *document
		room     int
	)
	err := d.with(ctx, id, func(kept *receipt, _ *check.Check) error {
		r, document = kept, kept.document
		room = maxUnlisted - len(kept.unlisted)
		return nil
	})
	if err != nil {
		return err
	}
	b.seen = map[known.Key]bool{}
	for entry, err := range entries {
		if err != nil {
			return err
		}
		b.add(document, document.reread(entry))
		if max(len(b.rows), len(b.answers)) > check.MaxScans || len(b.unlisted) > max(room, 0) {
			return check.ErrTooManyScans
		}
	}
	r.markRepeated(b.answers)
	inquiry, err := d.inquire(ctx, document, b.unlisted)
	if err != nil {
		return err
	}
	for _, i := range b.unlistedRows {
		b.rows[i].Inquiry = inquiry
	}
	return d.checks.AddScanRows(ctx, id, b.rows)
}

func (b *scanBatch) add(d *document, entry files.Entry) {
	if entry.Err != nil && !b.keepUnreadable {
		b.answers = append(b.answers, Scan{
			CIS: entry.Text, Verdict: rules.Bad, Reasons: []rules.Reason{rules.Unreadable},
			Detail: entry.Err.Error(), Message: message.Of(entry.Err),
		})
		return
	}
	if entry.Err == nil && entry.Code.CIS == "" {
		return
	}
	code, node := d.spelling(entry.Code.CIS)
	key := known.KeyOf(code)
	if !b.keepUnreadable {
		b.answers = append(b.answers, Scan{CIS: code, Repeated: b.seen[key]})
	}
	if b.seen[key] && entry.Err == nil {
		return
	}
	b.seen[key] = true
	if node == known.NoNode {
		entry.Goods = nil // The scans may come as a document too.
		b.unlisted = append(b.unlisted, entry)
		b.unlistedRows = append(b.unlistedRows, len(b.rows))
	}
	b.rows = append(b.rows, check.ScanRow{CIS: code})
}

// markRepeated marks the answers whose codes are counted already.
func (r *receipt) markRepeated(answers []Scan) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range answers {
		if a := &answers[i]; a.Message == nil {
			a.Repeated = a.Repeated || r.has(known.KeyOf(a.CIS)) || r.scanOf(a.CIS) != nil
		}
	}
}

// inquire starts a hidden check of scanned codes that the document lacks, and returns its id. For no codes it returns "".
func (d *Desk) inquire(ctx context.Context, of *document, unlisted []files.Entry) (id string, err error) {
	if len(unlisted) == 0 {
		return "", nil
	}
	req := check.Request{
		Parent: of.check.ID, Account: of.check.AccountName(), Owners: inn.Split(of.owners), Ref: of.check.Ref,
		MaxAge: of.check.ReceivingAge(), NoTrack: true, OpenBoxes: true,
	}
	started, err := d.checks.Submit(ctx, req, func(yield func(files.Entry, error) bool) {
		for _, entry := range unlisted {
			if !yield(entry, nil) {
				return
			}
		}
	})
	if err != nil {
		return "", err
	}
	return started.ID, nil
}

// askAgain starts a new inquiry about scans, and returns its id. For no scans it returns "".
func (d *Desk) askAgain(ctx context.Context, of *document, scans []*scan) (id string, err error) {
	entries := make([]files.Entry, len(scans))
	for i, s := range scans {
		entries[i].Code.CIS = s.cis
		if s.found != nil && len(s.found.unlisted) > 0 {
			item := s.found.unlisted[0].item
			entries[i].Code.CIS = item.CIS
			entries[i].File, entries[i].Sheet, entries[i].Line = item.File, item.Sheet, item.Line
		}
	}
	if id, err = d.inquire(ctx, of, entries); id == "" {
		return "", err
	}
	rows := make([]check.ScanRow, len(scans))
	for i, s := range scans {
		rows[i] = check.ScanRow{CIS: s.cis, Inquiry: id, AskedAgain: true}
	}
	return id, d.checks.AddScanRows(ctx, of.check.ID, rows)
}
