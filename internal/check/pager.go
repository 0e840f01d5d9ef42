package check

import (
	"encoding/json"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
)

// pager fills pages with lines that have no verdict yet.
type pager struct {
	lines  int
	items  []Item // of the page being filled
	full   []fullPage
	stored int // pages
}

type fullPage struct {
	lines int
	text  string
}

func (p *pager) add(item Item) {
	p.lines++
	if p.items = append(p.items, item); len(p.items) == pageSize {
		p.turnPage()
	}
}

func (p *pager) turnPage() {
	if len(p.items) > 0 {
		text, _ := json.Marshal(p.items)
		p.full, p.items = append(p.full, fullPage{len(p.items), string(text)}), p.items[:0]
	}
}

func (p *pager) queue(tx *postgres.Tx, id string) {
	for i, page := range p.full {
		tx.Queue(insertPage, cis.Bucket(id), id, p.stored+i, page.lines, page.text)
	}
}
