package reconcile

import (
	"context"
	"fmt"

	"sverka/internal/code/field"
	"sverka/internal/known"
)

// EachWithSpecialState is Each with the code's status_ex, of which a discrepancy keeps no copy.
// That is empty if the code has changed since it was judged.
func (v *View) EachWithSpecialState(ctx context.Context, visit func(d Discrepancy, statusEx string)) error {
	return v.eachPage(ctx, func(page []Discrepancy) error {
		codes := column(page, func(d Discrepancy) string { return d.CIS })
		records, err := known.ReadIn(ctx, v.tx, known.Query{Codes: codes})
		if err != nil {
			return fmt.Errorf("read the discrepancies: %w", err)
		}
		for _, d := range page {
			statusEx := ""
			if record := records.Of(d.CIS); record.Version == d.Version {
				statusEx = record.State.Text(field.StatusEx)
			}
			visit(d, statusEx)
		}
		return nil
	})
}
