package reconcile

import (
	"cmp"
	"context"
	"time"

	"sverka/internal/known"
	"sverka/internal/stock"
)

// endStays writes the journal of the codes that change their places, as the contents of some boxes are replaced with new rows.
// A code that only goes from one box to another in its place stays there, so its new row gets the old time.
func (r *round) endStays(ctx context.Context, codes, boxes []string, rows []stock.Boxed) error {
	stock.Lock(r.tx) // Or a load could end the same stays.
	ways := known.LocateAll(r.tx, codes)
	if err := r.tx.Flush(ctx); err != nil {
		return err
	}
	isReplaced := map[string]bool{}
	for _, box := range boxes {
		isReplaced[box] = true
	}
	rowsOf := map[string][]*stock.Boxed{}
	for i := range rows {
		rowsOf[rows[i].CIS] = append(rowsOf[rows[i].CIS], &rows[i])
	}
	var ended stock.EndedStays
	for code, old := range ways {
		var now known.Ways
		for _, p := range old {
			if !isReplaced[p.Box] {
				now = append(now, p)
			}
		}
		before := old.Nearest()
		for _, row := range rowsOf[code] {
			if row.PlaceID() == before.PlaceID {
				row.Since = before.Since
				row.Document = cmp.Or(before.Document, row.Document)
			}
			now = append(now, known.Position{PlaceID: row.PlaceID(), Since: row.Since, Box: row.Box, Distance: row.Distance})
		}
		after := now.Nearest()
		if after != nil && (after.PlaceID == before.PlaceID || after.Since.Equal(before.Since)) {
			continue
		}
		if until, leftBy := r.departure(before, after); !until.IsZero() {
			ended.Add(code, before, until, leftBy)
		}
	}
	ended.Write(r.tx)
	return nil
}

// departure returns when a code left its position in a box, and by which document. The time is zero if the box
// was taken back as if it had never come.
func (r *round) departure(before, after *known.Position) (until time.Time, leftBy string) {
	box := r.byCode[before.Box]
	if box != nil && (box.Position == nil || box.Position.PlaceID != before.PlaceID) {
		for _, stay := range box.Journal.Stays {
			if stay.PlaceID == before.PlaceID && !stay.Until.Before(before.Since) {
				return stay.Until, stay.LeftBy
			}
		}
		if before.Document != "" {
			return time.Time{}, ""
		}
	}
	if after != nil && after.Since.After(before.Since) {
		return after.Since, ""
	}
	return r.now, ""
}
