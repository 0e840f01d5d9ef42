package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"sverka/internal/feed"
)

func (a *app) feedCommand() *cobra.Command {
	return group("feed", "Read the change feed, and manage its consumers",
		a.feedReadCommand(), a.feedListCommand(), a.feedSeekCommand(), a.feedDropCommand(),
		a.feedParkedCommand(), a.feedReplayCommand(), a.feedDiscardCommand(), a.feedEnableCommand())
}

// consumerFlag gives a command the required flag --consumer.
func consumerFlag(cmd *cobra.Command) *feed.Consumer {
	c := &feed.Consumer{Part: 1, Parts: 1}
	cmd.Flags().StringVar(&c.Name, "consumer", "", "the consumer's `NAME`")
	_ = cmd.MarkFlagRequired("consumer")
	return c
}

func (a *app) feedReadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "read --consumer NAME",
		Short: "Print a consumer's next events as JSON Lines",
		Long: `Print a consumer's next events as JSON Lines, and acknowledge those that were written.
A new consumer starts at the oldest event kept. An event may come twice, but none is
skipped, and those of one code come in order. Events that a filter leaves out are acknowledged too.`,
		Example: `  sverka feed read --consumer warehouse --follow
  sverka feed read --consumer tills --becomes blocked --in-stock --from end
  sverka feed read --consumer totals --part 2/4 --part-by owner_inn`,
		Args: cobra.NoArgs,
	}
	consumer := consumerFlag(cmd)
	follow := cmd.Flags().Bool("follow", false, "wait for more events until stopped")
	part := cmd.Flags().String("part", "1/1", "read part `I/N` of the stream, I from 1")
	cmd.Flags().StringVar(&consumer.PartBy, "part-by", "", "split the stream by `FIELD` instead of by bucket")
	conditions := filterFlags(cmd)

	cmd.RunE = a.withCases(func(ctx context.Context, _ []string) error {
		consumer.SetPart(*part)
		consumer, filter, err := a.cases().PrepareFeed(ctx, operator(), *consumer, *conditions)
		if err != nil {
			return err
		}
		return a.service().ReadFeed(ctx, consumer, filter, *follow, a.printEvents)
	})
	return cmd
}

func filterFlags(cmd *cobra.Command) *feed.Conditions {
	c := new(feed.Conditions)
	flags := cmd.Flags()
	flags.StringSliceVar(&c.Kinds, "kinds", nil, "only events of these `KINDS`: first_seen, changed, forgotten")
	flags.StringSliceVar(&c.Fields, "fields", nil, "only events that change one of these `FIELDS`, and forgotten codes")
	flags.StringSliceVar(&c.Owner, "owner", nil, "only codes that have or had this owner: a tax number (`INN`), or ours")
	flags.StringSliceVar(&c.ProductGroup, "product-group", nil, "only codes of these `GROUPS`, such as milk")
	flags.StringVar(&c.InStock, "in-stock", "", "only codes that are in a place, or with =false only the others")
	flags.Lookup("in-stock").NoOptDefVal = "true"
	flags.StringSliceVar(&c.Becomes, "becomes", nil, "only events that give a code one of these `REASONS`, such as blocked")
	flags.StringVar(&c.From, "from", "start", "a new consumer begins at the feed's `start|end`")
	return c
}

func (a *app) printEvents(events []feed.Event) error {
	var lines bytes.Buffer
	encoder := jsonLines(&lines)
	for _, event := range events {
		if err := encoder.Encode(event); err != nil {
			return err
		}
	}
	if err := writeAndAwaitReader(a.stdout, lines.Bytes()); err != nil {
		// It is not wrapped, or a broken pipe would be taken for a lost connection to the database.
		return fmt.Errorf("the last events were not taken, and will come again: %s", err.Error())
	}
	return nil
}

func (a *app) feedListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Aliases: []string{"consumers"},
		Short:   "List the consumers with their lag",
		Example: "  sverka feed list",
		Args:    cobra.NoArgs,
		RunE: a.withSettings(func(ctx context.Context, _ []string) error {
			pool, err := a.database(ctx)
			if err != nil {
				return err
			}
			parts, err := feed.List(ctx, pool)
			if err != nil {
				return err
			}
			return table(a, parts, "There are no consumers yet: `sverka feed read --consumer NAME` makes one.",
				"CONSUMER\tPART\tLAG\tREADING\tLAST ACKNOWLEDGED", a.describeConsumer)
		}),
	}
}

func (a *app) describeConsumer(w io.Writer, p feed.ConsumerStatus) {
	part := fmt.Sprintf("%d/%d", p.Part, p.Parts)
	acked := "never"
	if p.PartBy != "" {
		part += " by " + p.PartBy
	}
	if p.AckedAt != nil {
		acked = a.formatTime(*p.AckedAt)
	}
	reading := yesNo(p.Reading)
	if p.DisabledAt != nil {
		reading = describeDisabled(a.formatTime(*p.DisabledAt))
	}
	fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", p.Name, part, describeLag(p.Lag), reading, acked)
}

func describeDisabled(since string) string {
	return "disabled by a 410 at " + since + ": see `sverka feed enable`"
}

func describeLag(lag feed.Lag) string {
	switch {
	case lag.FellOff:
		return "fell off the end of the feed"
	case lag.Events == 0:
		return "none"
	}
	return fmt.Sprintf("%s, %v", count(lag.Events, "event"), roundDuration(time.Duration(lag.Seconds*float64(time.Second))))
}

func (a *app) feedSeekCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "seek --consumer NAME start|end|TIME",
		Short: "Move a consumer to the start, the end or a time",
		Long:  "Move every part of a consumer, also while it is being read. A consumer that does not exist is made there.",
		Example: `  sverka feed seek --consumer warehouse end
  sverka feed seek --consumer warehouse "2026-12-24 18:00"`,
		Args:      cobra.ExactArgs(1),
		ValidArgs: []string{"start", "end"},
	}
	consumer := consumerFlag(cmd)
	cmd.RunE = a.withSettings(func(ctx context.Context, args []string) (err error) {
		if err := consumer.Validate(); err != nil {
			return usageError{err}
		}
		var at time.Time
		if args[0] == "end" {
			at = time.Now().AddDate(1, 0, 0) // To Seek, any future time means the end.
		} else if args[0] != "start" {
			if at, err = a.parseTime("the place", args[0]); err != nil {
				return err
			}
		}
		pool, err := a.database(ctx)
		if err != nil {
			return err
		}
		if err := feed.Seek(ctx, pool, consumer.Name, at); err != nil {
			return err
		}
		return a.printLine(consumer, "Moved consumer %s to %s.", consumer.Name, args[0])
	})
	return cmd
}

func (a *app) feedDropCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "drop --consumer NAME",
		Short:   "Remove a consumer, so that events are no longer kept for it",
		Example: "  sverka feed drop --consumer old-tills",
		Args:    cobra.NoArgs,
	}
	consumer := consumerFlag(cmd)
	cmd.RunE = a.withSettings(func(ctx context.Context, _ []string) error {
		if err := consumer.Validate(); err != nil {
			return usageError{err}
		}
		pool, err := a.database(ctx)
		if err != nil {
			return err
		}
		if err := feed.Drop(ctx, pool, consumer.Name); err != nil {
			return err
		}
		return a.printLine(consumer, "Dropped consumer %s.", consumer.Name)
	})
	return cmd
}
