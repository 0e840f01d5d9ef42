package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/spf13/cobra"

	"sverka/internal/feed/index"
)

func (a *app) indexCommand() *cobra.Command {
	return group("index", "Manage the indexes that `find` uses",
		a.indexAddCommand(), a.indexBuildCommand(), a.indexStatusCommand(), a.indexVerifyCommand(), a.indexDropCommand())
}

// firstIsIndex checks a command's first argument, the name of an index.
func firstIsIndex(count cobra.PositionalArgs) cobra.PositionalArgs {
	return cobra.MatchAll(count, func(_ *cobra.Command, args []string) error {
		if len(args) > 0 && !slices.Contains(index.Fields, args[0]) {
			return index.MissingError{Name: args[0]}
		}
		return nil
	})
}

// onIndex makes a command that works on the index that get returns for its one argument.
func (a *app) onIndex(verb, short string, get func(context.Context, *pgxpool.Pool, string) (index.Index, error),
	do func(context.Context, *pgxpool.Pool, index.Index) error,
) *cobra.Command {
	return &cobra.Command{
		Use: verb + " NAME", Short: short, Example: "  sverka index " + verb + " owner_inn",
		Args: firstIsIndex(cobra.ExactArgs(1)), ValidArgs: index.Fields,
		RunE: a.withSettings(func(ctx context.Context, args []string) error {
			pool, err := a.database(ctx)
			if err != nil {
				return err
			}
			x, err := get(ctx, pool, args[0])
			if err != nil {
				return err
			}
			return do(ctx, pool, x)
		}),
	}
}

func (a *app) indexAddCommand() *cobra.Command {
	return a.onIndex("add", "Start an index on parent, gtin or owner_inn", index.Add,
		func(ctx context.Context, _ *pgxpool.Pool, x index.Index) error {
			progress, err := x.Progress(ctx)
			if err != nil {
				return err
			}
			if !progress.Building {
				return a.printLine(progress, "Index %s is there already.", x.Name)
			}
			return a.printLine(progress,
				"Added index %s. `serve` fills it in the background, or `sverka index build %s` does now.", x.Name, x.Name)
		})
}

func (a *app) indexBuildCommand() *cobra.Command {
	var anew bool
	cmd := a.onIndex("build", "Fill an index from the existing codes; it can be stopped and resumed", index.Open,
		func(ctx context.Context, pool *pgxpool.Pool, x index.Index) (err error) {
			if anew {
				if x, err = x.Renew(ctx); err != nil {
					return err
				}
			}
			step, endProgress := a.stderr.progress("building", inCodes)
			err = a.service().CatchUpIndex(ctx, &x, step)
			endProgress()
			if err != nil {
				return err
			}
			progress, err := x.Progress(ctx)
			if err != nil {
				return err
			}
			if err := index.DeleteDeadEntries(ctx, pool); err != nil {
				return err
			}
			return a.printLine(progress, "Index %s is complete.", x.Name)
		})
	cmd.Flags().BoolVar(&anew, "anew", false, "throw its entries away first")
	return cmd
}

func (a *app) indexVerifyCommand() *cobra.Command {
	return a.onIndex("verify", "Compare an index with the codes' states", index.Open,
		func(ctx context.Context, _ *pgxpool.Pool, x index.Index) error {
			v, err := x.Verify(ctx)
			if err != nil {
				return err
			}
			err = a.printLine(v, "Compared %d entries with %s: %d missing, %d stale.",
				v.Entries, count(v.Codes, "code"), v.Missing, v.Stale)
			if err == nil && v.Missing+v.Stale > 0 {
				a.note("`sverka index build --anew %s` fixes that.", x.Name)
				return errFindings
			}
			return err
		})
}

func (a *app) indexDropCommand() *cobra.Command {
	return a.onIndex("drop", "Remove an index", index.Open,
		func(ctx context.Context, pool *pgxpool.Pool, x index.Index) error {
			if err := x.Drop(ctx); err != nil {
				return err
			}
			if err := index.DeleteDeadEntries(ctx, pool); err != nil {
				return err
			}
			return a.printLine(struct {
				Name string `json:"name"`
			}{x.Name}, "Dropped index %s.", x.Name)
		})
}

type indexStatus struct {
	index.Progress
	index.Stats
}

func (a *app) indexStatusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status [NAME]",
		Short:   "Show the indexes' progress, lag and size; it reads every entry",
		Example: "  sverka index status parent",
		Args:    firstIsIndex(cobra.MaximumNArgs(1)), ValidArgs: index.Fields,
		RunE: a.withSettings(func(ctx context.Context, names []string) error {
			pool, err := a.database(ctx)
			if err != nil {
				return err
			}
			rows, err := readIndexStatuses(ctx, pool, names)
			if err != nil {
				return err
			}
			return table(a, rows, "There are no indexes.",
				"INDEX\tSTATE\tLAG\tENTRIES\tSIZE\tVALUES WITH 1 CODE\t2-10\t11-100\tMORE", describeIndex)
		}),
	}
}

// readIndexStatuses returns the status of the one named index, or with no name of all.
func readIndexStatuses(ctx context.Context, pool *pgxpool.Pool, names []string) ([]indexStatus, error) {
	all, err := index.All(ctx, pool)
	if err != nil {
		return nil, err
	}
	stats, err := index.ReadStats(ctx, all)
	if err != nil {
		return nil, err
	}
	var rows []indexStatus
	for i, x := range all {
		if len(names) > 0 && names[0] != x.Name {
			continue
		}
		progress, err := x.Progress(ctx)
		if err != nil {
			return nil, err
		}
		rows = append(rows, indexStatus{progress, stats[i]})
	}
	if len(rows) < len(names) {
		return nil, index.MissingError{Name: names[0]}
	}
	return rows, nil
}

func describeIndex(w io.Writer, s indexStatus) {
	numbers.Fprintf(w, "%s\t%s\t%s\t%d\t%.1f MB\t%d\t%d\t%d\t%d\n", s.Name, describeBuild(s.Progress), describeLag(s.Lag),
		s.Entries, float64(s.Bytes)/1e6, s.One, s.UpTo10, s.UpTo100, s.More)
}

func describeBuild(p index.Progress) string {
	if p.Building {
		return fmt.Sprintf("building, %.0f%%", 100*min(p.Built, 0.99))
	}
	return "ready"
}
