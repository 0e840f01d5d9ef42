package receipt

import (
	"context"
	"errors"
	"slices"

	"sverka/internal/check"
	"sverka/internal/known"
	"sverka/internal/roster"
)

// Others returns the other checks in which the same document is being received, or shipped from the same place.
// A corrected document with other codes is not the same. The check that has come furthest is the first.
func (d *Desk) Others(ctx context.Context, id string, within roster.Set) (others []*check.Check, err error) {
	own, err := d.documentOf(ctx, id)
	if err != nil {
		return nil, err
	}
	ids, err := d.checks.Similar(ctx, own.check)
	if err != nil {
		return nil, err
	}
	for _, otherID := range ids {
		other, err := d.readOther(ctx, otherID, own, within)
		if err != nil && !errors.Is(err, check.ErrNoCheck) && !errors.Is(err, ErrBoxesClosed) {
			return nil, err
		}
		if other != nil {
			others = append(others, other)
		}
	}
	slices.SortStableFunc(others, func(a, b *check.Check) int { return b.Matched.Scanned - a.Matched.Scanned })
	return others, nil
}

// readOther returns nil for a check that is not one to join.
func (d *Desk) readOther(ctx context.Context, id string, own *document, within roster.Set) (other *check.Check, err error) {
	stored, err := d.checks.Read(ctx, id)
	if err != nil || !stored.IsWithin(within) || stored.Side().From != own.check.Side().From {
		return nil, err
	}
	// Of two that were opened for scanning and have no scans, the later one joins the earlier.
	if rows, _ := stored.ScanRows(); rows == 0 && own.check.Side().IsForScanning() && stored.EndedAt.After(*own.check.EndedAt) {
		return nil, nil
	}
	err = d.with(ctx, id, func(r *receipt, _ *check.Check) error {
		if r.digest == own.digest {
			other = new(r.summary())
		}
		return nil
	})
	return other, err
}

// identify takes in one of the document's lines.
func (d *document) identify(item *check.Item) {
	if item.Depth == 0 {
		d.digest += known.KeyOf(item.CIS)
	}
}
