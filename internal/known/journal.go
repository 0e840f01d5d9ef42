package known

import (
	"slices"
	"time"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readStays     = sql.Query("read_stays")
	readShipments = sql.Query("read_shipments")
)

// A Journal says where a code has been, apart from where it is now.
type Journal struct {
	// Stays have ended. The latest comes first.
	Stays []Stay
	// Shipment is nil unless the code was shipped, and the registry has yet to agree.
	Shipment *Shipment
}

// A Stay is a time that a code has spent in one place. CameBy and LeftBy are the ids of documents, or empty.
type Stay struct {
	PlaceID
	Since, Until   time.Time
	CameBy, LeftBy string
}

// A Shipment is a code on its way from one of our companies.
type Shipment struct {
	// ToAccount is set if it goes to another of ours.
	Account, ToAccount string
	// Owner is the one that the registry named when the code was shipped.
	Owner    string
	Document string
	Since    time.Time
}

// LastStay returns the zero value for a code that has left no place.
func (j Journal) LastStay() Stay {
	if len(j.Stays) == 0 {
		return Stay{}
	}
	return j.Stays[0]
}

// HasComeBy reports whether one of the documents has ever brought the code to a place that it has since left.
func (j Journal) HasComeBy(documents map[string]bool) bool {
	return slices.ContainsFunc(j.Stays, func(s Stay) bool { return documents[s.CameBy] })
}

// HasLeftBy reports whether one of the documents has ever taken the code out of a place.
func (j Journal) HasLeftBy(documents map[string]bool) bool {
	return slices.ContainsFunc(j.Stays, func(s Stay) bool { return documents[s.LeftBy] })
}

// IsShippedBy reports whether the code is on its way by one of the documents.
func (j Journal) IsShippedBy(documents map[string]bool) bool {
	return j.Shipment != nil && documents[j.Shipment.Document]
}

// ReadJournals queues a read of the journals of some codes.
func ReadJournals(tx *postgres.Tx, codes []string) map[string]Journal {
	var (
		journals = map[string]Journal{}
		code     string
		stay     Stay
		shipment Shipment
	)
	tx.Each([]any{&code, &stay.Place, &stay.Account, &stay.Since, &stay.Until, &stay.CameBy, &stay.LeftBy}, func() {
		j := journals[code]
		i, _ := slices.BinarySearchFunc(j.Stays, stay, func(a, b Stay) int { return b.Until.Compare(a.Until) })
		j.Stays = slices.Insert(j.Stays, i, stay)
		journals[code] = j
	}, readStays, codes)
	tx.Each([]any{&code, &shipment.Account, &shipment.ToAccount, &shipment.Owner, &shipment.Document, &shipment.Since}, func() {
		j := journals[code]
		j.Shipment = new(shipment)
		journals[code] = j
	}, readShipments, codes)
	return journals
}
