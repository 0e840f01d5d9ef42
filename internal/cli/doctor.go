package cli

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"sverka/internal/config"
	"sverka/internal/status/doctor"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Try the set-up, and say how to fix what fails",
		Long: `Try the settings, the database and its tuning, the schema, the stored codes, the sign command,
the token, one look-up and the clock. Nothing is changed. The exit code is 3 if anything failed.`,
		Example: `  sverka doctor
  sverka --config /etc/sverka/config.yaml doctor --json`,
		Args: cobra.NoArgs,
		RunE: a.withoutSettings(func(ctx context.Context, _ []string) error {
			findings := a.examine(ctx)
			if ctx.Err() != nil {
				return ctx.Err()
			}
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

// examine reports settings that cannot be read as a finding too. It then tries nothing, as the
// part that was read might name another database.
func (a *app) examine(ctx context.Context) []doctor.Finding {
	settings, err := config.Load(a.configFile)
	if err != nil {
		var exam doctor.Examination
		exam.Note("settings", doctor.Failed, err.Error(), doctor.FixSettings)
		return exam.Findings()
	}
	a.useSettings(settings)
	return a.service().Examine(ctx)
}

func describeFinding(w io.Writer, f doctor.Finding) {
	if f.Account != "" {
		f.Part += " (" + f.Account + ")"
	}
	labelled(w, f.Part+"\t"+string(f.Result)+"\t", "\t\t", f.Detail)
	if f.Fix != "" {
		labelled(w, "\t\t", "\t\t", "Fix: "+f.Fix)
	}
}
