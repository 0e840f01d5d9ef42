package history

import "sverka/internal/code/field"

// Unconfirmed stands for the hash of an imported current version. No answer has this hash, so the first answer
// is compared field by field, and a check never takes the version for a fresh answer. Stored data depends on it.
const Unconfirmed = 2

// Stored is the columns status and info of {{states}}, through which every statement reads
// a stored answer (see sql/states.go). Status is nil for a version that has no answer.
type Stored struct {
	Status *string
	Info   []byte
}

// Parse returns the state, or nil if there is none. Fields that the statement did not select are empty.
func (s Stored) Parse() (*field.State, error) {
	if s.Status == nil {
		return nil, nil
	}
	return field.Parse(*s.Status, s.Info)
}
