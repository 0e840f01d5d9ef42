package main

import (
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"

	"sverka/internal/testkit/pgtest"
)

// layers returns the line of each name in the picture of docs/architecture.md, counted from the top.
func layers(t *testing.T) map[string]int {
	t.Helper()
	picture := regexp.MustCompile("(?s)## Packages\n.*?```\n(.*?)```").FindStringSubmatch(read(t, "docs/architecture.md"))[1]
	layerOf := map[string]int{}
	for layer, line := range strings.Split(picture, "\n") {
		_, names, _ := strings.Cut(line, "│")
		for name := range strings.FieldsSeq(names) {
			layerOf[name] = layer
		}
	}
	return layerOf
}

func shortName(pkg string) string {
	return strings.TrimPrefix(strings.TrimPrefix(pkg, "sverka/"), "internal/")
}

func TestImportsOnlyGoDownThePicture(t *testing.T) {
	t.Parallel()
	layerOf := layers(t)
	found := map[string]bool{}
	// A package that the picture does not name is in the layer of its parent folder.
	layer := func(pkg string) int {
		for name := shortName(pkg); name != "."; name = path.Dir(name) {
			if layer, named := layerOf[name]; named {
				found[name] = true
				return layer
			}
		}
		t.Errorf("the picture lacks %s", pkg)
		return 0
	}
	list, err := exec.CommandContext(t.Context(), "go", "list", "-f",
		`{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "./...").Output()
	pgtest.Must(t, err)
	for line := range strings.Lines(string(list)) {
		packages := strings.Fields(line)
		if packages[0] == "sverka" {
			continue
		}
		own := layer(packages[0])
		for _, imported := range packages[1:] {
			if strings.HasPrefix(imported, "sverka/") && layer(imported) < own {
				t.Errorf("%s imports %s, which is above it", packages[0], imported)
			}
		}
	}
	for name := range layerOf {
		if !found[name] {
			t.Errorf("the picture has %s, which is no package", name)
		}
	}
}
