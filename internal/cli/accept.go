package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"sverka/internal/reconcile"
	"sverka/internal/usecase"
)

func (a *app) acceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "accept FILE…",
		Short:   "Set known discrepancies aside, until their state or place changes",
		Example: `  sverka reconcile accept --note "samples for the laboratory" samples.txt`,
		Args:    needFiles,
	}
	in := a.newInput(cmd)
	reasons := reasonsFlag(cmd)
	account := onlyAccountFlag(cmd)
	note := cmd.Flags().String("note", "", "keep `TEXT` as the explanation")
	untilText := cmd.Flags().String("until", "", "end the acceptance at `TIME` at the latest")
	cmd.RunE = a.withCases(func(ctx context.Context, names []string) error {
		until, err := a.parseTime("--until", *untilText)
		if err != nil {
			return err
		}
		total, err := a.cases().Accept(ctx, operator(), usecase.AcceptRequest{
			Codes:   in.codes("accepting", names),
			Account: *account,
			Reasons: *reasons,
			Note:    *note,
			Until:   until,
		})
		if err != nil {
			return err
		}
		result := struct {
			Read int `json:"read"`
			reconcile.Accepted
			Rejected int `json:"rejected"`
		}{in.read, total, in.rejected}
		if total.Already > 0 {
			a.notify("terminal.reconcile.already", total.Already)
		}
		err = a.printLine(result, "%s", a.lang.say("terminal.reconcile.accepted", in.read, total.Discrepancies, total.Skipped, in.rejected))
		return cmp.Or(err, in.findings())
	})
	return cmd
}

func (a *app) reopenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "reopen FILE…",
		Short:   "Take the acceptances of some codes back",
		Example: "  sverka reconcile reopen samples.txt",
		Args:    needFiles,
	}
	in := a.newInput(cmd)
	reasons := reasonsFlag(cmd)
	account := onlyAccountFlag(cmd)
	cmd.RunE = a.withCases(func(ctx context.Context, names []string) error {
		req := usecase.AcceptRequest{Codes: in.codes("reopening", names), Account: *account, Reasons: *reasons}
		total, err := a.cases().Reopen(ctx, operator(), req)
		if err != nil {
			return err
		}
		result := struct {
			Read int `json:"read"`
			reconcile.Reopened
			Rejected int `json:"rejected"`
		}{in.read, total, in.rejected}
		err = a.printLine(result, "%s", a.lang.say("terminal.reconcile.reopened", in.read, total.Discrepancies, total.Skipped, in.rejected))
		return cmp.Or(err, in.findings())
	})
	return cmd
}
