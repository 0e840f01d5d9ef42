package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/internal/service"
	"sverka/internal/transfer/importer"
)

func (a *app) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import --from URL --table NAME",
		Short: "Bring in the history that another system kept",
		Long: `Read a table or a view, repair its history, and add what sverka does not have yet. The
source is never written to. Run it again after an interruption, or to catch up.

Columns are found by their names. Only the code is required. The others are lifecycle_num,
is_current, record_status, first_seen_at, updated_at, info (the registry's answer in JSON),
forgotten, account, id, and the fields of a state:
` + strings.Join(field.Names(field.All), ", ") + ".",
		Example: `  sverka import --from postgres://reader@old/stock --table marks --dry-run
  sverka import --from postgres://reader@old/stock --table marks --column cis=km --column info=reply
  sverka import --from postgres://reader@old/stock --table marks --verify`,
		Args: cobra.NoArgs,
	}
	var opts importer.Options
	flags, im := cmd.Flags(), importRun{app: a}
	flags.StringVar(&opts.URL, "from", "", "the source's PostgreSQL `URL` (default database.url)")
	flags.StringVar(&opts.Table, "table", "", "the table's `NAME`, with its schema unless that is public")
	flags.StringToStringVar(&opts.Columns, "column", nil, "map a column as `OURS=THEIRS`; OURS= leaves it out")
	flags.StringVar(&im.rejects, "rejects", "import-rejected.jsonl", "list what cannot be read, or differs, in `FILE`")
	flags.StringVar(&opts.Account, "account", "", "give all the codes to the account `NAME`, also the known ones")
	zone := flags.String("timezone", "", "the `ZONE` of times that name none (default recheck.timezone)")
	dryRun := flags.Bool("dry-run", false, "read all, write nothing, and print what an import would do")
	verify := flags.Bool("verify", false, "compare the source with what sverka has, code by code")
	serialLengthFlag(cmd, &opts.Parser)
	_ = cmd.MarkFlagRequired("table")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "verify")

	cmd.RunE = a.withSettings(func(ctx context.Context, _ []string) (err error) {
		sourceZone := a.settings.Recheck.Timezone
		if *zone != "" {
			if err := sourceZone.UnmarshalText([]byte(*zone)); err != nil {
				return usagef("--timezone %w", err)
			}
		}
		opts.Zone, opts.Accounts = sourceZone.Location, a.settings.AccountNames()
		if opts.Account != "" && !slices.Contains(opts.Accounts, opts.Account) {
			return roster.UnknownError{Name: opts.Account, Known: opts.Accounts}
		}
		if opts.URL = cmp.Or(opts.URL, string(a.settings.Database.URL)); opts.URL == "" {
			return usagef("name the source with --from postgres://user@host/database")
		}
		im.source, err = importer.Open(ctx, opts)
		if _, mistaken := errors.AsType[importer.MappingError](err); mistaken {
			return usageError{err}
		} else if errors.Is(err, postgres.ErrBadURL) {
			return usagef("--from is %w", err)
		} else if err != nil {
			return err
		}
		defer im.source.Close()
		switch {
		case *dryRun:
			return im.preview(ctx)
		case *verify:
			return im.verify(ctx)
		}
		return im.load(ctx)
	})
	return cmd
}

type importRun struct {
	*app
	source   *importer.Source
	rejects  string
	findings error
}

// watch shows the progress of a pass over the source, and keeps its rejections. With none, or after an error, it writes no file.
func (im *importRun) watch(doing string, pass func(importer.Observer) error) (err error) {
	var (
		file  outputFile
		lines = bufio.NewWriter(nil)
		fault error
	)
	step, end := im.stderr.progress(doing, inRows)
	defer end()
	im.note("The source is sorting its rows. On a large table, that takes some minutes.")
	err = pass(importer.Observer{
		Progress: func(read int) { step(read, cmp.Or(im.source.Rows, -1)) },
		Reject: func(r importer.Rejection) {
			if im.findings == nil {
				im.findings = errFindings
				im.note("%s: %s. It will be listed in %s, with any others.", r.Code, printable(r.Cause), im.rejects)
				file, fault = im.createFile(im.rejects)
				lines.Reset(file)
			}
			if fault == nil {
				fault = jsonLines(lines).Encode(r)
			}
		},
	})
	if file.Writer == nil {
		return cmp.Or(err, fault)
	}
	defer file.discard() //nolint:errcheck // At worst, a temporary file is left.
	if err := cmp.Or(err, fault, lines.Flush()); err != nil {
		return err
	}
	return file.commit()
}

