package field

import (
	"bytes"

	"github.com/go-faster/jx"
)

// knownKey is the key of State.Known in JSON.
const knownKey = "imported_fields"

// MarshalJSON writes the state as programs get it: every field under its Name, and an empty text as null.
func (s *State) MarshalJSON() ([]byte, error) {
	var e jx.Encoder
	e.Grow(512)
	e.ObjStart()
	for _, f := range All {
		e.FieldStart(f.Name)
		switch {
		case f.Kind.IsList():
			encodeList(&e, s.lists[f.slot])
		case f.Kind.IsFlag():
			e.Bool(s.Flag(Flag{f}))
		case s.texts[f.slot] == "":
			e.Null()
		case f.Kind == OptionalBool:
			e.Bool(s.texts[f.slot] == flagSet)
		case f.Kind == Sale:
			encodeSale(&e, s.Sale(Counts{f}))
		default:
			e.Str(s.texts[f.slot])
		}
	}
	if len(s.Known) > 0 {
		e.FieldStart(knownKey)
		encodeList(&e, s.Known)
	}
	e.ObjEnd()
	return e.Bytes(), nil
}

func encodeList(e *jx.Encoder, items []string) {
	e.ArrStart()
	for _, item := range items {
		e.Str(item)
	}
	e.ArrEnd()
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (s *State) UnmarshalJSON(data []byte) error {
	*s = State{}
	return jx.DecodeBytes(bytes.Clone(data)).Obj(func(d *jx.Decoder, name string) error {
		if f := ByName(name); f != nil {
			return s.Decode(d, f)
		}
		if name != knownKey {
			return d.Skip()
		}
		return d.Arr(func(d *jx.Decoder) error {
			known, err := d.Str()
			s.Known = append(s.Known, known)
			return err
		})
	})
}
