package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sverka/batch"
	"sverka/internal/lookup"
	"sverka/internal/reconcile"
	"sverka/internal/service"
)

// tradingDays is the length of the demo's story.
const tradingDays = 3

const whatNext = `
Try next, still without a certificate. Your own document or list works too:
  sverka simulate delivery -o upd.xml
  sverka --simulate receive upd.xml --place Warehouse
  sverka --simulate show CODE
For the real registry, set database.url, api.url and token.sign_command in config.yaml.
It allows 50,000 codes a second at most; the simulator here had no limit.
`

func (a *app) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Do the whole job on made-up codes",
		Long: `Take made-up codes through their first check, three days of receiving, shipping and selling,
and the morning's alarms. It uses the simulator and a throwaway database, and leaves nothing behind.`,
		Example: `  sverka demo
  sverka demo --serve
  sverka demo --codes 1000000`,
		Args: cobra.NoArgs,
	}
	codes := cmd.Flags().Int("codes", 100_000, "use `N` codes")
	serve := cmd.Flags().Bool("serve", false, "go on serving the web page and the API afterwards, until Ctrl-C")

	cmd.RunE = a.withSettings(func(ctx context.Context, _ []string) error {
		if *codes < 1 {
			return usagef("--codes must be 1 or more")
		}
		a.settings = service.DemoSettings(a.settings)
		a.simulate = true
		givenLevel := a.logLevel.Level()
		a.logLevel.Set(slog.LevelWarn) // The demo tells its own story.
		a.tell("Starting a throwaway PostgreSQL and a simulator of the registry.")
		demo, err := a.service().StartDemo(ctx, *codes)
		if err != nil {
			return err
		}
		if err := a.playDemo(ctx, demo, *codes); err != nil || !*serve {
			return err
		}

		const days = 6
		a.tell("\nPlaying a few more days for the web page.")
		for day := tradingDays + 1; day < days; day++ {
			if _, err := demo.TradeOn(ctx, day); err != nil {
				return err
			}
			step, endProgress := a.stderr.progress(fmt.Sprint("day ", day), inCodes)
			err := demo.DailyRunOn(ctx, day, step)
			endProgress()
			if err != nil {
				return err
			}
		}
		a.logLevel.Set(givenLevel)
		a.tell("Open the address below in a browser, and try the sample delivery there. Ctrl-C ends the demo.")
		return demo.Serve(ctx, days)
	})
	return cmd
}

// demoResult is what the demo prints with --json.
type demoResult struct {
	Codes         int               `json:"codes"`
	First         batch.Result      `json:"first_check"`
	Next          batch.Result      `json:"next_day"`
	Trade         []service.Trade   `json:"trade"`
	Changed       *lookup.Document  `json:"changed_code"`
	Discrepancies reconcile.Summary `json:"discrepancies"`
}

func (a *app) playDemo(ctx context.Context, demo *service.Demo, codes int) error {
	began := time.Now()
	step, endProgress := a.stderr.progress("adding", inCodes)
	err := demo.AddCodes(ctx, step)
	endProgress()
	if err != nil {
		return err
	}
	a.tell("\nAdded %s.", describeRate(codes, time.Since(began)))

	result := demoResult{Codes: codes}
	if result.First, err = a.playDay(ctx, demo, 0, "First check:"); err != nil {
		return err
	}
	inStock, err := demo.OpenStock(ctx)
	if err != nil {
		return err
	}
	a.tell("%-12s %s in a warehouse and two shops.", "Stock:", count(inStock, "code"))
	for day := 1; day <= tradingDays; day++ {
		trade, err := demo.TradeOn(ctx, day)
		if err != nil {
			return err
		}
		a.tell("%-12s %s.", fmt.Sprintf("Day %d:", day),
			numbers.Sprintf("%d received, %d shipped, %d sold at the tills", trade.Received, trade.Shipped, trade.Sold))
		night, err := a.playDay(ctx, demo, day, "  At night:")
		if err != nil {
			return err
		}
		result.Trade = append(result.Trade, trade)
		if day == 1 {
			result.Next = night
		}
	}
	if result.Discrepancies, err = demo.Discrepancies(ctx); err != nil {
		return err
	}

	if result.Changed, err = demo.ChangedCode(ctx); err != nil {
		return err
	}
	var example strings.Builder
	if result.Changed != nil {
		example.WriteString("\nOne of the codes that changed:\n\n")
		if err := a.describeCode(ctx, &example, result.Changed.Code); err != nil {
			return err
		}
	}
	return a.print(result, func(w io.Writer) {
		fmt.Fprint(w, example.String(), "\nThe next morning, `sverka reconcile` says:\n\n")
		describeSummary(w, a.lang, result.Discrepancies)
		fmt.Fprint(w, whatNext)
	})
}

// playDay checks all codes on a simulated day, and tells the result after the title.
func (a *app) playDay(ctx context.Context, demo *service.Demo, day int, title string) (batch.Result, error) {
	step, endProgress := a.stderr.progress(title, inCodes)
	checked, err := demo.CheckOn(ctx, day, step)
	endProgress()
	if err != nil {
		return batch.Result{}, err
	}
	a.tell("%-12s %s.", title, describeResult(checked))
	return checked.Result, nil
}

// tell prints a line of the demo's story, unless the output is JSON.
func (a *app) tell(format string, args ...any) {
	if !a.json {
		fmt.Fprintf(a.stdout, format+"\n", args...)
	}
}
