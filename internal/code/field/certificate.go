package field

import (
	"strconv"

	"github.com/go-faster/jx"
)

// The values of the field Certificate. It is empty if no document of the goods is red.
const (
	// Revoked means that every document is red, so the goods may not be traded.
	Revoked = "revoked"
	// Doubtful means that only some are.
	Doubtful = "doubtful"
)

// isRed reports whether a document's statusGroup says that it is annulled or invalid.
func isRed(statusGroup string) bool {
	group, _ := strconv.Atoi(plainNumber(statusGroup))
	return group == 3 || 16 <= group && group <= 20
}

// decodeCertificates reads the registry's list of documents, or sverka's own word for it.
// Like the decoders in lenient.go, it accepts any value.
func decodeCertificates(d *jx.Decoder) (value string, err error) {
	all, red := 0, 0
	count := func(d *jx.Decoder) error {
		if d.Next() != jx.Object {
			return d.Skip()
		}
		all++
		return d.ObjBytes(func(d *jx.Decoder, key []byte) error {
			if string(key) != "statusGroup" {
				return d.Skip()
			}
			group, err := decodeScalar(d)
			if isRed(group) {
				red++
			}
			return err
		})
	}
	switch d.Next() {
	case jx.Array:
		err = d.Arr(count)
	case jx.String:
		value, err = decodeScalar(d)
	default:
		err = count(d)
	}
	switch {
	case value == Revoked, red > 0 && red >= all:
		return Revoked, err
	case value == Doubtful, red > 0:
		return Doubtful, err
	}
	return "", err
}

func isAnyRed(value string) bool { return value != "" }
