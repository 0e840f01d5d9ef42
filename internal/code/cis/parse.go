package cis

import (
	"strings"
	"unicode"
)

// A Parser reads marking codes. The zero value is ready to use.
type Parser struct {
	// SerialLength decides the one ambiguous form: 31 characters with no GS
	// and 93 at positions 26-27. With 7, such text is read as a beer code and its
	// tail. With any other value, it is read as a whole identity.
	SerialLength int
}

// A Code is a marking code without its crypto tail.
type Code struct {
	CIS   string
	Shape Shape
}

// Parse returns the identity in text. The result may be a substring of text. An error
// gives the cause in plain words and never contains the input.
//
// Parsing an identity again returns it unchanged, except that a SerialLength
// of 7 shortens those for which [MayBeBeer] is true.
func (p Parser) Parse(text string) (Code, error) {
	if p.isClean(text) {
		return Code{text, Item}, nil
	}
	text = trim(text)
	code, err := p.parsePlain(text)
	// A tobacco pack is recognised by its length alone. An HTML escape changes that length, so
	// a pack with an & is decoded too.
	if code.Shape.Known() && (hasHead(code.CIS) || !strings.Contains(text, "&")) {
		return code, nil
	}
	return p.parseEncoded(text, code, err)
}

// isClean is the fast path for the usual input: an item's identity with nothing
// in it that could be an escaped GS or a beer code's tail.
func (p Parser) isClean(s string) bool {
	return isItem(s) && inAlphabet(s[headLen:]) && !strings.ContainsAny(s[headLen:], gsStarts) &&
		(p.SerialLength != beerSerial || !MayBeBeer(s))
}

// parsePlain reads trimmed text without decoding it.
func (p Parser) parsePlain(s string) (Code, error) {
	if !inAlphabet(s) && strings.ContainsFunc(s, isCyrillic) {
		return Code{}, causeOfCyrillic(s)
	}
	if box := withoutSpaces(s); box != "" {
		return Code{box, Box}, nil
	}
	if code, err := parseLabel(s); code.CIS != "" || err != nil {
		return code, err
	}
	id, rest := p.cutIdentity(s)
	code := Code{CIS: id}
	if inAlphabet(id) {
		code.Shape = shapeOf(id)
	}
	wasCut := id != s
	hasNoSerial := len(id) == headLen && hasHead(id)
	switch {
	case rest != "" && holdsCode(rest):
		return Code{}, errTwoCodes
	case wasCut && (code.Shape == Unrecognized || hasNoSerial || !standsAlone(id)):
		return Code{}, causeOfOddIdentity(id)
	case code.Shape == Unrecognized:
		if err := validateUnrecognized(id); err != nil {
			return Code{}, err
		}
	}
	return code, nil
}

// standsAlone reports whether parsing an identity again would leave it unchanged.
func standsAlone(id string) bool {
	again, _ := Parser{}.cutIdentity(id)
	return again == id
}

// trim removes what scanners and editors put around a code.
func trim(s string) string {
	for {
		s = strings.TrimFunc(s, isPadding)
		switch n := gsLen(s); {
		case n > 0: // Some scanners send FNC1, the bar code's start symbol, as a GS.
			s = s[n:]
		case hasScannerPrefix(s):
			s = s[scannerPrefixLen:]
		default:
			return s
		}
	}
}

const scannerPrefixLen = len("]d2")

// hasScannerPrefix reports whether s starts with a scanner's name for the type of bar code, such as ]d2.
func hasScannerPrefix(s string) bool {
	return len(s) >= scannerPrefixLen && s[0] == ']' && unicode.IsLetter(rune(s[1])) && allDigits(s[2:3])
}

func isPadding(r rune) bool {
	return unicode.IsSpace(r) || r == '\x1d' || r == '\ufeff' || r == '\u200b'
}

// isCyrillic reports whether r is a Cyrillic letter, or U+FFFD, which is a windows-1251 letter read as UTF-8.
func isCyrillic(r rune) bool {
	return r > unicode.MaxASCII && (r == unicode.ReplacementChar || unicode.Is(unicode.Cyrillic, r))
}

// cutIdentity splits s into the identity, without brackets around its AIs, and the rest.
// Text of no known structure comes back whole.
func (p Parser) cutIdentity(s string) (id, rest string) {
	end := indexGS(s)
	if isTobaccoPackWithMore(s[:end]) && !isItem(s[:end]) {
		return s[:tobaccoPackLen], s[tobaccoPackLen:]
	}
	if head, serial, ok := cutHead(s); ok && !isSSCC(s) {
		n := indexGS(serial)
		if len(head) == headLen {
			n = p.serialLength(serial, s[0] == '(')
		}
		if strings.HasPrefix(s, head) && len(head)+len(serial) == len(s) {
			return s[:len(head)+n], serial[n:]
		}
		return head + serial[:n], serial[n:]
	}
	id = s[:end]
	if box, ok := strings.CutPrefix(id, "(00)"); ok && len(box) == ssccLen {
		id = "00" + box
	}
	if !shapeOf(id).Known() {
		return s, ""
	}
	return id, s[end:]
}

// cutHead splits a code after its AI 21, and returns the first part with no brackets and no GS.
// That part is an item's head, or a box's GTIN and date.
func cutHead(s string) (head, rest string, ok bool) {
	if hasHead(s) {
		return s[:headLen], s[headLen:], true
	}
	s, ok = cutAI(s, "01")
	if !ok || !startsWithDigits(s, gtinLen) {
		return "", "", false
	}
	head = "01" + s[:gtinLen]
	s = s[gtinLen:]
	for _, dateAI := range []string{"11", "13"} {
		if date, ok := cutAI(s, dateAI); ok && startsWithDigits(date, dateLen) {
			head += dateAI + date[:dateLen]
			s = date[dateLen:]
			break
		}
	}
	rest, ok = cutAI(s, "21")
	return head + "21", rest, ok
}
