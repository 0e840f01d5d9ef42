package api

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"sverka/internal/code/field"
)

// refusedEscape finds an escaped NUL or surrogate.
var refusedEscape = regexp.MustCompile(`(?i)(^|[^\\])(\\\\)*\\u(0000|d[89a-f])`)

func FuzzDecodeReply(f *testing.F) {
	for _, seed := range []string{
		`[{"cisInfo":{"requestedCis":"a","status":"APPLIED","expirations":[{"expirationStorageDate":"b"},1e1],"partialSaleInfo":{"rest":"1,5","soldUnitCount":1e1},"isTracking":0e0}}]`,
		`[{"cisInfo":{"requestedCis":"a","cis":"a","status":"APPLIED","ownerInn":77,"child":["y","x"],"markWithdraw":true,"n":[{},1e9]}}]`,
		`[{"cisInfo":{"requestedCis":"a","gtin":""},"errorCode":"404"},{"cisInfo":{"requestedCis":"b"},"errorCode":504,"errorMessage":"\u0000"}]`,
		`[{"cisInfo":{"requestedCis":"b","status":"\ud800\ud83d\ude00` + "\xff" + `","parent":"p","parent":[ ],"\u0000":"\\u0000"}}]`,
		`[] [`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		buffer := bytes.Clone(body)
		got, err := decodeReply(response{status: http.StatusOK, body: buffer}, []Code{{CIS: "a"}, {CIS: "b"}})
		if valid := json.Valid(body) && bytes.TrimSpace(body)[0] == '['; valid != (err == nil) {
			t.Fatalf("a valid array: %t, but the error is %v", valid, err)
		}
		clear(buffer) // as the next look-up would overwrite it
		for _, answer := range got.answers {
			if answer.Failure != nil {
				checkText(t, answer.Failure.Detail)
			} else {
				checkState(t, answer)
			}
		}
	})
}

func checkText(t *testing.T, text string) {
	t.Helper()
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		t.Errorf("PostgreSQL would refuse %q", text)
	}
}

func checkState(t *testing.T, answer Answer) {
	t.Helper()
	checkText(t, answer.Status)
	checkText(t, string(answer.Info.JSON("")))
	if answer.Status == "" || refusedEscape.Match(answer.Info.JSON("")) {
		t.Errorf("got %q with %q", answer.Status, answer.Info.JSON(""))
	}
	// Like jsonb, a map reorders keys and keeps the last of equal ones.
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(answer.Info.JSON(""), &fields); err != nil {
		t.Fatalf("%q: %v", answer.Info.JSON(""), err)
	}
	stored, _ := json.Marshal(fields)
	if state, err := field.Parse(answer.Status, stored); err != nil || state.Hash() != answer.Hash {
		t.Errorf("%q has another hash once stored: %+v, %v", answer.Info.JSON(""), state, err)
	}
}
