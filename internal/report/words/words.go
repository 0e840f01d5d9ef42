// Package words is what the reports, the web page and the everyday commands say, in Russian and English.
package words

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sverka/internal/message"
)

// Files has words.json, with the text of each key in both languages.
//
//go:embed words.json
var Files embed.FS

// Lang is English or Russian.
type Lang string

// The languages.
const (
	English Lang = "en"
	Russian Lang = "ru"
)

var texts = sync.OnceValue(func() (entries map[string]map[Lang]string) {
	text, _ := Files.ReadFile("words.json")
	if err := json.Unmarshal(text, &entries); err != nil {
		panic(err)
	}
	return entries
})

// Say returns a key's text, with the values in place of {0}, {1} and so on.
func (l Lang) Say(key string, values ...string) string {
	text := cmp.Or(texts()[key][l], key)
	if len(values) == 0 {
		return text
	}
	var pairs []string
	for i, value := range values {
		pairs = append(pairs, fmt.Sprintf("{%d}", i), value)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Value translates what the registry gives for a field, such as a status. It leaves an unknown value as it is.
func (l Lang) Value(field, value string) string { return cmp.Or(texts()[field+"."+value][l], value) }

// Actor names whoever was recorded with an action.
func (l Lang) Actor(name string) string {
	return l.Value("actor", strings.TrimSuffix(name, " over HTTP"))
}

// Message says a message. If there is none, or it has no words, the result is its English text.
func (l Lang) Message(m *message.Message, english string) string {
	if m == nil || texts()["message."+m.Code] == nil {
		return english
	}
	values := slices.Clone(m.Params)
	if m.Cause != nil {
		values = append(values, l.Message(m.Cause, m.Cause.Code))
	}
	return l.Say("message."+m.Code, values...)
}

// A Voice is a language as it is spoken to one side of a delivery.
type Voice struct {
	Lang Lang
	// Outgoing is set for the seller.
	Outgoing bool
}

// Say is Lang.Say for the voice's side.
func (v Voice) Say(key string, values ...string) string { return v.Lang.Say(v.own(key), values...) }

// Format is Lang.Format for the voice's side.
func (v Voice) Format(key string, values ...any) string { return v.Lang.Format(v.own(key), values...) }

// ToSeller returns the voice for a line that may be outgoing in a check that is not.
func (v Voice) ToSeller(isOutgoing bool) Voice {
	v.Outgoing = v.Outgoing || isOutgoing
	return v
}

// own returns the key for the voice's side. Where the seller needs other words than the buyer, they have the same key with "outgoing." before it.
func (v Voice) own(key string) string {
	if v.Outgoing && texts()["outgoing."+key] != nil {
		return "outgoing." + key
	}
	return key
}
