package packed

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/go-faster/jx"

	"sverka/internal/postgres/storable"
)

// An answer outside these sizes is stored whole. A smaller one gains too little to pay for a base.
// A larger one is a pallet's list of codes, which PostgreSQL compresses.
const minBytes, maxBytes = 256, 8 << 10

var (
	errOddKey  = errors.New("a key is repeated, empty, or has a character that needs an escape")
	errTooLong = errors.New("the answer is too long")
)

var usualSlots = func() map[string]int {
	slots := map[string]int{}
	for slot, key := range usualKeys {
		slots[key] = slot
	}
	return slots
}()

// Splitter puts answers into slots. It keeps its buffers from one answer to the next.
// The zero value is ready to use.
type Splitter struct {
	decoder jx.Decoder
	usual   [len(usualKeys)][]byte
	others  []member
	compact []byte // the answer without the spaces between its members; the keys of others point into it
	text    []byte
}

type member struct{ key, value []byte }

// Split returns the decoder's next value, an answer about the code, in slots, or false if it must be stored whole.
//
// PostgreSQL parses a packed answer only when it is read, and an error then would break the views.
// So anything that jsonb might refuse is stored whole, where it is refused at once.
func (s *Splitter) Split(code string, answer jx.Decoder) (Answer, bool) {
	s.decoder = answer
	if s.decode() != nil || len(s.compact) < minBytes || !storable.IsPlain(s.compact) {
		return Answer{}, false
	}
	s.text = s.text[:0]
	for _, m := range s.others {
		s.text = append(append(s.text, m.key...), separator...)
	}
	keysEnd := max(0, len(s.text)-len(separator))
	hash := xxhash.Sum64(s.text) + xxhash.Sum64(s.usual[usualSlots["gtin"]])

	s.text = s.text[:keysEnd]
	for slot, value := range s.usual {
		key := usualKeys[slot]
		if (key == "cis" || key == "requestedCis") && s.isString(value, code) {
			value = []byte(theCode)
		}
		s.text = append(append(s.text, value...), separator...)
	}
	for _, m := range s.others {
		s.text = append(appendSlot(s.text, m.value), separator...)
	}
	text := string(s.text)
	return Answer{BaseID: int32(hash), Keys: text[:keysEnd], Values: strings.TrimRight(text[keysEnd:], separator)}, true
}

// decode fills usual, others and compact.
func (s *Splitter) decode() error {
	clear(s.usual[:])
	s.others, s.compact = s.others[:0], s.compact[:0]
	err := s.decoder.ObjBytes(func(d *jx.Decoder, key []byte) error {
		value, err := d.Raw()
		value = bytes.TrimSpace(value)
		if len(s.compact)+len(key)+len(value) > maxBytes {
			return errTooLong
		}
		s.compact = append(append(s.compact, '"'), key...)
		key = s.compact[len(s.compact)-len(key):]
		s.compact = append(append(append(s.compact, `":`...), value...), ',')
		switch slot, isUsual := usualSlots[string(key)]; {
		case isUsual && s.usual[slot] == nil:
			s.usual[slot] = value
		case isUsual || len(key) == 0 || slices.ContainsFunc(key, needsEscape):
			return errOddKey
		default:
			s.others = append(s.others, member{key, value})
		}
		return err
	})
	// Of equal keys, jsonb keeps the last. The sort is stable, so that holds for the slots too.
	slices.SortStableFunc(s.others, func(a, b member) int { return bytes.Compare(a.key, b.key) })
	return err
}

func needsEscape(c byte) bool { return c < ' ' || c == '"' || c == '\\' }

func (s *Splitter) isString(value []byte, want string) bool {
	if len(value) == 0 || value[0] != '"' {
		return false
	}
	s.decoder.ResetBytes(value)
	text, err := s.decoder.StrBytes()
	return err == nil && string(text) == want
}
