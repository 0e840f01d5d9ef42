package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/service"
	"sverka/internal/transfer/importer"
)

// importRun is one pass of the command `import` over its source.
type importRun struct {
	app      *app
	source   *importer.Source
	rejects  string
	findings error // errFindings, once a row has been rejected
}

// watch runs a pass over the source with a progress bar, and writes the rejected rows to a file.
// It leaves no file if no row is rejected, or if the pass fails.
func (im *importRun) watch(doing string, pass func(importer.Observer) error) (err error) {
	var (
		file  outputFile
		lines = bufio.NewWriter(nil)
		fault error
	)
	step, end := im.app.stderr.progress(doing, inRows)
	defer end()
	im.app.note("The source is sorting its rows. On a large table, that takes some minutes.")
	err = pass(importer.Observer{
		Progress: func(read int) { step(read, cmp.Or(im.source.Rows, -1)) },
		Reject: func(r importer.Rejection) {
			if im.findings == nil {
				im.findings = errFindings
				im.app.note("%s: %s. It will be listed in %s, with any others.", r.Code, printable(r.Cause), im.rejects)
				file, fault = im.app.createFile(im.rejects)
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
	pool, err := im.app.service().Database(ctx, service.CreateIfMissing)
	if err != nil {
		return err
	}
	if _, unused := im.source.Mapping(); len(unused) > 0 {
		im.app.note("These columns are not imported: %s.", printable(strings.Join(unused, ", ")))
	}
	var result importer.Result
	began := time.Now()
	err = im.watch("importing", func(w importer.Observer) (err error) {
		result, err = im.source.Import(ctx, pool, w)
		return err
	})
	if err != nil {
		im.app.note("What went in is kept. The same command goes on from there.")
		return err
	}
	if err := im.app.service().CatchUpIndexes(ctx); err != nil {
		return err
	}
	err = im.app.print(result, func(w io.Writer) {
		describeImport(w, result)
		fmt.Fprintf(w, "\nIt took %v. Compare both sides with --verify.\n", roundDuration(time.Since(began)))
	})
	return cmp.Or(err, im.findings)
}

func (im *importRun) verify(ctx context.Context) error {
	pool, err := im.app.database(ctx)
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
	err = im.app.printLine(v, "Compared %s from %s: %d the same, %d missing, %d different. Rows that cannot be read: %d.",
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
	return im.app.print(s, func(w io.Writer) {
		fmt.Fprintln(w, "OURS\tTHEIRS")
		for _, ours := range slices.Sorted(maps.Keys(s.Mapping)) {
			fmt.Fprintf(w, "%s\t%s\n", ours, printable(s.Mapping[ours]))
		}
		if len(s.Unused) > 0 {
			fmt.Fprintf(w, "not imported\t%s\n", printable(strings.Join(s.Unused, ", ")))
		}
		fmt.Fprintln(w, "\nCODE\tVERSION\tSTATUS\tOWNER\tFIRST SEEN\tLAST SEEN\tFIELDS KNOWN")
		for _, v := range s.Samples {
			fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%s\t%s\t%d of %d\n", v.CIS,
				v.LifecycleNum, printable(v.Status), printable(v.OwnerINN),
				im.app.formatTime(v.FirstSeenAt), im.app.formatTime(v.UpdatedAt), len(v.Known), len(field.Tracked))
		}
		fmt.Fprintln(w)
		describeImport(w, s.Result)
		estimate := roundDuration(time.Duration(s.Seconds * float64(time.Second)))
		numbers.Fprintf(w, "\nNothing was imported. It would take about %v, and %d MB of disk.\n", estimate, s.Bytes/1e6+1)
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
`, p.SeveralCurrent, p.NoCurrent, p.NumberingGaps, p.RepeatedNumbers,
		p.Spellings, p.StuckProcessing, p.EqualNeighbours, p.FutureTimes)
}
