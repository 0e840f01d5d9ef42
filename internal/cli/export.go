package cli

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"sverka/internal/transfer/export"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write the current states, or the whole history, as CSV or JSON Lines",
		Long:  "Write the rows of sverka.current_codes, or of sverka.code_history, from one snapshot and in no set order.",
		Example: `  sverka export > states.csv
  sverka export --history -o history.jsonl
  sverka export --status RETIRED,WRITTEN_OFF --owner 7700000001 --since 2026-12-01 --json
  sverka export --at 2026-10-01 --gtin 04609990000012 --all-columns`,
		Args: cobra.NoArgs,
	}
	var opts export.Options
	flags := cmd.Flags()
	flags.BoolVar(&opts.History, "history", false, "every version, not only the current ones")
	flags.BoolVar(&opts.AllColumns, "all-columns", false, "give CSV the columns after info too; JSON always has them")
	flags.StringSliceVar(&opts.Statuses, "status", nil, "only states with this `STATUS`")
	flags.StringSliceVar(&opts.Owners, "owner", nil, "only states whose owner is `INN`")
	flags.StringSliceVar(&opts.GTINs, "gtin", nil, "only states of the product `GTIN`")
	at := flags.String("at", "", "the versions that were current at `TIME`")
	since := flags.String("since", "", "only states first seen at `TIME` or later")
	until := flags.String("until", "", "only states first seen before `TIME`")
	format := flags.String("format", "", "`csv or jsonl` (default: by the file's name or --json, else csv)")
	name := flags.StringP("output", "o", "", "write to `FILE` (default standard output)")
	account := onlyAccountFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("at", "history")

	cmd.RunE = a.withSettings(func(ctx context.Context, _ []string) (err error) {
		if opts.Since, err = a.parseTime("--since", *since); err != nil {
			return err
		}
		if opts.Until, err = a.parseTime("--until", *until); err != nil {
			return err
		}
		if opts.At, err = a.parseTime("--at", *at); err != nil {
			return err
		}
		if opts.GTINs, err = parseGTINs(opts.GTINs); err != nil {
			return err
		}
		switch strings.ToLower(cmp.Or(*format, strings.TrimPrefix(filepath.Ext(*name), "."))) {
		case "":
			opts.JSON = a.json
		case "jsonl", "ndjson", "json":
			opts.JSON = true
		case "csv":
			opts.JSON = false
		default:
			return usagef("the format must be csv or jsonl: give it with --format")
		}
		for i, status := range opts.Statuses {
			opts.Statuses[i] = strings.ToUpper(strings.TrimSpace(status))
		}
		pool, accounts, err := a.databaseFor(ctx, *account)
		if err != nil {
			return err
		}
		opts.Accounts = accounts.Names()
		var result export.Result
		write := func(w io.Writer) (err error) {
			result, err = export.Write(ctx, w, pool, opts)
			if err == nil && result.Unmarked > 0 {
				a.note("This CSV has %s of forgotten codes and does not mark them, "+
					"so an import into another database would check them daily. Add --all-columns to keep that.",
					count(result.Unmarked, "row"))
			}
			return err
		}
		if *name == "" {
			return write(a.stdout)
		}
		step, end := a.stderr.progress("exporting", inRows)
		defer end()
		opts.Progress = func(rows int) { step(rows, -1) }
		if err := a.writeFile(*name, write); err != nil {
			return err
		}
		a.note("Wrote %s to %s.", count(result.Rows, "row"), *name)
		return nil
	})
	return cmd
}

// parseGTINs gives each GTIN the 14 digits that it has in the registry. A bar code has 8, 12 or 13.
func parseGTINs(texts []string) (gtins []string, err error) {
	const shortest, full = 8, 14
	for _, text := range texts {
		digits := strings.TrimSpace(text)
		if len(digits) < shortest || len(digits) > full || strings.Trim(digits, "0123456789") != "" {
			return nil, usagef("--gtin takes 8 to 14 digits, such as 04609990000012")
		}
		gtins = append(gtins, strings.Repeat("0", full-len(digits))+digits)
	}
	return gtins, nil
}
