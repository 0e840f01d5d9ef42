package check

import (
	"bytes"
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

	"github.com/cespare/xxhash/v2"

	"sverka/internal/cis"
	"sverka/internal/files"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	insertCheck    = sql.Query("insert_check")
	insertPage     = sql.Query("insert_page")
	startCheck     = sql.Query("start_check")
	findIdempotent = sql.Query("find_idempotent")
)

const (
	// DefaultMaxAge is the age up to which an answer is reused, unless a request says otherwise.
	DefaultMaxAge = 15 * time.Minute
	// mostLines bounds the memory that finding duplicates takes.
	mostLines = 5_000_000
)

// The ways in which a request can be wrong.
var (
	ErrNoLines   = errors.New("there are no codes to check")
	ErrTooLong   = errors.New("a check takes at most 5,000,000 lines: split the list")
	ErrKeyReused = errors.New("the Idempotency-Key was used for another request")
)

// Request is what a check's caller expects.
type Request struct {
	// Owner is the tax number that the codes should belong to, if any.
	Owner string
	// MaxAge is that of the oldest answer that will do.
	MaxAge time.Duration
	Ref    string
	// IdempotencyKey, if set, makes the same request again return the first check.
	IdempotencyKey string
}

// Other countries of the Eurasian Economic Union have tax numbers of 8 to 14 digits.
var validOwner = regexp.MustCompile(`^(\d{8,14})?$`)

// ValidateOwner returns what is wrong with a tax number, to follow its name in a message.
func ValidateOwner(owner string) error {
	if !validOwner.MatchString(owner) {
		return errors.New("must be a tax number (INN), such as 7700000001")
	}
	return nil
}

// Submit stores a check of the entries, a few pages at a time. If they end in an error,
// there is no check.
func (c *Checker) Submit(ctx context.Context, req Request, entries iter.Seq2[files.Entry, error]) (*Check, error) {
	d := draft{Checker: c, req: req, id: strings.ToLower(rand.Text()), seen: map[uint64]bool{}, digest: sha256.New()}
	fmt.Fprintf(d.digest, "%q %d %q", req.Owner, req.MaxAge, req.Ref)
	check, err := d.store(ctx, entries)
	if d.stored > 0 && (err != nil || check.ID != d.id) {
		_ = c.Delete(postgres.WithStallLimit(context.WithoutCancel(ctx), lease), d.id) // Otherwise Sweep will.
	}
	c.wake()
	return check, err
}

// draft is a check whose lines are still being read.
type draft struct {
	*Checker
	req    Request
	id     string
	seen   map[uint64]bool // hashes, as a long list's codes would take five times the memory
	digest hash.Hash

	lines  int
	items  []Item   // of the page being filled
	pages  []string // that are full and not yet stored
	stored int      // pages
}

func (d *draft) store(ctx context.Context, entries iter.Seq2[files.Entry, error]) (*Check, error) {
	for entry, err := range entries {
		if err != nil {
			return nil, err
		}
		if d.lines++; d.lines > mostLines {
			return nil, ErrTooLong
		}
		if d.items = append(d.items, d.item(entry)); len(d.items) == pageSize {
			d.turnPage()
		}
		if len(d.pages) == windowSize {
			if err := d.send(ctx, func(*postgres.Tx) {}); err != nil {
				return nil, err
			}
		}
	}
	if d.lines == 0 {
		return nil, ErrNoLines
	}
	if len(d.items) > 0 {
		d.turnPage()
	}
	return d.start(ctx)
}

// item returns a line with no verdict yet. Its reasons are those that the list itself gives.
func (d *draft) item(entry files.Entry) Item {
	item := Item{File: entry.File, Line: entry.Line, CIS: entry.Code.CIS}
	switch sum := xxhash.Sum64String(item.CIS); {
	case entry.Err != nil:
		item.CIS, item.Reasons, item.Detail = entry.Text, []Reason{Unreadable}, entry.Err.Error()
	case d.seen[sum]:
		item.Reasons = []Reason{Duplicate}
	default:
		d.seen[sum] = true
	}
	return item
}

func (d *draft) turnPage() {
	text, _ := json.Marshal(d.items)
	d.digest.Write(text)
	d.pages, d.items = append(d.pages, string(text)), d.items[:0]
}

// send stores the full pages, and what more queues, in one transaction.
func (d *draft) send(ctx context.Context, more func(*postgres.Tx)) error {
	err := postgres.Send(ctx, d.pool, func(tx *postgres.Tx) {
		if d.stored == 0 {
			tx.Queue(insertCheck, d.id, d.req.MaxAge, d.req.Owner, d.req.Ref, d.opts.Expiring, d.opts.Timeout)
		}
		for i, text := range d.pages {
			number := d.stored + i
			tx.Queue(insertPage, cis.Bucket(d.id), d.id, number, min(pageSize, d.lines-number*pageSize), text)
		}
		more(tx)
	})
	if err != nil {
		return fmt.Errorf("store the check: %w", err)
	}
	d.stored, d.pages = d.stored+len(d.pages), nil
	return nil
}

// start makes the draft a check, unless its key has one.
func (d *draft) start(ctx context.Context) (*Check, error) {
	if first, err := d.first(ctx); first != nil || err != nil {
		return first, err
	}
	var check Check
	err := d.send(ctx, func(tx *postgres.Tx) {
		tx.Queue(startCheck, d.id, d.lines, d.req.IdempotencyKey, d.digest.Sum(nil))
		check.read(tx, d.id)
	})
	if postgres.RefusedValue(err) { // Two requests with one key may have come together.
		if first, err := d.first(ctx); first != nil || err != nil {
			return first, err
		}
	}
	return &check, err
}

// first returns the check that was made with the request's key, or nil.
func (d *draft) first(ctx context.Context) (*Check, error) {
	if d.req.IdempotencyKey == "" {
		return nil, nil
	}
	var found []struct {
		ID     string
		Digest []byte
	}
	switch err := postgres.Send(ctx, d.pool, func(tx *postgres.Tx) { postgres.Collect(tx, &found, findIdempotent, d.req.IdempotencyKey) }); {
	case err != nil || len(found) == 0:
		return nil, err
	case !bytes.Equal(found[0].Digest, d.digest.Sum(nil)):
		return nil, ErrKeyReused
	}
	return d.Read(ctx, found[0].ID)
}
