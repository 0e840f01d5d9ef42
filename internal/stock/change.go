package stock

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/roster"
)

// A Move is one code's change of place, as users see it. From is empty for a code that is added, and To for one that is removed.
type Move struct {
	CIS         string `json:"cis"`
	From        string `json:"from"`
	To          string `json:"to"`
	FromAccount string `json:"from_account,omitempty"`
	ToAccount   string `json:"to_account,omitempty"`
	Box         string `json:"box,omitempty" doc:"The box that the item is in"`
}

// Source returns the place that the code comes from.
func (m Move) Source() known.PlaceID { return known.PlaceID{Place: m.From, Account: m.FromAccount} }

// Target returns the place that the code goes to.
func (m Move) Target() known.PlaceID { return known.PlaceID{Place: m.To, Account: m.ToAccount} }

// A Change puts codes in places, or takes them out. It happens whole or not at all.
type Change struct {
	Accounts roster.Roster
	// Within are the accounts whose places the caller may see and change.
	Within roster.Set
	// Actor is who makes the change, for the journal.
	Actor string
	List  *List
	// Papers are set for goods that are received or shipped.
	Papers *Papers
	// Load makes the list the whole contents of its places.
	Load bool
	// Unreadable is the number of lines that held no code. Their codes may be among those that a load removes.
	Unreadable int
	// Force makes a change that would be refused.
	Force bool
	// IfDigest, if set, is the Result.Digest of a dry run. If the difference is another by now, nothing is changed.
	IfDigest string
	// OnMove, if set, is called with each move before any is made. In the dry run of a load, those are the moves of items.
	OnMove func(Move)

	isDryRun bool
	now      time.Time // of the write, and zero before it
	// toOpen are boxes to open, beside those that the list takes codes out of.
	toOpen []string
	// opened counts, by place, the boxes that a load removes while it lists some of their items.
	opened map[known.PlaceID]int
}

// Preview counts what Apply would do, and changes nothing. If Apply would refuse the change, it returns a RefusedError together with the result.
func (c *Change) Preview(ctx context.Context) (Result, error) {
	c.isDryRun = true
	compared, err := c.examine(ctx)
	if err != nil {
		return Result{}, err
	}
	compared.Digest = compared.digestText()
	return compared.Result, compared.refusal()
}

// prepare makes the list ready for a comparison.
func (c *Change) prepare(ctx context.Context) error {
	directory, err := LoadDirectory(ctx, c.Accounts, c.Within)
	if err != nil {
		return err
	}
	if err := c.List.resolve(directory, c.Accounts); err != nil {
		return err
	}
	if err := c.List.settle(ctx, c.Accounts.Pool); err != nil {
		return err
	}
	return c.List.index(directory)
}

