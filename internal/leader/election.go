package leader

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/wait"
	"sverka/sql"
)

var (
	campaign = sql.Query("campaign")
	resign   = sql.Query("resign")
)

// A Candidate is a process that does the upkeep whenever it leads. It takes the lead if nobody has
// it. A daemon also takes it from a `run`, and from another daemon at the moment when it starts.
type Candidate struct {
	Pool   *pgxpool.Pool
	Node   int64
	Daemon bool
	// Lease is how long it keeps the lead without renewing it.
	Lease    time.Duration
	Settings Settings
	Log      *slog.Logger
}

// Offer stores the settings of a command that does not stand for election, unless somebody leads.
// It returns the leader, with the settings that are then in force.
func Offer(ctx context.Context, pool *pgxpool.Pool, settings Settings) (Leader, error) {
	return Candidate{Pool: pool, Node: -1, Settings: settings}.Renew(ctx) // With no lease, its lead ends at once.
}

// Enter is the candidate's first try to take the lead. It returns who leads afterwards.
func (c Candidate) Enter(ctx context.Context) (Leader, error) { return c.campaign(ctx, c.Daemon) }

// Renew is each later try. It renews the lease if the candidate leads already.
func (c Candidate) Renew(ctx context.Context) (Leader, error) { return c.campaign(ctx, false) }

func (c Candidate) campaign(ctx context.Context, takeOver bool) (Leader, error) {
	settings, err := json.Marshal(c.Settings)
	if err != nil {
		return Leader{}, err
	}
	var l Leader
	err = postgres.Send(ctx, c.Pool, func(tx *postgres.Tx) {
		tx.Queue("SET LOCAL synchronous_commit = off")
		tx.Queue(campaign, pgx.StrictNamedArgs{
			"node": c.Node, "daemon": c.Daemon, "lease": c.Lease, "settings": string(settings), "take_over": takeOver,
		})
		l.Read(tx)
	})
	if err != nil {
		return Leader{}, fmt.Errorf("elect a leader: %w", err)
	}
	return l, nil
}

// Resign lets another process take the lead at once. If that fails, the lease runs out.
func (c Candidate) Resign(ctx context.Context) {
	_ = postgres.Send(c.withTimeout(context.WithoutCancel(ctx)), c.Pool, func(tx *postgres.Tx) { tx.Queue(resign, c.Node) })
}

// Run goes on trying to take or keep the lead until ctx ends. Each time that the candidate gets it,
// Run calls lead, with a context that ends when the lead is lost.
func (c Candidate) Run(ctx context.Context, lead func(context.Context)) {
	var (
		endTerm   func() // nil while the candidate does not lead
		renewedAt time.Time
	)
	for alive := true; alive; alive = wait.For(ctx, min(c.Lease/3, time.Second)) {
		asked := time.Now()
		l, err := c.Renew(c.withTimeout(ctx))
		leads := l.Is(c.Node)
		if leads {
			renewedAt = asked
		} else if err != nil { // The workers report a database that fails.
			leads = endTerm != nil && time.Since(renewedAt) < c.Lease
		}
		switch {
		case leads && endTerm == nil:
			c.logChange("this process now does the upkeep", l)
			endTerm = wait.Go(ctx, lead)
		case !leads && endTerm != nil:
			c.logChange("this process no longer does the upkeep", l)
			endTerm()
			endTerm = nil
		}
	}
	if endTerm != nil {
		endTerm()
	}
}

// logChange tells a daemon's operator that the lead has changed hands, and which of the daemon's settings do not hold.
func (c Candidate) logChange(news string, l Leader) {
	if !c.Daemon {
		return
	}
	c.Log.Info(news)
	if differences := c.Settings.Differences(l.Settings); l.Alive && len(differences) > 0 {
		c.Log.Warn("these settings differ from those in force", "differences", strings.Join(differences, "; "))
	}
}

// withTimeout gives a statement up once its result would come too late to be of use.
func (c Candidate) withTimeout(ctx context.Context) context.Context {
	return postgres.WithStatementTimeout(ctx, max(c.Lease/3, 2*time.Second))
}
