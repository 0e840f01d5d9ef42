package cli

import (
	"context"
	"io"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"sverka/internal/check"
	"sverka/internal/check/receipt"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/report"
	"sverka/internal/service"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check FILE…",
		Short: "Give a verdict on each code, now",
		Long: `Give a verdict on each line of the files, in their order; - is standard input. Unknown
codes are added, fresh answers are reused, and the rest go ahead of all other work.
With no daemon running, it asks the registry itself.

Boxes are opened, and a box takes on the verdict of its contents. A delivery document (УПД)
is checked against its seller, products and quantities, and the result is also given per
line of goods.

With --scanned, what was not scanned is missing, and what the document lacks is extra.
A scanned box stands for all that is in it.

It exits with 3 if any verdict is bad or unknown, or if a document has no codes.`,
		Example: `  sverka check --owner 7700000001 delivery.txt
  sverka check -o report.xlsx --lang ru upd.xml
  sverka check upd.xml --scanned scans.txt
  sverka check --max-age 0 --json delivery.txt`,
		Args: needFiles,
	}
	cmd.RunE = a.withCases(a.newCheckJob(cmd).run)
	return cmd
}

// A checkJob is a command that checks its files, and may then move the goods.
type checkJob struct {
	app       *app
	in        *input
	out       *reportFile
	req       check.Request
	scanned   []string
	goodsOnly bool
	// prepare and move are set for a command that moves goods. prepare completes the validated request, and move is as in service.CheckJob.
	prepare func(check.Request) (check.Request, error)
	move    func(context.Context, *receipt.Desk, *check.Check) (*check.Check, error)
}

// newCheckJob gives a command the flags of a check.
func (a *app) newCheckJob(cmd *cobra.Command) *checkJob {
	j := &checkJob{app: a, in: a.newInput(cmd), out: a.newReportFile(cmd)}
	req := &j.req
	j.in.opts.AllGoods = true
	cmd.Flags().BoolVar(&j.goodsOnly, "goods", false, "print only a delivery's lines of goods, and not its codes")
	cmd.Flags().StringArrayVar(&j.scanned, "scanned", nil,
		"match the codes that were scanned, in `FILE`, against the document; repeat it for several")
	cmd.Flags().StringArrayVar(&req.Owners, "owner", nil,
		"expect the codes to belong to the tax number `INN`; repeat it to allow several, or write ours for those of all accounts")
	cmd.Flags().StringVar(&req.Account, "account", "", "let the account `NAME` ask about the new codes")
	cmd.Flags().BoolVar(&req.OpenBoxes, "open-boxes", false, "after a list's lines, also print the codes inside its boxes")
	cmd.Flags().BoolVar(&req.NoTrack, "no-track", false, "keep new codes out of the daily run, as for another company's goods")
	cmd.Flags().DurationVar(&req.MaxAge, "max-age", check.DefaultMaxAge, "reuse answers that are at most this old")
	cmd.Flags().StringVar(&req.Ref, "ref", "", "keep `TEXT` with each new code, such as a document's number")
	return j
}

func (j *checkJob) run(ctx context.Context, names []string) error {
	a := j.app
	req, err := a.cases().ParseCheck(operator(), j.req)
	if err != nil {
		return err
	}
	if slices.Contains(names, "-") && slices.Contains(j.scanned, "-") {
		return usage("terminal.error.input_twice")
	}
	all := slices.Concat(names, j.scanned)
	if _, err := totalSize(all); err != nil {
		return err
	}
	if err := j.out.validate(all); err != nil {
		return err
	}
	if j.prepare != nil {
		if req, err = j.prepare(req); err != nil {
			return err
		}
	}
	step, endProgress := a.progress("checking", inCodes)
	defer endProgress()
	req.Notes = &j.in.notes
	job := service.CheckJob{
		Request: req, Entries: j.in.entries(ctx, names), Progress: step, Move: j.move,
		Done: func(checker *check.Checker, c *check.Check) error {
			endProgress()
			j.in.noteOddCodes()
			return a.printCheck(ctx, checker, c, checkOutput{all, j.goodsOnly, j.out})
		},
	}
	if len(j.scanned) > 0 {
		job.OpenBoxes = true
		job.Scans = j.in.scans(ctx, j.scanned)
	}
	return a.service().Check(ctx, job)
}

// scans returns the lines of the files of scans. The flag --column applies only to the document, so it is not used here.
func (in *input) scans(ctx context.Context, names []string) iter.Seq2[files.Entry, error] {
	scans := &input{app: in.app, opts: in.opts}
	scans.opts.Column = ""
	return scans.entries(ctx, names)
}

// checkOutput says where a check's result is written, and which parts of it.
type checkOutput struct {
	inputs    []string
	goodsOnly bool
	report    *reportFile
}

// printCheck prints the verdicts and writes the report. It returns errFindings if the check's verdict is bad or unknown.
func (a *app) printCheck(ctx context.Context, checker *check.Checker, c *check.Check, out checkOutput) error {
	goods, err := checker.Goods(ctx, c)
	if err != nil {
		return err
	}
	lang := languageOf(c, a.lang)
	toFile := out.report.name != ""
	var printed report.Findings
	if !out.goodsOnly && (!toFile || a.json) {
		if printed, err = a.printItems(ctx, checker, c, out.inputs); err != nil {
			return err
		}
	}
	if out.goodsOnly || (c.Delivery && !a.json) {
		if err := a.printGoods(lang, goods); err != nil {
			return err
		}
	}
	if toFile {
		fill := func(w io.Writer, opts report.Options) error { return report.Check(ctx, w, checker, c, opts) }
		if err := out.report.write(fill); err != nil {
			return err
		}
	}
	a.noteAdvice(lang, c, goods, printed)
	a.noteContext(c, goods)
	n := c.Counts
	a.note("%s", lang.say("terminal.check.total", c.Lines, n.OK, n.Warn, n.Unknown, n.Bad))
	if c.Verdict == rules.Bad || c.Verdict == rules.Unknown {
		return errFindings
	}
	return nil
}
