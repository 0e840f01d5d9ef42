package stock

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/queue/review"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	lockStock         = sql.Query("lock_stock")
	putListed         = sql.Query("put_listed")
	deleteListed      = sql.Query("delete_listed")
	savePlace         = sql.Query("save_place")
	deleteEmptyPlaces = sql.Query("delete_empty_places")
)

// smallPlace is the size up to which a load may remove most of a place's codes without Force.
const smallPlace = 100

// ErrOtherAccount means that a change concerns a code that the caller may not change.
var ErrOtherAccount = message.New("other_account", "the change concerns a code of another account")

// A RefusedError says why a list looks wrong.
type RefusedError struct{ Why error }

func (e RefusedError) Error() string { return "nothing was changed, because " + e.Why.Error() }

func (e RefusedError) Unwrap() error { return e.Why }

// A Change puts codes in places, or takes them out. It happens whole or not at all.
type Change struct {
	// List says where the codes go. Its Account gets those that are new to sverka.
	List *List
	// Load makes the list the whole contents of its places.
	Load bool
	// Unreadable is the number of lines that held no code. Their codes may be among those that a load removes.
	Unreadable int
	// Force makes a change that would be refused.
	Force bool
	// Within are the accounts whose codes the caller may change.
	Within roster.Set
}

// Preview counts what Apply would do, and changes nothing. It passes each move to visit, which may be nil.
// If Apply would refuse the change, it returns a RefusedError together with the result.
func (c Change) Preview(ctx context.Context, accounts roster.Roster, visit func(Move)) (Result, error) {
	if err := c.List.Settle(ctx, accounts.Pool); err != nil {
		return Result{}, err
	}
	c.List.sort()
	compared := comparison{list: c.List, whole: c.Load}
	err := postgres.Snapshot(ctx, accounts.Pool, func(tx *postgres.Tx) error { return compared.run(ctx, tx, func(int16, []Move) {}) })
	if err == nil {
		err = c.rejectWrongCase(ctx, accounts.Pool, compared.strangers)
	}
	if err != nil {
		return Result{}, fmt.Errorf("compare the stock: %w", err)
	}
	if visit == nil && c.Within == nil && len(c.List.rejected) == 0 {
		return compared.Result, c.refusal(&compared)
	}

	c.List.sort()
	compared = comparison{list: c.List, whole: c.Load}
	var removed []string
	err = postgres.Snapshot(ctx, accounts.Pool, func(tx *postgres.Tx) error {
		return compared.run(ctx, tx, func(_ int16, moves []Move) {
			for _, m := range moves {
				if visit != nil {
					visit(m)
				}
				if c.Within != nil && m.To == "" {
					removed = append(removed, m.CIS)
				}
			}
		})
	})
	if err != nil {
		return Result{}, fmt.Errorf("compare the stock: %w", err)
	}
	if c.Within != nil {
		allowed := func(codes []string) error { return c.allow(ctx, accounts, codes) }
		if err := allowed(removed); err != nil {
			return Result{}, err
		}
		if err := c.List.eachChunk(allowed); err != nil {
			return Result{}, err
		}
	}
	return compared.Result, c.refusal(&compared)
}

// allow returns ErrOtherAccount if any of the codes is of an account that the caller may not change.
func (c Change) allow(ctx context.Context, accounts roster.Roster, codes []string) error {
	accountOf, err := queue.FindAccounts(ctx, accounts.Pool, codes)
	if err != nil {
		return err
	}
	for _, account := range accountOf {
		if !c.Within.Has(account) {
			return ErrOtherAccount
		}
	}
	return nil
}

