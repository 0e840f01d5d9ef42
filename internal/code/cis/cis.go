// Package cis turns a marking code, in any form that scanners and files give
// it, into the one identity (КИ) by which the registry knows the item.
//
// A full code ends in a crypto tail, which is enough to print a label. This is
// where the tail is dropped: [Parser.Parse] does it for a good code, and
// [Redact] for text that was rejected.
package cis

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"sverka/internal/message"
)

// Buckets is the number of buckets that codes are spread over.
const Buckets = 256

// Example is a well-formed identity with a made-up GTIN.
const Example = "0104609990000012215Ab3dE7gH9jKm"

// Bucket returns the bucket of an identity, from 0 to Buckets-1. Stored data
// depends on the result, so it must never change.
func Bucket(cis string) int16 {
	return int16(xxhash.Sum64String(cis) % Buckets)
}

// ByBucket sorts identities into their buckets.
func ByBucket(codes []string) (buckets [Buckets][]string) {
	for _, code := range codes {
		id := Bucket(code)
		buckets[id] = append(buckets[id], code)
	}
	return buckets
}

// GTIN returns the product number in an identity, or "" for a box, a fur mark or a code of no known shape.
func GTIN(cis string) string {
	switch {
	case len(cis) == tobaccoPackLen && startsAsTobaccoPack(cis):
		return cis[:gtinLen]
	case hasHead(cis) && len(cis) > headLen:
		return cis[2 : 2+gtinLen]
	}
	return ""
}

// MayBeBeer reports whether an identity could also be a beer code that lost
// its GS and kept its tail. See [Parser.SerialLength].
func MayBeBeer(cis string) bool {
	return hasHead(cis) && mayBeBeer(cis[headLen:])
}

// AsBeer returns the identity that is left if the code is one of beer with its tail, or "" if it cannot be.
func AsBeer(cis string) string {
	if !MayBeBeer(cis) {
		return ""
	}
	return cis[:headLen+beerSerial]
}

// IsBox reports whether an identity has the shape of a box's code.
func IsBox(cis string) bool { return isSSCC(cis) || isDatedBox(cis) || isLabelledBox(cis) }

var (
	errBoxDigit = message.New("box_check_digit",
		"the check digit of the box's number (SSCC) is wrong: a digit may be mistyped")
	errGTINDigit    = message.New("gtin_check_digit", "the check digit of the GTIN is wrong: a digit may be mistyped")
	errSerialLength = message.New("serial_length",
		"no known product group has a serial of this length: a character may be lost or added")
)

// Doubt says what is odd about a code that was accepted, or returns nil. The registry
// answers only "not found", which does not tell a person that a digit was mistyped.
func (c Code) Doubt() error {
	box := SSCC(c.CIS)
	gtin := GTIN(c.CIS)
	switch {
	case box != "" && !hasCheckDigit(box):
		return errBoxDigit
	case gtin != "" && !hasCheckDigit(gtin), isDatedBox(c.CIS) && !hasCheckDigit(c.CIS[2:2+gtinLen]):
		return errGTINDigit
	case c.Shape == UnlistedItem:
		return errSerialLength
	}
	return nil
}

// SSCC returns a box's 18 digits, with or without the 00 before them, or "" for any other code.
func SSCC(cis string) string {
	if !isSSCC(cis) {
		return ""
	}
	return cis[len(cis)-ssccLen:]
}

// SoundGTIN returns a product number as 14 digits. It returns "" unless the text is a GTIN of one of
// the four lengths with a right check digit. All zeros, which programs write for "none", is no GTIN.
func SoundGTIN(text string) string {
	hasGTINLength := len(text) == 8 || 12 <= len(text) && len(text) <= gtinLen
	if !hasGTINLength || !allDigits(text) || strings.Trim(text, "0") == "" {
		return ""
	}
	if gtin := strings.Repeat("0", gtinLen-len(text)) + text; hasCheckDigit(gtin) {
		return gtin
	}
	return ""
}
