package field

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func TestTheLaterFieldsAcceptAnyValue(t *testing.T) {
	t.Parallel()
	tests := []struct {
		field       *Field
		given, want string
	}{
		{Expirations.Field, `[{"expirationStorageDate": "2031-01-01", "storageConditionId": 1}, {"expirationStorageDate": "2030-01-01"}]`, `["2030-01-01","2031-01-01"]`},
		{Expirations.Field, `{"expirationStorageDate": "soon"}`, `["soon"]`},
		{Expirations.Field, `[{"expirationStorageDate": 1e3}, {"expirationStorageDate": {"a": 1}}, true]`, `["unreadable","unreadable","unreadable"]`},
		{Expirations.Field, `[null, {}, {"expirationStorageDate": null}, "EMPTY"]`, `[]`},
		{PartialSaleInfo.Field, `{"rest": 1e0, "soldUnitCount": "14,50", "innerUnitCount": 15.50, "correctRest": true}`, `{"inner_unit_count":15.5,"sold_unit_count":14.5,"rest":1}`},
		{PartialSaleInfo.Field, `{"innerUnitCount": "NaN", "soldUnitCount": -0, "rest": [1]}`, `{"inner_unit_count":null,"sold_unit_count":0,"rest":null}`},
		{PartialSaleInfo.Field, `{"soldUnitCount": null}`, `null`},
		{PartialSaleInfo.Field, `"none"`, `null`},
		{IsMultipleSales.Field, `"true"`, `true`},
		{IsMultipleSales.Field, `"maybe"`, `false`},
		{IsTracking.Field, `false`, `false`},
		{IsTracking.Field, `"False"`, `false`},
		{IsTracking.Field, `1.0`, `true`},
		{IsTracking.Field, `null`, `null`},
		{IsTracking.Field, `""`, `null`},
		{IsTracking.Field, `[false]`, `null`},
	}
	for _, tt := range tests {
		state := mustParse(t, "APPLIED", `{"`+tt.field.Key+`": `+tt.given+`}`)
		text, _ := json.Marshal(state)
		if !strings.Contains(string(text), `"`+tt.field.Name+`":`+tt.want) {
			t.Errorf("%s %s: got %s, want %s", tt.field.Key, tt.given, text, tt.want)
		}
		var back *State
		if err := json.Unmarshal(text, &back); err != nil || !reflect.DeepEqual(back, state) {
			t.Errorf("%s came back as %+v, %v", text, back, err)
		}
		if got, want := state.IsFalse(IsTracking), tt.field == IsTracking.Field && tt.want == "false"; got != want {
			t.Errorf("%s %s: IsFalse is %t", tt.field.Key, tt.given, got)
		}
	}
}

func TestPartlySold(t *testing.T) {
	t.Parallel()
	for info, want := range map[string]bool{
		`null`: false,
		`{"innerUnitCount": 15, "soldUnitCount": 0, "rest": 15}`:      false,
		`{"innerUnitCount": 15, "soldUnitCount": "0.5"}`:              true,
		`{"innerUnitCount": 15}`:                                      false,
		`{"innerUnitCount": 15, "rest": 15}`:                          false,
		`{"innerUnitCount": 15, "soldUnitCount": "many", "rest": 1 }`: true,
	} {
		if got := mustParse(t, "INTRODUCED", `{"partialSaleInfo": `+info+`}`).PartlySold(); got != want {
			t.Errorf("%s: got %t", info, got)
		}
	}
}

func TestUsersDoNotSeeTheFieldsOfTheRules(t *testing.T) {
	t.Parallel()
	state := mustParse(t, "APPLIED", `{"productGroup": "beer", "generalPackageType": "BOX", "packageType": "LEVEL1"}`).Clone()
	if got := state.Text(ProductGroup) + state.Text(GeneralPackageType) + state.Text(PackageType); got != "beerBOXLEVEL1" {
		t.Errorf("the rules get %q", got)
	}
	plain := mustParse(t, "APPLIED", "")
	text, _ := json.Marshal(state)
	if want, _ := json.Marshal(plain); string(text) != string(want) || state.Hash() != plain.Hash() || len(state.Changed(plain)) > 0 {
		t.Errorf("they show in the hash, in the changes or in %s", text)
	}
}

func TestImportedShelfLivesMayLackTheirTimes(t *testing.T) {
	t.Parallel()
	imported := mustParse(t, "APPLIED", `{"expirations": ["2030-01-01", "2030-06-01"], "sverkaImported": "status expirations"}`)
	for dates, want := range map[string]bool{
		`["2030-01-01T21:00:00.000Z", "2030-06-01T21:00:00.000Z"]`: true,
		`["2030-01-01T21:00:00.000Z", "2030-07-01T21:00:00.000Z"]`: false,
		`["2030-01-01T21:00:00.000Z"]`:                             false,
	} {
		if got := mustParse(t, "APPLIED", `{"expirations": `+dates+`}`).Confirms(imported, len(Tracked)); got != want {
			t.Errorf("%s: confirms is %t", dates, got)
		}
	}
}
