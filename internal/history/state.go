package history

import (
	"encoding/json"
	"strings"

	"sverka/api"
)

// Fields are the names of a State's fields.
var Fields = []string{"status", "status_ex", "owner_inn", "gtin", "ogvs", "parent", "child", "expiration_date", "withdraw_reason", "mark_withdraw"}

// State is the tracked fields and the GTIN, as programs get them: every key is always there.
type State struct {
	Status         Text     `json:"status"`
	StatusEx       Text     `json:"status_ex"`
	OwnerINN       Text     `json:"owner_inn"`
	GTIN           Text     `json:"gtin"`
	OGVs           []string `json:"ogvs" nullable:"false"`
	Parent         Text     `json:"parent"`
	Child          []string `json:"child" nullable:"false"`
	ExpirationDate Text     `json:"expiration_date"`
	WithdrawReason Text     `json:"withdraw_reason"`
	MarkWithdraw   bool     `json:"mark_withdraw"`
	// Known is nil for an answer that sverka got itself.
	Known []string `json:"imported_fields,omitempty" doc:"Of an imported state, the fields that its source had. The others are unknown"`
}

// Text is null in JSON when it is empty.
type Text string

// MarshalJSON implements json.Marshaler.
func (t Text) MarshalJSON() ([]byte, error) {
	if t == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(t))
}

// Parse reads a stored state. It returns nil for a version that has none.
func Parse(status string, info []byte) (*State, error) {
	if status == "" {
		return nil, nil
	}
	s, err := api.ParseState(status, info)
	if err != nil {
		return nil, err
	}
	state := StateOf(s)
	state.Known = knownFields(info)
	return state, nil
}

// StateOf returns a state as programs get it.
func StateOf(s api.State) *State {
	return &State{
		Status: Text(s.Status), StatusEx: Text(s.StatusEx), OwnerINN: Text(s.OwnerINN), GTIN: Text(s.GTIN),
		OGVs: append([]string{}, s.OGVs...), Parent: Text(s.Parent), Child: append([]string{}, s.Child...),
		ExpirationDate: Text(s.ExpirationDate), WithdrawReason: Text(s.WithdrawReason), MarkWithdraw: s.MarkWithdraw,
	}
}

// Stored is a state as a query returns it: null, or a status and a sverka.tracked(info).
type Stored struct {
	Status  *string
	Tracked []byte
}

// Parse returns nil if there is no state.
func (s Stored) Parse() (*State, error) {
	if s.Status == nil {
		return nil, nil
	}
	return Parse(*s.Status, s.Tracked)
}

// Field returns one of Fields as text, or "" if it is absent or s is nil.
func (s *State) Field(name string) string {
	if s == nil {
		return ""
	}
	switch name {
	case "status":
		return string(s.Status)
	case "status_ex":
		return string(s.StatusEx)
	case "owner_inn":
		return string(s.OwnerINN)
	case "gtin":
		return string(s.GTIN)
	case "ogvs":
		return strings.Join(s.OGVs, " ")
	case "parent":
		return string(s.Parent)
	case "child":
		return strings.Join(s.Child, " ")
	case "expiration_date":
		return string(s.ExpirationDate)
	case "withdraw_reason":
		return string(s.WithdrawReason)
	case "mark_withdraw":
		if s.MarkWithdraw {
			return "true"
		}
	}
	return ""
}

// Changed names the fields that are known to differ from old. Either may be nil.
func (s *State) Changed(old *State) []string {
	changed := []string{}
	for _, name := range Fields {
		if a, b := s.Field(name), old.Field(name); a != b && s.knows(name) && old.knows(name) {
			if name != "expiration_date" || !s.Imported() && !old.Imported() || !sameDate(a, b) {
				changed = append(changed, name)
			}
		}
	}
	return changed
}
