package doctor

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"sverka/internal/account"
	"sverka/internal/config"
	"sverka/internal/roster"
	"sverka/internal/status"
	"sverka/internal/stock"
)

// missingAccounts finds the accounts whose codes wait because no daemon works for them.
func (e *Examination) missingAccounts(ctx context.Context, configured []config.Account) {
	if e.pool == nil {
		return
	}
	now, err := status.Read(ctx, e.pool, status.Options{Accounts: configured, Within: roster.Everyone})
	if e.failed("database", err, "Read the server's log.") {
		return
	}
	for _, a := range now.Accounts {
		if a.Missing {
			e.account = a.Name
			e.Note("settings", Warn, fmt.Sprintf("the account is missing from the settings, so its codes wait: %d", a.Codes.Tracked()),
				"Add accounts."+a.Name+" and restart `sverka serve`, or move the codes with `sverka add --account`, or forget them.")
		}
	}
	e.account = ""
}

// misassignedPlaces finds the places whose goods are mostly another of our companies'.
func (e *Examination) misassignedPlaces(ctx context.Context, configured []config.Account) {
	if e.pool == nil || len(configured) < 2 {
		return
	}
	accounts := roster.Roster{Pool: e.pool, TaxNumbers: map[string]string{}}
	mayHold := map[string][]string{}
	for _, a := range configured {
		accounts.TaxNumbers[a.Name] = a.INN
		mayHold[a.Name] = append([]string{a.INN}, a.SellsFor...)
	}
	found, err := stock.FindMisassigned(ctx, accounts, mayHold)
	if e.failed("database", err, "Read the server's log.") {
		return
	}
	for _, p := range found {
		quoted := "'" + strings.ReplaceAll(p.Place, "'", `'\''`) + "'"
		e.Note("codes", Warn, fmt.Sprintf("the place %q belongs to %s, but most of its goods are those of %s", p.Place, p.Account, p.Owner),
			fmt.Sprintf("Run `sverka stock assign --place %s --account %s --to %s`.", quoted, p.Account, p.Owner))
	}
}

// sharedTokens finds accounts that sign in alike. They are then one company to the registry, and together may pass its limit.
func (e *Examination) sharedTokens(accounts []config.Account) {
	for i, a := range accounts {
		for _, other := range accounts[:i] {
			if a.Token.Mode != account.SimulatedMode && reflect.DeepEqual(a.Token, other.Token) {
				e.Note("settings", Warn, fmt.Sprintf("the accounts %s and %s have the same token settings, so both may ask as one company", other.Name, a.Name),
					"Give each its own certificate, token.inn or gateway address.")
			}
		}
	}
}
