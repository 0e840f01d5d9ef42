package check

import (
	"context"
	"encoding/json"
	"io"

	"sverka/internal/code/cis"
	"sverka/internal/files/spool"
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

// pageSpool holds pages that must be stored in one transaction, and may be too many for memory.
type pageSpool struct {
	spool.Spool
	pages []spooledPage
}

type spooledPage struct{ lines, bytes int }

// take moves the builder's full pages to the spool.
func (s *pageSpool) take(from *pageBuilder) error {
	for _, page := range from.full {
		if _, err := io.WriteString(s, page.text); err != nil {
			return err
		}
		s.pages = append(s.pages, spooledPage{page.lines, len(page.text)})
	}
	from.full = nil
	return nil
}

// insert stores the pages of a check, numbered from first on. It sends a window of them at a time.
func (s *pageSpool) insert(ctx context.Context, tx *postgres.Tx, id string, first int) error {
	texts, err := s.Reader()
	if err != nil {
		return err
	}
	for i, page := range s.pages {
		text := make([]byte, page.bytes)
		if _, err := io.ReadFull(texts, text); err != nil {
			return err
		}
		tx.Queue(insertPage, cis.Bucket(id), id, first+i, page.lines, string(text))
		if (i+1)%windowSize == 0 {
			if err := tx.Flush(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}
