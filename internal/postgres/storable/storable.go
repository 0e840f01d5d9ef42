// Package storable cleans text and JSON from outside, so that PostgreSQL accepts them.
package storable

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/go-faster/jx"
)

const (
	replacement = string(utf8.RuneError)
	// maxNumberBytes is well inside the 16383 decimal places of jsonb.
	maxNumberBytes = 10_000
)

// Text replaces what PostgreSQL refuses in text, NUL and broken UTF-8, with
// U+FFFD. jx has already done so for lone surrogates.
func Text(s string) string {
	if utf8.ValidString(s) && strings.IndexByte(s, 0) < 0 {
		return s
	}
	return strings.ReplaceAll(strings.ToValidUTF8(s, replacement), "\x00", replacement)
}

// JSON copies the next value in a form that jsonb accepts. Its strings are
// cleaned just as by Text, so the copy has the hash of the original.
func JSON(d *jx.Decoder) ([]byte, error) {
	raw, err := d.Raw()
	if err != nil {
		return nil, err
	}
	if IsPlain(raw) {
		return bytes.Clone(raw), nil
	}
	var e jx.Encoder
	e.Grow(len(raw))
	err = copyValue(&e, jx.DecodeBytes(raw))
	return e.Bytes(), err
}

// IsPlain reports whether valid JSON has nothing in its strings and numbers that jsonb might refuse.
func IsPlain(json []byte) bool {
	return utf8.Valid(json) && !bytes.Contains(json, []byte(`\u`)) && !mayOverflow(json)
}

// mayOverflow reports whether json may hold a number that is too much for
// jsonb. Such a number has thousands of digits, or an exponent of four digits or more.
func mayOverflow(json []byte) bool {
	if len(json) > maxNumberBytes {
		return true
	}
	// It is enough to look at every fourth byte for one of the exponent's digits.
	for i := 3; i < len(json); i += 4 {
		if !isDigit(json[i]) {
			continue
		}
		start := i
		for start > 0 && isDigit(json[start-1]) {
			start--
		}
		for i+1 < len(json) && isDigit(json[i+1]) {
			i++
		}
		if i-start >= 3 && endsInExponentSign(json[:start]) {
			return true
		}
	}
	return false
}

// endsInExponentSign reports whether text ends like "1e" or "1E-".
func endsInExponentSign(text []byte) bool {
	n := len(text)
	if n > 0 && (text[n-1] == '+' || text[n-1] == '-') {
		n--
	}
	return n >= 2 && (text[n-1] == 'e' || text[n-1] == 'E') && isDigit(text[n-2])
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func copyValue(e *jx.Encoder, d *jx.Decoder) error {
	switch d.Next() {
	case jx.Object:
		e.ObjStart()
		defer e.ObjEnd()
		return d.ObjBytes(func(d *jx.Decoder, key []byte) error {
			e.FieldStart(Text(string(key)))
			return copyValue(e, d)
		})
	case jx.Array:
		e.ArrStart()
		defer e.ArrEnd()
		return d.Arr(func(d *jx.Decoder) error { return copyValue(e, d) })
	case jx.String:
		text, err := d.StrBytes()
		e.Str(Text(string(text)))
		return err
	default:
		raw, err := d.Raw()
		if mayOverflow(raw) {
			e.ByteStr(raw)
		} else {
			e.Raw(raw)
		}
		return err
	}
}
