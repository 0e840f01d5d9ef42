package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"sverka/internal/queue"
	"sverka/internal/usecase"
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
		req usecase.AddRequest
		at  string
	)
	in := a.newInput(cmd)
	cmd.Flags().StringVar(&req.Account, "account", "", "let the account `NAME` ask about the codes, also the known ones")
	cmd.Flags().Uint8Var(&req.Priority, "priority", 0, "`0..255`; the higher goes first, and 255 is urgent")
	cmd.Flags().StringVar(&at, "at", "", "do not check them before `TIME`")
	cmd.Flags().StringVar(&req.Ref, "ref", "", "keep `TEXT` with each new code, such as a document's number")

	cmd.RunE = a.withCases(func(ctx context.Context, names []string) (err error) {
		if req.ScheduledAt, err = a.parseTime("--at", at); err != nil {
			return err
		}
		if _, err := totalSize(names); err != nil {
			return err
		}
		req.Codes = in.codes("adding", names)
		added, err := a.cases().Add(ctx, operator(), req)
		if err != nil {
			if added.Added > 0 {
				a.note("%s went in before that; adding them again is harmless", count(added.Added, "code"))
			}
			return err
		}
		return cmp.Or(a.printAdded(in, added), in.findings())
	})
	return cmd
}

func (a *app) printAdded(in *input, added queue.AddResult) error {
	result := struct {
		Read int `json:"read"`
		queue.AddResult
		Rejected int `json:"rejected"`
		Warned   int `json:"warned,omitempty"`
	}{in.read, added, in.rejected, in.warned}
	restored := ""
	if added.Restored > 0 {
		restored = numbers.Sprintf(" (%d brought back)", added.Restored)
	}
	return a.printLine(result, "Read %s: %d added, %d known%s, %d rejected.%s",
		count(in.read, "line"), added.Added, added.Known, restored, in.rejected, describeMoved(added.Moved)+describeInStock(added.InStock))
}
