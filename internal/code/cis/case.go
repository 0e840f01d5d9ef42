package cis

import (
	"strings"
	"unicode"

	"sverka/internal/message"
)

// ErrCapsLock rejects a scan that is an expected code in another letter case.
var ErrCapsLock = message.New("caps_lock",
	"the letters are in the wrong case: turn Caps Lock off, see that the scanner keeps the case, and scan again")

// SwapCase returns a code as a scanner types it while Caps Lock is on.
func SwapCase(cis string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, cis)
}

// IsInWrongCase reports whether a scan is the code with its letter case swapped, or all in one case.
// Serials are case-sensitive, so any other difference in case makes another code.
func IsInWrongCase(scan, code string) bool {
	return scan != code && (scan == SwapCase(code) || scan == strings.ToLower(code) || scan == strings.ToUpper(code))
}

// StartsInOtherCase returns texts such that any code of which the scan IsInWrongCase starts with one of them.
func StartsInOtherCase(scan string) []string {
	lower, upper := strings.ToLower(scan), strings.ToUpper(scan)
	switch {
	case lower == upper:
		return nil
	case scan != lower && scan != upper:
		return []string{SwapCase(scan)}
	}
	// The case of each letter is lost. The ways to write the first two narrow the search enough.
	starts := []string{""}
	for i := 0; i < len(scan) && len(starts) < 4; i++ {
		var longer []string
		for _, start := range starts {
			longer = append(longer, start+lower[i:i+1])
			if lower[i] != upper[i] {
				longer = append(longer, start+upper[i:i+1])
			}
		}
		starts = longer
	}
	return starts
}
