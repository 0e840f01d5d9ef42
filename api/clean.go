package api

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-faster/jx"
)

const (
	hidden      = "[hidden]"
	replacement = string(utf8.RuneError)

	maxQuoteBytes = 400
	// Numbers within these bounds are well inside what jsonb can hold.
	maxNumberBytes = 100
	maxExponent    = 1000
)

// clean replaces what PostgreSQL refuses in text, NUL and broken UTF-8, with
// U+FFFD. jx has already done so for lone surrogates.
func clean(s string) string {
	if utf8.ValidString(s) && strings.IndexByte(s, 0) < 0 {
		return s
	}
	return strings.ReplaceAll(strings.ToValidUTF8(s, replacement), "\x00", replacement)
}

// quote copies the other side's words as one short, clean line without the secret.
func quote(words, secret string) string {
	if secret != "" {
		words = strings.ReplaceAll(words, secret, hidden)
	}
	blank := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	words = strings.Join(strings.FieldsFunc(clean(words), blank), " ")
	if len(words) > maxQuoteBytes {
		return strings.ToValidUTF8(words[:maxQuoteBytes], "") + "…"
	}
	return strings.Clone(words)
}

// cleanJSON copies the next value in a form that jsonb accepts. Its strings are
// cleaned just as an item's fields are, so the copy has the hash of the original.
func cleanJSON(d *jx.Decoder) ([]byte, error) {
	e := jx.GetEncoder()
	defer jx.PutEncoder(e)
	if err := copyValue(e, d); err != nil {
		return nil, err
	}
	return bytes.Clone(e.Bytes()), nil
}

func copyValue(e *jx.Encoder, d *jx.Decoder) error {
	kind := d.Next()
	switch kind {
	case jx.Object:
		e.ObjStart()
		defer e.ObjEnd()
		return d.ObjBytes(func(d *jx.Decoder, key []byte) error {
			e.FieldStart(clean(borrow(key)))
			return copyValue(e, d)
		})
	case jx.Array:
		e.ArrStart()
		defer e.ArrEnd()
		return d.Arr(func(d *jx.Decoder) error { return copyValue(e, d) })
	}

	raw, err := d.Raw()
	switch {
	case err != nil:
		return err
	case kind == jx.String && (!utf8.Valid(raw) || bytes.Contains(raw, []byte(`\u`))):
		text, err := jx.DecodeBytes(raw).StrBytes()
		e.Str(clean(borrow(text)))
		return err
	case kind == jx.Number && !fitsJSONB(borrow(raw)):
		e.ByteStr(raw)
	default:
		e.Raw(raw)
	}
	return nil
}

func fitsJSONB(number string) bool {
	if len(number) > maxNumberBytes {
		return false
	}
	e := strings.IndexAny(number, "eE")
	if e < 0 {
		return true
	}
	exponent, err := strconv.Atoi(number[e+1:])
	return err == nil && -maxExponent <= exponent && exponent <= maxExponent
}
