package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"sverka/internal/history"
	"sverka/internal/reconcile"
	"sverka/internal/report"
	"sverka/internal/service"
	"sverka/internal/stock"
)

// movesShown is how many moves a dry run prints.
const movesShown = 20

func (a *app) stockCommand() *cobra.Command {
	return group("stock", "Say which codes are in which warehouse, shop or shelf",
		a.stockLoadCommand(), a.stockAddCommand(), a.stockRemoveCommand(), a.stockListCommand())
}

func (a *app) stockLoadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "load FILE…",
		Short: "Make the files the whole contents of a place",
		Long: `Make the codes in the files the whole contents of a place; - is standard input. Codes
that are new to sverka are queued, and a box brings its contents.

It changes nothing if it would remove over half of a place of more than 100 codes, or if
it would remove any code while some line is unreadable. --force goes ahead.`,
		Example: `  sverka stock load --place "Shop 12" shop-12.xlsx
  sverka stock load --place-column 3 all-shops.csv
  sverka stock load --place "Shop 12" --dry-run -o stocktaking.xlsx scans.txt`,
		Args: needFiles,
	}
	job := a.newStockJob(cmd)
	job.Load = true
	job.placeFlags(cmd)
	cmd.Flags().BoolVar(&job.Force, "force", false, "load the files even if they look wrong")
	return cmd
}

func (a *app) stockAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "add FILE…",
		Short:   "Put codes in a place",
		Long:    "Put the codes in the files in a place, and take them out of any other. Codes that are new to sverka are queued.",
		Example: "  sverka stock add --place Warehouse upd.xml",
		Args:    needFiles,
	}
	a.newStockJob(cmd).placeFlags(cmd)
	return cmd
}

func (a *app) stockRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "remove FILE…",
		Short:   "Take codes out of stock",
		Long:    "Take the codes in the files off their places' lists. An item that is in a place through its box leaves only with that box.",
		Example: "  sverka stock remove shipped.txt",
		Args:    needFiles,
	}
	a.newStockJob(cmd).removes = true
	return cmd
}

func (a *app) stockListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the places", Example: "  sverka stock list", Args: cobra.NoArgs}
	account := onlyAccountFlag(cmd)
	cmd.RunE = a.withSettings(func(ctx context.Context, _ []string) error {
		pool, accounts, err := a.databaseFor(ctx, *account)
		if err != nil {
			return err
		}
		places, err := stock.Places(ctx, pool, accounts)
		if err != nil {
			return err
		}
		return table(a, places, "There is no stock yet: `sverka stock load` takes it in.", "PLACE\tLISTED\tLAST LOAD", func(w io.Writer, p stock.Place) {
			loaded := "never"
			if p.LoadedAt != nil {
				loaded = a.formatTime(*p.LoadedAt)
			}
			numbers.Fprintf(w, "%s\t%d\t%s\n", printable(p.Name), p.Listed, loaded)
		})
	})
	return cmd
}

// stockJob is a command that changes the stock.
type stockJob struct {
	*input
	stock.Change
	out             *reportFile
	place           string
	removes, dryRun bool
	moves           []stock.Move // all of them for a report, and otherwise those that are shown
}

func (a *app) newStockJob(cmd *cobra.Command) *stockJob {
	j := &stockJob{input: a.newInput(cmd), out: a.newReportFile(cmd), Change: stock.Change{List: new(stock.List)}}
	cmd.Flags().StringVar(&j.List.Account, "account", "", "let the account `NAME` ask about the new codes")
	cmd.Flags().BoolVar(&j.dryRun, "dry-run", false, "only show the difference")
	cmd.RunE = a.withSettings(j.run)
	return j
}

func (j *stockJob) placeFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&j.place, "place", "", "the place's `NAME`")
	cmd.Flags().IntVar(&j.opts.PlaceColumn, "place-column", 0, "take each code's place from column `N` of a table")
}

