package check

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-faster/jx"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"sverka/internal/check/delivery"
	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readPage  = sql.Query("read_page")
	readGoods = sql.Query("read_goods")
)

// minItems is the number of lines at which Items stops reading further stored pages.
const minItems = 200

// ErrPastLast means that a page of results does not exist.
var ErrPastLast = errors.New("next is past the last page")

// Items returns some of a check's lines.
// The first call starts from 0, and each later one from next, which is 0 after the last lines.
func (c *Checker) Items(ctx context.Context, check *Check, only ItemFilter, from int64) (items []Item, next int64, err error) {
	pages := int64(check.allPages())
	if from >= max(pages, 1) {
		return nil, 0, ErrPastLast
	}
	items = []Item{}
	for next = from; next < pages; next++ {
		if len(items) >= minItems {
			return items, next, nil
		}
		page, err := c.readPage(ctx, check, int(next))
		if err != nil {
			return nil, 0, err
		}
		for _, item := range page {
			if only.Matches(&item) {
				items = append(items, item)
			}
		}
	}
	return items, 0, nil
}

// Each visits all of a check's lines in their order. It reads the next page while one is visited.
func (c *Checker) Each(ctx context.Context, check *Check, visit func(Item) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var group errgroup.Group
	pages := make(chan []Item)
	group.Go(func() error {
		defer close(pages)
		return c.eachPage(ctx, check, func(items []Item) { pages <- items })
	})
	var err error
	for items := range pages {
		for i := 0; i < len(items) && err == nil; i++ {
			if err = visit(items[i]); err != nil {
				stop()
			}
		}
	}
	return cmp.Or(err, group.Wait())
}

func (c *Checker) eachPage(ctx context.Context, check *Check, visit func([]Item)) error {
	if check.ownLines != nil {
		return check.ownLines.eachPage(ctx, visit)
	}
	for number := range check.allPages() {
		items, err := c.readPage(ctx, check, number)
		if err != nil {
			return err
		}
		visit(items)
	}
	return nil
}

// WriteJSON writes a check's lines as JSON Lines, one at a time, and returns all their reasons.
func (c *Checker) WriteJSON(ctx context.Context, w io.Writer, check *Check) (reasons rules.Set, err error) {
	if check.ownLines != nil {
		return check.ownLines.reasons, check.ownLines.writeJSON(ctx, w)
	}
	var line jx.Encoder
	err = c.Each(ctx, check, func(item Item) error {
		reasons |= rules.SetOf(item.Reasons...)
		_, err := w.Write(item.jsonLine(&line))
		return err
	})
	return reasons, err
}

// A ReasonCount is the number of a check's lines that have a reason.
type ReasonCount struct {
	Reason string `json:"reason"`
	Lines  int    `json:"lines"`
}

// CountReasons returns the reasons that a check's lines have, the worst first.
func (c *Checker) CountReasons(ctx context.Context, check *Check) (counts []ReasonCount, err error) {
	if check.Counts.OK == check.Lines {
		return nil, nil
	}
	lines := map[rules.Reason]int{}
	err = c.Each(ctx, check, func(item Item) error {
		for _, reason := range item.Reasons {
			lines[reason]++
		}
		return nil
	})
	for _, reason := range rules.Reasons {
		if lines[reason] > 0 {
			counts = append(counts, ReasonCount{string(reason), lines[reason]})
		}
	}
	return counts, err
}

// An Overlay changes the result of a finished check while it is read, as scans do.
type Overlay interface {
	AmendItems([]Item)
	AmendGoods([]delivery.Goods)
	// AddedItems follow the check's own lines.
	AddedItems() []Item
}

// SetOverlay lays o over all that is read through this copy of the check.
func (c *Check) SetOverlay(o Overlay) { c.overlay = o }

// Goods returns a check's lines of goods. They have their results once the check is done.
func (c *Checker) Goods(ctx context.Context, check *Check) ([]delivery.Goods, error) {
	text, err := c.readText(ctx, "goods", readGoods, check.pagesOf)
	if err != nil {
		return nil, err
	}
	var goods []delivery.Goods
	if err := json.Unmarshal(text, &goods); err != nil {
		return nil, fmt.Errorf("read the check's goods: %w", err)
	}
	for i := range goods {
		goods[i].Simulated = check.Simulated
	}
	if check.overlay != nil {
		check.overlay.AmendGoods(goods)
	}
	return goods, nil
}

// ExpectedOwners returns the tax numbers that a check was made for, or else those of its documents' sellers, with commas between them.
func ExpectedOwners(c *Check, goods []delivery.Goods) string {
	return cmp.Or(c.Owner, strings.Join(delivery.Sellers(goods), ","))
}

// allPages counts the stored pages, and after them those of the overlay's lines.
func (c *Check) allPages() int {
	if c.overlay == nil {
		return c.pages
	}
	return c.pages + pagesFor(len(c.overlay.AddedItems()))
}

func (c *Checker) readPage(ctx context.Context, check *Check, number int) ([]Item, error) {
	if number >= check.pages && check.overlay != nil {
		rest := check.overlay.AddedItems()[(number-check.pages)*pageSize:]
		return slices.Clone(rest[:min(len(rest), pageSize)]), nil
	}
	text, err := c.readText(ctx, "verdicts", readPage, cis.Bucket(check.pagesOf), check.pagesOf, number)
	if err != nil {
		return nil, err
	}
	items, err := decodePage(make([]Item, 0, min(check.Lines, pageSize)), text)
	if err != nil {
		return nil, fmt.Errorf("read the check's verdicts: %w", err)
	}
	for i := range items {
		items[i].Simulated = check.Simulated
	}
	if check.overlay != nil {
		check.overlay.AmendItems(items)
	}
	return items, nil
}

// readText runs a query that has one value. The name is for its errors.
func (c *Checker) readText(ctx context.Context, name, query string, args ...any) (text []byte, err error) {
	err = postgres.Send(ctx, c.pool, func(tx *postgres.Tx) { tx.Scan([]any{&text}, query, args...) })
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, ErrNoCheck
	}
	if err != nil {
		return nil, fmt.Errorf("read the check's %s: %w", name, err)
	}
	return text, nil
}
