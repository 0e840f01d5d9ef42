package packed

import (
	"slices"
	"strings"

	"sverka/internal/code/field"
)

// A Reader gives the states of the answers that share a base. It reads the base's values once.
type Reader struct {
	base *field.State
	keys []string // by slot, and empty for a key that package field does not read
}

// NewReader returns a reader for the answers that have this base.
func (a Answer) NewReader() (*Reader, error) {
	keys := slices.AppendSeq(slices.Clone(usualKeys[:]), strings.SplitSeq(a.Keys, separator))
	for slot, key := range keys {
		if !isField(key) || slices.Contains(keys[slot+1:], key) { // Of equal keys, the last counts.
			keys[slot] = ""
		}
	}
	base, err := field.Base(a.Fields(""))
	return &Reader{base, keys}, err
}

// State is field.Parse for the answer with this diff.
func (r *Reader) State(status, diff string) (*field.State, error) {
	return r.base.With(status, objectOf(r.keys, diff))
}

// headSlots is the number of the usual keys that Head reads.
const headSlots = 7

// Head returns a state with the answer's first keys, which include parent, ogvs and the dates of expiry.
func (a Answer) Head(status string) (*field.State, error) {
	return field.State{}.With(status, objectOf(usualKeys[:headSlots], a.Values))
}

// objectOf returns JSON with the slots that are not empty, and have a key. An absent key is null.
func objectOf(keys []string, slots string) []byte {
	var buffer [1024]byte
	object := append(buffer[:0], '{')
	for _, key := range keys {
		var value string
		value, slots = nextSlot(slots)
		if value == absent {
			value = "null"
		}
		if key != "" && value != "" {
			object = appendValue(appendKey(object, key), value)
		}
	}
	return slices.Clone(append(object, '}'))
}