func (j *stockJob) run(ctx context.Context, names []string) error {
	if err := j.validate(names); err != nil {
		return err
	}
	if _, err := j.service().Database(ctx, service.CreateIfMissing); err != nil {
		return err
	}
	accounts := j.service().Roster()
	if err := accounts.Validate(ctx, j.List.Account); err != nil {
		return err
	}
	if err := j.readList(ctx, history.Speller{Pool: accounts.Pool, KeepStored: j.removes}, names); err != nil {
		return err
	}
	change := j.Apply
	if j.dryRun {
		change = j.Preview
	}
	result, err := change(ctx, accounts, j.keepMove)
	refused, isRefused := errors.AsType[stock.RefusedError](err)
	switch {
	case isRefused && j.dryRun:
		j.note("Without --force this would be refused, because %s.", refused.Why)
	case isRefused && j.Load:
		return fmt.Errorf("%w. See the difference with --dry-run, or go ahead with --force", err)
	case err != nil:
		return err
	}
	if err := j.print(result); err != nil || j.dryRun {
		return cmp.Or(err, j.findings())
	}
	return cmp.Or(j.review(ctx, reconcile.Changes), j.findings())
}

func (j *stockJob) validate(names []string) error {
	switch {
	case j.removes:
	case (j.place == "") == (j.opts.PlaceColumn <= 0):
		return usagef("give either --place NAME or --place-column N")
	case j.place != "":
		if err := j.List.Name(j.place); err != nil {
			return usagef("--place: %w", err)
		}
	}
	if _, err := totalSize(names); err != nil {
		return err
	}
	return j.out.validate(names)
}

func (j *stockJob) readList(ctx context.Context, speller history.Speller, names []string) error {
	total, _ := totalSize(names)
	step, end := j.stderr.progress("reading", inBytes)
	defer end()
	for entry, err := range speller.Entries(ctx, j.entries(ctx, names)) {
		if err != nil {
			return err
		}
		if j.removes && entry.Err == nil {
			j.List.Remove(entry.Code.CIS)
		} else if entry = j.List.PutEntry(entry, j.place); entry.Err != nil {
			j.reject(entry)
		}
		if j.read%10_000 == 0 {
			step(int(j.bytes.Load()), total)
		}
	}
	j.noteOddCodes()
	j.Unreadable = j.rejected
	return nil
}

func (j *stockJob) keepMove(m stock.Move) {
	if j.out.name != "" || j.dryRun && len(j.moves) < movesShown {
		j.moves = append(j.moves, m)
	}
}

func (j *stockJob) print(r stock.Result) error {
	if j.out.name != "" {
		if err := j.out.write(func(w io.Writer, opts report.Options) error { return report.Moves(w, j.moves, r, opts) }); err != nil {
			return err
		}
	}
	result := struct {
		Read int `json:"read"`
		stock.Result
		Rejected int  `json:"rejected"`
		DryRun   bool `json:"dry_run,omitempty"`
	}{j.read, r, j.rejected, j.dryRun}
	return j.app.print(result, func(w io.Writer) {
		if j.dryRun {
			j.describeMoves(w, r)
		}
		if j.removes {
			numbers.Fprintf(w, "Read %s: %d removed, %d on no place's list, %d rejected.", count(j.read, "line"), r.Removed, r.Absent, j.rejected)
		} else {
			numbers.Fprintf(w, "Read %s: %d added, %d moved, %d kept, %d removed, %d rejected.", count(j.read, "line"), r.Added, r.Moved, r.Kept, r.Removed, j.rejected)
		}
		if r.Repeated > 0 {
			numbers.Fprintf(w, " Repeated lines: %d.", r.Repeated)
		}
		if r.Queued > 0 {
			fmt.Fprintf(w, " %s queued for a first check.", count(r.Queued, "new code"))
		}
		fmt.Fprintln(w)
	})
}

func (j *stockJob) describeMoves(w io.Writer, r stock.Result) {
	for i, m := range j.moves[:min(len(j.moves), movesShown)] {
		if i == 0 {
			fmt.Fprintln(w, "CODE\tFROM\tTO")
		}
		fmt.Fprintf(w, "%s\t%s\t%s\n", m.CIS, printable(cmp.Or(m.From, "-")), printable(cmp.Or(m.To, "-")))
	}
	if more := r.Added + r.Moved + r.Removed - movesShown; more > 0 {
		numbers.Fprintf(w, "and %d more; -o writes them all.\n", more)
	}
	fmt.Fprintln(w, "This is a dry run, so nothing was changed.")
}

// review brings the discrepancies up to date.
func (a *app) review(ctx context.Context, depth reconcile.Depth) error {
	step, end := a.stderr.progress("reviewing", inCodes)
	defer end()
	_, err := a.service().Review(ctx, depth, func(codes int) { step(codes, -1) })
	return err
}
