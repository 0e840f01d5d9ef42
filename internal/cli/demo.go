package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sverka/batch"
	"sverka/dispatcher"
	"sverka/internal/config"
	"sverka/internal/history"
	"sverka/internal/postgres/embedded"
	"sverka/internal/queue"
	"sverka/internal/simulator"
	"sverka/sql"
)

const whatNext = `
Try next, on your own list and still without a certificate:
  sverka --simulate add codes.txt
  sverka --simulate run
  sverka --simulate show CODE
For the real registry, set database.url, api.url and token.sign_command in config.yaml.
It allows 50,000 codes a second at most; the simulator here had no limit.
`

func (a *app) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Do the whole job on made-up codes",
		Long: `Take made-up codes through their first check and a simulated next day, on the
simulator and a throwaway database. Nothing is left behind.`,
		Example: `  sverka demo
  sverka demo --serve
  sverka demo --codes 1000000`,
		Args: cobra.NoArgs,
	}
	codes := cmd.Flags().Int("codes", 100_000, "use `N` codes")
	serve := cmd.Flags().Bool("serve", false, "go on serving the web page and the API afterwards, until Ctrl-C")

	cmd.RunE = a.configured(func(ctx context.Context, _ []string) error {
		if *codes < 1 {
			return usagef("--codes must be 1 or more")
		}
		d := demo{app: a, registry: simulator.New(simulator.Options{}), Codes: *codes}
		if err := d.setUp(ctx); err != nil {
			return err
		}
		if err := d.play(ctx); err != nil || !*serve {
			return err
		}
		return d.stage(ctx)
	})
	return cmd
}

// demo is the demonstration, and with --json its result.
type demo struct {
	*app
	registry *simulator.Simulator
	service  *service
	given    config.Config

	Codes   int               `json:"codes"`
	First   batch.Result      `json:"first_check"`
	Next    batch.Result      `json:"next_day"`
	Changed *history.Document `json:"changed_code"`
}

// setUp takes nothing from the user's settings that could touch their own data.
func (d *demo) setUp(ctx context.Context) error {
	d.given = d.settings
	settings := config.Default()
	settings.Database.Binaries, settings.HTTP = d.given.Database.Binaries, d.given.HTTP
	settings.API.RequestsPerSecond, settings.Retry.Attempts = 1e6, 1
	settings.Log = config.Log{Level: "warn", Format: d.given.Log.Format}
	d.use(settings)

	dir, err := os.MkdirTemp("", "sverka-demo-")
	if err != nil {
		return err
	}
	d.leftovers.add(func() { _ = os.RemoveAll(dir) })
	d.tell("Starting a throwaway PostgreSQL and a simulator of the registry.")
	pool, err := d.embed(ctx, embedded.Options{Dir: dir, Throwaway: true})
	if err != nil {
		return err
	}
	if _, err := sql.Migrate(ctx, pool); err != nil {
		return err
	}
	if err := d.startSimulator(d.registry); err != nil {
		return err
	}
	d.service, err = d.wire(pool)
	return err
}

func (d *demo) play(ctx context.Context) (err error) {
	start := time.Now()
	if err := d.add(ctx); err != nil {
		return err
	}
	d.tell("\nAdded %s.", rate(d.Codes, time.Since(start)))

	var elapsed time.Duration
	if d.First, elapsed, err = d.timedRun(ctx, d.service, "first check", dispatcher.RunOptions{}); err != nil {
		return err
	}
	d.tell("First check: %s.", describe(d.First, elapsed))

	d.registry.SetDay(1)
	if d.Next, elapsed, err = d.timedRun(ctx, d.service, "next day", dispatcher.RunOptions{All: true}); err != nil {
		return err
	}
	d.tell("Next day:    %s.", describe(d.Next, elapsed))

	if err := d.findChanged(ctx); err != nil {
		return err
	}
	var example strings.Builder
	if d.Changed != nil {
		example.WriteString("\nOne of the codes that changed:\n\n")
		if err := d.describeCode(ctx, &example, d.Changed.Code); err != nil {
			return err
		}
	}
	return d.print(d, func(w io.Writer) { fmt.Fprint(w, example.String(), whatNext) })
}

func (d *demo) add(ctx context.Context) error {
	step, end := d.stderr.progress("adding", inCodes)
	defer end()
	for from := 0; from < d.Codes; from += queue.ChunkSize {
		chunk := make([]string, min(queue.ChunkSize, d.Codes-from))
		for i := range chunk {
			chunk[i] = simulator.Code(from + i)
		}
		if _, err := queue.Add(ctx, d.service.pool, chunk, queue.AddOptions{Ref: "demo"}); err != nil {
			return err
		}
		step(from+len(chunk), d.Codes)
	}
	return nil
}

// findChanged prefers a code whose status changed, as that needs no explaining.
func (d *demo) findChanged(ctx context.Context) error {
	for n := range d.Codes {
		if code := simulator.Code(n); simulator.Truth(code, 0).Status != simulator.Truth(code, 1).Status {
			known, err := history.Read(ctx, d.service.pool, code, time.Time{})
			if err != nil {
				return err
			}
			d.Changed = &history.Document{Code: known}
			return known.EachVersion(ctx, func(v history.Version, _ *history.State) error {
				d.Changed.Versions = append(d.Changed.Versions, v)
				return nil
			})
		}
	}
	return nil
}

func (d *demo) tell(format string, args ...any) {
	if !d.json {
		fmt.Fprintf(d.stdout, format+"\n", args...)
	}
}
