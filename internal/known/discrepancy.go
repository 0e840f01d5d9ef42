package known

import (
	"slices"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/postgres"
	"sverka/sql"
)

var readOpenDiscrepancies = sql.Query("read_open_discrepancies")

// An OpenDiscrepancy is what the last review of a code has found. Package reconcile has the details.
type OpenDiscrepancy struct {
	Reason   rules.Reason `json:"reason"`
	Alarm    bool         `json:"alarm" doc:"False for a notice, which sound business has too"`
	Since    time.Time    `json:"since"`
	Accepted bool         `json:"accepted,omitempty"`
}

// readDiscrepancies queues a read of the codes' open discrepancies. Those of each code come with the worst first.
func readDiscrepancies(tx *postgres.Tx, codes []string) map[string][]OpenDiscrepancy {
	var (
		byCode = map[string][]OpenDiscrepancy{}
		code   string
		d      OpenDiscrepancy
	)
	tx.Each([]any{&code, &d.Reason, &d.Since, &d.Accepted}, func() {
		d.Alarm = d.Reason.IsAlarm()
		byCode[code] = append(byCode[code], d)
		slices.SortFunc(byCode[code], func(a, b OpenDiscrepancy) int { return rules.CompareDiscrepancies(a.Reason, b.Reason) })
	}, readOpenDiscrepancies, codes)
	return byCode
}
