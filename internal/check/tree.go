package check

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
)

// A tree says which of a check's codes lie inside which. It has a node for each different code.
type tree struct {
	nodes   []node
	byKey   map[uint64]nodeID // by Item.treeKey
	holders map[nodeID]*holder
}

// A nodeID is an index of tree.nodes.
type nodeID int32

const noNode nodeID = -1

type node struct {
	reasons rules.Set // the code's own
	gtin    gtin
	parent  nodeID
	listed  bool // the code is in the user's input, and was not only found inside a box
}

// A gtin is a product number as an integer, so leading zeros do not count. 0 is no GTIN.
type gtin uint64

func parseGTIN(text string) gtin {
	number, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0
	}
	return gtin(number)
}

// A holder is a box or a pack.
type holder struct {
	cis      string
	children []nodeID
	// incomplete is set if the registry lists a code inside that is not in the check.
	incomplete bool
	// goods are the lines of goods that name the holder, in their order.
	goods []int

	contents contents
	summing  bool
	summed   bool
}

// contents sums up the codes inside a holder, at any depth.
type contents struct {
	reasons   rules.Set
	gtins     []gtin
	anyListed bool
}

// buildTree reads the boxes again, since a code that the input lists too has no line under its box.
func (r *runner) buildTree(ctx context.Context) (*tree, error) {
	t := &tree{byKey: map[uint64]nodeID{}, holders: map[nodeID]*holder{}}
	var boxes []Item
	err := r.Each(ctx, r.check, func(item Item) error {
		id := t.add(&item)
		if item.Holds > 0 && t.holders[id] == nil {
			t.holders[id], boxes = &holder{cis: item.CIS}, append(boxes, item)
		}
		if h := t.holders[id]; h != nil && item.Depth == 0 && item.Goods > 0 && !item.has(rules.Duplicate) {
			h.goods = appendIfNotLast(h.goods, item.Goods)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return t, r.readContents(ctx, boxes, func(box Item, children []Item) error {
		t.link(t.find(&box), children)
		return nil
	})
}

func appendIfNotLast(list []int, n int) []int {
	if len(list) > 0 && list[len(list)-1] == n {
		return list
	}
	return append(list, n)
}

func (t *tree) add(item *Item) nodeID {
	id := t.find(item)
	if id == noNode {
		id = nodeID(len(t.nodes))
		t.byKey[item.treeKey()] = id
		t.nodes = append(t.nodes, node{gtin: parseGTIN(cmp.Or(item.GTIN, cis.GTIN(item.CIS))), parent: noNode, listed: item.Depth == 0})
	}
	t.nodes[id].reasons |= rules.SetOf(item.Reasons...)
	return id
}

func (t *tree) find(item *Item) nodeID {
	if id, ok := t.byKey[item.treeKey()]; ok {
		return id
	}
	return noNode
}

func (t *tree) link(box nodeID, children []Item) {
	h := t.holders[box]
	h.incomplete = len(children) == 0 // It was emptied after its verdict.
	for i := range children {
		child := t.find(&children[i])
		if child == noNode {
			h.incomplete = true
			continue
		}
		if h.children = append(h.children, child); t.nodes[child].parent == noNode {
			t.nodes[child].parent = box
		}
	}
}

// contentsOf counts the codes that were not reached as not checked. So does it a box that lies inside itself.
func (t *tree) contentsOf(id nodeID) contents {
	h := t.holders[id]
	switch {
	case h == nil:
		return contents{}
	case h.summed:
		return h.contents
	case h.summing:
		return contents{reasons: rules.SetOf(rules.NotChecked)}
	}
	h.summing = true
	sum := &h.contents
	if h.incomplete {
		sum.reasons = rules.SetOf(rules.NotChecked)
	}
	for _, id := range h.children {
		child, inside := t.nodes[id], t.contentsOf(id)
		sum.reasons |= child.reasons | inside.reasons
		sum.anyListed = sum.anyListed || child.listed || inside.anyListed
		sum.gtins = append(append(sum.gtins, child.gtin), inside.gtins...)
	}
	slices.Sort(sum.gtins)
	sum.gtins, h.summed = slices.Clone(slices.Compact(sum.gtins)), true
	return *sum
}

// around returns the holders around a code, the nearest first.
func (t *tree) around(id nodeID) iter.Seq[nodeID] {
	return func(yield func(nodeID) bool) {
		for depth, at := 0, t.nodes[id].parent; depth <= maxBoxDepth && at != noNode && yield(at); depth++ {
			at = t.nodes[at].parent
		}
	}
}

// gtinsOf returns the GTINs that a document may give for a code: its own, then those of the packs
// around it, then those of its contents.
func (t *tree) gtinsOf(id nodeID, item *Item) []gtin {
	gtins := []gtin{t.nodes[id].gtin, parseGTIN(cis.GTIN(item.Parent))}
	for holder := range t.around(id) {
		gtins = append(gtins, t.nodes[holder].gtin)
	}
	return slices.DeleteFunc(append(gtins, t.contentsOf(id).gtins...), func(g gtin) bool { return g == 0 })
}
