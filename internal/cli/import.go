package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sverka/internal/code/field"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/internal/transfer/importer"
)

func (a *app) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import --from URL --table NAME",
		Short: "Bring in the history that another system kept",
		Long: `Read a table or a view, repair its history, and add what sverka does not have yet. The
source is never written to. Run it again after an interruption, or to catch up.

Columns are found by their names. Only the code is required. The others are lifecycle_num,
is_current, record_status, first_seen_at, updated_at, valid_to, info (the registry's answer
in JSON), forgotten, account, id, and the fields of a state:
` + strings.Join(field.Names(field.All), ", ") + `.

If a code has different rows, a number or a time must order them. Otherwise they are rejected.`,
		Example: `  sverka import --from postgres://reader@old/stock --table marks --dry-run
  sverka import --from postgres://reader@old/stock --table marks --column cis=km --column info=reply
  sverka import --from postgres://reader@old/stock --table marks --verify`,
		Args: cobra.NoArgs,
	}
	var opts importer.Options
	flags := cmd.Flags()
	im := importRun{app: a}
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
		opts.Zone = sourceZone.Location
		opts.Accounts = a.settings.AccountNames()
		if opts.Account != "" && !slices.Contains(opts.Accounts, opts.Account) {
			return roster.UnknownError{Name: opts.Account, Known: opts.Accounts}
		}
		opts.URL = cmp.Or(opts.URL, string(a.settings.Database.URL))
		if opts.URL == "" {
			return usagef("name the source with --from postgres://user@host/database")
		}
		im.source, err = importer.Open(ctx, opts)
		if _, mistaken := errors.AsType[importer.MappingError](err); mistaken {
			return usageError{err}
		}
		if errors.Is(err, postgres.ErrBadURL) {
			return usagef("--from is %w", err)
		}
		if err != nil {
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
