package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sverka/internal/report"
	"sverka/internal/report/words"
)

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write a day's changes as a workbook",
		Long:  "Write what was blocked, retired, changed hands or otherwise changed, by the checks of one day.",
		Example: `  sverka report
  sverka report --day 2026-12-24 --lang ru -o changes.csv`,
		Args: cobra.NoArgs,
	}
	out := a.newReportFile(cmd)
	dayText := cmd.Flags().String("day", "", "the `DATE` (default today)")
	account := onlyAccountFlag(cmd)

	cmd.RunE = a.withCases(func(ctx context.Context, _ []string) error {
		day, err := a.parseTime("--day", *dayText)
		if err != nil {
			return err
		}
		day = cmp.Or(day, time.Now()).In(a.settings.Recheck.Timezone.Location)
		out.name = cmp.Or(out.name, "changes-"+day.Format(time.DateOnly)+".xlsx")
		if err := out.validate(nil); err != nil {
			return err
		}
		var t report.ChangeCounts
		err = out.write(func(w io.Writer, opts report.Options) (err error) {
			t, err = a.cases().ReportChanges(ctx, operator(), *account, day, w, opts)
			return err
		})
		if err != nil {
			return err
		}
		return a.printLine(t, "%s on %s: %d blocked, %d retired, %d changed hands, %d other.",
			count(t.Total(), "change"), day.Format(time.DateOnly), t.Blocked, t.Retired, t.OwnerChanged, t.Other)
	})
	return cmd
}

// reportFile is where, and in which language, a command writes its report.
type reportFile struct {
	*app
	name, lang string
	opts       report.Options
}

func (a *app) newReportFile(cmd *cobra.Command) *reportFile {
	f := &reportFile{app: a}
	cmd.Flags().StringVarP(&f.name, "output", "o", "", "write a report to `FILE`, an .xlsx or a .csv")
	cmd.Flags().StringVar(&f.lang, "lang", "", "the language of reports and advice, `ru or en` (default: by the locale)")
	return f
}

// validate checks the flags, so that a mistake in them is found before any work is done.
func (f *reportFile) validate(inputs []string) error {
	f.opts = report.Options{
		Format: report.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(f.name), "."))),
		Lang:   words.Lang(strings.ToLower(f.lang)), Zone: f.settings.Recheck.Timezone.Location, Simulated: f.simulate,
	}
	output, _ := os.Stat(f.name)
	if f.opts.Format == "" && output != nil && !output.IsDir() && (!output.Mode().IsRegular() || f.stdout.isFile(output)) {
		f.opts.Format = report.CSV // such as /dev/stdout
	}
	if f.lang == "" {
		if f.opts.Lang = words.English; strings.HasPrefix(cmp.Or(f.getenv("LC_ALL"), f.getenv("LC_MESSAGES"), f.getenv("LANG")), "ru") {
			f.opts.Lang = words.Russian
		}
	}
	switch {
	case f.opts.Lang != words.Russian && f.opts.Lang != words.English:
		return usagef("--lang must be ru or en")
	case f.name == "":
		return nil
	case f.opts.Format != report.XLSX && f.opts.Format != report.CSV:
		return usagef("-o must name an .xlsx or a .csv file")
	}
	if _, err := os.Stat(filepath.Dir(f.name)); err != nil {
		return usagef("cannot write %s: %w", f.name, errors.Unwrap(err))
	}
	for _, name := range inputs {
		input, _ := os.Stat(name)
		if name == "-" {
			input, _ = f.stdin.file.Stat()
		}
		if os.SameFile(input, output) && output.Mode().IsRegular() {
			return usagef("-o would overwrite %s, which holds the codes: choose another name", f.name)
		}
	}
	return nil
}

func (f *reportFile) write(fill func(io.Writer, report.Options) error) error {
	if err := f.writeFile(f.name, func(w io.Writer) error { return fill(w, f.opts) }); err != nil {
		return err
	}
	f.note("Wrote %s.", f.name)
	return nil
}
