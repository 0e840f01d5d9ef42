package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/user"
	"strings"

	"github.com/spf13/cobra"

	"sverka/internal/reconcile"
	"sverka/internal/roster"
	"sverka/internal/usecase"
)

// cases returns the use cases. The settings must have been read.
func (a *app) cases() *usecase.Cases {
	return a.service().Cases(a.review)
}

// withCases makes a command's RunE from an action that calls a use case.
// A wrong value in the request becomes a usage error that names its flag.
func (a *app) withCases(do action) func(*cobra.Command, []string) error {
	return a.withSettings(func(ctx context.Context, args []string) error {
		err := do(ctx, args)
		if wrong, ok := errors.AsType[usecase.FieldError](err); ok {
			return usage("terminal.error.in_flag", flagOf(wrong.Field), wrong.Err)
		}
		if _, ok := errors.AsType[usecase.FeedRequestError](err); ok {
			return usageError{err}
		}
		return err
	})
}

// flagOf returns the flag that sets a field of a request.
func flagOf(field string) string {
	if field == "scheduled_at" {
		return "--at"
	}
	return "--" + strings.ReplaceAll(field, "_", "-")
}

// operator returns the person who runs the command. Whoever can reach the database may use every account.
func operator() usecase.Caller { return usecase.Caller{Name: currentUser(), Accounts: roster.Everyone} }

// currentUser names the person at the keyboard, also behind sudo.
func currentUser() string {
	name := os.Getenv("SUDO_USER")
	if me, err := user.Current(); err == nil {
		name = cmp.Or(name, me.Username)
	}
	host, _ := os.Hostname()
	return printable(name + "@" + host)
}

// review brings the discrepancies up to date, with a progress bar.
func (a *app) review(ctx context.Context, depth reconcile.Depth) error {
	step, end := a.progress("reviewing", inCodes)
	defer end()
	_, err := a.service().Review(ctx, depth, func(codes int) { step(codes, -1) })
	return err
}
