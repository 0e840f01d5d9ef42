package cli

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"sverka/internal/check"
	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/report"
	"sverka/internal/wait"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check FILE…",
		Short: "Give a verdict on each code, now",
		Long: `Give a verdict on each line of the files, in their order; - is standard input. Unknown
codes are added, young answers are reused, and the rest go ahead of all other work.
With no daemon running, it asks the registry itself.

A delivery document (УПД) is checked against its seller, its boxes are opened, and the
result is also given per line of goods.

It exits with 3 if any verdict is bad or unknown.`,
		Example: `  sverka check --owner 7700000001 delivery.txt
  sverka check -o report.xlsx --lang ru upd.xml
  sverka check --max-age 0 --json delivery.txt`,
		Args: needFiles,
	}
	var req check.Request
	in, out := a.newInput(cmd), a.newReportFile(cmd)
	in.opts.AllGoods = true
	byGoods := cmd.Flags().Bool("goods", false, "print only a delivery's lines of goods, and not its codes")
	cmd.Flags().StringVar(&req.Owner, "owner", "", "expect the codes to belong to the tax number `INN`")
	cmd.Flags().DurationVar(&req.MaxAge, "max-age", check.DefaultMaxAge, "reuse answers up to this old")
	cmd.Flags().StringVar(&req.Ref, "ref", "", "keep `TEXT` with each new code, such as a document's number")

	cmd.RunE = a.configured(func(ctx context.Context, names []string) error {
		if err := check.ValidateOwner(req.Owner); err != nil {
			return usagef("--owner %w", err)
		} else if err := queue.ValidateRef(req.Ref); err != nil {
			return usagef("--ref %w", err)
		} else if req.MaxAge < 0 {
			return usagef("--max-age must not be negative")
		} else if _, err := size(names); err != nil {
			return err
		} else if err := out.validate(names); err != nil {
			return err
		}
		return a.check(ctx, req, in, names, func(checker *check.Checker, c *check.Check) (err error) {
			if !*byGoods && (out.name == "" || a.json) {
				err = a.printItems(ctx, checker, c, names)
			}
			if err == nil && (*byGoods || c.Delivery && !a.json) {
				err = a.printGoods(ctx, checker, c)
			}
			if err == nil && out.name != "" {
				err = out.write(func(w io.Writer, opts report.Options) error { return report.Check(ctx, w, checker, c, opts) })
			}
			return err
		})
	})
	return cmd
}

func (a *app) checker(pool *pgxpool.Pool, hub *postgres.Hub) *check.Checker {
	c := a.settings.Check
	return check.New(pool, hub, check.Options{Timeout: c.Timeout, Expiring: c.Expiring, Metrics: a.metrics, Log: a.log})
}

func (a *app) check(ctx context.Context, req check.Request, in *input, names []string, show func(*check.Checker, *check.Check) error) error {
	// Beside a daemon, the registry's settings are not needed here.
	var unconfigured error
	if !a.simulate {
		unconfigured = a.settings.RequireRegistry()
	}
	pool, err := a.database(ctx, unconfigured == nil)
	if err != nil {
		return err
	}
	if state, err := control.Read(ctx, pool); err != nil || unconfigured != nil && !state.HasDaemon() {
		return cmp.Or(err, unconfigured)
	}

	var hub postgres.Hub
	checker := a.checker(pool, &hub)
	c, err := checker.Submit(ctx, req, in.entries(ctx, names))
	if err != nil {
		return err
	}
	defer checker.Delete(a.withStatementTimeout(context.WithoutCancel(ctx)), c.ID) //nolint:errcheck // Otherwise check.retention ends it.
	in.noteOdd()

	working, stop := context.WithCancel(a.withStatementTimeout(ctx))
	defer stop()
	crew, working := errgroup.WithContext(working)
	crew.Go(func() error { return a.assist(working, pool) })
	id := c.ID
	runChores(working, crew, func(ctx context.Context) { hub.Listen(ctx, pool) }, func(ctx context.Context) { checker.Run(ctx, id) })
	c, err = a.awaitCheck(working, checker, c)
	stop()
	if fault := crew.Wait(); err != nil {
		return cmp.Or(fault, err)
	}
	if err := show(checker, c); err != nil {
		return err
	}
	n := c.Counts
	a.note("%s: %d ok, %d warn, %d unknown, %d bad.", count(c.Lines, "line"), n.OK, n.Warn, n.Unknown, n.Bad)
	if n.Unknown+n.Bad > 0 {
		return errFindings
	}
	return nil
}

// assist works on urgent codes as soon as no daemon is there to do so.
func (a *app) assist(ctx context.Context, pool *pgxpool.Pool) error {
	for ok := true; ok; ok = wait.For(ctx, time.Second) {
		if state, err := control.Read(ctx, pool); err != nil || state.HasDaemon() {
			continue
		}
		if err := a.chooseRegistry(); err != nil {
			return err
		}
		s, err := a.wire(pool)
		if err != nil {
			return err
		}
		return s.dispatcher.Assist(ctx)
	}
	return nil
}

func (a *app) awaitCheck(ctx context.Context, checker *check.Checker, c *check.Check) (_ *check.Check, err error) {
	step, end := a.stderr.progress("checking", inCodes)
	defer end()
	for err == nil && !c.Done() {
		step(c.Counts.Total(), c.Lines)
		waiting, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
		c, err = checker.Wait(ctx, waiting, c.ID)
		cancel()
	}
	return c, err
}
