package check

import (
	"context"
	"errors"
	"iter"

	"sverka/internal/check/delivery"
	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/message"
)

var errStopped = errors.New("the reader has stopped")

// Input returns the lines that a stored check was made from, so that a new check needs no file.
func (c *Checker) Input(ctx context.Context, check *Check) iter.Seq2[files.Entry, error] {
	return func(yield func(files.Entry, error) bool) {
		err := c.eachEntry(ctx, check, func(entry files.Entry) error {
			if !yield(entry, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(files.Entry{}, err)
		}
	}
}

func (c *Checker) eachEntry(ctx context.Context, check *Check, visit func(files.Entry) error) error {
	goods, err := c.Goods(ctx, check)
	if err != nil {
		return err
	}
	var (
		begun int // the number of lines of goods
		line  files.Entry
	)
	beginLines := func(upTo int) error { // A line of goods may have no codes, so each gets an entry of its own.
		for ; begun < upTo; begun++ {
			line = entryOfGoods(goods[begun], line)
			if err := visit(line); err != nil {
				return err
			}
		}
		return nil
	}
	err = c.Each(ctx, check, func(item Item) error {
		if item.Depth > 0 {
			return nil
		}
		if err := beginLines(item.Goods); err != nil {
			return err
		}
		entry := entryOfItem(item.withoutVerdict())
		if item.Goods > 0 {
			entry.Goods = line.Goods
		}
		return visit(entry)
	})
	if err != nil {
		return err
	}
	return beginLines(len(goods))
}

// entryOfGoods gives the lines of one file the same document, as a reader of the file does.
func entryOfGoods(g delivery.Goods, before files.Entry) files.Entry {
	document := &files.Document{
		Number: g.Document, Date: g.Date, Revision: g.Revision, RevisionDate: g.RevisionDate, Seller: g.Seller, Buyer: g.Buyer,
	}
	if before.Goods != nil && before.File == g.File {
		document = before.Goods.Document
	}
	return files.Entry{File: g.File, Line: g.Line, Goods: &files.Goods{
		Document: document, Name: g.Name, Quantity: g.Declared, GTIN: g.ExpectedGTIN, Article: g.GTIN,
		Unit: g.Unit, Uncoded: g.Uncoded, Marked: g.Marked,
	}}
}

func entryOfItem(i Item) files.Entry {
	entry := files.Entry{File: i.File, Sheet: i.Sheet, Line: i.Line, Box: i.IsBox, Miswritten: i.Miswritten}
	detail := storedDetail{i.Detail, i.Message}
	if i.Has(rules.Unreadable) {
		entry.Text, entry.Err = i.CIS, detail
		return entry
	}
	entry.Code, entry.Given = cis.Code{CIS: i.CIS}, i.CIS
	if i.Detail != "" {
		entry.Warning = detail
	}
	return entry
}

// storedDetail is a line's detail as an error.
type storedDetail struct { //nolint:errname // It is a warning too.
	english string
	coded   *message.Message
}

func (d storedDetail) Error() string { return d.english }

func (d storedDetail) Unwrap() error {
	if d.coded == nil {
		return nil
	}
	return d.coded
}
