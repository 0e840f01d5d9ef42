package api

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/cespare/xxhash/v2"
	"github.com/go-faster/jx"
)

// StatusNotFound is the status of a code that the registry does not know. Such
// a state has no other tracked field.
const StatusNotFound = "NOT_FOUND"

// State is the tracked fields of a code, and its GTIN. Absent, null, empty,
// false and "EMPTY" are all the zero value, and lists are sorted.
type State struct {
	Status         string
	StatusEx       string
	OwnerINN       string
	OGVs           []string // the authorities that block the code
	Parent         string
	Child          []string
	ExpirationDate string
	WithdrawReason string
	MarkWithdraw   bool   // sold by a non-owner
	GTIN           string // not tracked
}

// ParseState reads the Status and Info of an Answer, also after a trip through
// jsonb. An empty info gives a state with only its status.
func ParseState(status string, info []byte) (State, error) {
	var it item
	if len(info) > 0 {
		d := jx.DecodeBytes(bytes.Clone(info)) // the state's strings point into it
		if err := it.decodeInfo(d); err != nil {
			return State{}, fmt.Errorf("parse a state: %w", err)
		}
	}
	if status == StatusNotFound {
		return State{Status: status, GTIN: it.state.GTIN}, nil
	}
	if it.oddField != "" {
		return State{}, fmt.Errorf("parse a state: %s has an unexpected type", it.oddField)
	}
	it.state.Status = status
	return it.state, nil
}

// Hash identifies the tracked fields, and is never 0.
//
// Hashes are stored: were the recipe to change, every code would get a new
// version. Empty fields add nothing, so one more field can be tracked without that.
func (s State) Hash() int64 {
	buf := make([]byte, 0, 256)
	for i, f := range s.tracked() {
		if f.text != "" {
			buf = appendValue(buf, i, f.text)
		}
		for _, element := range f.list {
			buf = appendValue(buf, i, element)
		}
	}
	if sum := xxhash.Sum64(buf); sum != 0 {
		return int64(sum)
	}
	return 1
}

func appendValue(buf []byte, field int, value string) []byte {
	buf = binary.AppendUvarint(append(buf, byte(field)), uint64(len(value)))
	return append(buf, value...)
}

type field struct {
	text string
	list []string
}

// tracked lists the tracked fields. Their positions are part of the hash.
func (s *State) tracked() [9]field {
	var markWithdraw string
	if s.MarkWithdraw {
		markWithdraw = "true"
	}
	return [...]field{
		{text: s.Status},
		{text: s.StatusEx},
		{text: s.OwnerINN},
		{list: s.OGVs},
		{text: s.Parent},
		{list: s.Child},
		{text: s.ExpirationDate},
		{text: s.WithdrawReason},
		{text: markWithdraw},
	}
}
