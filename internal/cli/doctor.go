package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"sverka/internal/config"
	"sverka/internal/postgres"
	"sverka/internal/status/doctor"
	"sverka/token"
)

// doctorPatience keeps a silent database or registry from holding the doctor up for minutes.
const doctorPatience = 30 * time.Second

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Try the set-up, and say how to mend what fails",
		Long: `Try the settings, the database and its tuning, the schema, the sign command, the token,
one look-up and the clock. Nothing is changed. The exit code is 3 if anything failed.`,
		Example: `  sverka doctor
  sverka --config /etc/sverka/config.yaml doctor --json`,
		Args: cobra.NoArgs,
		RunE: a.plain(func(ctx context.Context, _ []string) error {
			var exam doctor.Examination
			a.examine(postgres.WithStatementTimeout(ctx, doctorPatience), &exam)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			findings := exam.Findings()
			secrets := a.settings.Redactor()
			for i := range findings { // These are errors, though they go to standard output.
				findings[i].Detail = secrets.Redact(findings[i].Detail)
			}
			if err := table(a, findings, "", "PART\tRESULT\tFOUND", describeFinding); err != nil {
				return err
			}
			if slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Result == doctor.Failed }) {
				return errFindings
			}
			return nil
		}),
	}
}

func (a *app) examine(ctx context.Context, exam *doctor.Examination) {
	settings, err := config.Load(a.configFile)
	if err != nil { // What was read so far might name another database.
		exam.Note("settings", doctor.Failed, err.Error(), doctor.FixSettings)
		return
	}
	a.use(settings)

	pool, err := a.connect(ctx, existing)
	switch unmade, _ := errors.AsType[*config.Error](err); {
	case err == nil:
		exam.Database(ctx, pool)
	case unmade != nil && unmade.Key == "": // No embedded database yet: the first `add` makes it.
		exam.Note("database", doctor.Skipped, err.Error(), "")
	case errors.Is(err, postgres.ErrEncoding):
		exam.Note("database", doctor.Failed, err.Error(), "Point database.url at a database made with ENCODING 'UTF8'.")
	case settings.Database.URL == "" || a.simulate:
		exam.Note("database", doctor.Failed, err.Error(), "Check database.dir and database.binaries, or set database.url.")
	default:
		exam.Note("database", doctor.Failed, err.Error(), "Mend database.url or the server until `psql` connects with that URL from this machine.")
	}

	if err := a.chooseRegistry(); err != nil {
		exam.Note("settings", doctor.Failed, err.Error(), doctor.FixSettings)
		return
	}
	c := a.settings
	if c.API.RequestsPerSecond > registryLimit && !a.simulate {
		exam.Note("settings", doctor.Warn, "api.requests_per_second is above the registry's limit, which can get the company blocked",
			fmt.Sprintf("Set it to %d or less.", registryLimit))
	}
	registry := doctor.Registry{API: a.apiOptions(), RequestsPerSecond: c.API.RequestsPerSecond, Owner: a.tokenOwner(), Source: a.tokenSource, Static: token.Static(c.Token.Value)}
	registry.API.Timeout = min(c.API.Timeout, doctorPatience)
	if c.Token.Mode == "signin" && !a.simulate {
		registry.Sign = token.SignInOptions{Command: c.Token.SignCommand}.Sign
	}
	exam.Registry(ctx, registry)
}

func describeFinding(w io.Writer, f doctor.Finding) {
	labelled(w, f.Part+"\t"+string(f.Result)+"\t", "\t\t", f.Detail)
	if f.Fix != "" {
		labelled(w, "\t\t", "\t\t", "Fix: "+f.Fix)
	}
}
