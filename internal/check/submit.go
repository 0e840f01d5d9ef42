package check

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"iter"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/check/delivery"
	"sverka/internal/config"
	"sverka/internal/files"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/postgres/storable"
	"sverka/internal/queue"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	insertCheck    = sql.Query("insert_check")
	insertPage     = sql.Query("insert_page")
	startCheck     = sql.Query("start_check")
	findCheckByKey = sql.Query("find_check_by_key")
)

const (
	// DefaultMaxAge is the age up to which an answer is reused, unless a request says otherwise.
	DefaultMaxAge = 15 * time.Minute
	// maxLines bounds the memory that finding duplicates takes.
	maxLines = 5_000_000
	maxGoods = 50_000
)

// The ways in which a request can be wrong.
var (
	ErrNoLines      = message.New("no_codes", "there are no codes to check")
	ErrTooLong      = message.New("many_lines", "a check takes at most 5,000,000 lines: split the list")
	ErrTooManyGoods = message.New("many_goods", "a check takes at most 50,000 lines of goods: check fewer documents at once")
	ErrKeyReused    = errors.New("the Idempotency-Key was used for another request")
)

// Request holds the parameters of a check.
type Request struct {
	// Account gets the new codes. By default it is the default account. A known code keeps its own.
	Account string
	// Owners are the tax numbers that the codes may belong to, from inn.ParseList. They replace a document's seller.
	Owners []string
	// NoTrack keeps new codes out of the daily run: they are stored as forgotten.
	NoTrack bool
	// OpenBoxes adds the contents of a list's boxes after its lines. They are checked in any case.
	OpenBoxes bool
	// MaxAge is the age of the oldest answer that may be reused.
	MaxAge time.Duration
	// Ref is the caller's own text, such as a document's number. It is stored with each new code.
	Ref string
	// IdempotencyKey, if set, makes a repeated request return the check that the first one made.
	IdempotencyKey string
	// Name is that of the file. Notes, if set, is read when the entries have ended.
	Name  string
	Notes *files.Notes

	Side Side

	// Parent makes it a hidden check, which serves that one and is deleted with it.
	Parent string
}

// Submit stores a check of the entries, a few pages at a time. If reading the entries fails, no check
// is created. A list whose answers are all fresh is done at once.
func (c *Checker) Submit(ctx context.Context, req Request, entries iter.Seq2[files.Entry, error]) (*Check, error) {
	d := c.newDraft(req)
	defer d.intake.close()
	check, err := d.store(ctx, entries)
	switch {
	case err == nil && check.ID == d.check.ID && check.Done():
		c.metrics.observe(check)
	case err == nil && check.ID == d.check.ID:
		c.wake()
	case d.isStored: // If this fails, DeleteExpired deletes the draft.
		_ = c.Delete(postgres.WithStatementTimeout(context.WithoutCancel(ctx), leaseTime), d.check.ID)
	}
	return check, err
}

// draft is a check whose lines are still being read.
type draft struct {
	*Checker
	req        Request
	check      Check
	intake     intake
	duplicates duplicates
	// With knownOnly, no account is there for new codes. The check then belongs to the account of its first code.
	knownOnly  bool
	unverified []string // with knownOnly, the codes that were read since the last send
	isStored   bool     // the check has a row
	digest     hash.Hash
	goods      []files.Entry // the first entry of each line of goods
}

func (c *Checker) newDraft(req Request) *draft {
	d := &draft{Checker: c, req: req, digest: sha256.New()}
	d.check = Check{ID: newID(), Owner: strings.Join(req.Owners, ","), account: req.Account, policy: c.opts.Policy, side: req.Side}
	if req.Account == "" && (roster.Roster{Configured: c.opts.Accounts}).HasDefault() {
		d.check.account = config.DefaultAccount
	}
	d.knownOnly = d.check.account == ""
	d.intake = intake{pool: c.pool, check: &d.check, maxAge: req.MaxAge, beforeJudging: d.noteCode}
	fmt.Fprintf(d.digest, "%q %q %d %q %t %t\n", req.Account, d.check.Owner, req.MaxAge, req.Ref, req.NoTrack, req.OpenBoxes)
	fmt.Fprintf(d.digest, "%t %q %q\n", req.Side.Receiving, req.Side.From, req.Side.To)
	return d
}

func (d *draft) store(ctx context.Context, entries iter.Seq2[files.Entry, error]) (*Check, error) {
	lines := 0
	for entry, err := range entries {
		if err != nil {
			return nil, err
		}
		if n := len(d.goods); entry.Goods != nil && (n == 0 || d.goods[n-1].Goods != entry.Goods) {
			d.goods = append(d.goods, entry)
		}
		if len(d.goods) > maxGoods {
			return nil, ErrTooManyGoods
		}
		if entry.Code.CIS == "" && entry.Err == nil {
			continue
		}
		lines++
		if lines > maxLines {
			return nil, ErrTooLong
		}
		if err := d.add(ctx, entry); err != nil {
			return nil, err
		}
	}
	if lines+len(d.goods) == 0 {
		return nil, ErrNoLines
	}
	if err := d.intake.end(ctx); err != nil {
		return nil, err
	}
	return d.start(ctx)
}