// examine compares the list with the stock, and takes the lines that must be rejected off it.
func (c *Change) examine(ctx context.Context) (*comparison, error) {
	if err := c.prepare(ctx); err != nil {
		return nil, err
	}
	var compared *comparison
	err := postgres.Snapshot(ctx, c.Accounts.Pool, func(tx *postgres.Tx) (err error) {
		if compared, err = c.compare(ctx, tx, nil); err != nil {
			return err
		}
		c.List.reject(compared.denied, known.ErrOtherAccount)
		if err := compared.rejectWrongCase(ctx, tx); err != nil {
			return err
		}
		countsGoods := c.Load && (c.isDryRun || compared.removesMost() && !c.Force)
		if countsGoods || c.OnMove != nil || len(c.List.rejected) > 0 {
			compared, err = c.compareAgain(ctx, tx, countsGoods)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("compare the stock: %w", err)
	}
	return compared, nil
}

// compareAgain compares what is left of the list, and shows the moves.
func (c *Change) compareAgain(ctx context.Context, tx *postgres.Tx, countsGoods bool) (*comparison, error) {
	goods := stocktaking{found: map[string]bool{}}
	compared, err := c.compare(ctx, tx, func(compared *comparison, _ int16, moves []move) error {
		for _, m := range moves {
			if !c.isDryRun || !countsGoods {
				compared.show(m, "")
			}
		}
		if !countsGoods {
			return nil
		}
		goods.comparison = compared
		return goods.add(ctx, tx, moves)
	})
	if err != nil || !countsGoods {
		return compared, err
	}
	goods.comparison = compared
	c.opened, err = goods.findShortage(ctx, tx)
	compared.Shortage, compared.Surplus = &goods.shortage, &goods.surplus
	return compared, err
}

func (c *comparison) show(m move, box string) {
	if c.OnMove != nil {
		from, to := c.directory.Label(m.from), c.directory.Label(m.to)
		c.OnMove(Move{CIS: m.code, From: from.Place, FromAccount: from.Account, To: to.Place, ToAccount: to.Account, Box: box})
	}
}

// Apply makes the change. It first queues the codes that are new or forgotten, which stay queued if it then fails.
func (c *Change) Apply(ctx context.Context) (Result, error) {
	compared, err := c.examine(ctx)
	if err != nil {
		return Result{}, err
	}
	if err := compared.refusal(); err != nil {
		return compared.Result, err
	}
	added, ofOthers, err := c.queueCodes(ctx)
	if err != nil {
		return Result{}, err
	}
	err = postgres.Transact(ctx, c.Accounts.Pool, func(tx *postgres.Tx) (err error) {
		compared, err = c.write(ctx, tx)
		return err
	})
	if err != nil {
		return Result{}, err
	}
	c.List.reject(compared.denied, known.ErrOtherAccount)
	for _, e := range compared.denied {
		delete(ofOthers, c.List.CodeToQueue(e.code))
	}
	// If this step is cut short, the reviews give the codes their accounts.
	moved, err := queue.AddEach(ctx, c.Accounts.Pool, slices.Collect(maps.Keys(ofOthers)), movingTo(ofOthers))
	compared.Queued = added.Added
	compared.Restored = added.Restored + moved.Restored
	return compared.Result, err
}

func movingTo(accountOf map[string]string) func(string) queue.AddOptions {
	return func(code string) queue.AddOptions { return queue.AddOptions{Account: accountOf[code], Move: true} }
}

// queueCodes has the list's codes checked. It leaves those of other accounts as they are, and returns them with their places' accounts.
func (c *Change) queueCodes(ctx context.Context) (added queue.AddResult, ofOthers map[string]string, err error) {
	added.Added = c.List.countUnsettled()
	ofOthers = map[string]string{}
	err = c.List.eachChunk(func(entries []entry) error {
		accountOf := make(map[string]string, len(entries))
		for _, e := range entries {
			if code := c.List.CodeToQueue(e.code); e.place != nowhere && code != "" {
				accountOf[code] = c.List.placeOf(e).Account
			}
		}
		result, others, err := queue.AddOwn(ctx, c.Accounts.Pool, roster.Everyone, slices.Collect(maps.Keys(accountOf)), movingTo(accountOf))
		added.Add(result)
		for _, code := range others {
			ofOthers[code] = accountOf[code]
		}
		return err
	})
	return added, ofOthers, err
}

// Prepare returns a change that is never refused, for Write. If the list names a code several times, the last entry counts.
func Prepare(ctx context.Context, accounts roster.Roster, list *List, actor string) (*Change, error) {
	c := &Change{Accounts: accounts, Within: roster.Everyone, Actor: actor, List: list, Force: true}
	return c, c.prepare(ctx)
}

// Write makes the moves of a prepared change in the caller's transaction. The caller must have queued the codes.
func (c *Change) Write(ctx context.Context, tx *postgres.Tx) error {
	_, err := c.write(ctx, tx)
	return err
}

// RemoveStored takes codes out of stock in the caller's transaction. They must be spelled as they are stored.
func RemoveStored(ctx context.Context, tx *postgres.Tx, codes []string, actor string) error {
	c := Change{Within: roster.Everyone, List: new(List), Actor: actor}
	defer c.List.Close()
	for _, code := range codes {
		c.List.entries.add(entry{code: code, place: nowhere})
	}
	if err := c.List.entries.index(nil); err != nil {
		return err
	}
	return c.Write(ctx, tx)
}
