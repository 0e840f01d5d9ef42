package files

import (
	"regexp"
	"slices"
	"strings"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

// ErrEmptyExport is the end of a file in which the registry says that it found no codes.
var ErrEmptyExport = message.New("empty_export", "the registry's export says that there are no such codes")

var (
	// exportStart is the filter line of the registry's export, which may be in windows-1251, or else its header.
	exportStart = regexp.MustCompile(`^"?((Фильтр|Filter|\x{FFFD}{6})\(|requestedCis\b)`)
	// exportErrors is the line above an export's errors. One of those errors only says that no codes were found.
	exportErrors = regexp.MustCompile(`^"?errors["\s,;]*$`)
	noCodesError = regexp.MustCompile(`^"?5: (Коды маркировки|\x{FFFD}{4} \x{FFFD}{10})`)
)

// isExportStart recognises the first line of a file that was exported from the registry.
func (l line) isExportStart() bool { return exportStart.MatchString(l.text) }

// startExport reads what an export says about itself. It reports whether codes follow.
func (f file) startExport(lines *lineReader) (hasCodes bool, err error) {
	const headings = 2 // the filter and the names of the columns
	sample := lines.sample()
	start := slices.IndexFunc(sample, line.isExportStart)
	if f.CheckFilter != nil {
		if err := f.CheckFilter(sample[start].text); err != nil {
			return false, err
		}
	}
	for i := start + 1; i <= start+headings && i < len(sample); i++ {
		if !exportErrors.MatchString(sample[i].text) {
			continue
		}
		errorLines := sample[i+1:]
		if len(errorLines) == 1 && noCodesError.MatchString(errorLines[0].text) {
			f.emptyExport = true
			return false, lines.failure()
		}
		return false, exportError(errorLines)
	}
	return true, nil
}

// exportError quotes the first lines after exportErrors.
func exportError(lines []line) error {
	var texts []string
	for _, l := range lines[:min(len(lines), 3)] {
		texts = append(texts, strings.Trim(l.text, `",; `))
	}
	quoted := cleanName(cis.RedactWords(strings.Join(texts, "; ")))
	return message.New("export_error", "the registry's export holds an error: %s", quoted)
}

// exportColumn finds the codes of the registry's export by their heading, since other
// columns hold parent and child codes.
func exportColumn(sample splitSample) int {
	for row := range sample.eachRow() {
		if i := max(slices.Index(row.cells, "Код"), slices.Index(row.cells, "requestedCis")); i >= 0 {
			return i + 1
		}
	}
	return 1
}
