package words

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func sources(t *testing.T, patterns ...string) string {
	t.Helper()
	var all strings.Builder
	for _, pattern := range patterns {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			all.Write(text)
		}
	}
	return all.String()
}

func TestEveryKeyInUseHasBothLanguages(t *testing.T) {
	t.Parallel()
	var keys []string
	for _, use := range regexp.MustCompile(`(?:[sS]ay\(|data-(?:say|hint)=)"([a-z_.]*[a-z])"`).FindAllStringSubmatch(sources(t, "../*.go", "../../web/page/*"), -1) {
		keys = append(keys, use[1])
	}
	if len(keys) < 100 {
		t.Fatalf("only %d keys were found", len(keys))
	}
	places := func(text string) []string {
		return slices.Sorted(slices.Values(regexp.MustCompile(`{\d}`).FindAllString(text, -1)))
	}
	for _, key := range keys {
		if w := texts[key]; w[English] == "" || w[Russian] == "" || !slices.Equal(places(w[English]), places(w[Russian])) {
			t.Errorf("%s is %q", key, w)
		}
	}
}

func TestEveryTranslatedCauseIsStillGiven(t *testing.T) {
	t.Parallel()
	program := sources(t, "../../code/*/*.go", "../../files/*.go", "../../check/*.go", "../../server/*.go", "../../../sql/queries/*.sql")
	for english := range causes {
		if !strings.Contains(program, english) {
			t.Errorf("nothing says %q", english)
		}
	}
}
