package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"sverka/internal/calendar"
	"sverka/internal/check/delivery"
	"sverka/internal/code/rules"
	"sverka/internal/document"
	"sverka/internal/known"
)

// maxOwners limits the owners that are kept with a document.
const maxOwners = 20

// Documents are the rows that a check gives the journal: one for each delivery document, or else one for its list.
type Documents struct {
	All     []document.Document
	ofGoods []int // the index in All for each line of goods
	digest  known.Key
}

// newDocuments returns them with no results yet.
func (c *Checker) newDocuments(check *Check, goods []delivery.Goods) *Documents {
	d := new(Documents)
	for i, g := range goods {
		if i == 0 || g.File != goods[i-1].File {
			d.All = append(d.All, documentFrom(g))
		}
		d.ofGoods = append(d.ofGoods, len(d.All)-1)
	}
	if len(goods) == 0 {
		seller := c.opts.Companies[check.side.From.Account].TaxNumber
		d.All = []document.Document{{Number: check.Ref, Seller: cmp.Or(seller, check.Owner), Buyer: check.side.To}}
	}
	for i := range d.All {
		row := &d.All[i]
		row.ID = cmp.Or(check.parent, check.ID)
		if i > 0 {
			row.ID += fmt.Sprint("-", i+1)
		}
		row.Direction = c.opts.directionOf(row, check)
		row.Account = cmp.Or(c.opts.roleIn(row, check).account, check.account)
		row.CheckedAt = check.CreatedAt
		row.Reasons = map[rules.Reason]int{}
	}
	return d
}

// documentFrom returns the document that a line of goods is from. Its revisions all have one identity.
func documentFrom(g delivery.Goods) document.Document {
	d := document.Document{Number: g.Document, Seller: g.Seller, Buyer: g.Buyer}
	if date, ok := calendar.Parse(g.Date, time.UTC); ok && date.Year() > 0 {
		d.Date = date.Format(time.DateOnly)
	}
	if d.Number != "" {
		d.Identity = fmt.Sprintf("%q %q %s", d.Seller, d.Number, d.Date)
	}
	return d
}

// IndexOf returns the index in All of the document of a line of goods, counted from 1. What is on none counts with the first.
func (d *Documents) IndexOf(goods int) int {
	if goods == 0 {
		return 0
	}
	return d.ofGoods[goods-1]
}

// identify takes in one of the check's lines. Documents with no number are known by the codes of the input.
func (d *Documents) identify(item *Item) {
	if item.Depth == 0 && !item.Has(rules.Extra) {
		d.digest += known.KeyOf(item.CIS)
	}
}

// endIdentifying follows the last call of identify.
func (d *Documents) endIdentifying() {
	for i := range d.All {
		d.All[i].Identity = cmp.Or(d.All[i].Identity, fmt.Sprintf("%q %q %x", d.All[i].Buyer, d.All[i].Number, d.digest))
	}
}

// count adds a line that has its final verdict to its document's result.
func (d *Documents) count(item *Item) {
	row := &d.All[d.IndexOf(item.Goods)]
	*row.Of(item.Verdict)++
	for _, reason := range item.Reasons {
		row.Reasons[reason]++
	}
	owner := string(item.OwnerINN)
	if owner != "" && item.Verdict != rules.Bad && len(row.Owners) < maxOwners && !slices.Contains(row.Owners, owner) {
		row.Owners = append(row.Owners, owner)
	}
}

// endCounting gives each document its verdict, after the last call of count.
func (d *Documents) endCounting(goods []delivery.Goods) {
	linesOf := make([][]delivery.Goods, len(d.All))
	for i, g := range goods {
		linesOf[d.ofGoods[i]] = append(linesOf[d.ofGoods[i]], g)
		for _, reason := range g.Reasons {
			if reason == rules.NoCodes || reason == rules.QuantityDiffers {
				d.All[d.ofGoods[i]].Reasons[reason]++
			}
		}
	}
	for i := range d.All {
		d.All[i].Verdict = rules.Worse(d.All[i].Worst(), delivery.Verdict(linesOf[i]))
	}
}

// Documents returns those of a check that is done, with what its scans have changed. It passes each line to visit.
func (c *Checker) Documents(ctx context.Context, check *Check, visit func(*Item)) (*Documents, error) {
	goods, err := c.Goods(ctx, check)
	if err != nil {
		return nil, err
	}
	d := c.newDocuments(check, goods)
	err = c.Each(ctx, check, func(item Item) error {
		d.identify(&item)
		d.count(&item)
		visit(&item)
		return nil
	})
	d.endIdentifying()
	d.endCounting(goods)
	return d, err
}
