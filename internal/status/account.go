package status

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/calendar"
	"sverka/internal/config"
	"sverka/internal/control"
	"sverka/internal/leader"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/internal/roster"
	"sverka/sql"
)

var (
	sumLeases   = sql.Query("sum_leases")
	tokenExpiry = sql.Query("token_expiry")
)

// Account is one company's part of the status.
type Account struct {
	Name    string `json:"account"`
	INN     string `json:"inn,omitempty"`
	Missing bool   `json:"missing" doc:"It has codes to check, and is not in the settings of the running daemons, or of this process if none runs"`
	Work

	label    string // the name as advice shows it
	unserved bool   // nobody works for it; with codes to check, it is also Missing
}

func readAccounts(ctx context.Context, pool *pgxpool.Pool, opts Options, state *control.State, l leader.Leader, inbox InboxState) ([]Account, error) {
	configured := map[string]config.Account{}
	known := roster.Roster{Pool: pool}
	for _, a := range opts.Accounts {
		known.Configured = append(known.Configured, a.Name)
		configured[a.Name] = a
	}
	names := opts.Within.Names()
	if opts.Within.IsEveryone() {
		var err error
		if names, err = known.All(ctx); err != nil {
			return nil, err
		}
	}
	accounts := make([]Account, len(names))
	for i, name := range names {
		a := &accounts[i]
		a.Name = name
		if !config.OnlyDefault(names) {
			a.label = name
		}
		if err := postgres.Snapshot(ctx, pool, func(tx *postgres.Tx) error { return a.readQueues(ctx, tx, state.Of(name), opts) }); err != nil {
			return nil, err
		}
		nodes := nodesOf(state, roster.SetOf(name))
		// While a daemon leads, only the running nodes count. Otherwise this process's settings stand for them.
		a.describeSettings(state, configured[name], !l.IsLiveDaemon() && known.IsConfigured(name))
		a.describeWork(state.Of(name), nodes, opts, inbox)
	}
	return accounts, nil
}

func (a *Account) readQueues(ctx context.Context, tx *postgres.Tx, state *control.AccountState, opts Options) error {
	var total bucket.Counts
	total.SumOf(tx, a.Name)
	tx.Scan([]any{&a.Leases, &a.Codes.InHand, &a.Backlog.New.DueSince}, sumLeases, a.Name)
	tx.Scan([]any{&a.Token.ExpiresAt}, tokenExpiry, a.Name)
	err := a.Backlog.findOldestDue(ctx, tx, a.Name, state.DueSince(opts.Timezone))

	a.Codes.add(CodeCounts{Waiting: total.Waiting, Processed: total.Processed, Error: total.Errors, Forgotten: total.Forgotten})
	a.Backlog.New.Codes = total.Waiting
	a.Backlog.Limit = opts.MaxBacklog
	if since := a.Backlog.New.DueSince; since != nil { // It comes from a user's scheduled_at.
		*since = calendar.Clamp(*since)
	}
	return err
}

// describeSettings takes the account's settings from the live nodes that work for it, or else from this process's.
func (a *Account) describeSettings(state *control.State, own config.Account, countsAsServed bool) {
	var served []control.NodeAccount
	for _, node := range state.Nodes {
		if settings, ok := node.Accounts[a.Name]; ok {
			served = append(served, settings)
		}
	}
	settings := control.NodeAccount{INN: own.INN, StaticToken: own.Token.Mode == "static", RequestsPerSecond: own.RequestsPerSecond}
	if len(served) > 0 {
		settings = slices.MinFunc(served, func(a, b control.NodeAccount) int { return cmp.Compare(a.RequestsPerSecond, b.RequestsPerSecond) })
	}
	a.INN = settings.INN
	a.Quota.Slowdown = state.Of(a.Name).Breaker.Slowdown
	a.Quota.RequestsPerSecond = settings.RequestsPerSecond / float64(a.Quota.Slowdown)
	if settings.StaticToken {
		a.Token = TokenState{Static: true}
	}
	a.unserved = len(served) == 0 && !countsAsServed
	a.Missing = a.unserved && a.Codes.Tracked() > 0
}

func (a *Account) describeWork(state *control.AccountState, nodes []Node, opts Options, inbox InboxState) {
	a.Pauses = append([]control.Pause{}, state.Pauses...)
	if b := state.Breaker; b.IsOpen() && !a.unserved {
		a.Breaker = BreakerState{Open: true, Since: b.DownSince, Cause: b.Cause, Kind: b.Kind, NeedsAction: b.Kind.NeedsAction(), ProbeAt: b.ProbeAt}
	}
	busy := sumBusyNodes(nodes)
	a.Load = busy.Load
	a.Bottleneck = a.diagnose(state, len(nodes) > 0, busy, inbox)
	if !a.unserved {
		a.NextRunAt = nextRun(state, opts)
	}
	if state.Run != nil {
		a.Run = forecast(state, busy.RechecksPerSecond)
		a.Backlog.Recheck.Codes = a.Run.Left
	}
}
