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
	// Message is a part of what sverka says about the text that it does not take, or "" if it takes all.
	Message string
	// Rejected counts the rejections.
	Rejected int
	// Refused says that the whole file is refused.
	Refused bool
}

// outcomes are those of the samples that hold more than codes. One that is refused needs no .expected file.
var outcomes = map[string]Form{
	"html-as-xls":    {Refused: true, Message: "save it as .xlsx"},
	"invoice":        {Refused: true, Message: "no marking codes were found"},
	"guids":          {Refused: true, Message: "no marking codes were found"},
	"json-comment":   {Refused: true, Message: "the JSON has a comment"},
	"only-header":    {Refused: true, Message: "a header, and no rows"},
	"side-by-side":   {Rejected: 1, Message: "codes that were not read: 2; their column is 2"},
	"box-after-tail": {Rejected: 1, Message: "two codes run together"},
	"cut-list":       {Rejected: 1, Message: "cut short in this line"},
	"medicine-forms": {Rejected: 2, Message: "medicines have another registry"},
	"waybill":        {Message: "below the table's codes, from here to line 8"},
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
		form := outcomes[filepath.Base(stem)]
		form.Name = filepath.Base(stem)
		form.Path = path
		form.Content = read(path)
		if !form.Refused {
			form.Codes = strings.Fields(read(stem + ".expected"))
		}
		if form.Name == "side-by-side" {
			form.Codes = form.Codes[:4]
		}
		forms = append(forms, form)
	}
	if len(forms) == 0 {
		t.Fatalf("%s has no samples", dir)
	}
	return forms
}
