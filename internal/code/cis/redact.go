package cis

import (
	"regexp"
	"strings"
	"unicode"
)

const (
	maxShown         = headLen + maxSerial
	minSerialAndTail = 12
)

var (
	// number is a run of digits as long as a GTIN, even a mistyped one.
	number = regexp.MustCompile(`\d{12,}`)
	// startOfCode matches the text before a number if that number is in the middle of a code, not at its start.
	startOfCode = regexp.MustCompile(`[!-~]{9}[[:alnum:]]$`)
	// tailAI is how each secret part of a tail starts.
	tailAI = regexp.MustCompile(`9[123]`)
	// base64Text may be a signature, or a whole code in that encoding.
	base64Text = regexp.MustCompile(`^[A-Za-z0-9+/]{30,}=*$`)
)

// Redact returns what may be shown or kept of rejected text: at most 38 characters, and none after
// a GS or after a place where a tail could begin. The result is valid UTF-8 and safe to print.
func Redact(text string) string {
	// A cut can make the rest look like another kind of text, so it is cut until nothing changes.
	text = printableStart(text)
	for {
		cut := withoutSecret(text)
		if cut == text {
			return text
		}
		text = cut
	}
}

func printableStart(text string) string {
	var shown []rune
	for i, r := range text {
		if len(shown) == maxShown || gsLen(text[i:]) > 0 {
			break
		}
		switch {
		case unicode.IsSpace(r):
			r = ' '
		case !unicode.IsPrint(r):
			r = unicode.ReplacementChar
		}
		shown = append(shown, r)
	}
	return string(shown)
}

func withoutSecret(text string) string {
	switch {
	case base64Text.MatchString(text) && !number.MatchString(text):
		return ""
	case rounded.MatchString(text), len(text) < minSerialAndTail && beforeTailAI(trim(text)) != "":
		return text
	}
	return beforeTail(text)
}

// beforeTail cuts text at the first place where a tail could begin. In a damaged code a tail
// can begin anywhere, except inside the GTIN or the SSCC.
func beforeTail(text string) string {
	found := number.FindStringIndex(text)
	if found == nil || startOfCode.MatchString(text[:found[0]]) {
		return beforeTailAI(text)
	}
	before, code := text[:found[0]], text[found[0]:]
	if cut := beforeTailAI(before); cut != before {
		return cut
	}
	digits := found[1] - found[0]
	safe := min(digits, headLen)
	if strings.HasPrefix(code, "00") {
		safe = min(digits, len("00")+ssccLen)
	}
	if !hasHead(code) && !hasHead("0"+code) && !strings.HasSuffix(before, "(01)") {
		// It may be a tobacco pack, whose check code has no AI before it.
		characters := []rune(code)
		code = string(characters[:min(len(characters), tobaccoPackLen)])
	}
	return before + code[:safe] + beforeTailAI(code[safe:])
}

func beforeTailAI(text string) string {
	if found := tailAI.FindStringIndex(text); found != nil {
		return text[:found[0]]
	}
	return text
}

// wordWithNumber matches a word that may be a code.
var wordWithNumber = regexp.MustCompile(`[^\s"]*\d{12}\S*`)

// RedactWords redacts each word of a message that may be a code. It is for messages that another library wrote.
func RedactWords(message string) string {
	return wordWithNumber.ReplaceAllStringFunc(message, Redact)
}
