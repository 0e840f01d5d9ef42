// Package secret takes passwords, tokens and keys out of text that is logged, printed or stored.
package secret

import (
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Hidden stands in the place of a secret.
const Hidden = "[hidden]"

// Redactor hides a set of secrets. The zero value hides nothing. It never changes, so it is
// safe for concurrent use.
//
// It does not look for a value that ordinary text is full of, such as "2" or "postgres": that
// would spoil the text, and the gaps would give the value away.
type Redactor struct {
	texts []string
}

// New returns a Redactor for the secrets and for those parts of them that a server may repeat: a
// URL's password, query values and long path segments, the credentials after "Bearer" or
// "Basic", and the values in a JSON or form body. Each is found both plain and escaped.
func New(secrets ...string) Redactor { return Redactor{}.With(secrets...) }

// With returns a Redactor that hides these secrets too.
func (r Redactor) With(secrets ...string) Redactor {
	texts := slices.Clone(r.texts)
	for _, secret := range secrets {
		for _, part := range parts(strings.TrimSpace(secret)) {
			if !commonplace(part) {
				texts = append(texts, spellings(part)...)
			}
		}
	}
	slices.Sort(texts)
	return Redactor{slices.Compact(texts)}
}

// Redact returns text with Hidden in the place of each secret. Call it before text is cut to
// length: half a secret is not recognised.
func (r Redactor) Redact(text string) string {
	type span struct{ start, end int }
	var found []span
	for _, secret := range r.texts {
		for from := 0; ; {
			i := strings.Index(text[from:], secret)
			if i < 0 {
				break
			}
			start, end := from+i, from+i+len(secret)
			if !insideWord(text, start, end) {
				found = append(found, span{start, end})
			}
			from = start + 1
		}
	}
	if found == nil {
		return text
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, s := range found {
		if s.start >= done { // Secrets that overlap share one Hidden.
			out.WriteString(text[done:s.start] + Hidden)
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:]
}

var (
	shortWord = regexp.MustCompile(`^([a-zA-Z]{1,7}|[0-9]{1,7})$`)
	// ordinary matches a small number, a version, a date and a media type.
	ordinary = regexp.MustCompile(`^(\d{1,5}|v?\d{1,3}(\.\d{1,3})+|\d{4}-\d\d-\d\d|(application|text)/[a-z.+-]+(; ?charset=[\w-]+)?)$`)
	// commonWords are placeholders for a password, and words of sverka's own messages.
	commonWords = strings.Fields(`sverka postgres postgresql password secret token admin user test demo
		true false null none json hidden error code codes check changed status events webhook registry database localhost`)
)

func commonplace(value string) bool {
	return len(value) < 4 || ordinary.MatchString(value) || slices.Contains(commonWords, value)
}

// insideWord reports whether text[start:end] is a short word or number that is only a piece of a longer one.
func insideWord(text string, start, end int) bool {
	return shortWord.MatchString(text[start:end]) && (start > 0 && isAlphanumeric(text[start-1]) || end < len(text) && isAlphanumeric(text[end]))
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// spellings returns a value as it is, and as URLs, Go, JSON and HTML escape it.
func spellings(value string) []string {
	inJSON, _ := json.Marshal(value) // A string cannot fail.
	quoted := strconv.Quote(value)
	return []string{
		value, url.QueryEscape(value), url.PathEscape(value), url.User(value).String(), html.EscapeString(value),
		quoted[1 : len(quoted)-1], string(inJSON[1 : len(inJSON)-1]), strings.ReplaceAll(value, "/", `\/`),
	}
}
