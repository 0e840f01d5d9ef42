package simulator

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// HiddenCode is an item whose owner has not agreed to show it: a look-up that holds it gets HTTP 422.
// No other code does that, because a client needs many requests to find such a code in its batch.
const HiddenCode = "0104609990000012" + "21HiddenByOwner"

// alphabet is the 82 characters of a serial. The 52 letters come first.
const alphabet = `ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789!"%&'()*+,-./_:;=<>?`

// A form is a way to write an item's identity.
type form int

const (
	usualForm   form = iota // 01, the GTIN, 21 and a serial
	tobaccoForm             // the GTIN and a serial
	furForm                 // RU-123456-ABC0000001
)

const (
	company       = "4609990" // the GS1 prefix of every made-up code
	furPrefix     = "RU-460999-"
	customsPrefix = "007700000004250110" // the importer's tax number and a date

	// A serial starts with the item's number, scrambled by an odd factor so that it can be recovered.
	numberLength = 6
	numberMask   = 1<<37 - 1 // fits in six characters of a serial, and in a fur mark
	scramble     = 0x278dde6e5f
	unscramble   = 0x2ba056d9f // scramble × unscramble = 1 modulo 2³⁷

	// The first digit of an SSCC.
	boxDigit    = '1'
	palletDigit = '2'

	// Consignments take turns in how their boxes are labelled.
	boxLabelTurns = 7
	prefixedTurn  = 3 // an SSCC after 00
	datedTurn     = 5 // 01, a GTIN, 13, a date, 21 and a serial

	// A few makers have codes of their own for boxes. These turns come once in ownLabelTurns.
	ownLabelTurns = 10 * boxLabelTurns
	makersTurn    = 48 // a GTIN, makersMark and 8 digits, which looks like a tobacco pack with its price
	countedTurn   = 62 // 02, a GTIN, 37, a count, 21 and a serial, which starts like a quantity
	makersMark    = "BOX"
)

// letterValues holds each character's place in the alphabet, counted from 1.
var letterValues = func() (values [256]byte) {
	for i, letter := range alphabet {
		values[letter] = byte(i + 1)
	}
	return values
}()

// Code returns the n-th made-up item. Codes are distinct for n from 0 to 10 billion.
func Code(n int) string { return consignmentOf(n, 0).itemCode(n) }

// Box returns the n-th of the made-up boxes of dairy goods that have a code of 18 digits.
// Box(0) was packed with the items from Code(0) to Code(19).
func Box(n int) string {
	c := newConsignment(n/palletBoxes*len(kinds())*boxLabelTurns, 0)
	return c.boxCode(c.firstItem() + n%palletBoxes*boxSize)
}

func (c consignment) itemCode(n int) string {
	return string(c.appendItemCode(make([]byte, 0, maxIdentityLength), n))
}

func (c consignment) appendItemCode(code []byte, n int) []byte {
	switch c.form {
	case tobaccoForm:
		return appendSerial(append(code, c.lotOf(n).gtin...), n, c.serialLength)
	case furForm:
		number := scrambled(n)
		letters := number / 1e7
		code = append(code, furPrefix...)
		code = append(code, alphabet[letters/26/26], alphabet[letters/26%26], alphabet[letters%26])
		return appendDigits(code, int(number%1e7), 7)
	default:
		return appendSerial(appendHead(code, c.lotOf(n).gtin), n, c.serialLength)
	}
}

// packCode returns the code of the pack that holds item n.
func (c consignment) packCode(n int) string {
	n -= n % c.packSize
	head := appendHead(make([]byte, 0, maxIdentityLength), c.lotOf(n).packGTIN)
	return string(appendSerial(head, n, c.serialLength))
}

// boxCode returns the code of the box that holds item n.
func (c consignment) boxCode(n int) string {
	box := n / boxSize
	l := c.lotOf(box * boxSize)
	switch {
	case c.number%ownLabelTurns == makersTurn && box < 1e8:
		return string(appendDigits([]byte(l.boxGTIN+makersMark), box, 8))
	case c.number%ownLabelTurns == countedTurn:
		return string(appendDigits(fmt.Appendf(nil, "02%s37%d21K", l.gtin, boxSize), box, 9))
	case c.number%boxLabelTurns == prefixedTurn:
		return "00" + sscc(boxDigit, box)
	case c.number%boxLabelTurns == datedTurn:
		year, month, day := time.UnixMilli(l.started()).UTC().Date()
		code := make([]byte, 0, datedBoxLength)
		code = append(code, "01"...)
		code = append(code, l.boxGTIN...)
		code = append(code, "13"...)
		code = appendDigits(code, year%100*1e4+int(month)*100+day, 6)
		return string(appendDigits(append(code, "21K"...), box, 9))
	default:
		return sscc(boxDigit, box)
	}
}

