package cli

import (
	"context"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by the linker in a packaged build.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok {
		return info.Main.Version
	}
	return release
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  sverka version --json",
		Args:    cobra.NoArgs,
		RunE: a.withoutSettings(func(context.Context, []string) error {
			result := struct {
				Version string `json:"version"`
				Go      string `json:"go"`
			}{version(), runtime.Version()}
			return a.printLine(result, "sverka %s (%s, %s/%s)", result.Version, result.Go, runtime.GOOS, runtime.GOARCH)
		}),
	}
}
