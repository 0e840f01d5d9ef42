package reconcile

import (
	"context"
	"fmt"
	"slices"

	"sverka/internal/code/field"
	"sverka/internal/document"
	"sverka/internal/known"
	"sverka/internal/postgres"
)

// Details are what a report shows of a discrepancy, and the discrepancy keeps no copy of.
type Details struct {
	// SpecialState is the code's status_ex. It is empty if the code has changed since it was judged.
	SpecialState string
	// Document is the title of its document. It is empty if that is one of an account outside the view.
	Document string
}

// EachWithDetails is Each with the details of each discrepancy.
func (v *View) EachWithDetails(ctx context.Context, visit func(Discrepancy, Details)) error {
	return v.eachPage(ctx, func(page []Discrepancy) error {
		records, err := known.ReadIn(ctx, v.tx, known.Query{Codes: codesOf(page)})
		if err != nil {
			return fmt.Errorf("read the discrepancies: %w", err)
		}
		ids := postgres.Column(page, func(d Discrepancy) string { return d.Document })
		slices.Sort(ids)
		documents, err := document.Read(ctx, v.tx, slices.Compact(ids))
		if err != nil {
			return err
		}
		for _, d := range page {
			var details Details
			if record := records.Of(d.CIS); record.Version == d.Version {
				details.SpecialState = record.State.Text(field.StatusEx)
			}
			if found := documents[d.Document]; v.Accounts.Has(found.Account) {
				details.Document = found.Title()
			}
			visit(d, details)
		}
		return nil
	})
}

func codesOf(list []Discrepancy) []string {
	return postgres.Column(list, func(d Discrepancy) string { return d.CIS })
}
