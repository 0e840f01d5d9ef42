package check

import (
	"cmp"
	"iter"

	"sverka/internal/code/rules"
)

// maxNesting ends the walk through boxes that the registry lists inside each other.
const maxNesting = 16

// A manifest is what a finished check lists, in the little memory that matching scans needs.
type manifest struct {
	byKey  map[uint64]nodeID // by codeKey
	codes  []listedCode
	lines  []listedLine
	goods  int    // the number of lines of goods
	owners string // as ExpectedOwners gives them
	// parents has the boxes and packs that hold a listed code, as that code's answer says.
	parents map[uint64]bool
	// closed is set if the contents of some box have no lines.
	closed bool
}

type listedCode struct {
	parent    nodeID
	goods     int32
	parentKey uint64
	product   string
	// reasons are the code's own and those of its contents.
	reasons rules.Set
	// units counts the codes that hold no others: those inside this code, or else itself.
	units         int32
	isUnit, isBox bool
}

type listedLine struct {
	code    nodeID // noNode if the line is unreadable
	goods   int32
	reasons rules.Set
}

func newManifest(goods int, owners string) *manifest {
	return &manifest{byKey: map[uint64]nodeID{}, parents: map[uint64]bool{}, goods: goods, owners: owners}
}

func (m *manifest) add(item Item) {
	line := listedLine{noNode, int32(item.Goods), rules.SetOf(item.Reasons...)}
	if !item.has(rules.Unreadable) {
		id, seen := m.byKey[codeKey(item.CIS)]
		if !seen {
			id = nodeID(len(m.codes))
			m.byKey[codeKey(item.CIS)] = id
			m.codes = append(m.codes, listedCode{goods: line.goods, product: item.Product, isUnit: item.Holds == 0, isBox: item.IsBox})
		}
		if parent := cmp.Or(item.Box, item.Parent); parent != "" {
			m.codes[id].parentKey, m.parents[codeKey(parent)] = codeKey(parent), true
		}
		line.code = id
		m.codes[id].reasons |= line.reasons
	}
	m.lines = append(m.lines, line)
}

// link puts each code in its box, once all are added.
func (m *manifest) link() {
	for i := range m.codes {
		parent, isListed := m.byKey[m.codes[i].parentKey]
		if !isListed {
			parent = noNode
		}
		m.codes[i].parent = parent
	}
	for id, c := range m.codes {
		for at := range m.outwards(nodeID(id)) {
			if m.codes[at].reasons |= c.reasons; c.isUnit {
				m.codes[at].units++
			}
		}
	}
}

// outwards returns a code and then the boxes around it.
func (m *manifest) outwards(id nodeID) iter.Seq[nodeID] {
	return func(yield func(nodeID) bool) {
		for depth := 0; id != noNode && depth < maxNesting && yield(id); depth++ {
			id = m.codes[id].parent
		}
	}
}
