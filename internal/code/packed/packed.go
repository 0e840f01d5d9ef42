// Package packed is the format in which most answers are stored: as their differences from
// a base answer of the same product. Stored data depends on it, and the SQL functions
// sverka.unpack and sverka.slot read it too.
//
// An answer is a row of slots, one for each key: first the usualKeys, and then its other keys in
// sorted order. A slot holds the key's value as JSON text, or one of these:
//
//	nothing  in a base, the key is absent; in a diff, the value is the base's
//	-        the key is absent
//	*        the code itself
//	@19b4…   a time, as milliseconds since 1970 in hex; only in the slots of other keys
//
// A separator stands between the slots, and empty ones at the end are left out.
package packed

import (
	"bytes"
	"strings"

	"github.com/go-faster/jx"

	"sverka/internal/code/field"
)

// usualKeys have the same slots in every answer, so that the views find them by number.
var usualKeys = [...]string{
	"statusEx", "ownerInn", "gtin", "parent", "ogvs", "expirationDate", "expirations", "productGroup", "productName", "status", "child",
	"withdrawReason", "markWithdraw", "partialSaleInfo", "isMultipleSales", "isTracking", "generalPackageType", "packageType",
	"ownerName", "requestedCis", "cis",
}

const (
	// JSON text cannot hold either of these characters.
	separator     = "\x1f"
	partSeparator = "\x1e"

	absent   = "-"
	theCode  = "*"
	timeMark = "@"
)

// UsualKeys returns the keys whose slots are the same in every answer, in their order.
func UsualKeys() []string { return usualKeys[:] }

// Answer is an answer in slots. As it is, it can be stored as a base.
type Answer struct {
	// BaseID is a hash of the GTIN and of Keys. Answers with the same BaseID share a base.
	BaseID int32
	// Keys are those that follow the usualKeys, and Values are all the slots.
	Keys, Values string
}

// Diff returns the slots in which a differs from base. It fails if they have different keys,
// which means that their hashes are equal by chance.
func (a Answer) Diff(base Answer) (diff string, ok bool) {
	if a.Keys != base.Keys {
		return "", false
	}
	var buffer [512]byte
	text := buffer[:0]
	for own, shared := a.Values, base.Values; own != "" || shared != ""; {
		var value, baseValue string
		value, own = nextSlot(own)
		baseValue, shared = nextSlot(shared)
		switch value {
		case baseValue:
		case "":
			text = append(text, absent...)
		default:
			text = append(text, value...)
		}
		text = append(text, separator...)
	}
	return string(bytes.TrimRight(text, separator)), true
}

func nextSlot(slots string) (value, rest string) {
	if slots != "" && slots[0] == separator[0] { // Most slots of a diff are empty.
		return "", slots[1:]
	}
	if end := strings.IndexByte(slots, separator[0]); end >= 0 {
		return slots[:end], slots[end+1:]
	}
	return slots, ""
}

// Cut takes apart the text in which a statement sends a packed answer: the base's keys, the base's
// values and the diff, each after a partSeparator. It returns false for any other text.
func Cut(text string) (base Answer, diff string, ok bool) {
	text, ok = strings.CutPrefix(text, partSeparator)
	if ok {
		base.Keys, text, _ = strings.Cut(text, partSeparator)
		base.Values, diff, _ = strings.Cut(text, partSeparator)
	}
	return base, diff, ok
}

// JSON returns the answer about the code that has this base and the diff.
func (a Answer) JSON(code, diff string) []byte {
	return a.object(code, diff, func(string) bool { return true })
}

// Fields is JSON with only the keys that package field reads.
func (a Answer) Fields(diff string) []byte {
	return a.object("", diff, isField)
}

func isField(key string) bool { return key == field.ImportMark || field.ByKey([]byte(key)) != nil }

// appendKey starts the next member of a JSON object.
func appendKey(object []byte, key string) []byte {
	if len(object) > 1 {
		object = append(object, ',')
	}
	object = append(object, '"')
	object = append(object, key...)
	return append(object, `":`...)
}

func (a Answer) object(code, diff string, wanted func(key string) bool) []byte {
	keys, base := a.Keys, a.Values
	var buffer [2048]byte
	object := append(buffer[:0], '{')
	for slot := 0; slot < len(usualKeys) || keys != ""; slot++ {
		var key, value, baseValue string
		if slot < len(usualKeys) {
			key = usualKeys[slot]
		} else {
			key, keys = nextSlot(keys)
		}
		baseValue, base = nextSlot(base)
		value, diff = nextSlot(diff)
		if value == "" {
			value = baseValue
		}
		if value == "" || value == absent || !wanted(key) {
			continue
		}
		object = appendKey(object, key)
		if value == theCode {
			var quoted jx.Writer
			quoted.Str(code)
			object = append(object, quoted.Buf...)
		} else {
			object = appendValue(object, value)
		}
	}
	return bytes.Clone(append(object, '}'))
}
