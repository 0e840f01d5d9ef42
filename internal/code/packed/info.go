package packed

import (
	"time"

	"github.com/go-faster/jx"

	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/postgres/storable"
)

// Info is all that the registry has said about a code, ready to be stored. PostgreSQL accepts all of it.
type Info struct {
	// Whole is the answer as JSON, unless it is in Slots.
	Whole []byte
	Slots Answer

	// These are stored beside an answer in slots, so that the views and the index of parents need not unpack it.
	ExpiresAt            time.Time
	IsBlocked, HasParent bool
}

// Pack reads the answer about a code from a decoder's next value. The state is what that answer says.
// The result shares no memory with the decoder.
func (s *Splitter) Pack(code string, state *field.State, answer jx.Decoder) (*Info, error) {
	slots, isSplit := s.Split(code, answer)
	if !isSplit {
		whole, err := storable.JSON(&answer)
		if err != nil {
			return nil, err
		}
		if slots, isSplit = s.Split(code, *jx.DecodeBytes(whole)); !isSplit { // It may have needed only that cleaning.
			return &Info{Whole: whole}, nil
		}
	}
	return &Info{
		Slots: slots, ExpiresAt: rules.ExpiresAt(state), IsBlocked: rules.IsBlocked(state), HasParent: state.Text(field.Parent) != "",
	}, nil
}

// IsPacked reports whether the answer is in slots.
func (i *Info) IsPacked() bool { return i != nil && i.Slots.Values != "" }

// JSON returns the answer about the code, or nil if i is nil.
func (i *Info) JSON(code string) []byte {
	switch {
	case i == nil:
		return nil
	case i.IsPacked():
		return i.Slots.JSON(code, "")
	}
	return i.Whole
}

// State is field.Parse for the answer.
func (i *Info) State(status string) (*field.State, error) { return field.Parse(status, i.JSON("")) }
