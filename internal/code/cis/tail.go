package cis

import (
	"slices"
	"strings"
)

const (
	minSerial   = 6
	beerSerial  = 7
	usualSerial = 13
	maxSerial   = 20
)

var serialLengths = []int{minSerial, beerSerial, usualSerial, maxSerial}

func isSerialLength(n int) bool { return slices.Contains(serialLengths, n) }

// A field is an application identifier (AI) and the length of its value.
type field struct {
	ai      string
	size    int
	numeric bool
}

var (
	checkCode      = field{ai: "93", size: 4}
	key            = field{ai: "91", size: 4}
	signature      = field{ai: "92", size: 44}
	shoesSignature = field{ai: "92", size: 88}
	weight         = field{ai: "3103", size: 6, numeric: true}
	price          = field{ai: "8005", size: 6, numeric: true}
)

// A template is the length of a serial and the fields that follow it.
type template struct {
	serial int
	tail   []field
}

// No two templates have the same total length. So if the GS is lost, the length
// of the code shows where its serial ends.
var templates = []template{
	{6, []field{checkCode}},
	{6, []field{checkCode, weight}},
	{6, []field{key, signature}},
	{6, []field{key, signature, weight}},
	{7, []field{checkCode}},
	{7, []field{price}},
	{7, []field{price, checkCode}},
	{13, []field{checkCode}},
	{13, []field{checkCode, weight}},
	{13, []field{key, signature}},
	{13, []field{key, signature, weight}},
	{13, []field{key, shoesSignature}},
	{20, []field{checkCode}},
	{20, []field{key, signature}},
}

// match reports whether s starts with the template's serial and tail, and
// returns what is left over.
func (t template) match(s string) (rest string, ok bool) {
	if len(s) < t.serial+len(checkCode.ai)+checkCode.size { // no tail is shorter
		return "", false
	}
	s = s[t.serial:]
	for _, f := range t.tail {
		if s, ok = cutAI(s, f.ai); !ok || len(s) < f.size || f.numeric && !startsWithDigits(s, f.size) {
			return "", false
		}
		s = s[f.size:]
	}
	return s[gsLen(s):], true
}

// serialEnd returns the length of the serial that s starts with, or len(s) when
// nothing marks its end.
func (p Parser) serialEnd(s string, bracketed bool) int {
	end := indexUnambiguousGS(s)
	if end < len(s) && isSerialLength(end) {
		return end
	}
	for _, t := range templates {
		if rest, ok := t.match(s); !ok || rest != "" || t.serial > end {
			continue
		}
		if t.serial == beerSerial && p.SerialLength != beerSerial && mayBeBeer(s) {
			return usualSerial
		}
		return t.serial
	}
	// The tail is cut short or has AIs that no template lists.
	for _, n := range serialLengths {
		if n < end && (startsWithField(s[n:]) || bracketed && !isSerialLength(end) && startsWithBracketedAI(s[n:])) {
			return n
		}
	}
	return end
}

func mayBeBeer(serial string) bool {
	return strings.HasPrefix(serial[beerSerial:], checkCode.ai)
}

// startsWithField reports whether s is a GS with either nothing or a field after it.
func startsWithField(s string) bool {
	n := gsLen(s)
	return n > 0 && (n == len(s) || startsWithDigits(s[n:], 2) && len(s[n:]) >= 2+checkCode.size)
}

func startsWithBracketedAI(s string) bool {
	ai, _, closed := strings.Cut(s[1:], ")")
	return s[0] == '(' && closed && len(ai) >= 2 && len(ai) <= 4 && startsWithDigits(ai, len(ai))
}

// cutAI removes an AI from the start of s, with the GS before it and the
// brackets around it if it has them.
func cutAI(s, ai string) (rest string, ok bool) {
	s = s[gsLen(s):]
	if s, ok = strings.CutPrefix(s, "("); !ok {
		return strings.CutPrefix(s, ai)
	}
	if s, ok = strings.CutPrefix(s, ai); !ok {
		return "", false
	}
	return strings.CutPrefix(s, ")")
}

var gsSpellings = []string{"\x1d", `\u001d`, `\x1d`, "&#x1d;", "&#29;", "<gs>", "_x001d_"}

// gsLen returns the length of the GS that s starts with, in any spelling, or 0.
func gsLen(s string) int {
	for _, gs := range gsSpellings {
		if len(s) >= len(gs) && s[0] == gs[0] && strings.EqualFold(s[:len(gs)], gs) {
			return len(gs)
		}
	}
	return 0
}

// indexUnambiguousGS returns the index of the first GS in a spelling that no serial
// can hold, or len(s).
func indexUnambiguousGS(s string) int {
	for i := range len(s) {
		if (!alphabet[s[i]] || s[i] == '&') && gsLen(s[i:]) > 0 {
			return i
		}
	}
	return len(s)
}
