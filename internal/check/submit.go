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
	"regexp"
	"strings"
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/postgres"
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
	ErrNoLines      = errors.New("there are no codes to check")
	ErrTooLong      = errors.New("a check takes at most 5,000,000 lines: split the list")
	ErrTooManyGoods = errors.New("a check takes at most 50,000 lines of goods: check fewer documents at once")
	ErrKeyReused    = errors.New("the Idempotency-Key was used for another request")
)

// Request holds the parameters of a check.
type Request struct {
	// Owner is the tax number that the codes should belong to, if any.
	Owner string
	// MaxAge is the age of the oldest answer that may be reused.
	MaxAge time.Duration
	// Ref is the caller's own text, such as a document's number. It is stored with each new code.
	Ref string
	// IdempotencyKey, if set, makes a repeated request return the check that the first one made.
	IdempotencyKey string
}

// Other countries of the Eurasian Economic Union have tax numbers of 8 to 14 digits.
var validOwner = regexp.MustCompile(`^(\d{8,14})?$`)

// ValidateOwner checks a tax number. The caller puts the name of the flag or field before the error's text.
func ValidateOwner(owner string) error {
	if !validOwner.MatchString(owner) {
		return errors.New("must be a tax number (INN), such as 7700000001")
	}
	return nil
}

// Submit stores a check of the entries, a few pages at a time. If reading the entries fails,
// no check is created.
func (c *Checker) Submit(ctx context.Context, req Request, entries iter.Seq2[files.Entry, error]) (*Check, error) {
	d := draft{Checker: c, req: req, id: strings.ToLower(rand.Text()), seen: map[uint64]int32{}, digest: sha256.New()}
	fmt.Fprintf(d.digest, "%q %d %q", req.Owner, req.MaxAge, req.Ref)
	check, err := d.store(ctx, entries)
	if d.stored > 0 && (err != nil || check.ID != d.id) {
		_ = c.Delete(postgres.WithStatementTimeout(context.WithoutCancel(ctx), leaseTime), d.id) // If this fails, DeleteExpired deletes it.
	}
	c.wake()
	return check, err
}

// draft is a check whose lines are still being read.
type draft struct {
	*Checker
	pageBuilder
	req    Request
	id     string
	seen   map[uint64]int32 // by identity, the line of goods on which each code was last seen
	digest hash.Hash
	goods  []files.Entry // the first entry of each line of goods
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
		item.Goods, item.Transport = len(d.goods), entry.Box || cis.SSCC(item.CIS) != ""
		item.ExpectedOwner = cmp.Or(d.req.Owner, entry.Goods.Document.Seller)
	}
	if entry.Err == nil {
		earlier, seen := d.seen[item.duplicateKey()]
		// A box with goods of several lines is named in each of them, which is not a duplicate.
		sharedBox := item.Transport && earlier > 0 && d.goods[earlier-1].Goods.Document == entry.Goods.Document
		if seen && !sharedBox {
			item.Reasons = []rules.Reason{rules.Duplicate}
		}
		d.seen[item.duplicateKey()] = int32(item.Goods)
	}
	if d.req.IdempotencyKey != "" {
		_ = json.NewEncoder(d.digest).Encode(item)
	}
	return item
}

// send stores the full pages. The function addStatements can add more to the same transaction.
func (d *draft) send(ctx context.Context, addStatements func(*postgres.Tx)) error {
	err := postgres.Send(ctx, d.pool, func(tx *postgres.Tx) {
		if d.stored == 0 {
			tx.Queue(insertCheck, d.id, d.req.MaxAge, d.req.Owner, d.req.Ref, d.opts.Expiring, d.opts.Timeout)
		}
		d.queueInserts(tx, d.id)
		addStatements(tx)
	})
	if err != nil {
		return fmt.Errorf("store the check: %w", err)
	}
	d.stored, d.full = d.stored+len(d.full), nil
	return nil
}

// start makes the draft a check. If its idempotency key already has a check, it returns that one.
func (d *draft) start(ctx context.Context) (*Check, error) {
	var goods *string
	if len(d.goods) > 0 {
		text, _ := json.Marshal(goodsOf(d.goods))
		d.digest.Write(text)
		goods = new(string(text))
	}
	if first, err := d.findByKey(ctx); first != nil || err != nil {
		return first, err
	}
	var check Check
	err := d.send(ctx, func(tx *postgres.Tx) {
		tx.Queue(startCheck, d.id, d.lines, d.stored+len(d.full), d.req.IdempotencyKey, d.digest.Sum(nil), goods)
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
