package lookup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/document"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readDiscrepancyHistory = sql.Query("read_discrepancy_history")
	readStockChanges       = sql.Query("read_stock_changes")
)

// A past is all that the journal has about one code, whoever's it was.
type past struct {
	// stays and discrepancies begin with the oldest. The stay that lasts has no Until.
	stays         []known.Stay
	discrepancies []pastDiscrepancy
	shipment      *known.Shipment
	documents     map[string]document.Document
	// actors are those who made the moves, by the time in microseconds.
	actors map[int64]string
}

type pastDiscrepancy struct {
	Reason               rules.Reason
	Was                  []rules.Reason
	Place, Account       string
	Since                time.Time
	AcceptedAt, ClosedAt *time.Time
	AcceptedBy, Note     string
}

// readPast needs a record with its position and its journal.
func readPast(ctx context.Context, tx *postgres.Tx, r *known.Record) (past, error) {
	p := past{stays: slices.Clone(r.Journal.Stays), shipment: r.Journal.Shipment, actors: map[int64]string{}}
	slices.Reverse(p.stays)
	if r.Position != nil {
		p.stays = append(p.stays, known.Stay{PlaceID: r.Position.PlaceID, Since: r.Position.Since, CameBy: r.Position.Document})
	}
	var (
		times     []time.Time
		documents []string
		at        time.Time
		actor     string
	)
	for _, stay := range p.stays {
		times = append(times, stay.Since, stay.Until)
		documents = append(documents, stay.CameBy, stay.LeftBy)
	}
	if p.shipment != nil {
		times = append(times, p.shipment.Since)
		documents = append(documents, p.shipment.Document)
	}
	tx.Each([]any{&at, &actor}, func() { p.actors[at.UnixMicro()] = actor }, readStockChanges, times)
	postgres.Collect(tx, &p.discrepancies, readDiscrepancyHistory, r.CIS)
	if err := tx.Flush(ctx); err != nil {
		return past{}, fmt.Errorf("read the code's journal: %w", err)
	}
	slices.SortFunc(p.discrepancies, func(a, b pastDiscrepancy) int {
		return cmp.Or(a.Since.Compare(b.Since), rules.CompareDiscrepancies(a.Reason, b.Reason))
	})
	var err error
	p.documents, err = document.Read(ctx, tx, documents)
	return p, err
}
