package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"sverka/internal/queue"
	"sverka/internal/service"
)

func (a *app) addCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add FILE…",
		Short: "Queue codes for their first check",
		Long: `Queue the codes in the files for their first check; - is standard input.
Adding a code again is harmless, and brings a forgotten one back.`,
		Example: `  sverka add codes.txt
  sverka add --priority 200 --ref "delivery 41" delivery.csv
  cut -f1 stock.tsv | sverka add --at "2027-01-10 08:00" -`,
		Args: needFiles,
	}
	var (
		terms queue.AddOptions
		at    string
	)
	in := a.newInput(cmd)
	cmd.Flags().StringVar(&terms.Account, "account", "", "let the account `NAME` ask about the codes, also the known ones")
	cmd.Flags().Uint8Var(&terms.Priority, "priority", 0, "`0..255`; the higher goes first, and 255 is urgent")
	cmd.Flags().StringVar(&at, "at", "", "do not check them before `TIME`")
	cmd.Flags().StringVar(&terms.Ref, "ref", "", "keep `TEXT` with each new code, such as a document's number")

	cmd.RunE = a.withSettings(func(ctx context.Context, names []string) (err error) {
		if terms.At, err = a.parseTime("--at", at); err != nil {
			return err
		}
		if err := queue.ValidateTime(terms.At); err != nil {
			return usagef("--at %w", err)
		}
		if err := queue.ValidateRef(terms.Ref); err != nil {
			return usagef("--ref %w", err)
		}
		if _, err := totalSize(names); err != nil {
			return err
		}
		if _, err := a.service().Database(ctx, service.CreateIfMissing); err != nil {
			return err
		}
		accounts := a.service().Roster()
		if err := accounts.Validate(ctx, terms.Account); err != nil {
			return err
		}
		terms.Move = terms.Account != ""
		var total queue.AddResult
		err = in.chunks(ctx, "adding", names, func(codes []string) error {
			added, err := queue.AddFor(ctx, accounts, nil, codes, terms)
			total.Add(added)
			return err
		})
		if err != nil {
			if total.Added > 0 {
				a.note("%s went in before that; adding them again is harmless", count(total.Added, "code"))
			}
			return err
		}

		result := struct {
			Read int `json:"read"`
			queue.AddResult
			Rejected int `json:"rejected"`
			Warned   int `json:"warned,omitempty"`
		}{in.read, total, in.rejected, in.warned}
		restored := ""
		if total.Restored > 0 {
			restored = numbers.Sprintf(" (%d brought back)", total.Restored)
		}
		err = a.printLine(result, "Read %s: %d added, %d known%s, %d rejected.%s",
			count(in.read, "line"), total.Added, total.Known, restored, in.rejected, describeMoved(total.Moved))
		return cmp.Or(err, in.findings())
	})
	return cmd
}
