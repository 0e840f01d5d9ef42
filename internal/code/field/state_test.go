package field

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func mustParse(t *testing.T, status, answer string) *State {
	t.Helper()
	s, err := Parse(status, []byte(answer))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Later fields may add keys at the end, but programs rely on these.
func TestAStateAsJSON(t *testing.T) {
	t.Parallel()
	for answer, want := range map[string]string{
		`{}`: `{"status":"RETIRED","status_ex":null,"owner_inn":null,"gtin":null,"ogvs":[],"parent":null,"child":[],` +
			`"expiration_date":null,"withdraw_reason":null,"mark_withdraw":false`,
		`{"statusEx": "X", "ownerInn": 77, "gtin": "046", "ogvs": "FNS", "parent": "p\"", "child": ["b", "a"], "brand": "b",
		  "expirationDate": "2030-01-01", "withdrawReason": "RETAIL", "markWithdraw": "1", "sverkaImported": "status parent"}`: `` +
			`{"status":"RETIRED","status_ex":"X","owner_inn":"77","gtin":"046","ogvs":["FNS"],"parent":"p\"","child":["a","b"],` +
			`"expiration_date":"2030-01-01","withdraw_reason":"RETAIL","mark_withdraw":true`,
	} {
		state := mustParse(t, "RETIRED", answer)
		text, err := json.Marshal(state)
		if err != nil || !strings.HasPrefix(string(text), want) {
			t.Errorf("got %s, %v; want %s…", text, err, want)
		}
		var back *State
		if err := json.Unmarshal(text, &back); err != nil || !reflect.DeepEqual(back, state) {
			t.Errorf("%s came back as %+v, %v", text, back, err)
		}
	}
}

func TestOnlyAKeyOfTheAnswerItselfMarksAnImport(t *testing.T) {
	t.Parallel()
	for answer, want := range map[string]bool{
		`{"sverkaImported":"status"}`:             true,
		`{"sverkaImported": null}`:                false,
		`{"brand": {"sverkaImported": "status"}}`: false,
	} {
		if got := mustParse(t, "APPLIED", answer).Imported(); got != want {
			t.Errorf("%s: imported is %t", answer, got)
		}
	}
}

func TestAValueOfAWrongType(t *testing.T) {
	t.Parallel()
	if _, err := Parse("APPLIED", []byte(`{"ownerInn": {"a": 1}}`)); err == nil {
		t.Error("a tracked field of a wrong type was accepted")
	}
	if s := mustParse(t, "APPLIED", `{"gtin": {"a": 1}, "parent": "p"}`); s.Text(GTIN) != "" || s.Text(Parent) != "p" {
		t.Errorf("with an untracked field of a wrong type: %+v", s)
	}
	s := mustParse(t, NotFound, `{"ownerInn": {"a": 1}, "child": ["a"], "gtin": "046"}`)
	if s.Hash() != mustParse(t, NotFound, "").Hash() || s.Text(GTIN) != "046" {
		t.Errorf("a code that is not found: %+v", s)
	}
}

func TestChangesFromAnImportedState(t *testing.T) {
	t.Parallel()
	const knowsDate = `, "sverkaImported": "status expiration_date"}`
	answered := mustParse(t, "APPLIED", `{"ownerInn": "77", "expirationDate": "2030-01-01T21:00:00.000Z"}`)
	for old, want := range map[string]string{
		`{"expirationDate": "2030-01-01"}`:            "owner_inn expiration_date",
		`{"expirationDate": "2030-01-01"` + knowsDate: "",
		`{"expirationDate": "2030-01-03"` + knowsDate: "expiration_date",
		`{"expirationDate": null` + knowsDate:         "expiration_date",
		`{"sverkaImported": "status owner_inn"}`:      "owner_inn",
	} {
		if got := strings.Join(answered.Changed(mustParse(t, "APPLIED", old)), " "); got != want {
			t.Errorf("from %s: changed %q, want %q", old, got, want)
		}
	}
	if got := strings.Join(answered.Changed(nil), " "); got != "status owner_inn expiration_date" {
		t.Errorf("from no state: changed %q", got)
	}
}
