package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sverka/internal/cli"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	pgtest.Must(t, err)
	return string(text)
}

func manual() []string {
	pages, _ := filepath.Glob("docs/*.md")
	return append(pages, "README.md", "README.ru.md", "CHANGELOG.md")
}

func TestTheCommandsOfTheReadmesWork(t *testing.T) {
	t.Parallel()
	names := []string{"README.md"}
	if pgtest.Full {
		names = append(names, "README.ru.md") // It has nearly the same commands.
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			program := clitest.Env{"DATABASE_DIR": dir}.Command(t)
			lines := regexp.MustCompile(`(?m)^sverka .*$`).FindAllString(read(t, name), -1)
			// The made-up codes have some to refuse, so the last command ends with findings.
			script := `set -e; sverka() { "$0" --config /dev/null "$@"; }` + "\n" + strings.Join(lines, "\n") +
				` && exit 1 || test $? = 3; test -s report.xlsx`
			shell := exec.CommandContext(t.Context(), "sh", "-c", script, program.Path)
			shell.Dir = dir
			shell.Env = program.Env
			if out, err := shell.CombinedOutput(); err != nil || !strings.Contains(string(out), "5,000 first seen") {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
}

var (
	// commandLine matches a command at the start of a line, in backticks or after a pipe, and captures its arguments.
	commandLine = regexp.MustCompile("(?m)(?:^\\s*|`|\\| |\\$\\(|\\$ |=\\S+ )sverka ((?:--?)?[a-z](?:\"[^\"\n]*\"|[^`|#;)&<>\n])*)")
	shellWord   = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
)

// checkCommandLine returns an error if the arguments name a command, a flag or a lane that does not exist.
// It does not look at values, for which the manual has placeholders.
func checkCommandLine(line string) error {
	cmd := cli.Commands()
	words := shellWord.FindAllString(line, -1)
	for i := 0; i < len(words); i++ {
		word := strings.Trim(words[i], "[]")
		subcommand := slices.IndexFunc(cmd.Commands(), func(sub *cobra.Command) bool { return sub.Name() == word })
		switch {
		case strings.HasPrefix(word, "-") && word != "-":
			name, _, hasValue := strings.Cut(word, "=")
			flag := findFlag(cmd, name)
			if flag == nil {
				return fmt.Errorf("%s has no flag %s", cmd.CommandPath(), name)
			}
			if flag.NoOptDefVal == "" && !hasValue {
				i++ // The next word is its value.
			}
		case subcommand >= 0:
			cmd = cmd.Commands()[subcommand]
		case word != strings.ToLower(word) || word == "…" || strings.HasPrefix(word, `"`): // a placeholder or a value
		case cmd.HasSubCommands():
			return fmt.Errorf("%s has no command %s", cmd.CommandPath(), word)
		case len(cmd.ValidArgs) > 0 && !slices.Contains(cmd.ValidArgs, word):
			return fmt.Errorf("%s has no argument %s", cmd.CommandPath(), word)
		}
	}
	return nil
}

// findFlag returns a command's flag by its name with the dashes, or nil.
func findFlag(cmd *cobra.Command, name string) (found *pflag.Flag) {
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	match := func(flag *pflag.Flag) {
		if name == "--"+flag.Name || name == "-"+flag.Shorthand {
			found = flag
		}
	}
	cmd.LocalFlags().VisitAll(match)
	cmd.InheritedFlags().VisitAll(match)
	return found
}

// examples returns the examples in the help of a command and of all below it.
func examples(cmd *cobra.Command) string {
	texts := []string{cmd.Example}
	for _, sub := range cmd.Commands() {
		texts = append(texts, examples(sub))
	}
	return strings.Join(texts, "\n")
}

func TestTheManualAndTheHelpNameOnlyCommandsAndFlagsThatExist(t *testing.T) {
	t.Parallel()
	// In the help, two spaces or more stand between a command and its explanation.
	texts := map[string]string{"the help": regexp.MustCompile(`(\S)  .*`).ReplaceAllString(examples(cli.Commands()), "$1")}
	for _, page := range manual() {
		texts[page] = strings.ReplaceAll(read(t, page), "\\\n", " ")
	}
	checked := 0
	for page, text := range texts {
		for _, use := range commandLine.FindAllStringSubmatch(codeOf(page, text), -1) {
			checked++
			if err := checkCommandLine(use[1]); err != nil {
				t.Errorf("%s: in `sverka %s`: %v", page, use[1], err)
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d commands were found", checked)
	}
}

// codeOf returns the blocks and spans of code in a page of Markdown. Its prose may begin a line with "sverka" too.
func codeOf(page, text string) string {
	if filepath.Ext(page) != ".md" {
		return text
	}
	return strings.Join(regexp.MustCompile("(?s)```.*?```|`[^`]*`").FindAllString(text, -1), "\n")
}

func TestTheCheckOfTheManualFindsMistakes(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"stok load":                         "sverka has no command stok",
		"stock lod":                         "sverka stock has no command lod",
		"--simulate stock lod FILE":         "sverka stock has no command lod",
		"reconcile --place Shop acept":      "sverka reconcile has no command acept",
		"run --dry":                         "sverka run has no flag --dry",
		"run --run":                         "sverka run has no flag --run",
		"run old":                           "sverka run has no argument old",
		"stock list --force":                "sverka stock list has no flag --force",
		"check -x FILE":                     "sverka check has no flag -x",
		`stock load --place "Shop 1" --for`: "sverka stock load has no flag --for",
	} {
		use := commandLine.FindStringSubmatch(codeOf("page.md", "Try `sverka "+line+"`."))
		pgtest.Equal(t, line, fmt.Sprint(checkCommandLine(use[1])), want)
	}
}

var (
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL0-9_ -]`)
)

// anchors returns the anchors of the headings in a page of Markdown.
func anchors(text string) (all []string) {
	for _, h := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(h[1]), "")
		all = append(all, strings.ReplaceAll(words, " ", "-"))
	}
	return all
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	checked := 0
	for _, page := range append(manual(), "CHANGELOG.md") {
		for _, l := range link.FindAllStringSubmatch(read(t, page), -1) {
			checked++
			file, anchor := l[1], l[2]
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			text := read(t, target)
			if anchor != "" && !slices.Contains(anchors(text), anchor) {
				t.Errorf("%s: %s leads nowhere", page, l[0])
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d links were found", checked)
	}
}
