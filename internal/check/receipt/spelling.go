package receipt

import (
	"cmp"
	"strings"

	"sverka/internal/code/cis"
	"sverka/internal/files"
	"sverka/internal/known"
)

// spelling returns the code by which a scan of a text is stored, and the document's node for it, or NoNode.
// Text that the document lacks is cut to its shorter reading if it may hold a crypto tail or a price.
func (d *document) spelling(text string) (code string, node known.Node) {
	node = d.tree.Find(known.KeyOf(text))
	if node == known.NoNode {
		text = shorterReading(text)
		node = d.tree.Find(known.KeyOf(text))
	}
	return text, node
}

func shorterReading(text string) string {
	return cmp.Or(cis.AsBeer(text), cis.AsTobaccoPack(text), text)
}

// reread reads a scan again in the light of the document. It may be a maker's own code of one of the
// document's boxes, or one of the document's codes in the wrong case.
func (d *document) reread(entry files.Entry) files.Entry {
	if _, node := d.spelling(entry.Code.CIS); node != known.NoNode {
		return entry
	}
	box, err := cis.Parser{}.ParseBox(entry.Given)
	if err == nil && d.tree.Find(known.KeyOf(box.CIS)) != known.NoNode {
		entry.Code, entry.Err = box, nil
		return entry
	}
	for _, text := range []string{entry.Code.CIS, shorterReading(entry.Code.CIS), box.CIS} {
		if d.findInOtherCase(text) != known.NoNode {
			entry.Code, entry.Text, entry.Err = cis.Code{}, text, cis.ErrCapsLock
			break
		}
	}
	return entry
}

// findInOtherCase returns the node of the code that a scanner with the wrong case types as text, or NoNode.
func (d *document) findInOtherCase(text string) known.Node {
	swapped := cis.SwapCase(text)
	if swapped == text {
		return known.NoNode
	}
	if node := d.tree.Find(known.KeyOf(swapped)); node != known.NoNode {
		return node
	}
	if node, ok := d.inLowerCase()[known.KeyOf(strings.ToLower(text))]; ok && cis.IsInWrongCase(text, d.codes[node].cis) {
		return node
	}
	return known.NoNode
}

func (d *document) indexInLowerCase() map[known.Key]known.Node {
	nodes := make(map[known.Key]known.Node, len(d.codes))
	for node := range d.codes {
		nodes[known.KeyOf(strings.ToLower(d.codes[node].cis))] = known.Node(node)
	}
	return nodes
}