// add takes an entry in as a line, and stores the pages that are full.
func (d *draft) add(ctx context.Context, entry files.Entry) error {
	item := itemOf(entry)
	if entry.Goods != nil {
		item.Goods = len(d.goods)
		item.IsBox = item.IsBox || entry.Box
		item.ExpectedOwner = d.ownersFor(entry.Goods.Document.Seller)
		item.Buyer = entry.Goods.Document.Buyer
		item.OtherBuyer = d.isOtherBuyers(entry.Goods.Document)
		item.Miswritten = entry.Miswritten
	} else if from := d.req.Side.From; !from.IsNone() {
		item.ExpectedOwner = d.ownersFor(d.opts.Companies[from.Account].TaxNumber)
	}
	if d.req.IdempotencyKey != "" {
		fmt.Fprintf(d.digest, "%q %q %d %q %d %t\n", item.File, item.Sheet, item.Line, item.CIS, item.Goods, entry.Box)
	}
	if err := d.intake.add(ctx, item); err != nil || len(d.intake.full) < windowSize {
		return err
	}
	return d.send(ctx, func(*postgres.Tx) {})
}

// isOtherBuyers reports whether a document is between two other companies. Whoever names the owners knows whose goods they check.
func (d *draft) isOtherBuyers(document *files.Document) bool {
	if len(d.opts.Companies) == 0 || d.check.Owner != "" || document.Buyer == "" {
		return false
	}
	return d.opts.accountOf(document.Buyer) == "" && d.opts.accountOf(document.Seller) == ""
}

// noteCode does what needs a readable line's final code.
func (d *draft) noteCode(item *Item) {
	d.duplicates.find(item, d.goods)
	if d.knownOnly {
		d.unverified = append(d.unverified, item.CIS)
	}
}

// send stores the full pages. The function addStatements can add more to the same transaction.
func (d *draft) send(ctx context.Context, addStatements func(*postgres.Tx)) error {
	firstAccount, err := queue.RequireKnown(ctx, d.pool, d.unverified)
	if err != nil {
		return err
	}
	d.unverified = nil
	d.check.account = cmp.Or(d.check.account, firstAccount)
	if d.check.account == "" { // No line is readable.
		d.check.account = d.opts.Accounts[0]
	}
	err = postgres.Send(ctx, d.pool, func(tx *postgres.Tx) {
		if !d.isStored {
			d.queueInsert(tx)
		}
		for _, page := range d.intake.full {
			queueInsert(tx, d.check.ID, page.number, page.pending, page.text)
		}
		addStatements(tx)
	})
	if err != nil {
		return fmt.Errorf("store the check: %w", err)
	}
	d.isStored = true
	d.intake.full = nil
	return nil
}

func (d *draft) queueInsert(tx *postgres.Tx) {
	c := &d.check
	policy, _ := json.Marshal(c.policy)
	side, _ := json.Marshal(c.side)
	tx.Queue(insertCheck, pgx.StrictNamedArgs{
		"id": c.ID, "created_at": c.CreatedAt, "fresh_after": c.FreshAfter, "owners": c.Owner, "ref": d.req.Ref,
		"expiring": c.policy.MinShelfLife, "timeout": d.opts.Timeout, "policy": string(policy),
		"no_track": d.req.NoTrack, "open_boxes": d.req.OpenBoxes, "account": c.account,
		"name": storable.Text(d.req.Name), "parent": d.req.Parent, "side": string(side),
	})
}

// start makes the draft a check. If its idempotency key already has a check, it returns that one.
func (d *draft) start(ctx context.Context) (*Check, error) {
	var goods *string
	if len(d.goods) > 0 {
		text, _ := json.Marshal(delivery.GoodsOf(d.goods))
		goods = new(string(text))
		d.digest.Write(text)
	}
	if first, err := d.findByKey(ctx); first != nil || err != nil {
		return first, err
	}
	check, n := Check{Simulated: d.opts.Simulated}, d.intake.counts
	notes, _ := json.Marshal(cmp.Or(d.req.Notes, new(files.Notes)))
	err := d.send(ctx, func(tx *postgres.Tx) {
		tx.Queue(startCheck, pgx.StrictNamedArgs{
			"id": d.check.ID, "lines": d.intake.lines, "pages": d.intake.next, "idempotency_key": d.req.IdempotencyKey,
			"digest": d.digest.Sum(nil), "goods": goods, "notes": string(notes), "needs_stock": !d.req.Side.From.IsNone(),
		})
		queueCounts(tx, d.check.ID, n, d.intake.anyHolder)
		check.read(tx, d.check.ID)
	})
	if postgres.IsDataError(err) { // Two requests with one key may have come at the same time.
		if first, err := d.findByKey(ctx); first != nil || err != nil {
			return first, err
		}
	}
	return &check, err
}

// findByKey returns the check that was made with the request's key, or nil.
func (d *draft) findByKey(ctx context.Context) (*Check, error) {
	if d.req.IdempotencyKey == "" {
		return nil, nil
	}
	var found []struct {
		ID     string
		Digest []byte
	}
	err := postgres.Send(ctx, d.pool, func(tx *postgres.Tx) { postgres.Collect(tx, &found, findCheckByKey, d.req.IdempotencyKey) })
	switch {
	case err != nil || len(found) == 0:
		return nil, err
	case !bytes.Equal(found[0].Digest, d.digest.Sum(nil)):
		return nil, ErrKeyReused
	}
	return d.Read(ctx, found[0].ID)
}
