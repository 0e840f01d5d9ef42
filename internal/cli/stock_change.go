package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"sverka/internal/files"
	"sverka/internal/reconcile"
	"sverka/internal/report"
	"sverka/internal/stock"
	"sverka/internal/usecase"
)

// A dry run prints so many moves as text, and so many as JSON.
const movesShown, movesInJSON = 20, 1000

// stockJob is a command that changes the stock.
type stockJob struct {
	app      *app
	in       *input
	out      *reportFile
	req      usecase.StockRequest
	moves    []stock.Move // all of them for a report, and otherwise only those that are printed
	allMoves int
}

// newStockJob gives a command the flags and the work that all changes of the stock share.
func (a *app) newStockJob(cmd *cobra.Command, action usecase.StockAction) *stockJob {
	j := &stockJob{app: a, in: a.newInput(cmd), out: a.newReportFile(cmd)}
	j.req.Action = action
	j.in.opts.Stock = true
	cmd.Flags().StringVar(&j.req.Account, "account", "", "the account `NAME` that the places belong to")
	cmd.Flags().BoolVar(&j.req.DryRun, "dry-run", false, "only show the difference")
	cmd.RunE = a.withCases(j.run)
	return j
}

func (j *stockJob) placeFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&j.req.Place, "place", "", "the place's `NAME`")
	columnFlag(cmd, &j.in.opts.PlaceColumn, "place-column", "each code's place")
	columnFlag(cmd, &j.in.opts.AccountColumn, "account-column", "each code's company")
}

func (j *stockJob) run(ctx context.Context, names []string) error {
	size, err := totalSize(names)
	if err != nil {
		return err
	}
	if err := j.out.validate(names); err != nil {
		return err
	}
	j.req.Lines = j.in.entriesWithProgress(ctx, names, size)
	j.req.PlaceInLines = j.in.opts.PlaceColumn.IsGiven()
	j.req.AccountInLines = j.in.opts.AccountColumn.IsGiven()
	j.req.OnLine = j.noteIfRejected
	j.req.OnReject = j.in.reject
	if j.req.DryRun || j.out.name != "" {
		j.req.OnMove = j.keepMove
	}

	result, err := j.app.cases().ChangeStock(ctx, operator(), j.req)
	_, refused := errors.AsType[stock.RefusedError](err)
	if err == nil || refused {
		j.in.noteOddCodes()
	}
	switch {
	case errors.Is(err, usecase.ErrPlaceOrColumn):
		return usage("terminal.error.place_or_column")
	case refused && j.req.Action == usecase.LoadStock:
		return worded("terminal.stock.load_refused", err)
	case err != nil:
		return err
	}

	j.noteRefusal(result.Refusal)
	if err := j.print(result.Result); err != nil {
		return err
	}
	if !j.req.DryRun {
		// No daemon may be running to work through the reviews that the change has queued.
		if err := j.app.review(ctx, reconcile.Changes); err != nil {
			return err
		}
	}
	return j.in.findings()
}

func (j *stockJob) noteIfRejected(line files.Entry) {
	if line.Err != nil {
		j.in.reject(line)
	}
}

func (j *stockJob) keepMove(m stock.Move) {
	j.allMoves++
	if j.out.name != "" || len(j.moves) < movesInJSON {
		j.moves = append(j.moves, m)
	}
}

// noteRefusal says why the change of a dry run would be refused, if it would. Only a load has the flag --force.
func (j *stockJob) noteRefusal(why error) {
	if why == nil {
		return
	}
	if j.req.Action == usecase.LoadStock {
		j.app.notify("terminal.stock.would_need_force", why)
	} else {
		j.app.notify("terminal.stock.would_be_refused", why)
	}
}

// print writes the report, if a flag asks for one, and prints the result.
func (j *stockJob) print(r stock.Result) error {
	if j.out.name != "" {
		fill := func(w io.Writer, opts report.Options) error { return report.Moves(w, j.moves, r, opts) }
		if err := j.out.write(fill); err != nil {
			return err
		}
	}
	result := struct {
		Read int `json:"read"`
		stock.Result
		Rejected int          `json:"rejected"`
		Skipped  int          `json:"skipped"`
		DryRun   bool         `json:"dry_run,omitempty"`
		Moves    []stock.Move `json:"moves,omitempty"`
	}{Read: j.in.read, Result: r, Rejected: j.in.rejected, Skipped: j.in.skipped, DryRun: j.req.DryRun}
	if j.req.DryRun {
		result.Moves = j.moves[:min(len(j.moves), movesInJSON)]
	}
	return j.app.print(result, func(w io.Writer) {
		if j.req.DryRun {
			j.describeMoves(w, r)
		}
		j.describeCounts(w, r)
	})
}

func (j *stockJob) describeCounts(w io.Writer, r stock.Result) {
	say := j.app.lang.say
	if j.req.Action == usecase.RemoveStock {
		fmt.Fprint(w, say("terminal.stock.removed", j.in.read, r.Removed, r.Absent, j.in.rejected))
	} else {
		fmt.Fprint(w, say("terminal.stock.changed", j.in.read, r.Added, r.Moved, r.Kept, r.Removed, j.in.rejected))
	}
	if j.in.skipped > 0 {
		fmt.Fprint(w, " ", say("terminal.stock.skipped", j.in.skipped))
	}
	if r.Repeated > 0 {
		fmt.Fprint(w, " ", say("terminal.stock.repeated", r.Repeated))
	}
	if r.Queued > 0 {
		fmt.Fprint(w, " ", say("terminal.stock.queued", r.Queued))
	}
	fmt.Fprintln(w)
}

func (j *stockJob) describeMoves(w io.Writer, r stock.Result) {
	lang := j.app.lang
	if len(j.moves) > 0 {
		fmt.Fprintln(w, lang.say("terminal.header.moves"))
	}
	for _, m := range j.moves[:min(len(j.moves), movesShown)] {
		code := m.CIS + lang.sayIfAny("terminal.in_box", m.Box)
		fmt.Fprintf(w, "%s\t%s\t%s\n", code, printable(cmp.Or(m.Source().String(), "-")), printable(cmp.Or(m.Target().String(), "-")))
	}
	if more := j.allMoves - movesShown; more > 0 {
		fmt.Fprintln(w, lang.say("terminal.stock.more", more))
	}
	if r.Shortage != nil {
		fmt.Fprintln(w, lang.say("terminal.stock.shortage", *r.Shortage, *r.Surplus))
	}
	fmt.Fprintln(w, lang.say("terminal.stock.dry_run"))
}
