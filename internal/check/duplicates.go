package check

import (
	"math"

	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/known"
)

// duplicates finds the lines of the input that repeat a code. The zero value is ready to use.
type duplicates struct {
	seen  map[known.Key]sighting
	parts []Position // the files and sheets
}

// A sighting says where a code was seen first, and on which line of goods it was seen last. A check may hold millions.
type sighting struct {
	line        int32
	part, goods uint16
}

// find marks the line if its code was on an earlier one. goods has the first entry of each line of goods.
func (d *duplicates) find(item *Item, goods []files.Entry) {
	if d.seen == nil {
		d.seen = map[known.Key]sighting{}
	}
	part := Position{File: item.File, Sheet: item.Sheet}
	if n := len(d.parts); n == 0 || d.parts[n-1] != part && n <= math.MaxUint16 {
		d.parts = append(d.parts, part)
	}
	key := known.KeyOf(item.CIS)
	earlier, seen := d.seen[key]
	if earlier.goods > 0 && item.Goods > 0 {
		item.Repeated = goods[earlier.goods-1].Goods.Document == goods[item.Goods-1].Goods.Document
	}
	if !seen {
		earlier = sighting{line: int32(item.Line), part: uint16(len(d.parts) - 1)}
	} else if !item.isSharedBox() {
		item.Reasons = []rules.Reason{rules.Duplicate}
		item.First = &Position{Line: int(earlier.line)}
		if first := d.parts[earlier.part]; first != part {
			item.First.File, item.First.Sheet = first.File, first.Sheet
		}
	}
	earlier.goods = uint16(item.Goods)
	d.seen[key] = earlier
}
