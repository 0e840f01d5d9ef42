// Package secret hides passwords, tokens and keys in text that is logged, printed or stored.
//
// It replaces the values that it is given, and never guesses whether other text is a secret.
// Text that may hold an unknown secret, or only a part of one, must not be kept at all.
package secret

import (
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Hidden stands in the place of a secret.
const Hidden = "[hidden]"

// Redactor hides a set of secrets. The zero value hides nothing. It never changes, so it is
// safe for concurrent use.
type Redactor struct {
	spellings []string
}

// New returns a Redactor for the secrets.
func New(secrets ...string) Redactor { return Redactor{}.With(secrets...) }

// With returns a Redactor that hides these secrets too.
func (r Redactor) With(secrets ...string) Redactor {
	all := slices.Clone(r.spellings)
	for _, secret := range secrets {
		secret = strings.TrimSpace(secret)
		if !isTooCommon(secret) {
			all = append(all, spellingsOf(secret)...)
		}
	}
	slices.Sort(all)
	return Redactor{spellings: slices.Compact(all)}
}

// Redact returns text with Hidden in the place of each secret. Secrets that overlap or touch share one Hidden.
// Call it before text is cut to length, because half a secret is not recognised.
func (r Redactor) Redact(text string) string {
	isSecret := make([]bool, len(text))
	for _, spelling := range r.spellings {
		mark(isSecret, text, spelling)
	}
	var shown strings.Builder
	for i := range len(text) {
		switch {
		case !isSecret[i]:
			shown.WriteByte(text[i])
		case i == 0 || !isSecret[i-1]:
			shown.WriteString(Hidden)
		}
	}
	return shown.String()
}

// mark sets isSecret for every byte of text that belongs to an occurrence of spelling.
func mark(isSecret []bool, text, spelling string) {
	for start := 0; ; start++ {
		distance := strings.Index(text[start:], spelling)
		if distance < 0 {
			return
		}
		start += distance
		for i := range len(spelling) {
			isSecret[start+i] = true
		}
	}
}

// commonWords are usual placeholders for a password, and words of sverka's own messages.
var commonWords = strings.Fields(`sverka postgres postgresql password secret token admin user test demo
	true false null none json hidden error code codes check changed status events webhook registry database localhost`)

// isTooCommon reports whether ordinary text is full of a value, such as "2" or "postgres".
// Replacing it would spoil the text, and the gaps would give the value away.
func isTooCommon(value string) bool {
	const shortestText, shortestNumber = 4, 6
	isNumber := strings.Trim(value, "0123456789.") == ""
	return len(value) < shortestText || isNumber && len(value) < shortestNumber || slices.Contains(commonWords, value)
}

// spellingsOf returns a value as it is, and as logs and servers escape it.
func spellingsOf(value string) []string {
	inGo := strconv.Quote(value)
	inJSON, _ := json.Marshal(value) // A string cannot fail.
	return []string{
		value,
		inGo[1 : len(inGo)-1],
		string(inJSON[1 : len(inJSON)-1]),
		strings.ReplaceAll(value, "/", `\/`), // PHP's JSON
		url.QueryEscape(value),
		url.PathEscape(value),
		html.EscapeString(value),
	}
}
