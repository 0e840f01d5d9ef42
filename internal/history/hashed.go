package history

import (
	"sverka/api"
	"sverka/internal/code/field"
)

// HashedCode is a code with the hash of its current version, which is 0 before the first answer.
type HashedCode struct {
	api.Code
	// TrackedFields is the number of fields that were tracked at the code's last check. Hash covers only those.
	TrackedFields int16
}

// HashIsComplete reports whether the hash covers the fields that are tracked now, so that it alone tells whether an answer is a change.
func (c HashedCode) HashIsComplete() bool {
	return c.Hash != Unconfirmed && int(c.TrackedFields) == len(field.Tracked)
}

// Differs reports whether an answer differs in a field that the hash covers. Any answer differs from an imported state.
func (c HashedCode) Differs(answer api.Answer) bool {
	switch {
	case answer.Hash == c.Hash:
		return false
	case c.Hash == Unconfirmed || c.HashIsComplete():
		return true
	case int(c.TrackedFields) > len(field.Tracked):
		return false // A later release made the hash, and this one cannot tell.
	}
	state, err := answer.Info.State(answer.Status)
	return err != nil || state.HashOfFirst(int(c.TrackedFields)) != c.Hash
}
