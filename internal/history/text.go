package history

import "github.com/go-faster/jx"

// Text is null in JSON when it is empty.
type Text string

// MarshalJSON implements json.Marshaler.
func (t Text) MarshalJSON() ([]byte, error) {
	if t == "" {
		return []byte("null"), nil
	}
	var e jx.Encoder
	e.Grow(len(t) + len(`""`))
	e.Str(string(t))
	return e.Bytes(), nil
}
