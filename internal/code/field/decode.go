package field

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-faster/jx"

	"sverka/internal/postgres/storable"
)

// ImportMark is the key under which an imported answer names its Known fields, with spaces between them.
// Stored data depends on it.
const ImportMark = "sverkaImported"

// ErrWrongType is returned for a value that is valid JSON of a wrong type. The value has
// been skipped, so decoding can go on, which it cannot after any other error.
var ErrWrongType = errors.New("unexpected type")

// Parse reads the state in an answer, or in a part of its keys. The given status
// replaces the answer's own. An empty answer gives a state with only that status.
func Parse(status string, answer []byte) (*State, error) {
	return State{}.With(status, bytes.Clone(answer))
}

// Base reads the fields that other states share. It leaves out a value of a wrong type, which each of those replaces.
// The state's strings point into the answer.
func Base(answer []byte) (*State, error) {
	s := new(State)
	_, err := s.decodeAnswer(answer)
	return s, err
}

// With is Parse for an answer that has only the keys in which it differs from a base. The new state's strings point into the answer.
func (s State) With(status string, answer []byte) (*State, error) {
	wrongKey, err := s.decodeAnswer(answer)
	switch {
	case err != nil:
		return nil, fmt.Errorf("parse a state: %w", err)
	case status == NotFound:
		for _, f := range Tracked {
			s.Clear(f)
		}
	case wrongKey != "":
		return nil, fmt.Errorf("parse a state: %s has an unexpected type", wrongKey)
	}
	s.SetText(Status, status)
	return &s, nil
}

// decodeAnswer reads an answer into s. It returns the key of a tracked field whose value has a wrong type, if there is one.
func (s *State) decodeAnswer(answer []byte) (wrongKey string, err error) {
	if len(answer) == 0 {
		return "", nil
	}
	d := jx.DecodeBytes(answer)
	if d.Next() != jx.Object {
		return "", d.Skip()
	}
	err = d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		if string(key) == ImportMark {
			s.Known = nil
			if d.Next() != jx.String {
				return d.Skip()
			}
			names, err := d.Str()
			s.Known = strings.Fields(names)
			return err
		}
		f := ByKey(key)
		if f == nil {
			return d.Skip()
		}
		err := s.Decode(d, f)
		if !errors.Is(err, ErrWrongType) {
			return err
		}
		if f.Tracked() {
			wrongKey = f.Key
		}
		return nil
	})
	return wrongKey, err
}

// Clear empties a field.
func (s *State) Clear(f *Field) {
	if f.Kind.IsList() {
		s.lists[f.slot] = nil
	} else {
		s.texts[f.slot] = ""
	}
}

// Decode reads the next value into a field. The state's strings may then point into the decoder's buffer.
func (s *State) Decode(d *jx.Decoder, f *Field) (err error) {
	switch f.Kind {
	case Words, Codes:
		s.lists[f.slot], err = decodeList(d)
	case Dates:
		s.lists[f.slot], err = decodeDates(d)
	case Sale:
		s.texts[f.slot], err = decodeSale(d)
	case Certificates:
		s.texts[f.slot], err = decodeCertificates(d)
	case Bool:
		var value bool
		value, err = decodeBool(d)
		s.SetFlag(Flag{f}, value)
	case LenientBool:
		var value string
		value, err = decodeOptionalBool(d)
		s.SetFlag(Flag{f}, value == flagSet)
	case OptionalBool:
		s.texts[f.slot], err = decodeOptionalBool(d)
	default:
		s.texts[f.slot], err = DecodeText(d)
	}
	return err
}

// DecodeText reads a string or a whole number, and reads every form of an empty value as "".
// The result may point into the decoder's buffer.
func DecodeText(d *jx.Decoder) (string, error) {
	if d.Next() == jx.String {
		b, err := d.StrBytes()
		if string(b) == "EMPTY" {
			return "", err
		}
		return storable.Text(borrow(b)), err
	}
	raw, err := d.Raw()
	if err != nil {
		return "", err
	}
	text := strings.TrimSpace(borrow(raw))
	switch {
	case isEmpty(text):
		return "", nil
	case strings.Trim(text, "0123456789") == "":
		return text, nil // jsonb may respell other numbers, which would change the hash
	default:
		return "", ErrWrongType
	}
}

// isEmpty reports whether a JSON value is null, false, or a list or an object with nothing in it.
func isEmpty(json string) bool {
	if json[0] == '[' || json[0] == '{' {
		return strings.TrimSpace(json[1:len(json)-1]) == ""
	}
	return json == "null" || json == "false"
}

func decodeBool(d *jx.Decoder) (bool, error) {
	if d.Next() == jx.Bool {
		return d.Bool()
	}
	text, err := DecodeText(d)
	switch text {
	case "true", "1":
		return true, err
	case "false", "0", "":
		return false, err
	default:
		return false, ErrWrongType
	}
}

// decodeList reads a sorted list, and takes a lone value for a list of one.
func decodeList(d *jx.Decoder) ([]string, error) {
	var list []string
	var wrongType error
	add := func(d *jx.Decoder) error {
		text, err := DecodeText(d)
		if errors.Is(err, ErrWrongType) {
			wrongType = err
			return nil
		}
		if text != "" {
			list = append(list, text)
		}
		return err
	}
	var err error
	if d.Next() == jx.Array {
		err = d.Arr(add)
	} else {
		err = add(d)
	}
	if err != nil {
		return nil, err
	}
	slices.Sort(list)
	return list, wrongType
}

// borrow makes a string that shares its memory with b, so it is valid only while b is not changed.
func borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
