package cis

import "strings"

// ParseBox is Parse for text that is known to name a box. A maker may give its boxes any code, and
// that has no tail. So the text is neither cut nor refused for its looks. Only brackets are removed.
func (p Parser) ParseBox(text string) (Code, error) {
	text = trim(text)
	code, err := p.Parse(text)
	hasBrackets := code.Shape.Known() && strings.HasPrefix(text, "(")
	if code.CIS == text || hasBrackets || !mayBeBox(text) {
		return code, err
	}
	return Code{CIS: text}, nil
}

// ParsePackage is Parse for text that names a pack or a box. What fits no template is a maker's own
// code of a box, unless it shows a part of an item's code or of a tail.
func (p Parser) ParsePackage(text string) (Code, error) {
	code, err := p.Parse(text)
	text = trim(text)
	if err != nil && mayBeBox(text) && !holdsCode(text) && !hasHead("0"+text) && !bareTail.MatchString(text) {
		return Code{CIS: text}, nil
	}
	return code, err
}

func mayBeBox(text string) bool {
	return len(text) >= minUnrecognizedLen && len(text) <= maxUnrecognizedLen && inAlphabet(text)
}

// AsTobaccoPack returns the identity that is left if the text is a tobacco pack with its price, or "" if it cannot be.
// Such text may just as well be a maker's own code of a box.
func AsTobaccoPack(text string) string {
	if len(text) != pricedTobaccoPackLen || isItem(text) || !isSurelyTobaccoPack(text) {
		return ""
	}
	return text[:tobaccoPackLen]
}

// AsTyped returns the code, given the text that it was read from. Text that may be a tobacco pack with
// its price, or a box, is left whole: only the registry can tell.
func (c Code) AsTyped(text string) string {
	if text = strings.TrimSpace(text); c.CIS != "" && AsTobaccoPack(text) != "" {
		return strings.Clone(text)
	}
	return c.CIS
}

// WithoutTariff returns the two forms of an early shoe code as one: without the tariff code that documents give after the serial.
func WithoutTariff(cis string) string {
	const end = headLen + usualSerial
	if len(cis) <= end || !hasHead(cis) {
		return cis
	}
	for _, tariff := range []field{shortTariffCode, tariffCode} {
		if rest, ok := (tail{tariff}).cut(cis[end:]); ok && rest == "" {
			return cis[:end]
		}
	}
	return cis
}

// IsWrittenPlainly reports whether text is the code's identity as a signed document must give it:
// with no brackets, no tail and no encoding. The price of tobacco may follow.
func (c Code) IsWrittenPlainly(text string) bool {
	after, ok := strings.CutPrefix(text, c.CIS)
	if !ok {
		return false
	}
	isBlocksPrice := len(after) == len(price.ai)+price.size && strings.HasPrefix(after, price.ai)
	return after == "" || isBlocksPrice || AsTobaccoPack(text) != ""
}
