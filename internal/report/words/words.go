// Package words is what the reports and the web page say, in Russian and English.
package words

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"strings"
)

// Files are words.json, with the text of each key in both languages, and causes.json, with the
// Russian for phrases of the program's own errors.
//
//go:embed *.json
var Files embed.FS

// Lang is English or Russian.
type Lang string

// The languages.
const (
	English Lang = "en"
	Russian Lang = "ru"
)

var (
	texts  = load[map[Lang]string]("words.json")
	causes = load[string]("causes.json")
)

func load[V any](name string) (entries map[string]V) {
	text, _ := Files.ReadFile(name)
	if err := json.Unmarshal(text, &entries); err != nil {
		panic(err)
	}
	return entries
}

// Say returns a key's text, with the values in place of {0}, {1} and so on.
func (l Lang) Say(key string, values ...string) string {
	text := cmp.Or(texts[key][l], key)
	if len(values) == 0 {
		return text
	}
	var pairs []string
	for i, value := range values {
		pairs = append(pairs, fmt.Sprintf("{%d}", i), value)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Status translates one of the registry's statuses, and leaves an unknown one as it is.
func (l Lang) Status(status string) string { return cmp.Or(texts["status."+status][l], status) }

// Cause translates what it knows of an error's text.
func (l Lang) Cause(text string) string {
	if l == Russian && text != "" {
		for english, russian := range causes {
			text = strings.Replace(text, english, russian, 1)
		}
	}
	return text
}
