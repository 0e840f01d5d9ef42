package cis

import (
	"slices"
	"strings"
)

// Split returns the codes in text that has several, with spaces, line breaks, commas or the like between
// them. They are not parsed, and some may be damaged. For any other text it returns nil.
func (p Parser) Split(text string) []string {
	if len(text) <= 2*minUnrecognizedLen {
		return nil
	}
	var (
		pieces []string
		start  int
	)
	for i := range len(text) - 1 {
		if isDelimiter[text[i]] && !isDelimiter[text[i+1]] && startsAsCode(text[i+1:]) {
			pieces = append(pieces, strings.TrimSpace(text[start:i+1]))
			start = i + 1
		}
	}
	if pieces == nil {
		return nil
	}
	pieces = p.trimDelimiters(append(pieces, strings.TrimSpace(text[start:])))
	codes := 0
	for _, piece := range pieces {
		if _, _, isItem := cutHead(trim(piece)); isItem || p.isKnown(piece) {
			codes++
		}
	}
	if codes < 2 {
		return nil
	}
	return slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" })
}

var isDelimiter = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, ',': true, ';': true, '|': true}

// trimDelimiters removes the comma or semicolon after each piece. A serial may end in one too, and
// may then have a listed length both with and without it. In that case the other pieces decide.
func (p Parser) trimDelimiters(pieces []string) []string {
	endsInDelimiter := func(piece string) bool { return piece != "" && isDelimiter[piece[len(piece)-1]] }
	last := pieces[len(pieces)-1]
	allHaveOne := true
	for _, piece := range pieces[:len(pieces)-1] {
		allHaveOne = allHaveOne && endsInDelimiter(piece)
	}
	for i, piece := range pieces {
		if !endsInDelimiter(piece) {
			continue
		}
		without := strings.TrimSpace(piece[:len(piece)-1])
		if !p.isKnown(piece) || p.isKnown(without) && allHaveOne && len(piece) != len(last) {
			pieces[i] = without
		}
	}
	return pieces
}

func (p Parser) isKnown(text string) bool {
	code, _ := p.Parse(text)
	return code.Shape.Known()
}

// startsAsCode reports whether s starts as the known shapes do. It looks only at the first characters.
func startsAsCode(s string) bool {
	const window = 2 * furMarkLen
	s = trim(s[:min(len(s), window)])
	if strings.HasPrefix(s, "(01)") || strings.HasPrefix(s, "(00)") {
		s = s[len("(01)"):]
	}
	return startsWithDigits(s, gtinLen) || startsAsFurMark(s)
}

func startsAsFurMark(s string) bool { return len(s) >= furMarkLen && isFurMark(s[:furMarkLen]) }

// MayHoldCode is a quick test that is true for all text with a code of a known shape in it, unless that is encoded.
func MayHoldCode(text string) bool {
	digits := 0
	for i := range len(text) {
		digits++
		if text[i] < '0' || text[i] > '9' {
			digits = 0
		}
		if digits == gtinLen {
			return true
		}
		// A fur mark has a hyphen after the two letters of its country.
		if text[i] == '-' && i >= 2 && startsAsFurMark(text[i-2:]) {
			return true
		}
	}
	return false
}
