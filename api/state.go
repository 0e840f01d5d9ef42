package api

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/go-faster/jx"
)

// StatusNotFound is the status of a code that the registry does not know. Such
// a state has no other tracked field.
const StatusNotFound = "NOT_FOUND"

// State is the tracked fields of a code, and its GTIN. Absent, null, empty,
// false and "EMPTY" are all the zero value, and lists are sorted.
type State struct {
	Status         string   `json:"status"`
	StatusEx       string   `json:"status_ex,omitempty"`
	OwnerINN       string   `json:"owner_inn,omitempty"`
	OGVs           []string `json:"ogvs,omitempty"` // the authorities that block the code
	Parent         string   `json:"parent,omitempty"`
	Child          []string `json:"child,omitempty"`
	ExpirationDate string   `json:"expiration_date,omitempty"`
	WithdrawReason string   `json:"withdraw_reason,omitempty"`
	MarkWithdraw   bool     `json:"mark_withdraw,omitempty"` // sold by a non-owner
	GTIN           string   `json:"gtin,omitempty"`          // not tracked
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

// Changed names the tracked fields that differ from old, as their JSON tags do.
func (s State) Changed(old State) []string {
	var names []string
	was := old.tracked()
	for i, f := range s.tracked() {
		if f.text != was[i].text || !slices.Equal(f.list, was[i].list) {
			names = append(names, f.name)
		}
	}
	return names
}

type field struct {
	name string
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
		{name: "status", text: s.Status},
		{name: "status_ex", text: s.StatusEx},
		{name: "owner_inn", text: s.OwnerINN},
		{name: "ogvs", list: s.OGVs},
		{name: "parent", text: s.Parent},
		{name: "child", list: s.Child},
		{name: "expiration_date", text: s.ExpirationDate},
		{name: "withdraw_reason", text: s.WithdrawReason},
		{name: "mark_withdraw", text: markWithdraw},
	}
}
