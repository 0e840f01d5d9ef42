package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"sverka/internal/report"
)

// reportFile is where a command writes its report.
type reportFile struct {
	app  *app
	name string
	opts report.Options
}

func (a *app) newReportFile(cmd *cobra.Command) *reportFile {
	f := &reportFile{app: a}
	cmd.Flags().StringVarP(&f.name, "output", "o", "", "write a report to `FILE`, an .xlsx or a .csv")
	return f
}

// validate checks the flags, so that a mistake in them is found before any work is done.
func (f *reportFile) validate(inputs []string) error {
	output, _ := os.Stat(f.name)
	f.opts = report.Options{
		Format:    f.format(output),
		Lang:      f.app.lang.Lang,
		Zone:      f.app.settings.Recheck.Timezone.Location,
		Simulated: f.app.simulate,
	}
	switch {
	case f.name == "":
		return nil
	case f.opts.Format != report.XLSX && f.opts.Format != report.CSV:
		return usage("terminal.error.report_format")
	}
	if _, err := os.Stat(filepath.Dir(f.name)); err != nil {
		return usage("terminal.error.cannot_write", f.name, errors.Unwrap(err))
	}
	for _, name := range inputs {
		input, _ := os.Stat(name)
		if name == "-" {
			input, _ = f.app.stdin.file.Stat()
		}
		if os.SameFile(input, output) && output.Mode().IsRegular() {
			return usage("terminal.error.overwrite", f.name)
		}
	}
	return nil
}

// format returns the format that the file's name asks for. The argument describes that file, and is nil if there is none yet.
func (f *reportFile) format(output os.FileInfo) report.Format {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(f.name), "."))
	if extension == "" && f.app.isStream(output) {
		return report.CSV
	}
	return report.Format(extension)
}

// write creates the file with what fill writes.
func (f *reportFile) write(fill func(io.Writer, report.Options) error) error {
	if err := f.app.writeFile(f.name, func(w io.Writer) error { return fill(w, f.opts) }); err != nil {
		return err
	}
	f.app.notify("terminal.wrote", f.name)
	return nil
}
