package check

import (
	"context"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/files"
	"sverka/internal/known"
)

const (
	// maxContents is the number of codes that one check takes out of boxes. Further boxes are not opened.
	maxContents = 1_000_000
	// Boxes are read in groups, which end at either of these limits.
	maxGroupBoxes    = 100
	maxGroupContents = 50_000
)

// openBoxes adds a line for each new code inside the boxes and packs that were added last.
// All lines must have their verdicts. It reports whether it added any line.
func (r *runner) openBoxes(ctx context.Context) (added bool, err error) {
	seen, contents := map[known.Key]bool{}, 0
	var boxes []Item
	err = r.Each(ctx, r.check, func(item Item) error {
		if item.Depth > 0 {
			contents++
		}
		if item.Holds > 0 && item.Depth == r.check.depth && item.Depth < known.MaxDepth && !seen[item.treeKey()] {
			boxes = append(boxes, item)
		}
		seen[item.treeKey()] = true
		return nil
	})
	if err != nil {
		return false, err
	}

	more, left := r.newAddition(), maxContents-contents
	defer more.close()
	err = r.readContents(ctx, boxes, func(_ Item, children []Item) error {
		if len(children) > left {
			return nil
		}
		for _, child := range children {
			if seen[child.treeKey()] {
				continue
			}
			seen[child.treeKey()] = true
			added = true
			left--
			more.add(child)
		}
		return nil
	})
	if err != nil || !added {
		return false, err
	}
	return true, more.save(ctx)
}

// readContents visits each box with the codes directly inside it, as lines with no verdict.
// A box that has changed since its verdict has none, since that verdict is not about them.
func (r *runner) readContents(ctx context.Context, boxes []Item, visit func(box Item, children []Item) error) error {
	for len(boxes) > 0 {
		group := boxes[:groupSize(boxes)]
		boxes = boxes[len(group):]
		records, err := known.Read(ctx, r.pool, known.Query{Codes: codesOf(group), Contents: true})
		if err != nil {
			return err
		}
		for _, box := range group {
			var children []Item
			if record := records.Of(box.CIS); int(record.Version) == box.Version {
				children = linesInside(box, record)
			}
			if err := visit(box, children); err != nil {
				return err
			}
		}
	}
	return nil
}

// groupSize returns how many of the first boxes are read together. It is at least 1.
func groupSize(boxes []Item) int {
	held := 0
	for i, box := range boxes {
		held += box.Holds
		if i == maxGroupBoxes || i > 0 && held > maxGroupContents {
			return i
		}
	}
	return len(boxes)
}

// linesInside gives the codes their box's place in the input. In a delivery, some move to another line of goods at the end.
func linesInside(box Item, record *known.Record) []Item {
	items := make([]Item, 0, record.Holds)
	for _, text := range record.State.List(field.Child) {
		var entry files.Entry
		if entry.Code, entry.Err = record.ParseContent(text); entry.Err != nil {
			entry.Text = cis.Redact(text)
		}
		item := itemOf(entry)
		item.File, item.Sheet, item.Line = box.File, box.Sheet, box.Line
		item.Goods = box.Goods
		item.ExpectedOwner = box.ExpectedOwner
		item.Buyer, item.OtherBuyer = box.Buyer, box.OtherBuyer
		item.Box = box.CIS
		item.Depth = box.Depth + 1
		items = append(items, item)
	}
	return items
}
