package cis

import (
	"slices"
	"strings"
)

// A Shape says what kind of code an identity is.
type Shape int

// The shapes. Only Item and Box count as known.
const (
	// Unrecognized is text of no known shape. It is accepted because the registry lets a company
	// give its transport packages almost any code.
	Unrecognized Shape = iota
	// UnlistedItem is an item whose serial has a length that no template lists. Its product group may be new.
	UnlistedItem
	// Item is an item with a listed serial length, an early shoe code, a tobacco pack or a fur mark.
	Item
	// Box is an SSCC, or a GTIN with a date or other fields, and then a serial.
	Box
)

// Known reports whether the shape is one that the registry's product groups are known to use.
func (s Shape) Known() bool { return s == Item || s == Box }

// IsItem reports whether the shape is an item's, listed or not.
func (s Shape) IsItem() bool { return s == Item || s == UnlistedItem }

const (
	gtinLen = 14
	headLen = 18 // the head is the part before the serial: 01, the GTIN and 21
	dateLen = 6

	tobaccoPackLen       = 21 // a tobacco pack's identity: the GTIN and a serial, with no AIs
	pricedTobaccoPackLen = 25
	fullTobaccoPackLen   = 29 // with the price and the check code

	ssccLen    = 18 // an SSCC without its AI
	furMarkLen = 20

	minUnrecognizedLen = 18
	maxUnrecognizedLen = 74
)

var furCountries = []string{"RU", "AM", "BY", "KZ", "KG"}

// shapeOf returns the shape of text that has only characters of the alphabet and no tail.
func shapeOf(s string) Shape {
	switch {
	case IsBox(s):
		return Box
	case isItem(s), isFurMark(s), len(s) == tobaccoPackLen && startsAsTobaccoPack(s):
		return Item
	case hasHead(s) && len(s) <= headLen+maxSerial && !mayHoldTail(s[headLen:]):
		return UnlistedItem
	}
	return Unrecognized
}

// alphabet marks the 82 characters that GS1 allows in a serial.
var alphabet = func() (set [256]bool) {
	for _, c := range `0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!"%&'()*+,-./_:;=<>?` {
		set[c] = true
	}
	return set
}()

func inAlphabet(s string) bool {
	for i := range len(s) {
		if !alphabet[s[i]] {
			return false
		}
	}
	return true
}

func leadingDigits(s string) (n int) {
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

func startsWithDigits(s string, n int) bool { return len(s) >= n && allDigits(s[:n]) }

func allDigits(s string) bool { return leadingDigits(s) == len(s) }

func hasHead(s string) bool {
	return strings.HasPrefix(s, "01") && startsWithDigits(s, headLen) && s[headLen-2:headLen] == "21"
}

func isItem(s string) bool {
	return hasHead(s) && isListedSerial(s[headLen:])
}

func isSSCC(s string) bool {
	if len(s) == len("00")+ssccLen {
		s = strings.TrimPrefix(s, "00")
	}
	return len(s) == ssccLen && allDigits(s)
}

// isDatedBox recognises 01 and a GTIN, 11 or 13 and a date, 21 and a serial.
func isDatedBox(s string) bool {
	const datedHeadLen = headLen + dateLen + len("21")
	if !strings.HasPrefix(s, "01") || !startsWithDigits(s, datedHeadLen) {
		return false
	}
	dateAI := s[headLen-2 : headLen]
	serialAI := s[datedHeadLen-2 : datedHeadLen]
	serial := s[datedHeadLen:]
	return (dateAI == "11" || dateAI == "13") && serialAI == "21" && serial != "" && len(serial) <= maxSerial
}

// isFurMark recognises the mark of a fur product, such as RU-123456-ABC0000001.
func isFurMark(s string) bool {
	return len(s) == furMarkLen && s[2] == '-' && s[9] == '-' && slices.Contains(furCountries, s[:2]) &&
		strings.Trim(s[3:9]+s[10:], "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// startsAsTobaccoPack reports whether s starts with a bare GTIN. Such a GTIN can begin with 01 and so look
// like an item's head, or like a head that lost its zero. The check digits then decide, in favour of the item.
func startsAsTobaccoPack(s string) bool {
	for _, item := range []string{s, "0" + s[:min(len(s), headLen)]} {
		if hasHead(item) {
			return hasCheckDigit(s[:gtinLen]) && !hasCheckDigit(item[2:2+gtinLen])
		}
	}
	return startsWithDigits(s, gtinLen)
}

// isTobaccoPackWithMore recognises a tobacco pack with its price, or with its price and its check code.
// Unrecognized text may be as long, so the GTIN must be right. Text as long as a pack with a check
// code counts even with a wrong GTIN, because a check code is a secret and must be cut off.
func isTobaccoPackWithMore(s string) bool {
	if len(s) == fullTobaccoPackLen && leadingDigits(s) < ssccLen {
		return startsAsTobaccoPack(s) && inAlphabet(s)
	}
	// Four digits would be a price of over 250,000 roubles, so they are the number of a maker's own box.
	hasPrice := len(s) == pricedTobaccoPackLen && !allDigits(s[tobaccoPackLen:])
	return (hasPrice || len(s) == fullTobaccoPackLen) && isSurelyTobaccoPack(s)
}

func isSurelyTobaccoPack(s string) bool {
	return startsAsTobaccoPack(s) && hasCheckDigit(s[:gtinLen]) && !allDigits(s) && inAlphabet(s) && !isDatedBox(s)
}

// hasCheckDigit reports whether a GTIN of 14 digits, or an SSCC of 18, ends with the check digit of the others.
func hasCheckDigit(digits string) bool {
	sum := 0
	for i := 0; i < len(digits); i += 2 {
		sum += 3*int(digits[i]-'0') + int(digits[i+1]-'0')
	}
	return sum%10 == 0
}
