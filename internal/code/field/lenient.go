package field

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-faster/jx"
)

// The decoders in this file accept a value of any type. Answers were stored before their fields were
// tracked, whatever those held, and they must stay readable. Each decoder gives the same result for a
// value that jsonb has respelled, or the hash of a stored answer would differ from that of the reply.

// UnreadableDate stands in a list of dates for a value that is not a string.
const UnreadableDate = "unreadable"

// DateKey is the key of the date in each object of a list of the kind Dates.
const DateKey = "expirationStorageDate"

// decodeDates reads a list of objects with a date each, or of bare dates. It takes a lone value for a list of one.
func decodeDates(d *jx.Decoder) (dates []string, err error) {
	add := func(d *jx.Decoder) error {
		date, err := decodeDateItem(d)
		if date != "" {
			dates = append(dates, date)
		}
		return err
	}
	if d.Next() == jx.Array {
		err = d.Arr(add)
	} else {
		err = add(d)
	}
	slices.Sort(dates)
	return dates, err
}

func decodeDateItem(d *jx.Decoder) (date string, err error) {
	if d.Next() != jx.Object {
		return decodeDate(d)
	}
	err = d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		if string(key) != DateKey {
			return d.Skip()
		}
		date, err = decodeDate(d)
		return err
	})
	return date, err
}

func decodeDate(d *jx.Decoder) (string, error) {
	if d.Next() == jx.String {
		return DecodeText(d)
	}
	raw, err := d.Raw()
	if err != nil || isEmpty(strings.TrimSpace(borrow(raw))) {
		return "", err
	}
	return UnreadableDate, nil
}

// decodeOptionalBool returns flagSet, flagUnset, or "" for a value that says neither.
func decodeOptionalBool(d *jx.Decoder) (string, error) {
	text, err := decodeScalar(d)
	switch {
	case text == "":
		return "", err
	case strings.EqualFold(text, flagSet):
		return flagSet, err
	case strings.EqualFold(text, flagUnset):
		return flagUnset, err
	case plainNumber(text) == "1":
		return flagSet, err
	case plainNumber(text) == "0":
		return flagUnset, err
	}
	return "", err
}

// decodeScalar returns the text of a string, a number or a bool, and "" for any other value.
func decodeScalar(d *jx.Decoder) (string, error) {
	switch d.Next() {
	case jx.String:
		text, err := d.StrBytes()
		return strings.TrimSpace(borrow(text)), err
	case jx.Number, jx.Bool:
		raw, err := d.Raw()
		return strings.TrimSpace(borrow(raw)), err
	default:
		return "", d.Skip()
	}
}

// plainNumber returns the one spelling of a number, with no exponent and no needless zeros, or "" if text is not a number.
func plainNumber(text string) string {
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	switch {
	case err != nil, math.IsNaN(number), math.IsInf(number, 0):
		return ""
	case number == 0:
		return "0" // also for -0
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}
