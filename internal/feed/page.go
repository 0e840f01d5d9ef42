package feed

import (
	"context"
	"errors"
	"fmt"

	"sverka/internal/postgres"
	"sverka/internal/roster"
)

// filteredPageSize is the least number of events that are read at once for a filter, since few of them may match.
const filteredPageSize = 2000

// Page is some events, and the cursor that acknowledges them.
type Page struct {
	Events []Event
	Cursor Cursor
	// More is set if the feed has more events after the page. It can be set on an empty page.
	More bool
}

// A selection is the events that belong to one part of a consumer, and that pass a filter.
type selection struct {
	Consumer
	filter Filter
}

func (c Consumer) selecting(filter Filter) selection {
	if c.Parts == 1 {
		c.PartBy = ""
	}
	return selection{c, filter}
}

// fill puts up to limit wanted events on the page. Its cursor also passes the unwanted ones between them.
func (s selection) fill(ctx context.Context, tx *postgres.Tx, page *Page, from, end Offsets, limit int) error {
	var labels roster.Labels
	labels.Read(tx) // It runs together with the read of the events.
	toRead := limit
	if s.filter.narrows() {
		toRead = max(limit, filteredPageSize)
	}
	events, err := from.Read(ctx, tx, end, toRead, nil)
	if err != nil {
		return err
	}
	matches, err := s.filter.matcher(ctx, tx, events)
	if err != nil {
		return err
	}
	accounts := AccountsOf(s.Name)
	left := from.Lag(end)
	for _, e := range events {
		if accounts.Has(e.Account) && s.ownsEvent(e) && matches(e) {
			if len(page.Events) == limit {
				break
			}
			e.Account = labels.Of(e.Account)
			page.Events = append(page.Events, e)
		}
		page.Cursor.MoveTo(e)
		left--
	}
	page.More = left > 0
	return nil
}

// explain adds the consumer to the error of a read, and what to do if its events are gone.
func (s selection) explain(err error) error {
	if errors.Is(err, ErrTrimmed) {
		err = fmt.Errorf("%w: catch up from sverka.current_codes, then run `sverka feed seek --consumer %s start`", err, s.Name)
	}
	return fmt.Errorf("%s: %w", s.Consumer, err)
}
