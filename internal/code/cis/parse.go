package cis

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
)

var (
	errEmpty     = errors.New("empty")
	errCyrillic  = errors.New("Cyrillic letters: the scanner typed on a Russian layout") //nolint:staticcheck // a proper adjective
	errRounded   = errors.New("Excel turned the code into a number and lost digits")     //nolint:staticcheck // a proper noun
	errBarCode   = errors.New("too short: a product bar code has no serial")
	errShort     = errors.New("too short for a marking code")
	errLong      = errors.New("too long for a marking code")
	errCharacter = errors.New("a space or another character that no code has")
	errTemplate  = errors.New("cannot tell where the serial ends: the code fits no known template")
	errWrapped   = errors.New("quotes or other characters before the code")
	errTail      = errors.New("a crypto tail without a whole code before it")
	errTwoCodes  = errors.New("two codes run together")
)

// These patterns find the cause for rejecting text that has no known shape.
var (
	rounded  = regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+?\d{1,3}$`)
	barCode  = regexp.MustCompile(`^(\d{8}|\d{12,14}|(01|\(01\))\d{14})$`)
	wrapped  = regexp.MustCompile(`^[[:punct:]]+(\d{14}|RU-\d{6}-)|.01\)?\d{14}(?i:<GS>|_x001D_)?\(?21.{6}`)
	bareTail = regexp.MustCompile(`^(91.{4})?92(.{43}|.{87})=$|(?i:<GS>|_x001D_)9[123].{4}|\(9[23]\).{4}`)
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
	CIS string
	// KnownShape is true for an item's identity, an SSCC, a fur tag and a tobacco pack. It is false
	// for other text, which is accepted only because the registry allows almost anything as a transport code.
	KnownShape bool
}

// Parse returns the identity in text. The result may be a substring of text. An error
// gives the cause in plain words and never contains the input.
//
// Parsing an identity again returns it unchanged, except that a SerialLength
// of 7 shortens those for which [MayBeBeer] is true.
func (p Parser) Parse(text string) (Code, error) {
	if p.isClean(text) {
		return Code{CIS: text, KnownShape: true}, nil
	}
	s := trim(text)
	if !inAlphabet(s) && strings.ContainsFunc(s, isCyrillic) {
		return Code{}, errCyrillic
	}
	id, err := p.identity(s)
	if err != nil {
		return Code{}, err
	}
	if inAlphabet(id) && knownShape(id) {
		return Code{CIS: id, KnownShape: true}, nil
	}
	if err := validateTransport(id); err != nil {
		return Code{}, err
	}
	return Code{CIS: id}, nil
}

// isClean is the fast path for the usual input: an item's identity with nothing
// in it that could be an escaped GS or a beer code's tail.
func (p Parser) isClean(s string) bool {
	return isItem(s) && inAlphabet(s) && !strings.ContainsAny(s, "<_") &&
		(p.SerialLength != beerSerial || !MayBeBeer(s))
}

// trim removes what scanners and editors put around a code.
func trim(s string) string {
	for {
		s = strings.TrimFunc(s, isPadding)
		switch n := gsLen(s); {
		case n > 0:
			s = s[n:]
		case strings.HasPrefix(s, "è"): // FNC1, the bar code's start symbol, which some scanners send as this letter
			s = s[len("è"):]
		case strings.HasPrefix(s, "]d2"), strings.HasPrefix(s, "]C1"), strings.HasPrefix(s, "]Q3"): // a scanner's prefix for the type of bar code
			s = s[len("]d2"):]
		default:
			return s
		}
	}
}

func isPadding(r rune) bool {
	return unicode.IsSpace(r) || r == '\x1d' || r == '\ufeff' || r == '\u200b'
}

// isCyrillic counts U+FFFD too: a windows-1251 letter read as UTF-8.
func isCyrillic(r rune) bool {
	return r > unicode.MaxASCII && (r == unicode.ReplacementChar || unicode.Is(unicode.Cyrillic, r))
}

// identity returns s without its tail and the brackets around its AIs. Text of
// no known structure comes back as it is.
func (p Parser) identity(s string) (string, error) {
	if isFullTobaccoPack(s) {
		return s[:tobaccoPackLen], nil
	}
	if box, ok := strings.CutPrefix(s, "(00)"); ok && len(box) == ssccLen && isSSCC(box) {
		return "00" + box, nil
	}
	gtin, rest, ok := cutHead(s)
	if !ok {
		return s, nil
	}
	n := p.serialEnd(rest, s[0] == '(')
	serial, tail := rest[:n], rest[n:]
	id := s[:len(s)-len(tail)]
	if !hasHead(s) {
		id = "01" + gtin + "21" + serial
	}
	switch {
	case len(id) == len(s):
		return id, nil
	case n < minSerial:
		return "", errShort
	case containsHead(tail):
		return "", errTwoCodes
	case isFullTobaccoPack(id), Parser{}.serialEnd(serial, false) != n:
		return "", errTemplate // on its own, the identity would read as another code
	}
	return id, nil
}

// cutHead splits an item's code into its GTIN and all that follows its head: 01, the GTIN and 21.
func cutHead(s string) (gtin, rest string, ok bool) {
	if s, ok = cutAI(s, "01"); !ok || !startsWithDigits(s, gtinLen) {
		return "", "", false
	}
	rest, ok = cutAI(s[gtinLen:], "21")
	return s[:gtinLen], rest, ok
}

func containsHead(s string) bool {
	for i := range len(s) - headLen {
		if s[i] == '0' || s[i] == '(' {
			if _, _, ok := cutHead(s[i:]); ok {
				return true
			}
		}
	}
	return false
}

// validateTransport returns nil if text of an unknown shape may be a transport code, or else the cause for rejecting it.
func validateTransport(s string) error {
	switch {
	case s == "":
		return errEmpty
	case rounded.MatchString(s):
		return errRounded
	case barCode.MatchString(s):
		return errBarCode
	case len(s) < minTransportLen:
		return errShort
	case !inAlphabet(s):
		return errCharacter
	case hasHead(s) && mayContainTail(s[headLen:]):
		return errTemplate
	case len(s) > maxTransportLen:
		return errLong
	case wrapped.MatchString(s):
		return errWrapped
	case bareTail.MatchString(s):
		return errTail
	}
	return nil
}

func mayContainTail(serial string) bool {
	for _, t := range templates {
		if _, ok := t.match(serial); ok {
			return true
		}
	}
	return len(serial) > maxSerial
}
