package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sverka/internal/account"
	"sverka/internal/balance"
	"sverka/internal/config"
	"sverka/internal/postgres"
	"sverka/internal/quota"
	"sverka/internal/roster"
)

// PullBalances pulls the balances of one account, or with "" of all accounts that have product groups.
func (s *Service) PullBalances(ctx context.Context, only string, tell func(balance.Source, string)) ([]balance.Outcome, error) {
	if _, err := s.balanceSources(only); err != nil {
		return nil, err
	}
	if err := s.openWorkers(ctx); err != nil {
		return nil, err
	}
	if err := postgres.Send(ctx, s.pool, func(tx *postgres.Tx) { quota.Register(tx, s.Settings.AccountNames()) }); err != nil {
		return nil, err
	}
	sources, err := s.balanceSources(only)
	return balance.Puller{Pool: s.pool, Tell: tell}.Pull(s.WithStatementTimeout(ctx), sources), err
}

// balanceSources returns what the settings say to pull. The sources have a Registry once the workers are built.
func (s *Service) balanceSources(only string) (sources []balance.Source, err error) {
	names := s.Settings.AccountNames()
	if only != "" && !slices.Contains(names, only) {
		return nil, roster.UnknownError{Name: only, Known: names}
	}
	if _, err := s.Settings.TaxNumbers(); err != nil {
		return nil, err
	}
	for _, a := range s.Settings.AllAccounts() {
		if !roster.OnlyOrEveryone(only).Has(a.Name) {
			continue
		}
		source := balance.Source{Account: a.Name, INN: a.INN}
		if i := slices.IndexFunc(s.accounts, func(built *account.Account) bool { return built.Name == a.Name }); i >= 0 {
			source.Registry = s.accounts[i]
		}
		for _, group := range slices.Compact(slices.Sorted(slices.Values(a.ProductGroups))) {
			source.Group = group
			if _, err := balance.GroupNumber(source.Group); err != nil {
				return nil, &config.Error{Key: "accounts." + a.Name + ".product_groups", Problem: fmt.Sprintf("has %q: %v", source.Group, err)}
			}
			sources = append(sources, source)
		}
	}
	if len(sources) == 0 {
		return nil, &config.Error{Key: "accounts." + cmp.Or(only, names[0]) + ".product_groups", Problem: "is not set: list the groups whose balance to pull, such as [milk, water]"}
	}
	return sources, nil
}

func (s *Service) balanceScheduler() balance.Scheduler {
	sources, _ := s.balanceSources("") // Serve has refused a schedule with no sources.
	tell := func(source balance.Source, news string) {
		s.Log.Debug("balance: "+news, "group", source.Group, "inn", source.INN)
	}
	return balance.Scheduler{
		Puller: balance.Puller{Pool: s.pool, Tell: tell}, Sources: sources,
		Schedule: s.Settings.Balance.Schedule.Schedule, Timezone: s.Settings.Recheck.Timezone.Location, Log: s.Log,
	}
}
