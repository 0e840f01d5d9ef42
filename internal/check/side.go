package check

import (
	"cmp"
	"slices"
	"strings"

	"sverka/internal/code/inn"
	"sverka/internal/document"
	"sverka/internal/known"
	"sverka/internal/roster"
)

// A Side says for whom a check is made. A check stores it as JSON. With the zero value, the stock is not looked at.
type Side struct {
	// Within are the accounts whose stock the caller may see, or with Everyone all.
	Within   []string `json:"within,omitempty"`
	Everyone bool     `json:"everyone,omitempty"`
	// Receiving is set for goods that come in, whatever their document's sides are.
	Receiving bool `json:"receiving,omitempty"`
	// From is set for goods that are to be shipped from that place. To is then the buyer of a list.
	From known.PlaceID `json:"from,omitzero"`
	To   string        `json:"to,omitempty"`
}

func (s Side) within() roster.Set {
	if s.Everyone {
		return roster.Everyone
	}
	return roster.SetOf(s.Within...)
}

// IsForScanning reports whether the goods were said to come in, or to leave a place.
func (s Side) IsForScanning() bool { return s.Receiving || !s.From.IsNone() }

// Side returns for whom the check was made.
func (c *Check) Side() Side { return c.side }

// accountOf returns our account that has one of the tax numbers, which have commas between them, or "".
func (o *Options) accountOf(numbers string) string {
	for account, company := range o.Companies {
		if slices.Contains(inn.Split(numbers), company.TaxNumber) {
			return account
		}
	}
	return ""
}

// A role is the part that one of our companies has in a document. The zero value is none.
type role struct {
	account string
	ships   bool
}

// roleIn returns the role in which a check looks at a document. In a transfer that is the seller's, unless the check is the buyer's.
func (o *Options) roleIn(d *document.Document, c *Check) role {
	visible := func(account string) string {
		if !c.side.within().Has(account) {
			return ""
		}
		return account
	}
	seller, buyer := visible(o.accountOf(d.Seller)), visible(o.accountOf(d.Buyer))
	switch {
	case !c.side.From.IsNone():
		return role{c.side.From.Account, true}
	case c.side.Receiving || seller == "" || buyer == c.account:
		return role{account: buyer}
	}
	return role{seller, true}
}

// directionOf returns the direction of a document. A list has the one in which it is moved.
func (o *Options) directionOf(d *document.Document, c *Check) document.Direction {
	isOut, isIn := o.accountOf(d.Seller) != "", o.accountOf(d.Buyer) != ""
	if !c.Delivery && len(o.Companies) > 0 {
		isOut = !c.side.From.IsNone()
		isIn = isIn || !isOut
	}
	switch {
	case isOut && isIn:
		return document.Transfer
	case isOut:
		return document.Out
	case isIn:
		return document.In
	}
	return ""
}

// ownersFor returns who should own the codes of a seller, with commas between them. A company of ours may sell as an agent.
func (d *draft) ownersFor(seller string) string {
	owners := inn.Split(seller)
	if account := d.opts.accountOf(seller); d.check.side.within().Has(account) {
		owners = append(owners, d.opts.Companies[account].SellsFor...)
	}
	return cmp.Or(d.check.Owner, strings.Join(owners, ","))
}
