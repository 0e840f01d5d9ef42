package rules

//go:generate go test -run TestTheManualHasTodaysReasons . -update

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sverka/internal/report/words"
)

var update = flag.Bool("update", false, "write the reasons into the manual")

// marked matches a generated part of a page, and captures its name.
var marked = regexp.MustCompile(`(?s)<!-- reasons: ([\w-]+) -->.*?<!-- /reasons -->`)

func TestTheManualHasTodaysReasons(t *testing.T) {
	t.Parallel()
	parts := map[string]string{
		"checks":      tableOfChecks(t),
		"checks-ru":   russianTableOfChecks(),
		"stock-names": namesSharedWithStock(),
		"stock-ru":    russianTableOfStock(),
	}
	isUsed := map[string]bool{}
	for _, page := range pages(t) {
		old := read(t, page)
		text := marked.ReplaceAllStringFunc(old, func(part string) string {
			name := marked.FindStringSubmatch(part)[1]
			if parts[name] == "" {
				t.Fatalf("%s asks for %s, which nothing generates", page, name)
			}
			if strings.Count(part, "<!-- reasons: ") > 1 {
				t.Fatalf("%s lacks <!-- /reasons --> after %s", page, name)
			}
			isUsed[name] = true
			return "<!-- reasons: " + name + " -->" + parts[name] + "<!-- /reasons -->"
		})
		if text == old {
			continue
		}
		if !*update {
			t.Errorf("%s is out of date: run `go generate ./internal/code/rules`", page)
		} else if err := os.WriteFile(page, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name := range parts {
		if !isUsed[name] {
			t.Errorf("no page has <!-- reasons: %s --><!-- /reasons -->", name)
		}
	}
}

// pages returns all Markdown files of the project.
func pages(t *testing.T) (names []string) {
	t.Helper()
	const root = "../../.."
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != root && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case filepath.Ext(name) == ".md":
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func markdownTable(header []string, rows [][]string) string {
	var text strings.Builder
	line := func(cells []string) { fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | ")) }
	line(header)
	text.WriteString(strings.Repeat("|---", len(header)) + "|\n")
	for _, row := range rows {
		line(row)
	}
	return "\n\n" + strings.ReplaceAll(text.String(), "|  |", "| |") + "\n"
}

// onFirstRow returns the text if a row of the table is the first of its verdict, and otherwise "".
func onFirstRow(row int, text string) string {
	if row > 0 && table[row-1].verdict == table[row].verdict {
		return ""
	}
	return text
}

// tableOfChecks says when each reason applies, in the words of the comment above its row.
func tableOfChecks(t *testing.T) string {
	t.Helper()
	_, source, _ := strings.Cut(read(t, "reasons.go"), "var table = ")
	comments := regexp.MustCompile(`(?m)((?:^\t// .*\n)+)\t\{`).FindAllStringSubmatch(source, -1)
	if len(comments) != len(table) {
		t.Fatal("each row in reasons.go needs a comment above it that says when the reason applies")
	}
	var rows [][]string
	for i, r := range table {
		when := strings.Join(strings.Fields(strings.ReplaceAll(comments[i][1], "\t// ", "")), " ")
		rows = append(rows, []string{onFirstRow(i, "`"+string(r.verdict)+"`"), "`" + string(r.reason) + "`", strings.TrimSuffix(when, ".")})
	}
	return markdownTable([]string{"Verdict", "Reason", "When"}, rows)
}

func russianTableOfChecks() string {
	say := words.Russian.Say
	var rows [][]string
	for i, r := range table {
		verdict := onFirstRow(i, "**"+say("verdict."+string(r.verdict))+"**")
		rows = append(rows, []string{verdict, say("reason." + string(r.reason)), say("advice." + string(r.reason))})
	}
	return markdownTable([]string{say("verdict"), say("reasons"), say("advice")}, rows)
}

// namesSharedWithStock lists the reasons that mean the same for a code in a place as in a check.
func namesSharedWithStock() string {
	var names []string
	for _, reason := range Reasons {
		if slices.Contains(Discrepancies, reason) && reason.Verdict() != Unknown {
			names = append(names, "`"+string(reason)+"`")
		}
	}
	return strings.Join(names, ", ")
}

func russianTableOfStock() string {
	say := words.Russian.Say
	var rows [][]string
	for _, reason := range Discrepancies {
		kind := say("stock.kind.notice")
		if reason.IsAlarm() {
			kind = say("stock.kind.alarm")
		}
		name := string(reason)
		rows = append(rows, []string{say("reason." + name), kind, say("stock.advice." + name), "`" + name + "`"})
	}
	return markdownTable([]string{say("reasons"), say("stock.kind"), say("advice"), "`--reason`"}, rows)
}
