package check

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"iter"
	"math"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/rules"
	"sverka/internal/config"
	"sverka/internal/files"
	"sverka/internal/history"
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

	parent string // the check whose scans this one asks about
}

// Submit stores a check of the entries, a few pages at a time. If reading the entries fails,
// no check is created.
func (c *Checker) Submit(ctx context.Context, req Request, entries iter.Seq2[files.Entry, error]) (*Check, error) {
	return c.submit(ctx, req, history.Speller{Pool: c.pool}.Entries(ctx, entries))
}

func (c *Checker) submit(ctx context.Context, req Request, entries iter.Seq2[files.Entry, error]) (*Check, error) {
	d := draft{Checker: c, req: req, id: strings.ToLower(rand.Text()), seen: map[uint64]sighting{}, digest: sha256.New()}
	d.owners = strings.Join(req.Owners, ",")
	fmt.Fprintf(d.digest, "%q %q %d %q %t %t\n", req.Account, d.owners, req.MaxAge, req.Ref, req.NoTrack, req.OpenBoxes)
	if d.account = req.Account; d.account == "" && (roster.Roster{Configured: c.opts.Accounts}).HasDefault() {
		d.account = config.DefaultAccount
	}
	d.knownOnly = d.account == ""
	check, err := d.store(ctx, entries)
	if d.isStored && (err != nil || check.ID != d.id) {
		_ = c.Delete(postgres.WithStatementTimeout(context.WithoutCancel(ctx), leaseTime), d.id) // If this fails, DeleteExpired deletes it.
	}
	c.wake()
	return check, err
}

// draft is a check whose lines are still being read.
type draft struct {
	*Checker
	pageBuilder
	req     Request
	id      string
	owners  string // with commas between them
	account string
	// With knownOnly, no account is there for new codes. The check then belongs to the account of its first code.
	knownOnly  bool
	unverified []string            // with knownOnly, the codes that were read since the last send
	isStored   bool                // the check has a row
	seen       map[uint64]sighting // by codeKey
	parts      []Position          // the files and sheets
	digest     hash.Hash
	goods      []files.Entry // the first entry of each line of goods
}

// A sighting says where a code was seen first, and on which line of goods it was seen last. A check may hold millions.
type sighting struct {
	line        int32
	part, goods uint16
}

func (d *draft) store(ctx context.Context, entries iter.Seq2[files.Entry, error]) (*Check, error) {
	for entry, err := range entries {
		if err != nil {
			return nil, err
		}
		if n := len(d.goods); entry.Goods != nil && (n == 0 || d.goods[n-1].Goods != entry.Goods) {
			d.goods = append(d.goods, entry)
		}
		if entry.Code.CIS != "" || entry.Err != nil {
			d.add(d.item(entry))
		}
		if d.knownOnly && entry.Code.CIS != "" && entry.Err == nil {
			d.unverified = append(d.unverified, entry.Code.CIS)
		}
		switch {
		case d.lines > maxLines:
			return nil, ErrTooLong
		case len(d.goods) > maxGoods:
			return nil, ErrTooManyGoods
		case len(d.full) == windowSize:
			if err := d.send(ctx, func(*postgres.Tx) {}); err != nil {
				return nil, err
			}
		}
	}
	if d.lines+len(d.goods) == 0 {
		return nil, ErrNoLines
	}
	d.endPage()
	return d.start(ctx)
}

// item returns a line with no verdict yet. It has only the reasons that need no answer: unreadable and duplicate.
func (d *draft) item(entry files.Entry) Item {
	item := itemOf(entry)
	if entry.Goods != nil {
		item.Goods, item.IsBox = len(d.goods), item.IsBox || entry.Box
		item.ExpectedOwner = cmp.Or(d.owners, entry.Goods.Document.Seller)
	}
	if entry.Err == nil {
		d.findDuplicate(&item, entry.Goods)
	}
	if d.req.IdempotencyKey != "" {
		fmt.Fprintf(d.digest, "%q %q %d %q %d %t\n", item.File, item.Sheet, item.Line, item.CIS, item.Goods, entry.Box)
	}
	return item
}

