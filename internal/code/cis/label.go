package cis

import (
	"regexp"
	"strings"
)

// fixedField is a date, a time, a weight or a volume. Its length is fixed, so no GS has to follow it.
const fixedField = `1[1357]\d{6}|7003\d{10}|3[1-6]\d{8}`

var (
	bracketedAI = regexp.MustCompile(` ?\((\d{2,4})\) ?`)
	// boxLabel is a GTIN, then fields such as a weight, a lot, a count or a date, and then a serial.
	boxLabel = regexp.MustCompile(`^01\d{14}(\x1d?(` + fixedField + `|(10|240)[^\x1d]{1,20}|3[07]\d{1,8}))+\x1d?21[^\x1d]{1,20}$`)
	// medicineLabel has the date of expiry, and perhaps the lot, before a serial of 13 characters.
	medicineLabel = regexp.MustCompile(`^01\d{14}(10.{1,20})?17\d{6}(10.{1,20})?(240\d{4})?21[[:alnum:]]{13}(9[13].*)?$`)
	// medicineNumber is an SGTIN: a GTIN and a serial of 13 characters, with no AIs.
	medicineNumber = regexp.MustCompile(`^\d{14}[[:alnum:]]{13}$`)
	// spacedBox is an SSCC as it is printed under its bar code.
	spacedBox = regexp.MustCompile(`^(\(00\))?[\d\p{Zs}]+$`)
)

// parseLabel reads a code that has other fields between its GTIN and its serial. A box keeps them all, in
// their order, without brackets and without GS. For any other text it returns neither a code nor an error.
func parseLabel(s string) (Code, error) {
	if _, ok := cutAI(s, "01"); !ok {
		return Code{}, nil
	}
	if _, _, isUsual := cutHead(s); isUsual {
		return Code{}, nil
	}
	fields := withPlainGS(s)
	id := strings.ReplaceAll(fields, "\x1d", "")
	switch {
	case medicineLabel.MatchString(id):
		return Code{}, errMedicineLabel
	case boxLabel.MatchString(fields) && isLabelledBox(id):
		return Code{id, Box}, nil
	}
	return Code{}, nil
}

// withPlainGS turns each spelling of the GS, and the brackets around each AI, into one GS.
func withPlainGS(s string) string {
	if strings.HasPrefix(s, "(") {
		s = bracketedAI.ReplaceAllString(s, "\x1d$1")
	}
	var plain strings.Builder
	for s != "" {
		if n := gsLen(s); n > 0 {
			plain.WriteByte('\x1d')
			s = s[n:]
			continue
		}
		plain.WriteByte(s[0])
		s = s[1:]
	}
	return strings.Trim(plain.String(), "\x1d")
}

// isLabelledBox recognises the identity of a box that has other fields before its serial. Text that may end in a tail is none.
func isLabelledBox(s string) bool {
	if hasHead(s) || len(s) > maxUnrecognizedLen || !strings.HasPrefix(s, "01") || !boxLabel.MatchString(s) {
		return false
	}
	mayHaveTail := bareTail.MatchString(s) || unclearEnd.MatchString(s)
	return hasCheckDigit(s[2:2+gtinLen]) && inAlphabet(s) && !mayHaveTail && !medicineLabel.MatchString(s)
}

// isMedicineNumber recognises an SGTIN. A tobacco pack that is cut short can be as long, and its price starts with A.
func isMedicineNumber(s string) bool {
	return medicineNumber.MatchString(s) && hasCheckDigit(s[:gtinLen]) && s[tobaccoPackLen] != 'A'
}

// withoutSpaces returns the SSCC that was typed with spaces, or "" for other text. The check digit must be right, since
// two other numbers may have 18 digits together. Zeros at the end are the sign of a number that Excel rounded.
func withoutSpaces(s string) string {
	if len(s) > maxUnrecognizedLen || inAlphabet(s) || !spacedBox.MatchString(s) {
		return ""
	}
	box := strings.Join(strings.Fields(strings.Replace(s, "(00)", "00", 1)), "")
	if !isSoundSSCC(box) || len(box) == ssccLen && strings.HasSuffix(box, "000") {
		return ""
	}
	return box
}

func isSoundSSCC(s string) bool { return isSSCC(s) && hasCheckDigit(SSCC(s)) }
