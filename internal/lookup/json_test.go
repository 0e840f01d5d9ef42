package lookup

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"sverka/internal/code/field"
)

func TestAStatesKeysStandAmongTheOthers(t *testing.T) {
	t.Parallel()
	state, err := field.Parse("APPLIED", []byte(`{"parent": "<&>"}`))
	if err != nil {
		t.Fatal(err)
	}
	stateJSON, _ := state.MarshalJSON()
	const (
		never = `"0001-01-01T00:00:00Z"`
		code  = `"cis":"<a>","added_at":` + never + `,"record_status":"NEW","forgotten":false,"verdict":"","reasons":null,"story":[]`
	)
	keys := strings.Trim(string(stateJSON), "{}")
	version := fmt.Sprintf(`{"lifecycle_num":2,"is_current":false,"first_seen_at":%s,"updated_at":%[1]s,%s,"changed":["parent"],"info":{"a":1}}`, never, keys)
	for want, document := range map[string]Document{
		`{` + code + `,"versions":[]}`: {Code{CIS: "<a>", RecordStatus: "NEW", Story: []Step{}}, []Version{}},
		`{` + code + `,` + keys + `,"versions":[` + version + `]}`: {
			Code{CIS: "<a>", RecordStatus: "NEW", Story: []Step{}, State: state},
			[]Version{{Period{LifecycleNum: 2}, state, Details{[]string{"parent"}, json.RawMessage(`{"a": 1}`)}}},
		},
	} {
		if got, err := document.MarshalJSON(); err != nil || string(got) != want {
			t.Errorf("got  %s, %v\nwant %s", got, err, want)
		}
	}
}
