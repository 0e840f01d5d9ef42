package known

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
)

// MaxDepth is the number of boxes inside each other that sverka opens. It is three times what the
// registry allows, and ends the walk through boxes that the registry lists inside each other.
const MaxDepth = 20

// A Key stands for a code where millions are compared. It is a hash, since the codes themselves would take five times the memory.
type Key uint64

// KeyOf returns a code's key. Both spellings of a box have the same, and so have both forms of an early shoe code.
func KeyOf(code string) Key {
	return Key(xxhash.Sum64String(cmp.Or(cis.SSCC(code), cis.WithoutTariff(code))))
}

// A Product is a GTIN as an integer, so leading zeros do not count. 0 is none.
type Product uint64

// ProductOf returns the product of a GTIN, or 0 if the text is not a number.
func ProductOf(gtin string) Product {
	number, err := strconv.ParseUint(gtin, 10, 64)
	if err != nil {
		return 0
	}
	return Product(number)
}

// A Node is one code in a Tree. Nodes are numbered from 0 in the order in which they were added.
type Node int32

// NoNode stands for a code that is not in the tree.
const NoNode Node = -1

// A Tree says which codes lie inside which. The zero value is an empty one.
// It is safe for concurrent use only while nobody calls Add, Link, MarkIncomplete or Inside.
type Tree struct {
	nodes   []node
	byKey   map[Key]Node
	holders map[Node]*holder
}

// Entry is what a tree keeps of a code itself.
type Entry struct {
	Reasons rules.Set
	Product Product
	// Given is set if the user named the code, and it was not only found inside a box.
	Given bool
}

type node struct {
	Entry
	parent Node
}

// A holder is a box or a pack.
type holder struct {
	children   []Node
	incomplete bool

	inside          Inside
	summing, summed bool
}

// Inside sums up the codes inside a box or a pack, at any depth.
type Inside struct {
	Reasons  rules.Set
	Products []Product // sorted
	AnyGiven bool
}

// Len returns the number of nodes.
func (t *Tree) Len() int { return len(t.nodes) }

// Add adds a code, and reports whether it is new. A code that is there already only gains the reasons.
func (t *Tree) Add(key Key, e Entry) (n Node, isNew bool) {
	if n = t.Find(key); n != NoNode {
		t.nodes[n].Reasons |= e.Reasons
		return n, false
	}
	if t.byKey == nil {
		t.byKey = map[Key]Node{}
	}
	n = Node(len(t.nodes))
	t.byKey[key] = n
	t.nodes = append(t.nodes, node{e, NoNode})
	return n, true
}

// Find returns a code's node, or NoNode.
func (t *Tree) Find(key Key) Node {
	if n, ok := t.byKey[key]; ok {
		return n
	}
	return NoNode
}

// Entry returns what the tree keeps of a code.
func (t *Tree) Entry(n Node) Entry { return t.nodes[n].Entry }

// Link puts a code in a box. If several boxes list one code, the first is its parent.
// Linking NoNode says that the box holds a code which the tree lacks.
func (t *Tree) Link(box, child Node) {
	if child == NoNode {
		t.MarkIncomplete(box)
		return
	}
	h := t.holder(box)
	h.children = append(h.children, child)
	if t.nodes[child].parent == NoNode {
		t.nodes[child].parent = box
	}
}

// MarkIncomplete says that some of a box's contents are not in the tree.
func (t *Tree) MarkIncomplete(box Node) { t.holder(box).incomplete = true }

// IsIncomplete reports whether some of the codes directly inside a box are not in the tree.
func (t *Tree) IsIncomplete(box Node) bool { return t.holders[box] != nil && t.holders[box].incomplete }

func (t *Tree) holder(box Node) *holder {
	if t.holders == nil {
		t.holders = map[Node]*holder{}
	}
	if t.holders[box] == nil {
		t.holders[box] = new(holder)
	}
	return t.holders[box]
}

// Parent returns the box or pack that holds a code, or NoNode.
func (t *Tree) Parent(n Node) Node { return t.nodes[n].parent }

// Children returns the codes directly inside a box.
func (t *Tree) Children(box Node) []Node {
	if h := t.holders[box]; h != nil {
		return h.children
	}
	return nil
}

// Around returns the boxes and packs around a code, the nearest first.
func (t *Tree) Around(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		box := t.Parent(n)
		for depth := 0; depth < MaxDepth && box != NoNode && box != n; depth++ {
			if !yield(box) {
				return
			}
			box = t.Parent(box)
		}
	}
}

// WithContents returns a code and then all the codes inside it, each once.
func (t *Tree) WithContents(n Node) []Node {
	all := []Node{n}
	if t.holders[n] == nil {
		return all
	}
	seen := map[Node]bool{n: true}
	for i := 0; i < len(all); i++ {
		for _, child := range t.Children(all[i]) {
			if !seen[child] {
				seen[child] = true
				all = append(all, child)
			}
		}
	}
	return all
}

// Inside sums up a box's contents. Call it only once the tree is complete. Contents that the tree
// lacks count as not checked. A box that contains itself also counts as not checked.
func (t *Tree) Inside(box Node) Inside {
	h := t.holders[box]
	switch {
	case h == nil:
		return Inside{}
	case h.summed:
		return h.inside
	case h.summing:
		return Inside{Reasons: rules.SetOf(rules.NotChecked)}
	}
	h.summing = true
	var sum Inside
	if h.incomplete {
		sum.Reasons = rules.SetOf(rules.NotChecked)
	}
	for _, n := range h.children {
		child, inside := t.nodes[n], t.Inside(n)
		sum.Reasons |= child.Reasons | inside.Reasons
		sum.AnyGiven = sum.AnyGiven || child.Given || inside.AnyGiven
		sum.Products = append(sum.Products, child.Product)
		sum.Products = append(sum.Products, inside.Products...)
	}
	slices.Sort(sum.Products)
	sum.Products = slices.Clone(slices.Compact(sum.Products))
	h.inside = sum
	h.summed = true
	return sum
}
