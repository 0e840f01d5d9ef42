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
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/check/delivery"
	"sverka/internal/config"
	"sverka/internal/files"
	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/postgres/storable"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	insertCheck    = sql.Query("insert_check")
	startCheck     = sql.Query("start_check")
	findCheckByKey = sql.Query("find_check_by_key")
)

const (
	// DefaultMaxAge is the age up to which an answer is reused, unless a request says otherwise.
	DefaultMaxAge = 15 * time.Minute
	// maxLines bounds the temporary files and the pages of one check.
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

	Side   Side
	Waiter *Waiter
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
	req    Request
	check  Check
	intake intake
	// With knownOnly, no account is there for new codes. The check then belongs to the account of its first code.
	knownOnly   bool
	firstCode   Position  // where the first readable line stands
	takeAccount sync.Once // One line may have several codes.
	isStored    bool      // the check has a row
	pages       int
	digest      hash.Hash
	goods       []files.Entry // the first entry of each line of goods
}

func (c *Checker) newDraft(req Request) *draft {
	d := &draft{Checker: c, req: req, digest: sha256.New()}
	d.check = Check{
		ID: newID(), Owner: strings.Join(req.Owners, ","), Ref: req.Ref, NoTrack: req.NoTrack,
		account: req.Account, policy: c.opts.Policy, side: req.Side, timeout: c.opts.Timeout,
	}
	if req.Account == "" && (roster.Roster{Configured: c.opts.Accounts}).HasDefault() {
		d.check.account = config.DefaultAccount
	}
	d.knownOnly = d.check.account == ""
	d.intake = intake{pool: c.pool, check: &d.check, sorter: new(sorter), beforeJudging: d.noteCodes, readsAll: d.knownOnly}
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
		d.add(entry)
	}
	if lines+len(d.goods) == 0 {
		return nil, ErrNoLines
	}
	if err := d.intake.startClock(ctx, d.req.MaxAge); err != nil {
		return nil, fmt.Errorf("start the check: %w", err)
	}
	if d.req.Waiter != nil && !d.knownOnly { // Otherwise the check has no account yet.
		d.waitInIntake()
	}
	if err := d.intake.judge(ctx); err != nil {
		return nil, err
	}
	if d.req.Waiter != nil && !d.intake.needsRunner.Load() && len(d.goods) == 0 && d.req.Side.From.IsNone() {
		return d.startWithOwnLines(ctx)
	}
	return d.startWithPages(ctx)
}

// add takes an entry in as a line.
func (d *draft) add(entry files.Entry) {
	item := itemOf(entry)
	item.Simulated = d.opts.Simulated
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
	if d.firstCode == (Position{}) && entry.Err == nil {
		d.firstCode = item.position()
	}
	d.intake.add(&item)
}

// isOtherBuyers reports whether a document is between two other companies. Whoever names the owners knows whose goods they check.
func (d *draft) isOtherBuyers(document *files.Document) bool {
	if len(d.opts.Companies) == 0 || d.check.Owner != "" || document.Buyer == "" {
		return false
	}
	return d.opts.accountOf(document.Buyer) == "" && d.opts.accountOf(document.Seller) == ""
}

// noteCodes does what needs the final codes of some lines.
func (d *draft) noteCodes(items []*Item, records known.Records) error {
	markDuplicates(items, d.goods)
	if !d.knownOnly {
		return nil
	}
	for _, item := range items {
		r := records.Of(item.CIS)
		if !r.Stored {
			return fmt.Errorf("%s: %w", item.CIS, roster.ErrNeedsAccount)
		}
		if item.position() == d.firstCode {
			d.takeAccount.Do(func() { d.check.account = r.Account })
		}
	}
	return nil
}

// send stores some pages. The function addStatements can add more to the same transaction.
func (d *draft) send(ctx context.Context, pages []page, addStatements func(*postgres.Tx)) error {
	if d.check.account == "" { // No line is readable.
		d.check.account = d.opts.Accounts[0]
	}
	err := postgres.Send(ctx, d.pool, func(tx *postgres.Tx) {
		if !d.isStored {
			d.queueInsert(tx)
		}
		for _, p := range pages {
			p.queueInsert(tx, d.check.ID)
		}
		addStatements(tx)
	})
	if err != nil {
		return fmt.Errorf("store the check: %w", err)
	}
	d.isStored = true
	return nil
}

func (d *draft) queueInsert(tx *postgres.Tx) {
	c := &d.check
	policy, _ := json.Marshal(c.policy)
	side, _ := json.Marshal(c.side)
	tx.Queue(insertCheck, pgx.StrictNamedArgs{
		"id": c.ID, "created_at": c.CreatedAt, "fresh_after": c.FreshAfter, "owners": c.Owner, "ref": c.Ref,
		"expiring": c.policy.MinShelfLife, "timeout": c.timeout, "policy": string(policy),
		"no_track": c.NoTrack, "open_boxes": d.req.OpenBoxes, "account": c.account,
		"name": storable.Text(d.req.Name), "parent": d.req.Parent, "side": string(side),
	})
}

// start stores the last pages, and makes the draft a check. If its idempotency key already has a check, it returns that one.
func (d *draft) start(ctx context.Context, pages []page) (*Check, error) {
	var goods *string
	if len(d.goods) > 0 {
		text, _ := json.Marshal(delivery.GoodsOf(d.goods))
		goods = new(string(text))
		d.digest.Write(text)
	}
	if first, err := d.findByKey(ctx); first != nil || err != nil {
		return first, err
	}
	check := Check{Simulated: d.opts.Simulated}
	notes, _ := json.Marshal(cmp.Or(d.req.Notes, new(files.Notes)))
	err := d.send(ctx, pages, func(tx *postgres.Tx) {
		tx.Queue(startCheck, pgx.StrictNamedArgs{
			"id": d.check.ID, "lines": d.intake.lines, "pages": d.pages, "idempotency_key": d.req.IdempotencyKey,
			"digest": d.digest.Sum(nil), "goods": goods, "notes": string(notes), "needs_stock": !d.req.Side.From.IsNone(),
		})
		d.intake.given.queueCount(tx, d.check.ID)
		check.read(tx, d.check.ID)
	})
	if postgres.IsDataError(err) { // Two requests with one key may have come at the same time.
		if first, err := d.findByKey(ctx); first != nil || err != nil {
			return first, err
		}
	}
	return &check, err
}

// startWithPages stores the judged lines, a few pages at a time, and starts the check.
func (d *draft) startWithPages(ctx context.Context) (*Check, error) {
	lines := d.intake.sorter.merge()
	for {
		pages, err := lines.nextPages(d.pages)
		if err != nil {
			return nil, err
		}
		d.pages += len(pages)
		if lines.linesLeft == 0 {
			return d.start(ctx, pages)
		}
		if err := d.send(ctx, pages, func(*postgres.Tx) {}); err != nil {
			return nil, err
		}
	}
}

func (d *draft) startWithOwnLines(ctx context.Context) (*Check, error) {
	check, err := d.start(ctx, nil)
	if err != nil {
		return nil, err
	}
	check.ownLines = d.intake.takeLines()
	return check, nil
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
