package lookup

import (
	"bytes"
	"context"
	"encoding/json"
	"io"

	"sverka/internal/code/field"
)

// Document is a code with all its versions. In its JSON, and in each version's,
// the fields of the state stand among the other keys.
type Document struct {
	Code
	Versions []Version `json:"versions" nullable:"false" doc:"The oldest first"`
}

// MarshalJSON implements json.Marshaler.
func (d Document) MarshalJSON() ([]byte, error) {
	return mergeObjects(d.Code, d.State, struct {
		Versions []Version `json:"versions"`
	}{d.Versions})
}

// MarshalJSON implements json.Marshaler.
func (v Version) MarshalJSON() ([]byte, error) {
	return mergeObjects(v.Period, v.State, v.Details)
}

// MarshalJSON implements json.Marshaler.
func (l Latest) MarshalJSON() ([]byte, error) {
	return mergeObjects(l.Subject, l.State, l.Judgement)
}

// mergeObjects returns one JSON object with the keys of two structs, and between them those of a state that is not nil.
func mergeObjects[First, Last any](first First, state *field.State, last Last) ([]byte, error) {
	text := bytes.NewBuffer(make([]byte, 0, 1024))
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false) // Serials hold <, > and &.
	if err := encoder.Encode(first); err != nil {
		return nil, err
	}
	text.Truncate(text.Len() - len("}\n"))
	if state != nil {
		fields, _ := state.MarshalJSON() // It cannot fail, and the encoder would only read it again.
		text.WriteByte(',')
		text.Write(fields[1 : len(fields)-1])
	}
	lastStart := text.Len()
	if err := encoder.Encode(last); err != nil {
		return nil, err
	}
	text.Bytes()[lastStart] = ',' // in place of the opening brace
	return bytes.TrimSpace(text.Bytes()), nil
}

// WriteJSON writes the code's Document as one line. It holds only one version in memory at a time.
func (c Code) WriteJSON(ctx context.Context, w io.Writer) error {
	pending, err := Document{c, []Version{}}.MarshalJSON()
	if err != nil {
		return err
	}
	const end = "]}" // The versions are the last key, and go before this.
	pending = bytes.TrimSuffix(pending, []byte(end))
	err = c.EachVersion(ctx, func(v Version, before *field.State) error {
		version, err := v.MarshalJSON()
		if err != nil {
			return err
		}
		if before != nil {
			pending = append(pending, ',')
		}
		_, err = w.Write(append(pending, version...))
		pending = nil
		return err
	})
	if err != nil {
		return err
	}
	_, err = w.Write(append(pending, end+"\n"...))
	return err
}
