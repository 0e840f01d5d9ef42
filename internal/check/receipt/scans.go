package receipt

import (
	"context"
	"errors"
	"iter"
	"regexp"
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

// ErrScanIDs refuses ids that do not go with the scans.
var ErrScanIDs = errors.New("ids must have one for each of the codes, and each must be from 1 to 64 letters, digits, dots and dashes")

var validScanID = regexp.MustCompile(`^[A-Za-z0-9.-]{1,64}$`)

// A Sender is who sends scans.
type Sender struct {
	Name string
	// IDs, if any, name the scans in their order. One scan of a code can then be taken back without the others.
	IDs []string
}

func validateIDs(ids []string) error {
	if len(ids) > check.MaxScans || slices.ContainsFunc(ids, func(id string) bool { return !validScanID.MatchString(id) }) {
		return ErrScanIDs
	}
	return nil
}

// Scan adds scans to a finished check, and answers each. From then on the check's result is that of the
// delivery: what was not scanned is missing. The check runs again while some scan waits for the registry.
// Adding a scan twice changes nothing, so a request may be repeated.
func (d *Desk) Scan(ctx context.Context, id string, from Sender, entries iter.Seq2[files.Entry, error]) (result *Receiving, err error) {
	if err := validateIDs(from.IDs); err != nil {
		return nil, err
	}
	b := scanBatch{Sender: from}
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
		result = r.receiving(b.answers...)
		return nil
	})
	return result, err
}

// ScanFile is Scan for a file, whose lines nobody can scan again. So its unreadable lines get lines in the check.
func (d *Desk) ScanFile(ctx context.Context, id string, entries iter.Seq2[files.Entry, error]) error {
	return d.store(ctx, id, &scanBatch{keepUnreadable: true}, entries)
}

// Undo takes all scans of some codes back. A code that is counted by the scan of its box stays counted.
func (d *Desk) Undo(ctx context.Context, id string, entries iter.Seq2[files.Entry, error]) (*Receiving, error) {
	return d.addRowsAbout(ctx, id, entries, check.ScanRow{Undo: true})
}

// UndoByID takes back the scans with these ids. Their codes stay counted if they have other scans.
func (d *Desk) UndoByID(ctx context.Context, id string, scanIDs []string) (*Receiving, error) {
	if err := validateIDs(scanIDs); err != nil {
		return nil, err
	}
	if _, err := d.documentOf(ctx, id); err != nil {
		return nil, err
	}
	rows := make([]check.ScanRow, len(scanIDs))
	for i, scanID := range scanIDs {
		rows[i] = check.ScanRow{ScanID: scanID, Undo: true}
	}
	return d.addRows(ctx, id, rows)
}

// SetAside takes codes off the list of refusals, until they are scanned again. They keep their scans and their verdicts.
func (d *Desk) SetAside(ctx context.Context, id string, entries iter.Seq2[files.Entry, error]) (*Receiving, error) {
	return d.addRowsAbout(ctx, id, entries, check.ScanRow{SetAside: true})
}

// addRowsAbout adds a copy of a row for each readable entry.
func (d *Desk) addRowsAbout(ctx context.Context, id string, entries iter.Seq2[files.Entry, error], row check.ScanRow) (*Receiving, error) {
	document, err := d.documentOf(ctx, id)
	if err != nil {
		return nil, err
	}
	var rows []check.ScanRow
	for entry, err := range entries {
		if err != nil {
			return nil, err
		}
		if row.CIS, _ = document.spelling(document.reread(entry).Code.CIS); row.CIS != "" {
			rows = append(rows, row)
		}
	}
	return d.addRows(ctx, id, rows)
}

func (d *Desk) addRows(ctx context.Context, id string, rows []check.ScanRow) (*Receiving, error) {
	if err := d.checks.AddScanRows(ctx, id, rows); err != nil {
		return nil, err
	}
	return d.Glance(ctx, id)
}

// Glance returns the scanning as it is stored. It compares no line with its code's record, so it may be called often.
func (d *Desk) Glance(ctx context.Context, id string) (result *Receiving, err error) {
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
	Sender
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
		if err := b.add(document, document.reread(entry)); err != nil {
			return err
		}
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

func (b *scanBatch) add(d *document, entry files.Entry) error {
	id := ""
	if b.IDs != nil {
		if entry.Line < 1 || entry.Line > len(b.IDs) {
			return ErrScanIDs
		}
		id = b.IDs[entry.Line-1]
	}
	if entry.Err != nil && !b.keepUnreadable {
		b.answers = append(b.answers, Scan{
			ID: id, By: b.Name, CIS: entry.Text, Verdict: rules.Bad, Reasons: []rules.Reason{rules.Unreadable},
			Detail: entry.Err.Error(), Message: message.Of(entry.Err),
		})
		return nil
	}
	if entry.Err == nil && entry.Code.CIS == "" {
		return nil
	}
	code, node := d.spelling(entry.Code.CIS)
	key := known.KeyOf(code)
	isSeen := b.seen[key] && entry.Err == nil
	b.seen[key] = true
	if !b.keepUnreadable {
		b.answers = append(b.answers, Scan{ID: id, CIS: code, Reasons: []rules.Reason{}, Repeated: isSeen})
	}
	if isSeen && id == "" {
		return nil
	}
	if node == known.NoNode && !isSeen {
		entry.Goods = nil // The scans may come as a document too.
		b.unlisted = append(b.unlisted, entry)
		b.unlistedRows = append(b.unlistedRows, len(b.rows))
	}
	b.rows = append(b.rows, check.ScanRow{CIS: code, ScanID: id, ScannedBy: b.Name})
	return nil
}

// markRepeated marks the answers with no ids whose codes were scanned before. Afterwards nothing would tell that.
func (r *receipt) markRepeated(answers []Scan) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range answers {
		if a := &answers[i]; a.Verdict == "" && a.ID == "" {
			a.Repeated = a.Repeated || r.scanOf(a.CIS) != nil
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
