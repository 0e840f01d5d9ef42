package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"sverka/internal/balance"
	"sverka/internal/config"
	"sverka/internal/files"
	"sverka/internal/roster"
	"sverka/internal/service"
)

func (a *app) balanceCommand() *cobra.Command {
	return group("balance", "Take in the codes that the registry lists as ours", a.balancePullCommand(), a.balanceLoadCommand())
}

func (a *app) balancePullCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull",
		Short: "Order the registry's exports, and queue the codes that are new",
		Long: `Order an export for each account and each of its product_groups, wait for it, and queue the
codes that are new. An export takes minutes, and the registry sends the company an e-mail about each.
If the command is stopped, the next one goes on with the same exports.

It exits with 1 if any group failed.`,
		Example: "  sverka balance pull && sverka run && sverka reconcile",
		Args:    cobra.NoArgs,
	}
	account := onlyAccountFlag(cmd)
	cmd.RunE = a.withSettings(func(ctx context.Context, _ []string) error {
		tell := func(s balance.Source, news string) { a.note("%s: %s", a.nameOf(s), printable(news)) }
		outcomes, err := a.service().PullBalances(ctx, *account, tell)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		var (
			total  balanceResult
			failed []error
		)
		for _, o := range outcomes {
			part := groupResult{Group: o.Group, Result: o.Result}
			if !config.OnlyDefault(a.settings.AccountNames()) {
				part.Account = o.Account
			}
			if o.Err != nil {
				part.Error = o.Err.Error()
				failed = append(failed, fmt.Errorf("%s: %w", a.nameOf(o.Source), o.Err))
			}
			total.Add(o.Result)
			total.Groups = append(total.Groups, part)
		}
		return cmp.Or(a.printBalance(total), errors.Join(failed...), total.findings())
	})
	return cmd
}

func (a *app) balanceLoadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "load FILE…",
		Short:   "Take in exports that were saved from the registry's web cabinet",
		Example: "  sverka balance load milk.csv water.xlsx",
		Args:    needFiles,
	}
	in := a.newInput(cmd)
	name := cmd.Flags().String("account", config.DefaultAccount, "the account `NAME` whose balance it is")
	cmd.RunE = a.withSettings(func(ctx context.Context, names []string) error {
		accounts := a.settings.AllAccounts()
		i := slices.IndexFunc(accounts, func(account config.Account) bool { return account.Name == *name })
		if i < 0 {
			return roster.UnknownError{Name: *name, Known: a.settings.AccountNames()}
		}
		if _, err := a.settings.TaxNumbers(); err != nil {
			return err
		}
		if _, err := totalSize(names); err != nil {
			return err
		}
		pool, err := a.service().Database(ctx, service.CreateIfMissing)
		if err != nil {
			return err
		}
		var total balanceResult
		in.opts.CheckFilter = balance.OnlyOf(accounts[i].INN)
		in.opts.OnlyCodes = true
		in.takesEmptyExports = true
		tallies := map[string]*balance.Tally{}
		for _, file := range names {
			tallies[file] = &balance.Tally{}
		}
		in.onEntry = func(file string, entry files.Entry) { tallies[file].Count(entry) }
		queue := func(codes []string) error { return total.Queue(ctx, pool, *name, codes) }
		if err := in.chunks(ctx, "adding", names, queue); err != nil {
			return err
		}
		total.Read = in.read
		total.Rejected = in.rejected
		for _, file := range names {
			if err := tallies[file].Err(); err != nil {
				return cmp.Or(a.printBalance(total), fmt.Errorf("%s: %w; save it again, and load it", inputName(file), err))
			}
		}
		if total.Added+total.Known == 0 && in.emptyExports == 0 {
			return errors.New("the files hold no codes, and do not say that the balance is empty")
		}
		if err := balance.Record(ctx, pool, *name, "", total.Result); err != nil {
			return err
		}
		return cmp.Or(a.printBalance(total), total.findings())
	})
	return cmd
}

type balanceResult struct {
	balance.Result
	Groups []groupResult `json:"groups,omitempty"`
}

type groupResult struct {
	Account string `json:"account,omitempty"`
	Group   string `json:"product_group"`
	balance.Result
	Error string `json:"error,omitempty"`
}

func (r balanceResult) findings() error {
	if r.Rejected > 0 {
		return errFindings
	}
	return nil
}

func (a *app) printBalance(r balanceResult) error {
	return a.printLine(r, "Read %s: %d added, %d known, %d rejected.", count(r.Read, "line"), r.Added, r.Known, r.Rejected)
}

func (a *app) nameOf(s balance.Source) string {
	if config.OnlyDefault(a.settings.AccountNames()) {
		return s.Group
	}
	return s.Account + ", " + s.Group
}
