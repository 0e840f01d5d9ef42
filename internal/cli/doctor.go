package cli

import (
	"context"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/spf13/cobra"

	"sverka/api"
	"sverka/internal/config"
	"sverka/internal/status/doctor"
)

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Try the set-up, and say how to fix what fails",
		Long: `Try the settings, the database and its tuning, the schema, the stored codes, the sign command,
the token, one look-up and the clock. Nothing is changed. The exit code is 3 if anything failed.

With --sample, ask the registry about up to 1000 codes of a file instead, and list how its reply differs
from what sverka expects. That output has no code, name, tax number or token: paste it into a bug report.`,
		Example: `  sverka doctor
  sverka doctor --sample codes.txt`,
		Args: cobra.NoArgs,
	}
	sample := cmd.Flags().String("sample", "", "compare the registry's answers about codes in `FILE` with what sverka expects")
	account := cmd.Flags().String("account", "", "with --sample, ask with the token of the account `NAME`")
	in := a.newInput(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *sample != "" {
			return a.withSettings(func(ctx context.Context, _ []string) error { return a.sample(ctx, in, *sample, *account) })(cmd, args)
		} else if *account != "" {
			return usagef("--account needs --sample: without it, doctor tries every account")
		}
		return a.withoutSettings(func(ctx context.Context, _ []string) error {
			return a.printFindings(ctx, a.examine(ctx), doctor.Failed)
		})(cmd, args)
	}
	return cmd
}

// printFindings returns errFindings if a finding has one of the bad results.
func (a *app) printFindings(ctx context.Context, findings []doctor.Finding, bad ...doctor.Result) error {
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
	if slices.ContainsFunc(findings, func(f doctor.Finding) bool { return slices.Contains(bad, f.Result) }) {
		return errFindings
	}
	return nil
}

// sample picks codes at random from the whole file. It prints none of the file's lines, not even the wrong ones.
func (a *app) sample(ctx context.Context, in *input, name, account string) error {
	if _, err := totalSize([]string{name}); err != nil {
		return err
	}
	in.opts.Skipped, in.quiet = in.notes.Add, true
	var codes []string
	seen := 0
	for entry, err := range in.entries(ctx, []string{name}) {
		if err != nil {
			return err
		} else if entry.Err != nil {
			continue
		}
		if seen++; len(codes) < api.MaxCodes {
			codes = append(codes, entry.Code.CIS)
		} else if i := rand.N(seen); i < len(codes) {
			codes[i] = entry.Code.CIS
		}
	}
	if len(codes) == 0 {
		return usagef("%s holds no codes", inputName(name))
	}
	findings, err := a.service().Sample(ctx, account, slices.Compact(slices.Sorted(slices.Values(codes))))
	if err != nil {
		return err
	}
	return a.printFindings(ctx, findings, doctor.Warn, doctor.Failed)
}

// examine reports settings that cannot be read as a finding too. It then tries nothing, as the
// part that was read might name another database.
func (a *app) examine(ctx context.Context) []doctor.Finding {
	settings, err := config.Load(a.configFile, a.environ)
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
