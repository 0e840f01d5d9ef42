package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"sverka/internal/check"
	"sverka/internal/control"
	"sverka/internal/intake"
	"sverka/internal/postgres"
	"sverka/internal/wait"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check FILE…",
		Short: "Give a verdict on each code, now",
		Long: `Give a verdict on each line of the files, in their order; - is standard input. Unknown
codes are added, young answers are reused, and the rest go ahead of all other work.
With no daemon running, it asks the registry itself.

It exits with 3 if any verdict is bad or unknown.`,
		Example: `  sverka check --owner 7700000001 delivery.txt
  sverka check --max-age 0 --json delivery.txt`,
		Args: needFiles,
	}
	var req check.Request
	in := a.newInput(cmd)
	cmd.Flags().StringVar(&req.Owner, "owner", "", "expect the codes to belong to the tax number `INN`")
	cmd.Flags().DurationVar(&req.MaxAge, "max-age", check.DefaultMaxAge, "reuse answers up to this old")
	cmd.Flags().StringVar(&req.Ref, "ref", "", "keep `TEXT` with each new code, such as a document's number")

	cmd.RunE = a.configured(func(ctx context.Context, names []string) error {
		if err := check.ValidateOwner(req.Owner); err != nil {
			return usagef("--owner %w", err)
		} else if err := intake.ValidateRef(req.Ref); err != nil {
			return usagef("--ref %w", err)
		} else if req.MaxAge < 0 {
			return usagef("--max-age must not be negative")
		} else if _, err := size(names); err != nil {
			return err
		}
		return a.check(ctx, req, in, names)
	})
	return cmd
}

func (a *app) checker(pool *pgxpool.Pool, hub *postgres.Hub) *check.Checker {
	c := a.settings.Check
	return check.New(pool, hub, check.Options{Timeout: c.Timeout, Expiring: c.Expiring, Metrics: a.metrics, Log: a.log})
}

func (a *app) check(ctx context.Context, req check.Request, in *input, names []string) error {
	// Beside a daemon, the registry's settings are not needed here.
	var unconfigured error
	if !a.simulate {
		unconfigured = a.settings.RequireRegistry()
	}
	pool, err := a.database(ctx, unconfigured == nil)
	if err != nil {
		return err
	}
	if state, err := control.Read(ctx, pool); err != nil || unconfigured != nil && !state.Served() {
		return cmp.Or(err, unconfigured)
	}

	var hub postgres.Hub
	checker := a.checker(pool, &hub)
	c, err := checker.Submit(ctx, req, in.entries(names))
	if err != nil {
		return err
	}
	defer checker.Delete(a.vigilantly(context.WithoutCancel(ctx)), c.ID) //nolint:errcheck // Otherwise check.retention ends it.
	in.noteOdd()

	working, stop := context.WithCancel(a.vigilantly(ctx))
	defer stop()
	crew, working := errgroup.WithContext(working)
	crew.Go(func() error { return a.assist(working, pool) })
	id := c.ID
	runChores(working, crew, func(ctx context.Context) { hub.Listen(ctx, pool) }, func(ctx context.Context) { checker.Keep(ctx, id) })
	c, err = a.awaitCheck(working, checker, c)
	stop()
	if fault := crew.Wait(); err != nil {
		return cmp.Or(fault, err)
	}
	return a.printVerdicts(ctx, checker, c, len(names) > 1)
}

// assist works on urgent codes as soon as no daemon is there to do so.
func (a *app) assist(ctx context.Context, pool *pgxpool.Pool) error {
	for ok := true; ok; ok = wait.For(ctx, time.Second) {
		if state, err := control.Read(ctx, pool); err != nil || state.Served() {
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

func (a *app) printVerdicts(ctx context.Context, checker *check.Checker, c *check.Check, withFile bool) error {
	out := bufio.NewWriter(a.stdout)
	lines := jsonLines(out)
	for page := range c.Pages() {
		items, err := checker.Items(ctx, c, page)
		for _, item := range items {
			if a.json {
				_ = lines.Encode(item) // Flush reports a failed write.
			} else {
				describeItem(out, item, withFile)
			}
		}
		if err := errors.Join(err, out.Flush()); err != nil {
			return err
		}
	}
	n := c.Counts
	a.note("%s: %d ok, %d warn, %d unknown, %d bad.", count(c.Lines, "line"), n.OK, n.Warn, n.Unknown, n.Bad)
	if n.Unknown+n.Bad > 0 {
		return errFindings
	}
	return nil
}

func describeItem(w io.Writer, item check.Item, withFile bool) {
	var words []string
	for _, reason := range item.Reasons {
		switch word := string(reason); reason {
		case check.WrongOwner:
			words = append(words, word+" ("+string(item.OwnerINN)+")")
		case check.UnknownStatus:
			words = append(words, word+" ("+string(item.Status)+")")
		default:
			words = append(words, word)
		}
	}
	why := strings.Join(words, ", ")
	if item.Detail != "" {
		why += ": " + item.Detail
	}
	if item.Verdict == check.Unknown && item.AgeSeconds != nil {
		why += fmt.Sprintf("; it was %s %v ago", item.Status, time.Duration(*item.AgeSeconds)*time.Second)
	}
	place := fmt.Sprint(item.Line)
	if withFile {
		place = item.File + ":" + place
	}
	fmt.Fprintln(w, printable(strings.TrimRight(fmt.Sprintf("%6s  %-7s  %-31s  %s", place, item.Verdict, item.CIS, why), " ")))
}
