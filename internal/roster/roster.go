// Package roster knows which accounts exist, and which of them a caller means or may see.
package roster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/config"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	accountsWithCodes = sql.Query("accounts_with_codes")
	accountsOfNodes   = sql.Query("accounts_of_nodes")
	anyOtherAccount   = sql.Query("any_other_account")
)

// ErrNeedsAccount means that a code cannot be added, because it would belong to no account.
var ErrNeedsAccount = message.New("needs_account",
	"a new code must name its account, because the settings have no account `default`")

// UnknownError is a name that no account has.
type UnknownError struct {
	Name  string
	Known []string
}

func (e UnknownError) Error() string {
	return fmt.Sprintf("there is no account %.40q: the accounts are %s", e.Name, strings.Join(e.Known, ", "))
}

// Roster is the accounts as one process knows them.
type Roster struct {
	Pool *pgxpool.Pool
	// Configured are those in the settings. Nil stands for the default account alone.
	Configured []string
	// TaxNumbers are those in the settings, by account.
	TaxNumbers map[string]string
}

// HasDefault reports whether new codes that name no account have one to go to.
func (r Roster) HasDefault() bool { return r.IsConfigured(config.DefaultAccount) }

// IsConfigured reports whether the account is in the settings.
func (r Roster) IsConfigured(account string) bool { return slices.Contains(r.configured(), account) }

func (r Roster) configured() []string {
	if r.Configured == nil {
		return []string{config.DefaultAccount}
	}
	return r.Configured
}

// Sole returns the one account that a caller with these accounts can mean, or "" if there are several.
func (r Roster) Sole(within Set) string {
	names := within.Names()
	if within.IsEveryone() {
		names = r.configured()
	}
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

// WithTaxNumber returns the account that has the tax number, or "".
func (r Roster) WithTaxNumber(number string) string {
	for account, its := range r.TaxNumbers {
		if its == number && number != "" {
			return account
		}
	}
	return ""
}

// Find returns the account in the settings that a cell of a table means: by its name in any case, or by its tax number.
func (r Roster) Find(text string) (string, error) {
	for _, name := range r.configured() {
		if strings.EqualFold(name, text) {
			return name, nil
		}
	}
	if name := r.WithTaxNumber(text); name != "" {
		return name, nil
	}
	return "", UnknownError{cis.RedactWords(text), r.configured()}
}

// All returns, in order, the accounts that are in the settings, have codes, or are served by a live node.
func (r Roster) All(ctx context.Context) ([]string, error) {
	var (
		names = slices.Clone(r.configured())
		name  string
	)
	err := postgres.Send(ctx, r.Pool, func(tx *postgres.Tx) {
		for _, query := range []string{accountsWithCodes, accountsOfNodes} {
			tx.Each([]any{&name}, func() { names = append(names, name) }, query)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("list the accounts: %w", err)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Validate returns an UnknownError for the first of the names that is not in All. It skips empty names.
func (r Roster) Validate(ctx context.Context, names ...string) error {
	for _, name := range names {
		if name == "" || slices.Contains(r.Configured, name) {
			continue
		}
		all, err := r.All(ctx)
		if err != nil {
			return err
		}
		if !slices.Contains(all, name) {
			return UnknownError{name, all}
		}
	}
	return nil
}

// Labels decides whether results name their accounts. They do not while the default account is the only one.
type Labels struct{ several bool }

// Read queues the statement that finds out whether there are other accounts. Call Of only after it has run.
func (l *Labels) Read(tx *postgres.Tx) { tx.Scan([]any{&l.several}, anyOtherAccount) }

// Of returns the account's name, or "" if it is not to be shown.
func (l *Labels) Of(account string) string {
	if account == config.DefaultAccount && !l.several {
		return ""
	}
	return account
}