const (
	datedBoxLength   = 36
	countedBoxLength = 32
)

// isMakersBox reports whether the text is a maker's own code of a box, or the start of one.
func isMakersBox(text string) bool {
	return len(text) > gtinLength && strings.HasPrefix(text, "2"+company) && strings.HasPrefix(text[gtinLength:], makersMark)
}

func (c consignment) palletCode() string {
	if c.hasCustomsPallet() {
		return fmt.Sprintf("%sA%06s", customsPrefix, strconv.FormatInt(int64(c.number), 36))
	}
	return sscc(palletDigit, c.number)
}

func appendHead(code []byte, gtin string) []byte {
	code = append(code, "01"...)
	code = append(code, gtin...)
	return append(code, "21"...)
}

func scrambled(n int) uint64 { return uint64(n+1) * scramble & numberMask }

func appendSerial(code []byte, n, length int) []byte {
	const base, letters = uint64(len(alphabet)), 52
	digits := scrambled(n)
	for i := range length {
		if i == 6 || i == 13 {
			digits = seedOf(byte(i), n)
		}
		// A shorter serial would end here, so nothing may look like the start of a tail.
		if i == 6 || i == 7 || i == 8 || i == 13 {
			code = append(code, alphabet[digits%letters])
		} else {
			code = append(code, alphabet[digits%base])
		}
		digits /= base
	}
	return code
}

// spellPrice returns a price as the four characters that follow the identity of a tobacco pack.
func spellPrice(kopecks int) string {
	const base = len(alphabet)
	return string([]byte{
		alphabet[kopecks/base/base/base],
		alphabet[kopecks/base/base%base],
		alphabet[kopecks/base%base],
		alphabet[kopecks%base],
	})
}

func sscc(firstDigit byte, n int) string {
	digits := make([]byte, 0, ssccLength)
	digits = append(digits, firstDigit)
	digits = append(digits, company...)
	return withCheckDigit(appendDigits(digits, n, 9))
}

// appendDigits appends the last digits of n, with zeros in front if it is short.
func appendDigits(text []byte, n, count int) []byte {
	start := len(text)
	text = append(text, "000000000"[:count]...)
	for i := len(text) - 1; i >= start; i-- {
		text[i] += byte(n % 10)
		n /= 10
	}
	return text
}

func withCheckDigit(digits []byte) string { return string(append(digits, checkDigit(digits))) }

func checkDigit[T string | []byte](digits T) byte {
	sum := 0
	for i := range len(digits) {
		weight := 1 + (len(digits)-i)%2*2 // 3 for the last digit, then 1 and 3 in turn
		sum += weight * int(digits[i]-'0')
	}
	return byte('0' + (10-sum%10)%10)
}

// itemNumber returns the number that the serial or the fur mark of a made-up item or pack holds.
// For any other well-formed identity it returns a number that means nothing.
func itemNumber(code string, f form) int {
	var number uint64
	if f == furForm {
		digits, _ := strconv.ParseUint(code[len(code)-7:], 10, 64)
		for _, letter := range []byte(code[len(furPrefix):][:3]) {
			number = number*26 + uint64(letter-'A')
		}
		number = number*1e7 + digits
	} else {
		serial := code[gtinLength:]
		if f == usualForm {
			serial = code[headLength:]
		}
		for i := numberLength - 1; i >= 0; i-- {
			number = number*uint64(len(alphabet)) + uint64(letterValues[serial[i]]-1)
		}
	}
	return int((number*unscramble - 1) & numberMask)
}

// containerNumber returns the number in the code of a made-up box or pallet. Other text may give a number too.
func containerNumber(code string) (n int, ok bool) {
	digits := ""
	base := 10
	serial, isCustoms := strings.CutPrefix(code, customsPrefix+"A")
	switch {
	case isCustoms:
		digits = serial
		base = 36
	case isMakersBox(code):
		digits = code[gtinLength+len(makersMark):]
	case len(code) == datedBoxLength, len(code) == countedBoxLength:
		digits = code[len(code)-9:]
	case len(code) >= ssccLength:
		digits = code[len(code)-10 : len(code)-1]
	}
	number, err := strconv.ParseUint(digits, base, 32)
	return int(number), err == nil
}
