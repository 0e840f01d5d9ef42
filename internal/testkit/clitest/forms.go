package clitest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A Form is a sample of a way in which people have their codes.
type Form struct {
	Name, Path, Content string
	// Codes are the identities that sverka takes from it.
	Codes []string
	// Message is a part of what sverka says about the codes that it does not take, or "" if it takes all.
	Message string
}

// Forms returns the samples in the folder.
func Forms(t *testing.T, dir string) (forms []Form) {
	t.Helper()
	read := func(path string) string {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*.*"))
	for _, path := range paths {
		stem := strings.TrimSuffix(path, filepath.Ext(path))
		if path == stem+".expected" {
			continue
		}
		form := Form{Name: filepath.Base(stem), Path: path, Content: read(path), Codes: strings.Fields(read(stem + ".expected"))}
		switch form.Name {
		case "html-as-xls":
			form.Codes, form.Message = nil, "save it as .xlsx"
		case "side-by-side":
			form.Codes, form.Message = form.Codes[:4], "codes that were not read: 2; their column is 2"
		}
		forms = append(forms, form)
	}
	if len(forms) == 0 {
		t.Fatalf("%s has no samples", dir)
	}
	return forms
}
