package packed

import (
	"slices"
	"strings"
	"sync"

	"sverka/internal/code/field"
)

// A Reader gives the states of the answers that share a base. It reads the base's values once.
type Reader struct {
	base *field.State
	keys []string // by slot, and empty for a key that package field does not read
}

// maxReaders limits the readers that a process keeps, at about 2 kB each.
const maxReaders = 4000

// readers are kept by the whole text of their base, since a purged base's id may come back with other values.
var readers = struct {
	sync.Mutex
	byBase map[Answer]*Reader
}{byBase: map[Answer]*Reader{}}

// Reader returns the reader for the answers that have this base.
func (a Answer) Reader() (r *Reader, err error) {
	readers.Lock()
	defer readers.Unlock()
	if r = readers.byBase[a]; r != nil {
		return r, nil
	}
	if r, err = a.newReader(); err != nil {
		return nil, err
	}
	if len(readers.byBase) >= maxReaders {
		clear(readers.byBase)
	}
	readers.byBase[a] = r
	return r, nil
}

func (a Answer) newReader() (*Reader, error) {
	keys := slices.AppendSeq(slices.Clone(usualKeys[:]), strings.SplitSeq(a.Keys, separator))
	for slot, key := range keys {
		if !isField(key) || slices.Contains(keys[slot+1:], key) { // Of equal keys, the last counts.
			keys[slot] = ""
		}
	}
	for keys[len(keys)-1] == "" {
		keys = keys[:len(keys)-1]
	}
	base, err := field.Base(a.Fields(""))
	return &Reader{base, slices.Clone(keys)}, err
}

// State is field.Parse for the answer with this diff.
func (r *Reader) State(status, diff string) (*field.State, error) {
	return r.base.With(status, objectOf(r.keys, diff))
}

// objectOf returns JSON with the slots that are not empty, and have a key. An absent key is null.
func objectOf(keys []string, slots string) []byte {
	var buffer [1024]byte
	object := append(buffer[:0], '{')
	for _, key := range keys {
		if slots == "" {
			break
		}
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
