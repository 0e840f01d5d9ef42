package field

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sverka/internal/report/words"
)

func TestTheRowsAreConsistent(t *testing.T) {
	t.Parallel()
	for i, f := range Tracked {
		if f.Position != i {
			t.Errorf("%s has position %d, want %d: a new row takes the next position", f.Name, f.Position, i)
		}
	}
	for _, f := range Decoded {
		if (ByName(f.Name) == f) == f.Hidden || ByKey([]byte(f.Key)) != f {
			t.Errorf("%s shares its name or its key with another row", f.Name)
		}
		if !regexp.MustCompile(`^[a-z_]+ [a-zA-Z]+$`).MatchString(f.Name + " " + f.Key) {
			t.Errorf("%q, %q: a name and a key go into SQL as they are, so they must be plain words", f.Name, f.Key)
		}
		if f.Kind.IsList() && f.slot >= maxLists || f.slot >= maxTexts {
			t.Errorf("a State has no room for %s: raise maxLists or maxTexts", f.Name)
		}
	}
}

// Answers were stored before a field was tracked, whatever it held, and they must stay readable.
func TestAFieldThatWasAddedAcceptsAnyValue(t *testing.T) {
	t.Parallel()
	for _, f := range Tracked[basicFields:] {
		for _, value := range []string{`1.5`, `"text"`, `true`, `[[1]]`, `[{"a": 1}]`, `{"a": []}`} {
			if _, err := Parse("APPLIED", []byte(`{"`+f.Key+`": `+value+`}`)); err != nil {
				t.Errorf("%s is %s: %v", f.Name, value, err)
			}
		}
	}
}

func TestEveryFieldHasWordsInBothLanguages(t *testing.T) {
	t.Parallel()
	for _, f := range All {
		for _, lang := range []words.Lang{words.English, words.Russian} {
			if key := "field." + f.Name; lang.Say(key) == key {
				t.Errorf("words.json has no %q text for %s", lang, key)
			}
		}
	}
}

func TestTheManualListsTheTrackedFields(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../../docs/reference.md")
	if err != nil {
		t.Fatal(err)
	}
	paragraphs := strings.Split(string(page), "\n\n")
	i := slices.IndexFunc(paragraphs, func(p string) bool { return strings.Contains(p, "*tracked fields*") })
	if i < 0 {
		t.Fatal("docs/reference.md has no paragraph that defines the *tracked fields*")
	}
	for _, f := range Tracked {
		if !strings.Contains(paragraphs[i], "`"+f.Name+"`") {
			t.Errorf("docs/reference.md does not list %s among the tracked fields", f.Name)
		}
	}
}
