package cis

import "strings"

const (
	gtinLen = 14
	headLen = 18 // the head is the part before the serial: 01, the GTIN and 21

	tobaccoPackLen     = 21 // a tobacco pack's identity: the GTIN and a serial, with no AIs
	fullTobaccoPackLen = 29 // with the price and the check code

	ssccLen = 18 // an SSCC without its AI

	minTransportLen = 18
	maxTransportLen = 74
)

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

func startsWithDigits(s string, n int) bool {
	if len(s) < n {
		return false
	}
	for i := range n {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return true
}

func knownShape(s string) bool {
	return isItem(s) || isSSCC(s) || isFurTag(s) || len(s) == tobaccoPackLen && startsAsTobaccoPack(s)
}

func hasHead(s string) bool {
	return strings.HasPrefix(s, "01") && startsWithDigits(s, headLen) && s[headLen-2:headLen] == "21"
}

func isItem(s string) bool {
	return isSerialLength(len(s)-headLen) && hasHead(s)
}

func isSSCC(s string) bool {
	if len(s) == len("00")+ssccLen {
		s = strings.TrimPrefix(s, "00")
	}
	return len(s) == ssccLen && startsWithDigits(s, ssccLen)
}

// isFurTag recognises the tag of a fur product, such as RU-123456-ABC0000001.
func isFurTag(s string) bool {
	return len(s) == 20 && strings.HasPrefix(s, "RU-") && startsWithDigits(s[3:], 6) && s[9] == '-' &&
		strings.Trim(s[10:], "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// startsAsTobaccoPack reports whether s starts with a bare GTIN. Such a GTIN can begin
// with 01 and so look like an item's head, and an item cut short can look like a
// pack. So s is an item only if the GTIN's check digit is valid for an item and wrong for a pack.
func startsAsTobaccoPack(s string) bool {
	if hasHead(s) {
		return validGTIN(s[:gtinLen]) || !validGTIN(s[2:2+gtinLen])
	}
	return startsWithDigits(s, gtinLen)
}

func isFullTobaccoPack(s string) bool {
	return len(s) == fullTobaccoPackLen && startsAsTobaccoPack(s) && inAlphabet(s)
}

func validGTIN(digits string) bool {
	sum := 0
	for i := 0; i < gtinLen; i += 2 {
		sum += 3*int(digits[i]-'0') + int(digits[i+1]-'0')
	}
	return sum%10 == 0
}
