package server

import (
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
)

// Paging is the part of a request that says where its page starts. Every list with pages has it.
//
// The value of next is the list's sort key at the end of the previous page. The key's parts have dots
// between them, and are percent-encoded with _ in place of %, so that a program can put the value in a URL as it is.
type Paging struct {
	Next string `query:"next" doc:"The value of next in the previous page"`
}

var errBadNext = huma.Error422UnprocessableEntity("next must be a value that the previous page gave")

// afterQueryEscape finishes the encoding of a part that url.QueryEscape has begun.
var afterQueryEscape = strings.NewReplacer("%", "_", "_", "_5F", ".", "_2E", "+", "_20")

// nextKey returns the value of next for a sort key.
func nextKey(parts ...string) *string {
	encoded := make([]string, len(parts))
	for i, part := range parts {
		encoded[i] = afterQueryEscape.Replace(url.QueryEscape(part))
	}
	return new(strings.Join(encoded, "."))
}

// startKey reads the sort key into parts. For the first page it leaves them as they are.
func (p Paging) startKey(parts ...*string) error {
	if p.Next == "" {
		return nil
	}
	encoded := strings.Split(p.Next, ".")
	if len(encoded) != len(parts) {
		return errBadNext
	}
	for i, text := range encoded {
		part, err := url.PathUnescape(strings.ReplaceAll(text, "_", "%"))
		if err != nil || !isStorable(part) {
			return errBadNext
		}
		*parts[i] = part
	}
	return nil
}

// isStorable reports whether PostgreSQL takes the text as a parameter.
func isStorable(text string) bool { return utf8.ValidString(text) && !strings.ContainsRune(text, 0) }

// nextNumber is nextKey for a key that is one number. The number 0 means that no page follows, and gives nil.
func nextNumber(n int64) *string {
	if n == 0 {
		return nil
	}
	return nextKey(strconv.FormatInt(n, 10))
}

// startNumber is startKey for a key that is one number. It returns 0 for the first page.
func (p Paging) startNumber() (int64, error) {
	text := "0"
	if err := p.startKey(&text); err != nil {
		return 0, err
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 0 {
		return 0, errBadNext
	}
	return n, nil
}
