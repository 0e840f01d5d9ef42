// Package document is the journal of delivery documents: what each check of one has found, and where its goods went.
// It outlives the checks themselves.
package document

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/rules"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	saveDocument      = sql.Query("save_document")
	readDocuments     = sql.Query("read_documents")
	findSameDocuments = sql.Query("find_same_documents")
)

// A Direction says which sides of a document are ours. It is empty if none is, or if we have no tax numbers.
type Direction string

// The directions.
const (
	In       Direction = "in"
	Out      Direction = "out"
	Transfer Direction = "transfer"
)

// A Document is one check of a delivery document, or of a list that was received or shipped.
type Document struct {
	ID        string        `json:"id" doc:"That of its check. The second document of one check has -2 after it, and so on"`
	Direction Direction     `json:"direction,omitempty" enum:"in,out,transfer"`
	Number    string        `json:"number,omitempty" doc:"Of a list, its ref"`
	Date      string        `json:"date,omitempty" format:"date"`
	Seller    string        `json:"seller,omitempty"`
	Buyer     string        `json:"buyer,omitempty"`
	Account   string        `json:"account,omitempty"`
	CheckedAt time.Time     `json:"checked_at"`
	Verdict   rules.Verdict `json:"verdict"`
	rules.Counts
	Reasons map[rules.Reason]int `json:"reasons" doc:"The number of codes with each reason, or of lines of goods for a reason that only they have"`
	Place   string               `json:"place,omitempty" doc:"Where it was received, or shipped from"`
	MovedAt *time.Time           `json:"moved_at,omitempty"`

	// Identity is equal for all checks of one document, and for those of lists with the same codes.
	Identity string `json:"-"`
	// Owners are those that the registry named for its codes.
	Owners []string `json:"-"`
}

// Title names the document for people. A list with no ref is known by its id.
func (d Document) Title() string {
	switch {
	case d.Number == "":
		return d.ID
	case d.Date == "":
		return d.Number
	}
	return d.Number + " (" + d.Date + ")"
}

// Save queues a write of the document. If it is stored already, this updates its result and its place.
func (d Document) Save(tx *postgres.Tx) {
	reasons, _ := json.Marshal(d.Reasons)
	tx.Queue(saveDocument, pgx.StrictNamedArgs{
		"id": d.ID, "identity": d.Identity, "direction": string(d.Direction), "number": d.Number, "date": d.Date,
		"seller": d.Seller, "buyer": d.Buyer, "owners": d.Owners, "account": d.Account, "checked_at": d.CheckedAt,
		"verdict": string(d.Verdict), "ok": d.OK, "warn": d.Warn, "unknown": d.Unknown, "bad": d.Bad,
		"reasons": string(reasons), "place": d.Place, "moved_at": d.MovedAt,
	})
}

// Read returns the documents with some ids, by their ids. It flushes the transaction, unless there are no ids.
func Read(ctx context.Context, tx *postgres.Tx, ids []string) (map[string]Document, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	var found []Document
	postgres.Collect(tx, &found, readDocuments, ids)
	if err := tx.Flush(ctx); err != nil {
		return nil, fmt.Errorf("read the documents: %w", err)
	}
	byID := make(map[string]Document, len(found))
	for _, d := range found {
		byID[d.ID] = d
	}
	return byID, nil
}

// FindSame returns the ids of all checks of these documents, their own included. It flushes the transaction.
func FindSame(ctx context.Context, tx *postgres.Tx, documents ...Document) (map[string]bool, error) {
	var (
		isSame     = map[string]bool{}
		identities []string
		id         string
	)
	for _, d := range documents {
		isSame[d.ID] = true
		identities = append(identities, d.Identity)
	}
	tx.Each([]any{&id}, func() { isSame[id] = true }, findSameDocuments, identities)
	if err := tx.Flush(ctx); err != nil {
		return nil, fmt.Errorf("find the earlier checks of a document: %w", err)
	}
	return isSame, nil
}
