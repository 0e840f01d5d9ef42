package simulator

import (
	"fmt"
	"strconv"
	"strings"
)

// alphabet is the 82 characters of a serial.
const alphabet = `ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789!"%&'()*+,-./_:;=<>?`

const (
	company = "4609990" // the GS1 prefix of every made-up code

	serialStart = 18 // after 01, the GTIN and 21
	codeLength  = 31

	// A serial starts with the code's number, scrambled by an odd factor so
	// that it can be recovered.
	numberLength = 6
	numberMask   = 1<<38 - 1 // just under 82⁶
	scramble     = 0x278dde6e5f
	unscramble   = 0x2ba056d9f // scramble × unscramble = 1 modulo 2³⁸

	// The first digit of an SSCC.
	boxDigit    = '1'
	palletDigit = '2'
)

var letterValues = func() (values [256]byte) {
	for i, letter := range alphabet {
		values[letter] = byte(i)
	}
	return values
}()

var gtins = func() (all [300]string) {
	for i := range all {
		all[i] = withCheckDigit(fmt.Appendf(nil, "0%s%05d", company, i+1))
	}
	return all
}()

// Code returns the n-th made-up code. Codes are distinct for n from 0 to 60 billion.
func Code(n int) string {
	code := spell(n)
	return string(code[:])
}

func spell(n int) (code [codeLength]byte) {
	const base = uint64(len(alphabet))
	copy(code[:], "01")
	copy(code[2:], gtins[mix(uint64(n/codesPerBox))%uint64(len(gtins))])
	copy(code[16:], "21")
	digits := uint64(n+1) * scramble & numberMask
	for i := serialStart; i < codeLength; i++ {
		if i == serialStart+numberLength {
			digits = mix(uint64(n))
		}
		code[i] = alphabet[digits%base]
		digits /= base
	}
	if string(code[25:27]) == "93" { // would read as a beer code that lost its GS
		code[26] = '4'
	}
	return code
}

// codeNumber is the inverse of Code.
func codeNumber(code string) (n int, ok bool) {
	if len(code) != codeLength {
		return 0, false
	}
	var digits uint64
	for i := serialStart + numberLength - 1; i >= serialStart; i-- {
		digits = digits*uint64(len(alphabet)) + uint64(letterValues[code[i]])
	}
	n = int(digits*unscramble&numberMask) - 1
	spelled := spell(n)
	return n, n >= 0 && string(spelled[:]) == code
}

// Box returns the n-th made-up SSCC, of 18 digits. While it is packed, it holds
// every third code from Code(60n) to Code(60n+57).
func Box(n int) string { return sscc(boxDigit, n) }

func sscc(kind byte, n int) string {
	digits := append(make([]byte, 0, 18), kind)
	digits = append(digits, company+"000000000"...)
	for i := len(digits) - 1; i > len(company); i, n = i-1, n/10 {
		digits[i] += byte(n % 10)
	}
	return withCheckDigit(digits)
}

// ssccNumber is the inverse of sscc.
func ssccNumber(kind byte, code string) (n int, ok bool) {
	if len(code) != 18 || code[0] != kind {
		return 0, false
	}
	n, err := strconv.Atoi(code[1+len(company) : 17])
	return n, err == nil && sscc(kind, n) == code
}

func withCheckDigit(digits []byte) string {
	sum := 0
	for i, digit := range digits {
		sum += int(digit-'0') * (1 + (len(digits)-i)%2*2)
	}
	return string(append(digits, byte('0'+(10-sum%10)%10)))
}

// gtinOf returns "" for a code that does not start as an identity.
func gtinOf(code string) string {
	if len(code) > serialStart && code[:2] == "01" && code[16:18] == "21" {
		return code[2:16]
	}
	return ""
}

// isRaw reports whether code still has its brackets or its crypto tail.
func isRaw(code string) bool {
	switch {
	case strings.IndexByte(code, '\x1d') >= 0, strings.HasPrefix(code, "(01)"):
		return true
	case gtinOf(code) == "": // a tobacco pack with its price and check
		return len(code) == 29 && strings.Trim(code[:14], "0123456789") == ""
	case len(code) == 30, len(code) == 37:
		return strings.HasPrefix(code[len(code)-6:], "93")
	case len(code) == 35: // a tobacco block with its price
		return strings.HasPrefix(code[25:], "8005")
	default:
		return len(code) > 38
	}
}

// mix is the finalizer of SplitMix64: a number that looks random, for any number.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
