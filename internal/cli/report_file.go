package cli

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"sverka/internal/report"
	"sverka/internal/report/words"
)

// reportFile is where, and in which language, a command writes its report.
type reportFile struct {
	app        *app
	name, lang string
	opts       report.Options
}

func (a *app) newReportFile(cmd *cobra.Command) *reportFile {
	f := &reportFile{app: a}
	cmd.Flags().StringVarP(&f.name, "output", "o", "", "write a report to `FILE`, an .xlsx or a .csv")
	cmd.Flags().StringVar(&f.lang, "lang", "", "the language of reports and advice, `ru or en` (default: by the locale)")
	return f
}

// validate checks the flags, so that a mistake in them is found before any work is done.
func (f *reportFile) validate(inputs []string) error {
	output, _ := os.Stat(f.name)
	f.opts = report.Options{
		Format:    f.format(output),
		Lang:      f.language(),
		Zone:      f.app.settings.Recheck.Timezone.Location,
		Simulated: f.app.simulate,
	}
	switch {
	case f.opts.Lang != words.Russian && f.opts.Lang != words.English:
		return usagef("--lang must be ru or en")
	case f.name == "":
		return nil
	case f.opts.Format != report.XLSX && f.opts.Format != report.CSV:
		return usagef("-o must name an .xlsx or a .csv file")
	}
	if _, err := os.Stat(filepath.Dir(f.name)); err != nil {
		return usagef("cannot write %s: %w", f.name, errors.Unwrap(err))
	}
	for _, name := range inputs {
		input, _ := os.Stat(name)
		if name == "-" {
			input, _ = f.app.stdin.file.Stat()
		}
		if os.SameFile(input, output) && output.Mode().IsRegular() {
			return usagef("-o would overwrite %s, which holds the codes: choose another name", f.name)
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

// language returns the language that --lang names, or else that of the locale.
func (f *reportFile) language() words.Lang {
	if f.lang != "" {
		return words.Lang(strings.ToLower(f.lang))
	}
	locale := cmp.Or(f.app.getenv("LC_ALL"), f.app.getenv("LC_MESSAGES"), f.app.getenv("LANG"))
	if strings.HasPrefix(locale, "ru") {
		return words.Russian
	}
	return words.English
}

// write creates the file with what fill writes.
func (f *reportFile) write(fill func(io.Writer, report.Options) error) error {
	if err := f.app.writeFile(f.name, func(w io.Writer) error { return fill(w, f.opts) }); err != nil {
		return err
	}
	f.app.note("Wrote %s.", f.name)
	return nil
}
