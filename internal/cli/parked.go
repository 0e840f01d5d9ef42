package cli

import (
	"context"
	"fmt"
	"io"

	"sverka/internal/feed"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/spf13/cobra"
)

func (a *app) feedParkedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "parked",
		Short:   "List the events that webhooks' receivers have refused",
		Example: "  sverka feed parked --consumer warehouse --json",
		Args:    cobra.NoArgs,
	}
	consumer := cmd.Flags().String("consumer", "", "only those of the webhook `NAME`")
	cmd.RunE = a.withSettings(func(ctx context.Context, _ []string) error {
		pool, err := a.database(ctx)
		if err != nil {
			return err
		}
		var rows []feed.Parked
		err = feed.EachParked(ctx, pool, *consumer, func(p feed.Parked) (err error) {
			if a.json {
				err = jsonLines(a.stdout).Encode(p)
			}
			// The states may be large, and the table does not show them.
			p.Event.Old = nil
			p.Event.New = nil
			rows = append(rows, p)
			return err
		})
		if err != nil || a.json && len(rows) > 0 {
			return err
		}
		return table(a, rows, "No events are parked.",
			"CONSUMER\tBUCKET\tSEQ\tKIND\tCODE\tPARKED\tCAUSE", func(w io.Writer, p feed.Parked) {
				fmt.Fprintf(w, "%s\t%d\t%d\t%s\t%s\t%s\t%s\n", p.Consumer, p.Event.Bucket,
					p.Event.Seq, p.Event.Kind, p.Event.CIS, a.formatTime(p.ParkedAt), p.Cause)
			})
	})
	return cmd
}

func (a *app) feedEnableCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "enable --consumer NAME",
		Short:   "Deliver to a webhook again after its receiver answered 410 Gone",
		Example: "  sverka feed enable --consumer warehouse",
		Args:    cobra.NoArgs,
	}
	consumer := consumerFlag(cmd)
	cmd.RunE = a.withSettings(func(ctx context.Context, _ []string) error {
		pool, err := a.database(ctx)
		if err != nil {
			return err
		}
		if err := feed.Enable(ctx, pool, consumer.Name); err != nil {
			return err
		}
		return a.printLine(consumer, "Webhook %s is enabled: `sverka serve` goes on from where it stopped.", consumer.Name)
	})
	return cmd
}

func (a *app) feedReplayCommand() *cobra.Command {
	return a.unparkCommand("replay", "Have `serve` send a webhook's parked events again",
		"`sverka serve` will send %s again.", feed.ReplayParked)
}

func (a *app) feedDiscardCommand() *cobra.Command {
	return a.unparkCommand("discard", "Give a webhook's parked events up", "Discarded %s.", feed.DiscardParked)
}

// unparkCommand makes a command that passes a webhook to unpark. The format done says how many events that has handled.
func (a *app) unparkCommand(
	verb, short, done string, unpark func(context.Context, *pgxpool.Pool, string) (int, error),
) *cobra.Command {
	cmd := &cobra.Command{
		Use: verb + " --consumer NAME", Short: short, Args: cobra.NoArgs,
		Example: "  sverka feed " + verb + " --consumer warehouse",
	}
	consumer := consumerFlag(cmd)
	cmd.RunE = a.withSettings(func(ctx context.Context, _ []string) error {
		pool, err := a.database(ctx)
		if err != nil {
			return err
		}
		var result struct {
			Events int `json:"events"`
		}
		if result.Events, err = unpark(ctx, pool, consumer.Name); err != nil {
			return err
		}
		return a.printLine(result, done, count(result.Events, "event"))
	})
	return cmd
}