func (d *draft) findDuplicate(item *Item, goods *files.Goods) {
	part := Position{File: item.File, Sheet: item.Sheet}
	if n := len(d.parts); n == 0 || d.parts[n-1] != part && n <= math.MaxUint16 {
		d.parts = append(d.parts, part)
	}
	earlier, seen := d.seen[codeKey(item.CIS)]
	item.Repeated = earlier.goods > 0 && goods != nil && d.goods[earlier.goods-1].Goods.Document == goods.Document
	if !seen {
		earlier = sighting{line: int32(item.Line), part: uint16(len(d.parts) - 1)}
	} else if !item.isSharedBox() {
		item.Reasons, item.First = []rules.Reason{rules.Duplicate}, &Position{Line: int(earlier.line)}
		if first := d.parts[earlier.part]; first != part {
			item.First.File, item.First.Sheet = first.File, first.Sheet
		}
	}
	earlier.goods = uint16(item.Goods)
	d.seen[codeKey(item.CIS)] = earlier
}

// send stores the full pages. The function addStatements can add more to the same transaction.
func (d *draft) send(ctx context.Context, addStatements func(*postgres.Tx)) error {
	first, err := queue.RequireKnown(ctx, d.pool, d.unverified)
	if err != nil {
		return err
	}
	if d.account, d.unverified = cmp.Or(d.account, first), nil; d.account == "" {
		d.account = d.opts.Accounts[0] // No line is readable.
	}
	err = postgres.Send(ctx, d.pool, func(tx *postgres.Tx) {
		if !d.isStored {
			policy, _ := json.Marshal(d.opts.Policy)
			tx.Queue(insertCheck, pgx.StrictNamedArgs{
				"id": d.id, "max_age": d.req.MaxAge, "owners": d.owners, "ref": d.req.Ref,
				"expiring": d.opts.Policy.MinShelfLife, "timeout": d.opts.Timeout, "policy": string(policy),
				"no_track": d.req.NoTrack, "open_boxes": d.req.OpenBoxes, "account": d.account,
				"name": storable.Text(d.req.Name), "parent": d.req.parent,
			})
		}
		d.queueInserts(tx, d.id)
		addStatements(tx)
	})
	if err != nil {
		return fmt.Errorf("store the check: %w", err)
	}
	d.isStored, d.full = true, nil
	return nil
}

// start makes the draft a check. If its idempotency key already has a check, it returns that one.
func (d *draft) start(ctx context.Context) (*Check, error) {
	var goods *string
	if len(d.goods) > 0 {
		text, _ := json.Marshal(goodsOf(d.goods))
		goods = new(string(text))
		d.digest.Write(text)
	}
	if first, err := d.findByKey(ctx); first != nil || err != nil {
		return first, err
	}
	check := Check{Simulated: d.opts.Simulated}
	notes, _ := json.Marshal(cmp.Or(d.req.Notes, new(files.Notes)))
	err := d.send(ctx, func(tx *postgres.Tx) {
		tx.Queue(startCheck, pgx.StrictNamedArgs{
			"id": d.id, "lines": d.lines, "pages": d.next, "idempotency_key": d.req.IdempotencyKey,
			"digest": d.digest.Sum(nil), "goods": goods, "notes": string(notes),
		})
		check.read(tx, d.id)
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
	switch err := postgres.Send(ctx, d.pool, func(tx *postgres.Tx) { postgres.Collect(tx, &found, findCheckByKey, d.req.IdempotencyKey) }); {
	case err != nil || len(found) == 0:
		return nil, err
	case !bytes.Equal(found[0].Digest, d.digest.Sum(nil)):
		return nil, ErrKeyReused
	}
	return d.Read(ctx, found[0].ID)
}
