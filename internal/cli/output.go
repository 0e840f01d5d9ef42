package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	tags "golang.org/x/text/language"
	"golang.org/x/text/message"
)

// numbers prints with thousands separators.
var numbers = message.NewPrinter(tags.English)

// print writes a result: as a line of JSON with --json, and otherwise by calling text.
// Tabs in the text separate columns, which are aligned.
func (a *app) print(result any, text func(w io.Writer)) error {
	if a.json {
		return jsonLines(a.stdout).Encode(result)
	}
	var out bytes.Buffer
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	text(columns)
	_ = columns.Flush()
	for line := range strings.Lines(out.String()) {
		if _, err := fmt.Fprintln(a.stdout, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

// printLine is print for a result that is one sentence.
func (a *app) printLine(result any, format string, args ...any) error {
	return a.print(result, func(w io.Writer) { numbers.Fprintf(w, format+"\n", args...) })
}

func jsonLines(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false) // Serials hold <, > and &.
	return encoder
}

// note prints a message that is not part of the result, on standard error. If logs are in JSON, the note is a log entry.
func (a *app) note(format string, args ...any) {
	if text := numbers.Sprintf(format, args...); a.settings.Log.Format == "json" {
		a.log.Warn(text)
	} else {
		fmt.Fprintln(a.stderr, text)
	}
}

func (a *app) printError(err error) {
	if text := a.lang.explain(err); a.settings.Log.Format == "json" {
		a.log.Error(text)
	} else {
		fmt.Fprintf(a.stderr, "sverka: %s\n", text)
	}
}

// table prints rows under a header, or with --json as one line per row.
func table[T any](a *app, rows []T, empty, header string, row func(io.Writer, T)) error {
	if len(rows) == 0 {
		a.note("%s", empty)
		return nil
	}
	if a.json {
		out := jsonLines(a.stdout)
		for _, r := range rows {
			if err := out.Encode(r); err != nil {
				return err
			}
		}
		return nil
	}
	return a.print(nil, func(w io.Writer) {
		fmt.Fprintln(w, header)
		for _, r := range rows {
			row(w, r)
		}
	})
}
