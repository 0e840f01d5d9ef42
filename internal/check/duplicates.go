package check

import (
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/known"
)

// markDuplicates marks the lines that repeat a code. It must get all lines of each code, in their order.
// goods has the first entry of each line of goods.
func markDuplicates(items []*Item, goods []files.Entry) {
	type sightings struct{ first, last *Item }
	seen := make(map[known.Key]sightings, len(items))
	for _, item := range items {
		key := known.KeyOf(item.CIS)
		earlier, isSeen := seen[key]
		if !isSeen {
			seen[key] = sightings{item, item}
			continue
		}
		seen[key] = sightings{earlier.first, item}
		if earlier.last.Goods > 0 && item.Goods > 0 {
			item.Repeated = goods[earlier.last.Goods-1].Goods.Document == goods[item.Goods-1].Goods.Document
		}
		if item.isSharedBox() {
			continue
		}
		item.Reasons = []rules.Reason{rules.Duplicate}
		item.First = &Position{Line: earlier.first.Line}
		if earlier.first.File != item.File || earlier.first.Sheet != item.Sheet {
			item.First.File, item.First.Sheet = earlier.first.File, earlier.first.Sheet
		}
	}
}