// Apply makes the change. It first queues the codes that are new or forgotten, which stay queued if it then fails.
// visit is as for Preview.
func (c Change) Apply(ctx context.Context, accounts roster.Roster, visit func(Move)) (Result, error) {
	if result, err := c.Preview(ctx, accounts, visit); err != nil {
		return result, err
	}
	added := queue.AddResult{Added: c.List.countUnsettled()}
	if added.Added > 0 && c.List.Account == "" && !accounts.HasDefault() {
		return Result{}, roster.ErrNeedsAccount
	}
	err := c.List.eachChunk(func(codes []string) error {
		result, err := queue.AddFor(ctx, accounts, c.Within, codes, queue.AddOptions{Account: c.List.Account})
		added.Add(result)
		return err
	})
	if err != nil {
		return Result{}, err
	}
	var result Result
	err = postgres.Transact(ctx, accounts.Pool, func(tx *postgres.Tx) (err error) {
		result, err = c.write(ctx, tx)
		return err
	})
	result.Queued = added.Added
	result.Restored = added.Restored
	return result, err
}

// Write makes the moves of a list in the caller's transaction, and never refuses them.
// If the list names a code several times, the last entry counts. The caller must have settled the list, and queued its codes.
func Write(ctx context.Context, tx *postgres.Tx, list *List) error {
	list.sort()
	_, err := Change{List: list, Force: true}.write(ctx, tx)
	return err
}

// write locks the stock, compares the list with it, and writes the difference. It cannot use the result of
// Preview, since the stock may have changed. All places share one lock, so two changes cannot deadlock.
func (c Change) write(ctx context.Context, tx *postgres.Tx) (Result, error) {
	tx.Queue(lockStock)
	compared := comparison{list: c.List, whole: c.Load}
	err := compared.run(ctx, tx, func(bucket int16, moves []Move) {
		var all, put, places, removed []string
		for _, m := range moves {
			all = append(all, m.CIS)
			if m.To == "" {
				removed = append(removed, m.CIS)
			} else {
				put = append(put, m.CIS)
				places = append(places, m.To)
			}
		}
		if len(put) > 0 {
			tx.Queue(putListed, pgx.StrictNamedArgs{"bucket": bucket, "codes": put, "places": places, "since": tx.Now})
		}
		if len(removed) > 0 {
			tx.Queue(deleteListed, bucket, removed)
		}
		review.Add(tx, bucket, all)
	})
	if err != nil {
		return Result{}, fmt.Errorf("change the stock: %w", err)
	}
	c.savePlaces(tx, compared.gain)
	for asker, texts := range c.List.unsettled {
		asker.Ask(tx, texts)
	}
	return compared.Result, c.refusal(&compared)
}

// savePlaces updates the places' counts, accounts and times of loading. The gain is by the name of a place.
func (c Change) savePlaces(tx *postgres.Tx, gain map[string]int) {
	save := func(name string, accounts []string, loaded bool) {
		tx.Queue(savePlace, pgx.StrictNamedArgs{"name": name, "gain": gain[name], "accounts": accounts, "loaded": loaded})
		delete(gain, name) // A place that several accounts have named gets its gain only once.
	}
	for n := range c.List.named {
		save(c.List.places[n.place], []string{n.account}, c.Load)
	}
	for name := range gain { // These places have only lost codes.
		save(name, []string{}, false)
	}
	tx.Queue(deleteEmptyPlaces)
	if c.Load {
		review.AddLoaded(tx, c.List.places)
	}
}

// refusal returns a RefusedError if the list looks wrong. That keeps a bad file from emptying a place.
func (c Change) refusal(compared *comparison) error {
	switch {
	case c.Force:
		return nil
	case c.List.conflict != nil:
		return RefusedError{c.List.conflict}
	case !c.Load || compared.Removed == 0:
		return nil
	case c.Unreadable+len(c.List.rejected) > 0:
		return RefusedError{message.New("load_unreadable",
			"not every line could be read, and the load would remove codes (unreadable lines: %d, codes to remove: %d)",
			c.Unreadable+len(c.List.rejected), compared.Removed)}
	case c.List.len() == 0:
		return RefusedError{message.New("load_empty", "the list has no codes, and the load would empty the place")}
	}
	for _, p := range compared.stored {
		if n := compared.removed[p.Name]; p.Listed > smallPlace && 2*n > p.Listed {
			return RefusedError{message.New("load_removes_most",
				"the load would remove over half of the codes in %q: %d of %d", p.Name, n, p.Listed)}
		}
	}
	return nil
}
