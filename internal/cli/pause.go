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
	cmd := withLaneArgument(&cobra.Command{
		Use:   "pause [new|recheck]",
		Short: "Stop work in every process",
		Long:  "Stop a lane, or both, in every process within seconds. Codes can still be added.",
		Example: `  sverka pause --reason "the registry asked us to"
  sverka pause recheck --for 2h`,
	})
	var request control.Request
	cmd.Flags().DurationVar(&request.For, "for", 0, "resume by itself after this long")
	cmd.Flags().StringVar(&request.Reason, "reason", "", "record `TEXT` as the reason")
	account := onlyAccountFlag(cmd)

	cmd.RunE = a.withSettings(func(ctx context.Context, lanes []string) error {
		if request.For <= 0 && cmd.Flags().Changed("for") {
			return usagef("--for must be longer than 0s")
		}
		return a.changePauses(ctx, withActor(request, lanes), *account, control.Request.Pause)
	})
	return cmd
}

func (a *app) resumeCommand() *cobra.Command {
	cmd := withLaneArgument(&cobra.Command{
		Use:   "resume [new|recheck]",
		Short: "Let paused work go on, and probe the registry at once",
		Example: `  sverka resume
  sverka resume recheck --accept-not-found --reason "the supplier annulled them"`,
	})
	var request control.Request
	cmd.Flags().BoolVar(&request.AcceptNotFound, "accept-not-found", false, "for 24 hours, believe the registry when known codes turn NOT_FOUND in bulk")
	cmd.Flags().BoolVar(&request.AcceptChanges, "accept-changes", false, "for 24 hours, believe the registry when known codes change in bulk in any way")
	cmd.Flags().StringVar(&request.Reason, "reason", "", "record `TEXT` as the reason")
	account := onlyAccountFlag(cmd)

	cmd.RunE = a.withSettings(func(ctx context.Context, lanes []string) error {
		return a.changePauses(ctx, withActor(request, lanes), *account, control.Request.Resume)
	})
	return cmd
}

// withActor completes a request with its lanes, both by default, and with who makes it.
func withActor(request control.Request, lanes []string) control.Request {
	request.Lanes, request.By, request.Reason = laneNames, currentUser(), printable(request.Reason)
	if len(lanes) > 0 {
		request.Lanes = lanes
	}
	return request
}

// currentUser names the person at the keyboard, also behind sudo.
func currentUser() string {
	name := os.Getenv("SUDO_USER")
	if me, err := user.Current(); err == nil {
		name = cmp.Or(name, me.Username)
	}
	host, _ := os.Hostname()
	return printable(name + "@" + host)
}

// changePauses makes the request for one account, or with "" for all, and prints their lanes.
func (a *app) changePauses(ctx context.Context, request control.Request, account string, change func(control.Request, context.Context, *pgxpool.Pool) error) error {
	pool, accounts, err := a.databaseFor(ctx, account)
	if err == nil && accounts == nil {
		accounts, err = a.service().Roster().All(ctx)
	}
	if err != nil {
		return err
	}
	request.Accounts = accounts
	if err := change(request, ctx, pool); err != nil {
		return err
	}
	return a.printPauses(ctx, pool, accounts)
}

func (a *app) printPauses(ctx context.Context, pool *pgxpool.Pool, accounts []string) error {
	state, err := control.Read(ctx, pool)
	if err != nil {
		return err
	}
	var lines []string
	result := struct {
		Pauses []control.Pause `json:"pauses"`
	}{[]control.Pause{}}
	for _, account := range accounts {
		for _, lane := range laneNames {
			line := control.DescribeLane(lane, state.Labels.Of(account)) + " is not paused"
			if pause := state.Of(account).Paused(lane); pause != nil {
				line, result.Pauses = pause.String(), append(result.Pauses, *pause)
			}
			lines = append(lines, line)
		}
	}
	return a.printLine(result, "%s", strings.Join(lines, "\n"))
}
