// Package history writes and deletes the versions of codes, and reads their stored answers.
package history

import (
	"bytes"
	"unsafe"

	"sverka/internal/code/field"
	"sverka/internal/code/packed"
)

// Unconfirmed stands for the hash of an imported current version. No answer has this hash, so the first answer
// is compared field by field, and a check never takes the version for a fresh answer. Stored data depends on it.
const Unconfirmed = 2

// Stored is the columns status and info of {{states}}, through which every statement reads
// a stored answer (see sql/states.go). Status is nil for a version that has no answer.
type Stored struct {
	Status *string
	Info   Fields
}

// Fields is an answer, or some of its keys, as JSON.
type Fields []byte

// ScanBytes implements pgtype.BytesScanner. Of a packed answer, it keeps only the fields.
func (f *Fields) ScanBytes(column []byte) error {
	// The text shares its memory with the column. No part of it is kept.
	if base, diff, isPacked := packed.Cut(unsafe.String(unsafe.SliceData(column), len(column))); isPacked {
		*f = base.Fields(diff)
	} else {
		*f = bytes.Clone(column)
	}
	return nil
}

// Parse returns the state, or nil if there is none. Fields that the statement did not select are empty.
func (s Stored) Parse() (*field.State, error) {
	if s.Status == nil {
		return nil, nil
	}
	return field.Parse(*s.Status, s.Info)
}
