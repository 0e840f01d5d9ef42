package cis

import (
	"regexp"
	"strings"
)

// moreFields is what may follow a tail and is no second code.
var moreFields = regexp.MustCompile(`^(` + fixedField + `|8005\d{6}|3[07]\d{1,8})*(10.{1,20}|(240|9[1237]).*)?$`)

// holdsCode reports whether another code starts somewhere in a tail, or straight after it.
func holdsCode(s string) bool {
	for i := range len(s) - ssccLen + 1 {
		switch c := s[i]; {
		case c == '0' || c == '(':
			if _, _, ok := cutHead(s[i:]); ok {
				return true
			}
		case !alphabet[c] && c != '\x1d' && startsAsCode(s[i+1:]):
			return true
		}
	}
	endsInSignature := strings.HasSuffix(s, "=")
	if len(s) < minUnrecognizedLen || endsInSignature {
		return false
	}
	end := s[max(0, len(s)-len("00")-ssccLen):]
	return len(end) > ssccLen && isSoundSSCC(end) || goesOnAfterTail(s)
}

// goesOnAfterTail reports whether s has text that may be a code, after its tail or in place of one.
func goesOnAfterTail(s string) bool {
	after := s
	for _, t := range templates {
		for _, tail := range t.tails {
			if rest, ok := tail.cut(s); ok && len(rest) < len(after) {
				after = rest
			}
		}
	}
	whole := s[:len(s)-len(after)]
	next, _, _ := strings.Cut(withPlainGS(trim(after)), "\x1d")
	switch {
	case len(next) < minUnrecognizedLen, !inAlphabet(next), moreFields.MatchString(next):
		return false
	case len(whole) > signature.size && !strings.Contains(whole, "="):
		return startsAsCode(next) // Otherwise it may be the rest of a longer signature.
	}
	return true
}

// endsInSecondCode reports whether text of no known shape is a sound code, and then a sound SSCC.
func endsInSecondCode(s string) bool {
	for _, n := range []int{ssccLen, len("00") + ssccLen} {
		end := len(s) - n
		if end < minUnrecognizedLen || !isSoundSSCC(s[end:]) {
			continue
		}
		id, _ := Parser{}.cutIdentity(s[:end])
		first := Code{id, shapeOf(id)}
		if first.Shape.Known() && first.Doubt() == nil {
			return true
		}
	}
	return false
}
