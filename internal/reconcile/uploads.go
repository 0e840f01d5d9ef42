package reconcile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sverka/internal/code/rules"
	"sverka/internal/known"
)

// A Section is a company with one of its product groups. The registry's cabinet takes the codes of one at a time.
type Section struct {
	// Account is as roster.Labels gives it. ProductGroup is in lower case, and empty if the registry names none.
	Account, ProductGroup string
}

// An Upload is the codes that go into one document in the registry's cabinet.
type Upload struct {
	Section
	Codes []string
}

// Uploads returns the discrepancies' codes by company and product group, and the number of those that it has left out.
// Those are under way: to withdraw such a code would spoil the document that is waiting for a signature.
func (v *View) Uploads(ctx context.Context) (uploads []Upload, leftOut int, err error) {
	codes := map[Section][]string{}
	err = v.eachPage(ctx, func(page []Discrepancy) error {
		records, err := known.ReadIn(ctx, v.tx, known.Query{Codes: codesOf(page), Journals: true, Discrepancies: true})
		if err != nil {
			return fmt.Errorf("read the discrepancies: %w", err)
		}
		for _, d := range page {
			if isUnderWay(records.Of(d.CIS)) {
				leftOut++
				continue
			}
			section := Section{d.Account, strings.ToLower(d.ProductGroup)}
			codes[section] = append(codes[section], d.CIS)
		}
		return nil
	})
	inOrder := func(a, b Section) int {
		return cmp.Or(cmp.Compare(a.Account, b.Account), cmp.Compare(a.ProductGroup, b.ProductGroup))
	}
	for _, section := range slices.SortedFunc(maps.Keys(codes), inOrder) {
		uploads = append(uploads, Upload{section, codes[section]})
	}
	return uploads, leftOut, err
}

// isUnderWay reports whether a code is between two owners, by our journal or by the registry. An acceptance makes no difference.
func isUnderWay(r *known.Record) bool {
	isAboutTransfer := func(d known.OpenDiscrepancy) bool {
		return d.Reason == rules.InTransit || d.Reason == rules.OverdueTransfer
	}
	return r.Journal.Shipment != nil || rules.IsInTransit(r.State) || slices.ContainsFunc(r.Discrepancies, isAboutTransfer)
}
