package check

import (
	"encoding/json"

	"sverka/internal/code/cis"
	"sverka/internal/postgres"
)

// pageBuilder fills pages with lines that have no verdict yet.
type pageBuilder struct {
	lines  int    // added so far
	items  []Item // of the page being filled
	full   []fullPage
	stored int // the number of pages already in the database
}

type fullPage struct {
	lines int
	text  string
}

func (p *pageBuilder) add(item Item) {
	p.lines++
	if p.items = append(p.items, item); len(p.items) == pageSize {
		p.endPage()
	}
}

func (p *pageBuilder) endPage() {
	if len(p.items) > 0 {
		text, _ := json.Marshal(p.items)
		p.full, p.items = append(p.full, fullPage{len(p.items), string(text)}), p.items[:0]
	}
}

func (p *pageBuilder) queueInserts(tx *postgres.Tx, id string) {
	for i, page := range p.full {
		tx.Queue(insertPage, cis.Bucket(id), id, p.stored+i, page.lines, page.text)
	}
}
