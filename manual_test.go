package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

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
	return append(pages, "README.md", "README.ru.md")
}

func TestTheCommandsOfTheReadmesWork(t *testing.T) {
	for _, name := range []string{"README.md", "README.ru.md"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			program := clitest.Env{"DATABASE_DIR": dir}.Command(t)
			lines := regexp.MustCompile(`(?m)^sverka .*$`).FindAllString(read(t, name), -1)
			// The made-up codes have some to refuse, so the last command ends with findings.
			script := `set -e; sverka() { "$0" --config /dev/null "$@"; }` + "\n" + strings.Join(lines, "\n") + " || test $? = 3\ntest -s report.xlsx"
			shell := exec.CommandContext(t.Context(), "sh", "-c", script, program.Path)
			shell.Dir, shell.Env = dir, program.Env
			if out, err := shell.CombinedOutput(); err != nil || !strings.Contains(string(out), "5,000 first seen") {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
}

func TestTheManualNamesOnlyCommandsAndFlagsThatExist(t *testing.T) {
	command, flag := regexp.MustCompile("(?m)(?:^|`)sverka ((?:--simulate )?[a-z]+[^`|#\n]*)"), regexp.MustCompile(` (--[a-z-]+)`)
	word := regexp.MustCompile(`^[a-z]+$`)
	helps := map[string]string{}
	for _, page := range manual() {
		for _, use := range command.FindAllStringSubmatch(read(t, page), -1) {
			words := strings.Fields(strings.TrimPrefix(use[1], "--simulate "))
			path := words[:1]
			if len(words) > 1 && word.MatchString(words[1]) {
				path = words[:2]
			}
			name := strings.Join(path, " ")
			if helps[name] == "" {
				helps[name] = clitest.Env{}.Start(t, "", append(slices.Clip(path), "--help")...).Exits(t, 0)
			}
			for _, f := range append(flag.FindAllStringSubmatch(use[1], -1), []string{"", "sverka " + path[0]}) {
				if !strings.Contains(helps[name], f[1]) {
					t.Errorf("%s: in %q, there is no %s", page, use[0], f[1])
				}
			}
		}
	}
	pgtest.Equal(t, "commands were found", len(helps) > 10, true)
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link, notInAnchor := regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`), regexp.MustCompile(`[^\pL0-9#\n-]`)
	for _, page := range manual() {
		for _, l := range link.FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if l[1] != "" {
				target = filepath.Join(filepath.Dir(page), l[1])
			}
			anchors := notInAnchor.ReplaceAllString(strings.NewReplacer("# ", "#", " ", "-").Replace(strings.ToLower(read(t, target))), "")
			if l[2] != "" && !strings.Contains(anchors, l[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", page, l[0])
			}
		}
	}
}
