package reconcile

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sverka/internal/code/field"
	"sverka/internal/code/inn"
	"sverka/internal/document"
)

// A passage is a document by which a code came to its company, and the time at which that began. The zero value is none.
type passage struct {
	document string
	since    time.Time
}

// keeper returns the account of the code's place, or else of its last one. A balance may since have given the code another.
func (c *code) keeper() string {
	if c.Position != nil {
		return c.Position.Account
	}
	return c.Journal.LastStay().Account
}

// passages returns the last document by which the code's company has received it, and the one by which another of our
// companies has shipped it just before. Moves between the company's places change neither, and a shipment ends both.
func (c *code) passages() (receipt, shipment passage) {
	if p := c.Position; p != nil {
		receipt = passage{p.Document, p.Since}
	}
	for _, stay := range c.Journal.Stays {
		if stay.Account != c.keeper() {
			return receipt, passage{stay.LeftBy, stay.Until}
		}
		if stay.LeftBy != "" {
			break
		}
		if receipt.document == "" {
			receipt = passage{stay.CameBy, stay.Since}
		}
	}
	return receipt, passage{}
}

// cameBy returns the id of the document that brought the code to its company, or "".
func (c *code) cameBy() string {
	receipt, shipment := c.passages()
	return cmp.Or(receipt.document, shipment.document)
}

// mayAwaitSignature reports whether the code came by a document, and is not its company's.
func (r *round) mayAwaitSignature(c *code) bool {
	return c.cameBy() != "" && !r.isOwnedIn(c, c.State)
}

func (r *round) isOwnedIn(c *code, state *field.State) bool {
	return slices.Contains(r.scope.ownersIn(c.keeper()), state.Text(field.OwnerINN))
}

// readPassages reads the documents that brought those codes whose owners are, or were, not the expected ones.
func (r *round) readPassages(ctx context.Context) (err error) {
	var ids []string
	for _, c := range r.codes {
		if r.mayAwaitSignature(c) || len(c.earlier) > 0 && c.cameBy() != "" {
			receipt, shipment := c.passages()
			ids = append(ids, receipt.document, shipment.document)
		}
	}
	slices.Sort(ids)
	r.documents, err = document.Read(ctx, r.tx, slices.Compact(ids))
	return err
}

// unsignedSince returns since when the code has been on its way from the one who owns it in a state, or the zero time.
// A transfer counts from its shipment, also if only a list has brought the goods.
func (r *round) unsignedSince(c *code, state *field.State) time.Time {
	receipt, shipment := c.passages()
	isToUs := func(buyer string) bool { return slices.Contains(r.scope.ownersIn(c.keeper()), buyer) }
	if r.isUnsigned(c, state, shipment) && slices.ContainsFunc(inn.Split(r.documents[shipment.document].Buyer), isToUs) {
		return shipment.since
	}
	if !r.isUnsigned(c, state, receipt) {
		return time.Time{}
	}
	if at := r.documents[receipt.document].MovedAt; at != nil && at.After(receipt.since) {
		return *at // The goods were there before their document.
	}
	return receipt.since
}

// isUnsigned reports whether the code has the owner that the passage began with, and has not been its company's since.
func (r *round) isUnsigned(c *code, state *field.State, p passage) bool {
	wasSigned := func(v version) bool { return v.checkedAt.After(p.since) && r.isOwnedIn(c, v.state) }
	return slices.Contains(r.documents[p.document].Owners, state.Text(field.OwnerINN)) && !slices.ContainsFunc(c.earlier, wasSigned)
}

func (r *round) awaitsSignature(c *code, state *field.State) bool {
	return len(r.documents) > 0 && !r.unsignedSince(c, state).IsZero()
}
