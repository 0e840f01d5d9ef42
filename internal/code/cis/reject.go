package cis

import (
	"regexp"

	"sverka/internal/message"
)

var (
	errEmpty    = message.New("empty", "empty")
	errCyrillic = message.New("cyrillic",
		"Cyrillic letters: the scanner typed on a Russian layout; switch the layout to English and scan again")
	errWords     = message.New("words", "text in Cyrillic letters, not a code")
	errRounded   = message.New("rounded", "Excel turned the code into a number and lost digits")
	errBarCode   = message.New("bar_code", "too short: a product bar code has no serial")
	errShort     = message.New("too_short", "too short for a marking code")
	errLong      = message.New("too_long", "too long for a marking code")
	errCharacter = message.New("character", "a space or another character that no code has")
	errTemplate  = message.New("no_template", "cannot tell where the serial ends: the code fits no known template")
	errWrapped   = message.New("wrapped", "quotes or other characters before the code")
	errLostZero  = message.New("lost_zero", "the code has lost its first zero, as happens in a spreadsheet")
	errTail      = message.New("only_tail", "a crypto tail without a whole code before it")
	errTwoCodes  = message.New("two_codes", "two codes run together")
	errLink      = message.New("link", "a link (URL) with no whole code in it")
	errEncoded   = message.New("encoded", "a damaged code in Base64, hex or another encoding")

	errMedicineLabel = message.New("medicine_label",
		"the serial stands after other fields, as on a medicine: medicines have another registry (MDLP)")
	errMedicineNumber = message.New("medicine_number",
		"a GTIN and a serial without 01 and 21, as in a medicine's SGTIN: medicines have another registry (MDLP)")
)

// These patterns find the cause for rejecting text that has no known shape.
var (
	rounded   = regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+?\d{1,3}$`)
	barCode   = regexp.MustCompile(`^(\d{8}|\d{12,14}|(01|\(01\))\d{14})$`)
	sixDigits = regexp.MustCompile(`\d{6}`)
	link      = regexp.MustCompile(`(?i)://|^www\.|/01/\d{8}`)
	wrapped   = regexp.MustCompile(`^[[:punct:]]+(\d{14}|[A-Z]{2}-\w{6}-)|(.0|\D)1\)?\d{14}(?i:<GS>|_x001D_)?\(?21.`)
	bareTail  = regexp.MustCompile(`^(91.{4})?92(.{43}|.{87})=$` + // a signature, with or without its key
		`|^[\w+/]{43}=$` + // a signature with no AI
		`|91.{4}[?_]?92.{12}` + // a key and the start of a signature, anywhere
		`|(?i:<GS>|<FNC1>|<0x1D>|_x001D_|%1D)9[123].{4}` + // a tail after a GS
		`|\(9[123]\).{4}`) // a tail with its AI in brackets
	// unclearEnd is a tail after a box, a fur mark, or a code with a mistyped head.
	unclearEnd = regexp.MustCompile(`^(\d{14}.{4,}|\(01\).{20,}|[A-Z]{2}-\w{6}-\w{10}.*)` + // the code
		`9[13](\D...|.\D..|..\D.|...\D)` + // a key or a check code that is not all digits
		`[?_]?($|3[013]|240|9[27])`) // the end, or the next AI
)

// validateUnrecognized returns nil if text of no known shape may still be a code, or else the cause
// for rejecting it. Text with any sign of a damaged item or of a tail is rejected.
func validateUnrecognized(s string) error {
	switch {
	case s == "":
		return errEmpty
	case rounded.MatchString(s):
		return errRounded
	case barCode.MatchString(s):
		return errBarCode
	case len(s) < minUnrecognizedLen:
		return errShort
	case link.MatchString(s):
		return errLink
	case hasHead("0" + s), len(s) == fullTobaccoPackLen-1 && isSurelyTobaccoPack("0"+s):
		return errLostZero
	case !inAlphabet(s):
		return errCharacter
	case isMedicineNumber(s) && !hasHead(s):
		return errMedicineNumber
	case endsInSecondCode(s):
		return errTwoCodes
	case hasHead(s), len(s) > pricedTobaccoPackLen && len(s) < fullTobaccoPackLen && isSurelyTobaccoPack(s):
		return errTemplate
	case len(s) > maxUnrecognizedLen:
		return errLong
	case wrapped.MatchString(s):
		return errWrapped
	case allDigits(s):
		return nil
	case bareTail.MatchString(s):
		return errTail
	case unclearEnd.MatchString(s):
		return errTemplate
	}
	return nil
}

// causeOfOddIdentity explains why what stands before a tail, or inside brackets, is no identity.
func causeOfOddIdentity(id string) error {
	switch {
	case len(id) == headLen:
		return errShort
	case !inAlphabet(id):
		return errCharacter
	}
	return errTemplate
}

// causeOfCyrillic tells a code that was scanned on a Russian keyboard layout from ordinary words.
// Such a code still has its digits, which are the same in both layouts.
func causeOfCyrillic(s string) error {
	if sixDigits.MatchString(s) {
		return errCyrillic
	}
	return errWords
}
