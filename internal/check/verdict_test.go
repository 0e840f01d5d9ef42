package check

import (
	"fmt"
	"testing"
	"time"

	"sverka/internal/history"
)

func TestTheTableOfVerdicts(t *testing.T) {
	const us, them = "7700000001", "7700000002"
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	check := Check{Owner: us, expiring: 7 * 24 * time.Hour}
	for _, c := range []struct{ status, info, want string }{
		{"INTRODUCED", `"statusEx": "EMPTY", "expirationDate": "2026-03-08T12:00:00.000Z"`, "ok []"},
		{"RETIRED", ``, "bad [retired]"},
		{"WITHDRAWN", ``, "bad [retired]"},
		{"WRITTEN_OFF", ``, "bad [retired]"},
		{"EMITTED", ``, "bad [not_introduced]"},
		{"APPLIED", ``, "bad [not_introduced]"},
		{"APPLIED_NOT_PAID", ``, "bad [not_introduced]"},
		{"DISAGGREGATION", ``, "bad [disaggregated]"},
		{"DISAGGREGATED", ``, "bad [disaggregated]"},
		{"SOMETHING_NEW", ``, "warn [unknown_status]"},
		{"INTRODUCED", `"ownerInn": "` + them + `"`, "bad [wrong_owner]"},
		{"INTRODUCED", `"ownerInn": null`, "warn [owner_unknown]"},
		{"INTRODUCED", `"ogvs": ["RPN"]`, "bad [blocked]"},
		{"INTRODUCED", `"statusEx": "WAIT_SHIPMENT"`, "warn [special_state]"},
		{"INTRODUCED", `"expirationDate": "2026-03-01T12:00:00.000Z"`, "bad [expired]"},
		{"INTRODUCED", `"expirationDate": "2026-02-28"`, "bad [expired]"},
		{"INTRODUCED", `"expirationDate": "2026-03-08T11:59:59.000Z"`, "warn [expiring]"},
		{"INTRODUCED", `"expirationDate": "soon"`, "warn [expiring]"},
		{"RETIRED", `"ownerInn": "` + them + `", "ogvs": ["FTS"], "statusEx": "X"`, "bad [retired wrong_owner blocked special_state]"},
		{"NOT_FOUND", ``, "bad [not_found]"},
	} {
		info := `{"ownerInn": "` + us + `"}`
		if c.info != "" {
			info = `{"ownerInn": "` + us + `", ` + c.info + `}`
		}
		state, err := history.Stored{Status: &c.status, Tracked: []byte(info)}.Parse()
		if err != nil {
			t.Fatal(err)
		}
		var item Item
		item.decide(check.reasons(&item, state, now)...)
		if got := fmt.Sprint(item.Verdict, " ", item.Reasons); got != c.want {
			t.Errorf("%s with %s: got %s, want %s", c.status, c.info, got, c.want)
		}
	}
}
