package api_test

import (
	"slices"
	"strings"
	"testing"

	"sverka/api"
	"sverka/internal/code/field"
)

// stateOf passes the fields through a look-up, and checks that the answer and
// the state parsed from it agree.
func stateOf(t *testing.T, fields string) *field.State {
	t.Helper()
	answer := lookup(t, reply(200, array(itemWith(codeA, fields))), codesOf(codeA))[0]
	state, err := answer.Info.State(answer.Status)
	if err != nil || state.Hash() != answer.Hash {
		t.Fatalf("%s: %+v does not match %+v (%v)", fields, answer, state, err)
	}
	return state
}

const everyField = `"status": "RETIRED", "statusEx": "FTS_CONTROL", "ownerInn": "7700000001", "ogvs": ["RPN", "FNS"],
	"parent": "p", "child": ["b", "a"], "expirationDate": "2030-01-01T00:00:00.000Z", "withdrawReason": "RETAIL",
	"markWithdraw": true, "gtin": "04609990000012"`

// A failure here means that an upgrade would give every stored code a new version.
func TestHashesArePinned(t *testing.T) {
	t.Parallel()
	got := []int64{
		field.HashOfStatus(api.StatusNotFound),
		stateOf(t, `"status": "INTRODUCED", "ownerInn": "7700000001"`).Hash(),
		stateOf(t, everyField).Hash(),
	}
	if want := []int64{-866042452293244032, 4535685266616344433, 8555139534644734449}; !slices.Equal(got, want) {
		t.Errorf("got %d, want %d", got, want)
	}
}

// Stored hashes may also cover only the first nine fields.
func TestHashesOfTheLaterFieldsArePinned(t *testing.T) {
	t.Parallel()
	state := trackedFields(t, everyField+`, "expirations": [{"expirationStorageDate": "2030-01-01"}], "isMultipleSales": true,
		"partialSaleInfo": {"innerUnitCount": 15, "soldUnitCount": 14, "rest": 1}, "isTracking": false`)
	if got, want := []int64{state.HashOfFirst(9), state.Hash()}, []int64{8555139534644734449, -8405290460254230809}; !slices.Equal(got, want) {
		t.Errorf("got %d, want %d", got, want)
	}
}

func trackedFields(t *testing.T, fields string) *field.State {
	t.Helper()
	state := stateOf(t, fields)
	state.SetText(field.GTIN, "") // An event names it too, but it makes no version.
	return state
}

func TestEveryTrackedFieldIsInTheHashOfAParsedState(t *testing.T) {
	t.Parallel()
	plain := stateOf(t, `"status": "APPLIED"`).Hash()
	for _, f := range field.Tracked {
		value := `"1"`
		switch f.Kind {
		case field.Sale:
			value = `{"rest": 1}`
		case field.Certificates:
			value = `[{"statusGroup": 3}]`
		}
		if stateOf(t, `"status": "APPLIED", "`+f.Key+`": `+value).Hash() == plain {
			t.Errorf("%s does not change the hash", f.Name)
		}
	}
}

func TestWhatCountsAsChange(t *testing.T) {
	t.Parallel()
	tests := []struct{ before, after, changed string }{
		{`"status": "EMITTED"`, `"status": "SOMETHING_NEW"`, "status"},
		{`"statusEx": "EMPTY"`, `"statusEx": "WAIT_SHIPMENT"`, "status_ex"},
		{`"ownerInn": "7700000001"`, `"ownerInn": "770000000112"`, "owner_inn"},
		{`"ogvs": []`, `"ogvs": ["RPN"]`, "ogvs"},
		{`"parent": "a"`, `"parent": null`, "parent"},
		{`"child": ["ab", "c"]`, `"child": ["a", "bc"]`, "child"},
		{`"parent": "a"`, `"child": ["a"]`, "parent child"},
		{`"expirationDate": "2030-01-01"`, `"expirationDate": "2030-01-02"`, "expiration_date"},
		{`"withdrawReason": ""`, `"withdrawReason": "RETAIL"`, "withdraw_reason"},
		{`"markWithdraw": false`, `"markWithdraw": true`, "mark_withdraw"},

		{`"isTracking": null`, `"isTracking": false`, "is_tracking"},
		{`"isMultipleSales": false`, `"isMultipleSales": true`, "is_multiple_sales"},
		{`"partialSaleInfo": {"soldUnitCount": 2}`, `"partialSaleInfo": {"soldUnitCount": 14}`, "partial_sale_info"},
		{`"expirations": []`, `"expirations": [{"expirationStorageDate": "2030-01-01"}]`, "expirations"},

		{`"partialSaleInfo": {"soldUnitCount": 2, "rest": 1}`, `"partialSaleInfo": {"rest": 1.0, "soldUnitCount": "2"}`, ""},
		{`"gtin": "1", "brand": "a"`, `"gtin": "2", "brand": "b"`, ""},
		{`"parent": "a", "child": ["b", "c"]`, `"child": ["c", null, "b"], "parent": "\u0061"`, ""},
		{`"ownerInn": "7700000001"`, `"ownerInn": 7700000001`, ""},
		{`"markWithdraw": true`, `"markWithdraw": "true"`, ""},
		{`"ogvs": ["RPN"]`, `"ogvs": "RPN"`, ""},
	}
	for name := range strings.FieldsSeq("statusEx ownerInn ogvs parent child expirationDate withdrawReason markWithdraw expirations partialSaleInfo isMultipleSales") {
		for _, nothing := range []string{`null`, `""`, `"EMPTY"`, `false`, `[ ]`, `{}`} {
			tests = append(tests, struct{ before, after, changed string }{`"brand": "a"`, `"` + name + `": ` + nothing, ""})
		}
	}
	for _, tt := range tests {
		before, after := `"status": "APPLIED", `+tt.before, `"status": "APPLIED", `+tt.after
		sameHash := stateOf(t, before).Hash() == stateOf(t, after).Hash()
		changed := strings.Join(trackedFields(t, after).Changed(trackedFields(t, before)), " ")
		if changed != tt.changed || sameHash != (changed == "") {
			t.Errorf("%s → %s: changed %q with the same hash %t, want %q", tt.before, tt.after, changed, sameHash, tt.changed)
		}
	}
}

func TestParseState(t *testing.T) {
	t.Parallel()
	for _, info := range []string{"", "null", "{}"} {
		if got, err := field.Parse("APPLIED", []byte(info)); err != nil || got.Status() != "APPLIED" {
			t.Errorf("%q: got %+v, %v", info, got, err)
		}
	}
	for _, info := range []string{`{"parent": `, `{"parent": {"a": 1}}`} {
		if got, err := field.Parse("APPLIED", []byte(info)); err == nil {
			t.Errorf("%q: got %+v, want an error", info, got)
		}
	}
}
