package stock

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/document"
	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/queue/review"
	"sverka/sql"
)

var (
	insertShipments = sql.Query("insert_shipments")
	deleteShipments = sql.Query("delete_shipments")
)

// ErrMovedMeanwhile refuses a shipment whose goods have moved since they were checked.
var ErrMovedMeanwhile = message.New("moved_meanwhile", "nothing was shipped, because some of the goods have just been moved or shipped: check them again")

// Papers are the documents by which a change receives or ships goods. What a document has done once, it does not do again.
type Papers struct {
	Documents []document.Document
	// AreLists is set if they have no numbers. The same codes may then rightly come and go again.
	AreLists bool
	// DocumentOf has, for each code, the index of its document.
	DocumentOf map[string]int
	// Place is where the goods go, or with Ships where they leave from.
	Place known.PlaceID
	Ships bool
	// TakenBack are the codes to remove that were received by mistake. They leave no trace in the journal.
	TakenBack map[string]bool
	// Absent are the codes to receive that the scans lack.
	Absent map[string]bool

	// Shipped is set by the change. It counts the codes that became shipped.
	Shipped int
	// owners has the codes to ship, with the owners that the registry names.
	owners map[string]string
	// early has the codes to receive that are on the place's list already, and came by no document.
	early map[string]known.Position
}

// documentOf returns the id of a code's document. It takes nil, as do the next.
func (p *Papers) documentOf(code string) string {
	if p == nil {
		return ""
	}
	return p.Documents[p.DocumentOf[code]].ID
}

func (p *Papers) isTakenBack(code string) bool { return p != nil && p.TakenBack[code] }

// dropDone takes the codes off the list for which the papers have done their work before.
func (c *comparison) dropDone(ctx context.Context, tx *postgres.Tx) error {
	p := c.Papers
	if p == nil {
		return nil
	}
	same, err := document.FindSame(ctx, tx, p.Documents...)
	if err != nil {
		return err
	}
	once := same
	if p.AreLists {
		once = map[string]bool{p.Documents[0].ID: true}
	}
	p.owners = map[string]string{}
	p.early = map[string]known.Position{}
	isDone := map[string]bool{}
	for part := range slices.Chunk(slices.Sorted(maps.Keys(p.DocumentOf)), readSize) {
		records, err := known.ReadIn(ctx, tx, known.Query{Codes: part, Places: true, Journals: true})
		if err != nil {
			return err
		}
		for _, code := range part {
			r := records.Of(code)
			if !p.Ships {
				isDone[code] = p.noteReceiving(r, once)
			} else if isDone[code], err = c.noteShipping(r, same, once); err != nil {
				return err
			}
		}
	}
	c.List.drop(isDone)
	return nil
}

// noteReceiving reports whether the papers have brought a code before, which has moved on since.
func (p *Papers) noteReceiving(r *known.Record, once map[string]bool) (isDone bool) {
	at := r.Position
	if r.Journal.HasComeBy(once) && (at == nil || !once[at.Document]) {
		return true
	}
	if at.IsListed() && at.PlaceID == p.Place && at.Document == "" && !p.Absent[r.CIS] {
		p.early[r.CIS] = *at
	}
	return false
}

// noteShipping adds a code to those to ship, unless that is done already or the code is another company's.
func (c *comparison) noteShipping(r *known.Record, same, once map[string]bool) (isDone bool, err error) {
	if r.Journal.HasLeftBy(once) || r.Position == nil && r.Journal.IsShippedBy(same) {
		return true, nil
	}
	isElsewhere := r.Position != nil && r.Position.PlaceID != c.Papers.Place
	isShipped := r.Position == nil && r.Journal.Shipment != nil
	if (isElsewhere || isShipped) && r.Holds == 0 && !c.Force {
		return false, ErrMovedMeanwhile
	}
	if c.taker().MayTake(r) && (r.Position == nil || c.Within.Has(r.Position.Account)) {
		c.Papers.owners[r.CIS] = r.State.Text(field.OwnerINN)
	}
	return false, nil
}

// write records the shipments and the documents, and reports whether any goods have moved.
func (p *Papers) write(tx *postgres.Tx, c *comparison, hasMoved bool) bool {
	p.Shipped = len(p.owners)
	if p.Shipped > 0 {
		p.writeShipments(tx, c)
	} else if !hasMoved && len(p.early) == 0 {
		return false
	}
	lists := listsByBucket{}
	for code, at := range p.early {
		at.Document = p.documentOf(code)
		lists.of(code).put(code, &at)
	}
	lists.write(tx)
	for _, d := range p.Documents {
		d.Place, d.Account, d.MovedAt = p.Place.Place, p.Place.Account, &c.now
		d.Save(tx)
	}
	return true
}

func (p *Papers) writeShipments(tx *postgres.Tx, c *comparison) {
	var (
		buckets                              []int16
		codes, owners, documents, toAccounts []string
	)
	for code, owner := range p.owners {
		d := &p.Documents[p.DocumentOf[code]]
		buckets = append(buckets, cis.Bucket(code))
		codes = append(codes, code)
		owners = append(owners, owner)
		documents = append(documents, d.ID)
		toAccounts = append(toAccounts, c.Accounts.WithTaxNumber(d.Buyer))
	}
	tx.Queue(insertShipments, pgx.StrictNamedArgs{
		"buckets": buckets, "codes": codes, "owners": owners, "documents": documents, "to_accounts": toAccounts,
		"account": p.Place.Account, "since": c.now,
	})
	review.Add(tx, 0, codes)
}

// EndShipments queues the deletion of those of some codes. The caller holds the lock of the reviews.
func EndShipments(tx *postgres.Tx, codes []string) {
	if len(codes) > 0 {
		tx.Queue(deleteShipments, codes)
	}
}
