// Package status tells how the whole system is doing, from the database alone: for the
// command, the HTTP route and a scrape. It counts no table of all codes.
package status

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/balance"
	"sverka/internal/calendar"
	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/feed"
	"sverka/internal/leader"
	"sverka/internal/postgres"
	"sverka/internal/reconcile"
	"sverka/internal/roster"
	"sverka/sql"
)

var readInboxState = sql.Query("read_inbox_state")

// MaxRejected is where the count of the inbox's rejected rows stops.
const MaxRejected = 10_000

// Options are the settings that the database does not know.
type Options struct {
	// Schedule is nil if there is none.
	Schedule *calendar.Schedule
	// Timezone is UTC by default.
	Timezone *time.Location
	// Accounts are those in the settings. Their limits and tokens are reported while no node works for them.
	Accounts   []config.Account
	MaxBacklog int64
	// Within leaves out all that concerns other accounts.
	Within roster.Set
}

// Status is the whole system at one moment.
type Status struct {
	Now time.Time `json:"now" doc:"By the database's clock"`
	// With several accounts, Work has the sums of their counts, and otherwise describes the one that most needs attention.
	Work
	Accounts []Account `json:"accounts,omitempty" doc:"Left out while the default account is the only one"`

	Inbox   InboxState `json:"inbox"`
	Nodes   []Node     `json:"nodes" nullable:"false"`
	Cluster Cluster    `json:"cluster,omitempty" doc:"On Citus, its workers"`

	Balances      []balance.Balance `json:"balances,omitempty" doc:"The registry's lists of our codes"`
	Discrepancies DiscrepancyCounts `json:"discrepancies" doc:"The open ones that are not accepted"`

	Consumers []ConsumerLag `json:"consumers" nullable:"false" doc:"The furthest behind first"`
	Indexes   []IndexLag    `json:"indexes" nullable:"false"`
}

// InboxState is what other applications have inserted.
type InboxState struct {
	OldestAt *time.Time `json:"oldest_at" doc:"When the first row that waits was added"`
	Rejected int64      `json:"rejected" doc:"Counted up to 10,000"`
}

// Read returns the present status.
func Read(ctx context.Context, pool *pgxpool.Pool, opts Options) (Status, error) {
	s, err := readSystem(ctx, pool, opts)
	if err != nil {
		return Status{}, err
	}
	byAccount, err := reconcile.CountByAccount(ctx, pool)
	if err != nil {
		return Status{}, fmt.Errorf("count the discrepancies: %w", err)
	}
	s.Discrepancies = sumDiscrepancies(byAccount, opts.Within)
	return s, nil
}

// readSystem returns the status without the discrepancies, which take longer the more there are.
func readSystem(ctx context.Context, pool *pgxpool.Pool, opts Options) (Status, error) {
	s, err := read(ctx, pool, opts)
	if err != nil {
		return Status{}, fmt.Errorf("read the status: %w", err)
	}
	s.Balances = slices.DeleteFunc(s.Balances, opts.isUnwanted)
	s.Consumers = slices.DeleteFunc(s.Consumers, func(c ConsumerLag) bool { return !feed.IsWithin(opts.Within, c.Name) })
	if len(s.Accounts) == 1 && s.Accounts[0].Name == config.DefaultAccount {
		s.Work, s.Accounts = s.Accounts[0].Work, nil
	} else {
		s.Work = combine(s.Accounts, s.Nodes)
	}
	return s, nil
}

// read returns the parts of the status that come from the database.
func read(ctx context.Context, pool *pgxpool.Pool, opts Options) (Status, error) {
	opts.Timezone = cmp.Or(opts.Timezone, time.UTC)
	state, err := control.Read(ctx, pool)
	if err != nil {
		return Status{}, err
	}
	s := Status{Now: state.Now, Nodes: nodesOf(state, opts.Within)}
	var l leader.Leader
	err = postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		l.Read(tx)
		if opts.Within.IsEveryone() {
			tx.Scan([]any{&s.Inbox.OldestAt, &s.Inbox.Rejected}, readInboxState, MaxRejected)
		}
	})
	if err != nil {
		return s, err
	}
	if s.Accounts, err = readAccounts(ctx, pool, opts, state, l, s.Inbox); err != nil {
		return s, err
	}
	if s.Consumers, err = consumers(ctx, pool); err != nil {
		return s, err
	}
	if s.Balances, err = balance.All(ctx, pool, opts.Within); err != nil {
		return s, err
	}
	if s.Cluster, err = ReadCluster(ctx, pool); err != nil {
		return s, err
	}
	s.Indexes, err = indexes(ctx, pool)
	return s, err
}

// isUnwanted reports whether a balance is of a product group that has been taken out of the settings.
func (o Options) isUnwanted(b balance.Balance) bool {
	return b.Group != "" && slices.ContainsFunc(o.Accounts, func(a config.Account) bool {
		return a.Name == cmp.Or(b.Account, config.DefaultAccount) && len(a.ProductGroups) > 0 && !slices.Contains(a.ProductGroups, b.Group)
	})
}
