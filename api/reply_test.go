package api_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"sverka/api"
	"sverka/internal/code/field"
)

func TestItems(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name   string
		status int
		items  []string
		want   string // for codeA and codeB
	}{
		{"in any order", 200, []string{failed(codeB, "404"), found(codeA)}, "INTRODUCED NOT_FOUND"},
		{"all failed in different ways", 200, []string{failed(codeA, "504"), failed(codeB, "701")}, "timeout wrong_price"},
		{"all unknown", 404, []string{failed(codeA, "404"), failed(codeB, "404")}, "NOT_FOUND NOT_FOUND"},
		{"all timed out", 504, []string{failed(codeA, "504"), failed(codeB, "504")}, "timeout timeout"},
		{"timed out without items", 504, nil, "timeout timeout"},
		{"missing", 200, []string{found(codeB)}, "missing INTRODUCED"},
		{"missing under 404", 404, []string{failed(codeB, "404")}, "missing NOT_FOUND"},
		{"not asked for", 200, []string{found(strings.ToLower(codeA))}, "missing missing"},
		{"new error code", 200, []string{failed(codeA, "418"), found(codeB)}, "registry_error INTRODUCED"},
		{"numeric error code", 200, []string{`{"errorCode": 404, "cisInfo": {"requestedCis": "` + codeA + `"}}`}, "NOT_FOUND missing"},
		{"null error", 200, []string{`{"errorCode": null, "errorMessage": "", ` + found(codeA)[1:]}, "INTRODUCED missing"},
		{"status beside an error", 200, []string{`{"errorCode": "504", ` + found(codeA)[1:]}, "timeout missing"},
		{"disbanded box", 200, []string{itemWith(codeA, `"status": "DISAGGREGATION"`)}, "DISAGGREGATION missing"},
		{"no status", 200, []string{itemWith(codeA, `"ownerInn": "1"`), itemWith(codeB, `"status": null`)}, "unreadable unreadable"},
		{"odd tracked field", 200, []string{itemWith(codeA, `"child": [{"a": 1}, "b"], "status": "APPLIED"`), found(codeB)}, "unreadable INTRODUCED"},
		{"odd flag", 200, []string{itemWith(codeA, `"status": "APPLIED", "markWithdraw": "maybe"`), found(codeB)}, "unreadable INTRODUCED"},
		{"odd other field", 200, []string{itemWith(codeA, `"status": "APPLIED", "gtin": [1], "productGroupId": "1"`)}, "APPLIED missing"},
		{"odd items", 200, []string{"null", "7", "[]", "{}", `{"cisInfo": "?"}`, found(codeB)}, "missing INTRODUCED"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			answers := lookup(t, inTurn(t, reply(tt.status, array(tt.items...))), codesOf(codeA, codeB))
			if got := summary(answers); got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

func TestFailures(t *testing.T) {
	t.Parallel()
	for errorCode, want := range map[string]api.Failure{
		"504": {Cause: api.CauseTimeout, Detail: "Ошибка [hidden]"},
		"701": {Cause: "wrong_price", Detail: "Ошибка [hidden]", Permanent: true},
		"418": {Cause: "registry_error", Detail: "418 Ошибка [hidden]"},
	} {
		got := lookup(t, reply(200, array(failed(codeA, errorCode))), codesOf(codeA))[0]
		if got.Failure == nil || *got.Failure != want || got.Hash != 0 || got.Info != nil {
			t.Errorf("%s: got %+v with %+v, want only %+v", errorCode, got, got.Failure, want)
		}
	}
}

func TestTwoItemsForOneCode(t *testing.T) {
	t.Parallel()
	as := func(cis, status string) string {
		return itemWith(codeA, `"cis": "`+cis+`", "status": "`+status+`"`)
	}
	for name, items := range map[string][]string{
		"the one without an error": {as("z", "WINNER"), failed(codeA, "404")},
		"the one asked for":        {as(codeA, "WINNER"), as("0", "LOSER")},
		"the smaller":              {as("a", "WINNER"), as("b", "LOSER")},
	} {
		for range 2 {
			if got := summary(lookup(t, reply(200, array(items...)), codesOf(codeA))); got != "WINNER" {
				t.Errorf("%s: got %s from %s", name, got, items)
			}
			slices.Reverse(items)
		}
	}
}

func TestInfoComesOnlyWithAChange(t *testing.T) {
	t.Parallel()
	const info = `{"requestedCis":"` + codeA + `","status":"APPLIED","new":{"a":[1.50,"\"я\"",null]}}`
	handler := reply(200, `[{"cisInfo": `+info+`}]`)
	hash := field.HashOfStatus("APPLIED")
	for _, known := range [][]int64{{0}, {hash}, {hash + 1}, {0, hash}, {hash, 0}} {
		var codes []api.Code
		for _, h := range known {
			codes = append(codes, api.Code{CIS: codeA, Hash: h})
		}
		for i, got := range lookup(t, handler, codes) {
			want := info
			if known[i] == hash {
				want = ""
			}
			if got.Hash != hash || got.Status != "APPLIED" || string(got.Info.JSON("")) != want {
				t.Errorf("known %d, answer %d: got %d %s %s", known, i, got.Hash, got.Status, got.Info.JSON(""))
			}
		}
	}
}

func TestUnknownCodeHasNoOtherFields(t *testing.T) {
	t.Parallel()
	item := `{"errorCode": "404", ` + itemWith(codeA, `"ownerInn": "1", "child": {"a": 1}`)[1:]
	answer := lookup(t, reply(404, array(item)), codesOf(codeA))[0]
	state, err := answer.Info.State(answer.Status)
	if err != nil {
		t.Fatal(err)
	}
	if want := field.HashOfStatus(api.StatusNotFound); state.Hash() != want || answer.Hash != want {
		t.Errorf("got %+v with the hash %d", state, answer.Hash)
	}
}

func TestTextIsFitForPostgreSQL(t *testing.T) {
	t.Parallel()
	infoWith := func(text string) string {
		return `{"requestedCis":"` + codeA + `","status":` + text + `,` + text + `:[1.50]}`
	}
	for dirty, want := range map[string]string{
		`a\u0000b`:     "a\uFFFDb",
		`a\ud800b`:     "a\uFFFDb",
		`\udc00`:       "\uFFFD",
		"a\xff\xfeb":   "a\uFFFDb",
		`\ud83d\ude00`: "😀",
		`\\u0000`:      `\u0000`,
	} {
		text := `"` + dirty + `"`
		answers := lookup(t, reply(200, array(
			`{"cisInfo":`+infoWith(text)+`}`,
			`{"errorCode": "504", "errorMessage": `+text+`, `+found(codeB)[1:],
		)), codesOf(codeA, codeB))

		quoted, _ := json.Marshal(want)
		info := infoWith(string(quoted))
		if got := answers[0]; got.Status != want || string(got.Info.JSON("")) != info || got.Hash != field.HashOfStatus(want) {
			t.Errorf("%q: got %q and %q", dirty, got.Status, got.Info.JSON(""))
		}
		if got := answers[1].Failure.Detail; got != want {
			t.Errorf("%q: got the detail %q", dirty, got)
		}
	}
}

func TestNumberTooLargeForJSONBIsQuoted(t *testing.T) {
	t.Parallel()
	for _, number := range []string{"1e999999", "-1.5E-20000", "0." + strings.Repeat("1", 20_000)} {
		answer := lookup(t, reply(200, array(itemWith(codeA, `"status": "APPLIED", "n": [1e99, `+number+`]`))), codesOf(codeA))[0]
		if !strings.Contains(string(answer.Info.JSON("")), `[1e99,"`+number+`"]`) {
			t.Errorf("got %.200s", answer.Info.JSON(""))
		}
	}
}
