package simulator

import (
	"regexp"
	"strings"
)

const (
	gtinLength        = 14
	headLength        = 18 // 01, the GTIN and 21
	maxIdentityLength = 38
	tobaccoLength     = 21
	priceLength       = 4
	ssccLength        = 18
)

var (
	furMark         = regexp.MustCompile(`^(RU|AM|BY|KZ|KG)-[A-Z0-9]{6}-[A-Z0-9]{10}$`)
	datedBox        = regexp.MustCompile(`^01(\d{14})1[13]\d\d(0[1-9]|1[012])[0-3]\d21.{1,20}$`)
	earlyShoeSerial = regexp.MustCompile(`^.{13}240\d{10}$`)
)

// An identity is the well-formed code of an item or a pack.
type identity struct {
	code         string // without a tobacco pack's price
	form         form
	gtin         string // "" for a fur mark
	serialLength int
}

// parseIdentity reads the code of an item or a pack. It refuses a code with its tail, with brackets or with a wrong check digit.
func parseIdentity(code string) (_ identity, ok bool) {
	switch {
	case len(code) <= headLength || !inAlphabet(code):
		return identity{}, false
	case code[:2] == "01" && code[16:headLength] == "21" && hasCheckDigit(code[2:16]) && isSerial(code[headLength:]):
		return identity{code, usualForm, code[2:16], len(code) - headLength}, true
	case (len(code) == tobaccoLength || len(code) == tobaccoLength+priceLength) && hasCheckDigit(code[:gtinLength]):
		return identity{code[:tobaccoLength], tobaccoForm, code[:gtinLength], tobaccoLength - gtinLength}, true
	default:
		return identity{code: code, form: furForm}, furMark.MatchString(code)
	}
}

func isSerial(serial string) bool {
	switch len(serial) {
	case 6, 7, 8, 20:
		return true
	case 13:
		return serial[7:9] != "93" // That is a beer code and its tail.
	default:
		return earlyShoeSerial.MatchString(serial)
	}
}

func isBox(code string) bool {
	if dated := datedBox.FindStringSubmatch(code); dated != nil {
		return hasCheckDigit(dated[1]) && inAlphabet(code)
	}
	if len(code) == len("00")+ssccLength {
		code = strings.TrimPrefix(code, "00")
	}
	return len(code) == ssccLength && hasCheckDigit(code)
}

func inAlphabet(text string) bool {
	for i := range len(text) {
		if letterValues[text[i]] == 0 {
			return false
		}
	}
	return true
}

// hasCheckDigit reports whether text is all digits, and ends with the check digit of the others.
func hasCheckDigit(text string) bool {
	last := len(text) - 1
	for i := range last {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text[last] == checkDigit(text[:last])
}
