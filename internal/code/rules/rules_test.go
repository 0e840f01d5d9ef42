package rules

import (
	"fmt"
	"testing"
	"time"

	"sverka/internal/code/field"
)

func TestJudgingAState(t *testing.T) {
	t.Parallel()
	const us, them = "7700000001", "7700000002"
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	policy := Policy{MinShelfLife: 7 * 24 * time.Hour, MinShelfLifeByGroup: map[string]time.Duration{"milk": 48 * time.Hour}}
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
		{"RETIRED", `"ogvs": ["FTS"], "expirationDate": "2020-01-01", "ownerInn": null`, "bad [retired owner_unknown expired blocked]"},
		{"SOMETHING_NEW", `"statusEx": "X", "expirationDate": "2026-03-02"`, "warn [unknown_status expiring special_state]"},
		{"NOT_FOUND", `"ownerInn": null, "statusEx": "X"`, "bad [not_found]"},
		{"INTRODUCED", `"expirationDate": "2026-03-04", "productGroup": "milk"`, "ok []"},
		{"INTRODUCED", `"expirationDate": "2026-03-03", "productGroup": "milk"`, "warn [expiring]"},
		{"INTRODUCED", `"expirationDate": "2027-01-01", "expirations": [{"expirationStorageDate": "2026-01-01"}]`, "bad [expired]"},
		{"INTRODUCED", `"expirationDate": "2026-01-01", "expirations": [{"expirationStorageDate": "2027-01-01"}]`, "bad [expired]"},
		{"INTRODUCED", `"expirations": [{"expirationStorageDate": "2026-01-01"}, {"expirationStorageDate": "soon"}]`, "warn [expiring]"},
		{"INTRODUCED", `"expirations": [{"expirationStorageDate": "2027-01-01"}], "partialSaleInfo": {"soldUnitCount": "0"}`, "ok []"},
		{"INTRODUCED", `"partialSaleInfo": {"soldUnitCount": "3"}`, "warn [partly_sold]"},
		{"INTRODUCED", `"statusEx": "RESERVED_NOT_USED"`, "bad [unusable]"},
		{"RETIRED", `"markWithdraw": true`, "bad [retired sold]"},
		{"INTRODUCED", `"isTracking": false`, "ok []"},
		{"INTRODUCED", `"isTracking": true, "ownerInn": "` + them + `"`, "bad [wrong_owner]"},
		{"INTRODUCED", `"isTracking": null, "ownerInn": "` + them + `"`, "bad [wrong_owner]"},
		{"INTRODUCED", `"generalPackageType": "ATK"`, "unknown [contents_unknown]"},
		{"INTRODUCED", `"generalPackageType": "UNIT", "packageType": "LEVEL1"`, "ok []"},
		{"NOT_FOUND", ``, "bad [not_found]"},
	} {
		info := `{"ownerInn": "` + us + `"}`
		if c.info != "" {
			info = `{"ownerInn": "` + us + `", ` + c.info + `}`
		}
		state, err := field.Parse(c.status, []byte(info))
		if err != nil {
			t.Fatal(err)
		}
		reasons := Judge(Facts{State: state, Now: now, ExpectedOwners: []string{us}, Policy: policy})
		if got := fmt.Sprint(reasons.Verdict(), " ", reasons.List()); got != c.want {
			t.Errorf("%s with %s: got %s, want %s", c.status, c.info, got, c.want)
		}
	}
}

func TestJudgingWhatTheListSays(t *testing.T) {
	t.Parallel()
	state := func(status string) *field.State {
		parsed, err := field.Parse(status, []byte(`{"ownerInn": "7700000002"}`))
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	for name, c := range map[string]struct {
		facts Facts
		want  string
	}{
		"nothing is known":        {Facts{}, "unknown [not_checked]"},
		"no owner is expected":    {Facts{State: state("INTRODUCED")}, "ok []"},
		"not a code":              {Facts{Unreadable: true}, "bad [unreadable]"},
		"a duplicate":             {Facts{State: state("INTRODUCED"), Duplicate: true}, "warn [duplicate]"},
		"a retired duplicate":     {Facts{State: state("RETIRED"), Duplicate: true}, "bad [retired duplicate]"},
		"a duplicate not found":   {Facts{State: state("NOT_FOUND"), Duplicate: true}, "bad [not_found]"},
		"a duplicate not checked": {Facts{Duplicate: true}, "unknown [not_checked]"},
	} {
		reasons := Judge(c.facts)
		if got := fmt.Sprint(reasons.Verdict(), " ", reasons.List()); got != c.want || reasons.List() == nil {
			t.Errorf("%s: got %s (%#v), want %s", name, got, reasons, c.want)
		}
	}
}

func TestSummariesListTheWorstReasonFirst(t *testing.T) {
	t.Parallel()
	reasons := []Reason{Duplicate, UnknownStatus, "expiring", NotChecked, "expired", "blocked"}
	SortReasons(reasons)
	if got := fmt.Sprint(reasons); got != "[blocked expired not_checked expiring unknown_status duplicate]" {
		t.Error(got)
	}
}