func (im *importRun) load(ctx context.Context) error {
	pool, err := im.service().Database(ctx, service.CreateIfMissing)
	if err != nil {
		return err
	}
	if _, unused := im.source.Mapping(); len(unused) > 0 {
		im.note("These columns are not imported: %s.", printable(strings.Join(unused, ", ")))
	}
	var result importer.Result
	began := time.Now()
	err = im.watch("importing", func(w importer.Observer) (err error) {
		result, err = im.source.Import(ctx, pool, w)
		return err
	})
	if err != nil {
		im.note("What went in is kept. The same command goes on from there.")
		return err
	}
	if err := im.service().CatchUpIndexes(ctx); err != nil {
		return err
	}
	return cmp.Or(im.print(result, func(w io.Writer) {
		describeImport(w, result)
		fmt.Fprintf(w, "\nIt took %v. Compare both sides with --verify.\n", roundDuration(time.Since(began)))
	}), im.findings)
}

func (im *importRun) verify(ctx context.Context) error {
	pool, err := im.database(ctx)
	if err != nil {
		return err
	}
	var v importer.Comparison
	err = im.watch("verifying", func(w importer.Observer) (err error) {
		v, err = im.source.Verify(ctx, pool, w)
		return err
	})
	if err != nil {
		return err
	}
	err = im.printLine(v, "Compared %s from %s: %d the same, %d missing, %d different. Rows that cannot be read: %d.",
		count(v.Codes, "code"), count(v.Read, "row"), v.Same, v.Missing, v.Different, v.Rejected)
	if err == nil && v.Missing+v.Different > 0 {
		return errFindings
	}
	return err
}

func (im *importRun) preview(ctx context.Context) error {
	var s importer.Preview
	err := im.watch("reading", func(w importer.Observer) (err error) {
		s, err = im.source.Preview(ctx, w)
		return err
	})
	if err != nil {
		return err
	}
	return im.print(s, func(w io.Writer) {
		fmt.Fprintln(w, "OURS\tTHEIRS")
		for _, ours := range slices.Sorted(maps.Keys(s.Mapping)) {
			fmt.Fprintf(w, "%s\t%s\n", ours, printable(s.Mapping[ours]))
		}
		if len(s.Unused) > 0 {
			fmt.Fprintf(w, "not imported\t%s\n", printable(strings.Join(s.Unused, ", ")))
		}
		fmt.Fprintln(w, "\nCODE\tVERSION\tSTATUS\tOWNER\tFIRST SEEN\tLAST SEEN\tFIELDS KNOWN")
		for _, v := range s.Samples {
			fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%s\t%s\t%d of %d\n", v.CIS, v.LifecycleNum, printable(v.Status), printable(v.OwnerINN),
				im.formatTime(v.FirstSeenAt), im.formatTime(v.UpdatedAt), len(v.Known), len(field.Tracked))
		}
		fmt.Fprintln(w)
		describeImport(w, s.Result)
		numbers.Fprintf(w, "\nNothing was imported. It would take about %v, and %d MB of disk.\n", roundDuration(time.Duration(s.Seconds*float64(time.Second))), s.Bytes/1e6+1)
	})
}

func describeImport(w io.Writer, r importer.Result) {
	numbers.Fprintf(w, "Read %s of %s: %d imported, %d merged, %d rejected. Queued for a check: %d.%s\n",
		count(r.Read, "row"), count(r.Codes, "code"), r.Imported, r.Merged, r.Rejected, r.Queued, describeMoved(r.Moved))
	fmt.Fprintln(w, "\nSTATUS\tROWS")
	for _, status := range slices.Sorted(maps.Keys(r.Statuses)) {
		remark := ""
		if !rules.IsKnownStatus(status) {
			remark = "not one of the registry's: the first re-check will see a change"
		}
		numbers.Fprintf(w, "%.40s\t%d\t%s\n", printable(status), r.Statuses[status], remark)
	}
	p := r.Repairs
	numbers.Fprintf(w, `
REPAIR	COUNT
codes with several current rows	%d
codes whose last row is not current	%d
codes with gaps in the numbering	%d
codes with repeated numbers	%d
codes in several spellings	%d
rows stuck in PROCESSING	%d
rows equal to the one before	%d
rows with a time in the future	%d
`, p.SeveralCurrent, p.NoCurrent, p.NumberingGaps, p.RepeatedNumbers, p.Spellings, p.StuckProcessing, p.EqualNeighbours, p.FutureTimes)
}
