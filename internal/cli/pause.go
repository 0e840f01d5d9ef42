package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"sverka/internal/control"
	"sverka/internal/usecase"
)

func (a *app) pauseCommand() *cobra.Command {
	cmd := withLaneArgument(&cobra.Command{
		Use:   "pause [new|recheck]",
		Short: "Stop work in every process",
		Long:  "Stop a lane, or both, in every process within seconds. Codes can still be added.",
		Example: `  sverka pause --reason "the registry asked us to"
  sverka pause recheck --for 2h`,
	})
	var req usecase.PauseRequest
	length := cmd.Flags().Duration("for", 0, "resume by itself after this long")
	reason := cmd.Flags().String("reason", "", "record `TEXT` as the reason")
	account := onlyAccountFlag(cmd)

	cmd.RunE = a.withCases(func(ctx context.Context, lanes []string) error {
		req.LaneRequest = laneRequest(*account, lanes, *reason)
		if cmd.Flags().Changed("for") {
			req.For = length
		}
		accounts, err := a.cases().Pause(ctx, operator(), req)
		if err != nil {
			return err
		}
		return a.printPauses(ctx, accounts)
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
	var req usecase.ResumeRequest
	cmd.Flags().BoolVar(&req.AcceptNotFound, "accept-not-found", false,
		"for 24 hours, believe the registry when known codes turn NOT_FOUND in bulk")
	cmd.Flags().BoolVar(&req.AcceptChanges, "accept-changes", false,
		"for 24 hours, believe the registry when known codes change in bulk in any way")
	reason := cmd.Flags().String("reason", "", "record `TEXT` as the reason")
	account := onlyAccountFlag(cmd)

	cmd.RunE = a.withCases(func(ctx context.Context, lanes []string) error {
		req.LaneRequest = laneRequest(*account, lanes, *reason)
		accounts, err := a.cases().Resume(ctx, operator(), req)
		if err != nil {
			return err
		}
		return a.printPauses(ctx, accounts)
	})
	return cmd
}

// laneRequest makes a request from a command's flags and its arguments, which name one lane or none.
func laneRequest(account string, lanes []string, reason string) usecase.LaneRequest {
	req := usecase.LaneRequest{Account: account, Reason: printable(reason)}
	if len(lanes) > 0 {
		req.Lane = lanes[0]
	}
	return req
}

// printPauses prints whether each lane of the accounts is paused now.
func (a *app) printPauses(ctx context.Context, accounts []string) error {
	pool, err := a.database(ctx)
	if err != nil {
		return err
	}
	state, err := control.Read(ctx, pool)
	if err != nil {
		return err
	}
	var lines []string
	result := struct {
		Pauses []control.Pause `json:"pauses"`
	}{[]control.Pause{}}
	for _, account := range accounts {
		for _, lane := range usecase.Lanes {
			line := control.DescribeLane(lane, state.Labels.Of(account)) + " is not paused"
			if pause := state.Of(account).Paused(lane); pause != nil {
				line = pause.String()
				result.Pauses = append(result.Pauses, *pause)
			}
			lines = append(lines, line)
		}
	}
	return a.printLine(result, "%s", strings.Join(lines, "\n"))
}
