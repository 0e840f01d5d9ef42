package cis

import (
	"regexp"
	"strings"
)

// gsStarts are the characters that can both be part of a serial and start a spelling of the GS.
const gsStarts = "<_%"

var (
	// gsSpellings are the ways in which programs write the group separator (GS), in any letter case.
	gsSpellings = []string{
		"\x1d", "\x1c", "↔", "␝", "è", `\u001d`, `\x1d`, `\x_gs`,
		"&#x1d;", "&#x001d;", "&#29;", "{fnc1}", "{gs}", "[fnc1]", "[gs]",
		// A serial can hold these, so they count only where a template ends one.
		"<gs>", "<fnc1>", "<0x1d>", "_x001d_", "%1d",
	}
	// otherGS is any other spelling. It counts only if it starts with a character that no serial
	// can hold, and a tail follows it. A space may just as well be a slip in the middle of a serial.
	otherGS = regexp.MustCompile(`^(\s+|\S{1,12}?)(9[13]\S{4}|8005\d{6}|240\d{4})`)
)

// gsLen returns the length of the GS that s starts with, in any listed spelling, or 0.
func gsLen(s string) int {
	if s == "" || '0' <= s[0] && s[0] <= '9' {
		return 0
	}
	for _, gs := range gsSpellings {
		if len(s) >= len(gs) && s[0] == gs[0] && strings.EqualFold(s[:len(gs)], gs) {
			return len(gs)
		}
	}
	return 0
}

// indexGS returns the index of the first GS in a spelling that no serial can hold. It
// returns len(s) if there is none, or if another wrong character comes first.
func indexGS(s string) int {
	for i := range len(s) {
		isEscape := s[i] == '&' && strings.HasPrefix(s[i:], "&#")
		if alphabet[s[i]] && !isEscape {
			continue
		}
		if gsLen(s[i:]) > 0 || !isEscape && isListedSerial(s[:i]) && otherGS.MatchString(s[i:]) {
			return i
		}
		break
	}
	return len(s)
}
