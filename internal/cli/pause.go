package cli

import (
	"cmp"
	"context"
	"os"
	"os/user"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/spf13/cobra"

	"sverka/internal/control"
)

func (a *app) pauseCommand() *cobra.Command {
	cmd := takeLane(&cobra.Command{
		Use:   "pause [new|recheck]",
		Short: "Stop work in every process",
		Long:  "Stop a lane, or both, in every process within seconds. Codes can still be added.",
		Example: `  sverka pause --reason "the registry asked us to"
  sverka pause recheck --for 2h`,
	})
	var order control.Request
	cmd.Flags().DurationVar(&order.For, "for", 0, "resume by itself after this long")
	cmd.Flags().StringVar(&order.Reason, "reason", "", "record `TEXT` as the reason")

	cmd.RunE = a.configured(func(ctx context.Context, lanes []string) error {
		if order.For <= 0 && cmd.Flags().Changed("for") {
			return usagef("--for must be longer than 0s")
		}
		pool, err := a.database(ctx)
		if err != nil {
			return err
		}
		if err := withActor(order, lanes).Pause(ctx, pool); err != nil {
			return err
		}
		return a.printPauses(ctx, pool)
	})
	return cmd
}

func (a *app) resumeCommand() *cobra.Command {
	cmd := takeLane(&cobra.Command{
		Use:   "resume [new|recheck]",
		Short: "Let paused work go on, and probe the registry at once",
		Example: `  sverka resume
  sverka resume recheck --accept-not-found --reason "the supplier annulled them"`,
	})
	var order control.Request
	cmd.Flags().BoolVar(&order.AcceptNotFound, "accept-not-found", false, "for 24 hours, believe the registry when known codes turn NOT_FOUND in bulk")
	cmd.Flags().BoolVar(&order.AcceptChanges, "accept-changes", false, "for 24 hours, believe the registry when known codes change in bulk in any way")
	cmd.Flags().StringVar(&order.Reason, "reason", "", "record `TEXT` as the reason")

	cmd.RunE = a.configured(func(ctx context.Context, lanes []string) error {
		pool, err := a.database(ctx)
		if err != nil {
			return err
		}
		if err := withActor(order, lanes).Resume(ctx, pool); err != nil {
			return err
		}
		return a.printPauses(ctx, pool)
	})
	return cmd
}

// withActor completes an order with its lanes, both by default, and with who gives it.
func withActor(order control.Request, lanes []string) control.Request {
	order.Lanes, order.By, order.Reason = laneNames, operator(), printable(order.Reason)
	if len(lanes) > 0 {
		order.Lanes = lanes
	}
	return order
}

// operator names the person at the keyboard, also behind sudo.
func operator() string {
	name := os.Getenv("SUDO_USER")
	if me, err := user.Current(); err == nil {
		name = cmp.Or(name, me.Username)
	}
	host, _ := os.Hostname()
	return printable(name + "@" + host)
}

func (a *app) printPauses(ctx context.Context, pool *pgxpool.Pool) error {
	state, err := control.Read(ctx, pool)
	if err != nil {
		return err
	}
	var lines []string
	for _, lane := range laneNames {
		line := "lane " + lane + " is not paused"
		if pause := state.Paused(lane); pause != nil {
			line = pause.String()
		}
		lines = append(lines, line)
	}
	result := struct {
		Pauses []control.Pause `json:"pauses"`
	}{append([]control.Pause{}, state.Pauses...)}
	return a.say(result, "%s", strings.Join(lines, "\n"))
}
