package cis

import (
	"regexp"
	"slices"
	"strings"
)

// templates has a row for each length of a serial. A new product group is one more row, or one more tail in a row.
//
// If the GS is lost, the total length of a code and the places of its AIs show where the serial ends.
// A key with no signature is a tail that a short field in some program has cut.
var templates = []template{
	{6, []tail{{checkCode}, {checkCode, weight}, {key}, {key, signature}, {key, signature, weight}}}, // dairy, food
	{7, []tail{{checkCode}, {price}, {price, checkCode}}},                                            // beer, tobacco blocks
	{8, []tail{{checkCode}}}, // dairy from Belarus
	{13, []tail{ // clothes, shoes, water, medical devices
		{checkCode},
		{checkCode, weight},
		{key},
		{key, signature},
		{key, signature, weight},
		{key, shoesSignature},
		{shortTariffCode, key, shoesSignature},
		{tariffCode, key, shoesSignature},
	}},
	{20, []tail{{checkCode}, {key}, {key, signature}}}, // electronics
}

const (
	beerSerial  = 7
	usualSerial = 13
	maxSerial   = 20
)

// A template is the length of a serial, and the tails that may follow it.
type template struct {
	serial int
	tails  []tail
}

type tail []field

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
	// Early shoe codes have a tariff code between the serial and the tail.
	shortTariffCode = field{ai: "240", size: 4, numeric: true}
	tariffCode      = field{ai: "240", size: 10, numeric: true}
)

var (
	// extraFields may follow a tail: a maker's own text, a weight or a volume, or a count.
	extraFields = regexp.MustCompile(`^(240.{1,30}|3[13]\d{8}|30\d{1,8}|97.{1,90})+$`)
	// tailStart is a tail's first AI. A GS before it may have become ? or _.
	tailStart = regexp.MustCompile(`^([?_]?9[13]|[?_]?8005)`)
)

// isListedSerial reports whether a template has a serial of this length. It also accepts an early
// shoe code's serial with its tariff code, since documents give the two as one.
func isListedSerial(s string) bool {
	if len(s) > maxSerial {
		rest, ok := tail{tariffCode}.cut(s[usualSerial:])
		return ok && rest == "" && allDigits(s[usualSerial:])
	}
	return slices.ContainsFunc(templates, func(t template) bool { return t.serial == len(s) })
}

// cut returns what follows the tail, if s starts with it.
func (t tail) cut(s string) (rest string, ok bool) {
	for _, f := range t {
		s, ok = cutAI(s, f.ai)
		if !ok || len(s) < f.size || f.numeric && !startsWithDigits(s, f.size) {
			return "", false
		}
		s = s[f.size:]
	}
	return s[gsLen(s):], true
}

// serialLength returns the length of the serial that s starts with, or len(s) when
// nothing marks its end. bracketed says that the AIs before s had brackets.
func (p Parser) serialLength(s string, bracketed bool) int {
	end := indexGS(s)
	if isListedSerial(s[:end]) && (end < len(s) || !strings.ContainsAny(s, gsStarts+"(")) {
		if end == len(s) && p.SerialLength == beerSerial && mayBeBeer(s) {
			return beerSerial
		}
		return end
	}
	if n, ok := matchTemplate(s, end, func(rest string) bool { return rest == "" }); ok {
		if mayBeBeer(s) && p.SerialLength != beerSerial {
			return usualSerial
		}
		return n
	}
	// A GS or a bracket may stand before a tail that is cut short, or that no template lists.
	mayEndAtBracket := bracketed && !isListedSerial(s[:end])
	for _, t := range templates {
		if t.serial >= end {
			continue
		}
		rest := s[t.serial:]
		if startsWithField(rest) || mayEndAtBracket && startsWithBracketedAI(rest) {
			return t.serial
		}
	}
	if n, ok := matchTemplate(s, end, extraFields.MatchString); ok && !isListedSerial(s) {
		return n
	}
	return end
}

// matchTemplate returns the serial's length, which is at most limit, if exactly one template fits s.
// mayFollow judges what is left after the tail.
func matchTemplate(s string, limit int, mayFollow func(rest string) bool) (serial int, ok bool) {
	matches := 0
	for _, t := range templates {
		fits := func(tail tail) bool {
			rest, ok := tail.cut(s[t.serial:])
			return ok && mayFollow(rest)
		}
		if t.serial <= limit && slices.ContainsFunc(t.tails, fits) {
			serial = t.serial
			matches++
		}
	}
	return serial, matches == 1
}

// mayHoldTail reports whether a tail could start where a listed serial ends.
func mayHoldTail(serial string) bool {
	return slices.ContainsFunc(templates, func(t template) bool {
		return t.serial < len(serial) && tailStart.MatchString(serial[t.serial+gsLen(serial[t.serial:]):])
	})
}

func mayBeBeer(serial string) bool {
	return len(serial) == usualSerial && strings.HasPrefix(serial[beerSerial:], checkCode.ai)
}

// startsWithField reports whether s is a GS with either nothing or a field after it.
func startsWithField(s string) bool {
	n := gsLen(s)
	return n > 0 && (n == len(s) || startsWithDigits(s[n:], 2) && len(s[n:]) >= 2+checkCode.size)
}

func startsWithBracketedAI(s string) bool {
	ai, _, closed := strings.Cut(s[1:], ")")
	return s[0] == '(' && closed && len(ai) >= 2 && len(ai) <= 4 && allDigits(ai)
}

// cutAI removes an AI from the start of s, with the GS before it and the
// brackets around it if it has them.
func cutAI(s, ai string) (rest string, ok bool) {
	s = s[gsLen(s):]
	s, bracketed := strings.CutPrefix(s, "(")
	if !bracketed {
		return strings.CutPrefix(s, ai)
	}
	s, ok = strings.CutPrefix(s, ai)
	if !ok {
		return "", false
	}
	return strings.CutPrefix(s, ")")
}
