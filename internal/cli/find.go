package cli

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/spf13/cobra"

	"sverka/internal/control"
	"sverka/internal/feed/index"
)

func (a *app) findCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "find INDEX VALUE",
		Short: "Print the codes whose field has a value",
		Long: `Print the codes whose parent, gtin or owner_inn has the value now. With no daemon
running, it first does the index's pending work.`,
		Example: `  sverka find parent 146099900000000019
  sverka find --json owner_inn 7700000001`,
		Args: indexFirst(cobra.ExactArgs(2)),
		RunE: a.configured(func(ctx context.Context, args []string) error {
			pool, err := a.database(ctx)
			if err != nil {
				return err
			}
			x, err := a.readyIndex(ctx, pool, args[0])
			found := 0
			for page, first := (index.Page{}), true; err == nil && (first || page.Next != 0); first = false {
				page, err = x.Find(ctx, args[1], page.Next)
				for i := 0; err == nil && i < len(page.Hits); i++ {
					err = a.say(page.Hits[i], "%s\t%s", page.Hits[i].CIS, printable(string(page.Hits[i].Status)))
				}
				found += len(page.Hits)
			}
			if err == nil && found == 0 {
				a.note("No code has that %s.", x.Name)
			}
			return err
		}),
	}
}

// readyIndex brings an index up to date unless a daemon is at it, and says if it is not.
func (a *app) readyIndex(ctx context.Context, pool *pgxpool.Pool, name string) (index.Index, error) {
	x, err := index.Open(ctx, pool, name)
	if err != nil {
		return x, err
	}
	state, err := control.Read(ctx, pool)
	if err != nil {
		return x, err
	}
	progress, err := x.Progress(ctx)
	switch {
	case err != nil || !progress.Building && progress.Events == 0:
	case !state.HasDaemon() || !progress.Building && progress.Events <= quickCatchUp:
		err = a.catchUp(ctx, pool, &x)
	case progress.Building:
		a.note("Codes may be missing: index %s is still %s.", name, describeBuild(progress))
	default:
		a.note("Codes may be missing: index %s is behind by %s.", name, describeLag(progress.Lag))
	}
	return x, err
}

// Applying this many events takes less time than a warning about them is worth.
const quickCatchUp = 2000
