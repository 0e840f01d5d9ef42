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
the token, one request about a code and the clock. Nothing is changed. The exit code is 3 if anything failed.

With --sample, ask the registry about up to 1000 codes of a file instead, and list how its reply differs
from what sverka expects. A new field is only information; a warning makes the exit code 3.
That output has no code, name, tax number or token: paste it into a bug report.`,
		Example: `  sverka doctor
  sverka doctor --sample codes.txt`,
		Args: cobra.NoArgs,
	}
	sample := cmd.Flags().String("sample", "", "compare the registry's answers about codes in `FILE` with what sverka expects")
	account := cmd.Flags().String("account", "", "with --sample, ask with the token of the account `NAME`")
	in := a.newInput(cmd)
	runSample := a.withSettings(func(ctx context.Context, _ []string) error { return a.sample(ctx, in, *sample, *account) })
	runAll := a.withoutSettings(func(ctx context.Context, _ []string) error {
		return a.printFindings(ctx, a.examine(ctx), doctor.Failed)
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *sample != "" {
			return runSample(cmd, args)
		}
		if *account != "" {
			return usagef("--account needs --sample: without it, doctor tries every account")
		}
		return runAll(cmd, args)
	}
	return cmd
}

// printFindings prints the findings, and returns errFindings if one of them has one of the bad results.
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

// sample asks the registry about codes that it picks at random from the whole file.
// It prints none of the file's lines, not even the wrong ones.
func (a *app) sample(ctx context.Context, in *input, name, account string) error {
	if _, err := totalSize([]string{name}); err != nil {
		return err
	}
	in.opts.Skipped = in.notes.Add
	in.quiet = true
	var codes []string
	seen := 0
	for entry, err := range in.entries(ctx, []string{name}) {
		if err != nil {
			return err
		}
		if entry.Err != nil {
			continue
		}
		seen++
		if len(codes) < api.MaxCodes {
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

// examine tries the whole set-up. If the settings cannot be read, that is its only finding,
// because the part of them that was read might name the wrong database.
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
