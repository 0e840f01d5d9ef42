package cli_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func TestASampleOfTheSimulator(t *testing.T) {
	s := newSite(t)
	// The delivery has a code of each story: one has a made-up status, and for one the registry refuses a whole request.
	out := s.pipe(string(simulator.Delivery()), 3, "doctor", "--sample", "-").prints("HTTP 422: 1,", "unknown value UNDER_REVIEW")
	pgtest.Equal(t, "differences", strings.Count(out.stdout, "warn"), 1)
	sound := slices.DeleteFunc(apitest.Codes(0, 3000), func(code string) bool { return !simulator.Truth(code, 0).Sound() })
	s.pipe(strings.Join(sound, "\n"), 0, "doctor", "--sample", "-").prints("asked: 1000", "as sverka expects")
	s.pipe("", 2, "doctor", "--sample", "-").warns("holds no codes")
	s.pipe(goodCode, 2, "doctor", "--sample", "-", "--account", "dairy").warns("accounts.dairy is not in the settings")
	pgtest.Equal(t, "what was stored", s.count("codes")+s.count("token WHERE value IS NOT NULL"), 0)
}

// answerWith makes the registry give goodCode, and no other code, an item with these keys.
func (s *site) answerWith(keys string) {
	code, _ := json.Marshal(goodCode)
	s.registry.Intercept(func(w http.ResponseWriter, _ *http.Request, _ []string) bool {
		_, _ = w.Write([]byte(`[{"cisInfo": {"requestedCis": ` + string(code) + `, ` + keys + `}}]`))
		return true
	})
}

func TestASampleKnowsTheManualAndOnlyMentionsANewField(t *testing.T) {
	s := newSite(t)
	item, err := os.ReadFile("testdata/every-field.json")
	pgtest.Must(t, err)
	item = bytes.TrimSpace(item)
	s.answerWith(string(item[1 : len(item)-1]))
	s.pipe(goodCode, 0, "doctor", "--sample", "-").prints("found: 1", "as sverka expects")

	s.answerWith(`"status": "INTRODUCED", "colour": "red", "certDoc": [{"issuer": 1}], "volumeSpecialPack": 500`)
	s.pipe(goodCode, 0, "doctor", "--sample", "-", "--json").prints(
		`"result":"info","detail":"colour is an unknown field`, `"result":"info","detail":"certDoc[].issuer is an unknown field`,
		`"result":"info","detail":"volumeSpecialPack has the type number`)

	s.answerWith(`"status": "INTRODUCED", "markWithdraw": "yes"`)
	s.pipe(goodCode, 3, "doctor", "--sample", "-", "--json").prints(`"result":"warn","detail":"markWithdraw has the type string`)
}

func TestASampleListsWhatIsOddAndNamesNobody(t *testing.T) {
	s := newSite(t)
	const name, tail = "Ромашка", "93Zz01"
	odd := []string{
		`"status": "FROZEN"`, `"status": "` + name + `"`, `"status": "INTRODUCED", "statusEx": "` + simulator.Owner + `"`,
		`"status": "INTRODUCED", "newField": {"` + simulator.Owner + `": 1}, "` + goodCode + `": 2`,
		`"status": "INTRODUCED", "ownerInn": 7700000001, "markWithdraw": "yes", "productGroupId": "8"`,
		`"status": "INTRODUCED", "expirationDate": "скоро", "child": ["(01)04609990000012(21)5Ab3dE7gH9jKm"]`,
		`"brand": "` + name + `"`,
		`"cis": null}, "errorCode": "777", "errorMessage": "` + name + `", "extra": {"a": 1`,
	}
	codes := apitest.Codes(0, len(odd)+1)
	s.registry.Intercept(func(w http.ResponseWriter, _ *http.Request, _ []string) bool {
		var items [][]byte
		for i, keys := range odd {
			code, _ := json.Marshal(codes[i])
			items = append(items, []byte(`{"cisInfo": {"requestedCis": `+string(code)+`, `+keys+`}}`))
		}
		_, _ = w.Write([]byte("[" + string(bytes.Join(items, []byte(","))) + "]"))
		return true
	})
	file := strings.Join(codes, "\n") + "\n01 " + name + "\x1d" + tail
	namesNobody := func(o output) {
		t.Helper()
		pgtest.Lacks(t, o.stdout+o.stderr, append(codes, goodCode, name, tail, simulator.Owner, "4609990000012")...)
	}
	namesNobody(s.pipe(file, 3, "doctor", "--sample", "-").prints(
		"asked: 9, errorCode 777: 1, found: 6", "status has the unknown value FROZEN (1×)", "status has the unknown value [hidden]",
		"statusEx has the unknown value [hidden]", "newField is an unknown field, of the type object", "[hidden] is an unknown field",
		"ownerInn has the type number, and not string", "markWithdraw has the type string, and not bool", "expirationDate is not a date",
		"child[] is not a code", "neither a status nor an error", "errorCode has the unknown value 777", "a code's item is missing (1×)"))

	for status, want := range map[int]string{
		http.StatusForbidden: "HTTP 403: 9", http.StatusBadGateway: "HTTP status 502", http.StatusOK: "not a JSON array",
	} {
		s.registry.Intercept(func(w http.ResponseWriter, _ *http.Request, _ []string) bool {
			http.Error(w, `{"error_message": "`+name+" "+simulator.Owner+`"}`, status)
			return true
		})
		namesNobody(s.pipe(file, 3, "doctor", "--sample", "-").prints(want))
	}
	namesNobody(s.with("TOKEN_SIGN_COMMAND", "cat "+name).pipe(file, 3, "doctor", "--sample", "-").prints("cannot sign in"))
}
