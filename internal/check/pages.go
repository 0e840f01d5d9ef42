package check

import (
	"context"
	"io"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/files"
	"sverka/internal/postgres"
)

// pageBuilder fills pages with lines.
type pageBuilder struct {
	lines   int    // added so far
	items   []Item // of the page being filled
	pending int    // those of them that have no verdict
	full    []fullPage
	next    int // the number of the page being filled
}

type fullPage struct {
	number, pending int
	text            []byte
}

func (p *pageBuilder) add(item *Item) {
	p.lines++
	if item.pending() {
		p.pending++
	}
	p.items = append(p.items, *item)
	if len(p.items) == pageSize {
		p.endPage()
	}
}

func (p *pageBuilder) endPage() {
	if len(p.items) == 0 {
		return
	}
	p.full = append(p.full, fullPage{p.next, p.pending, encodePage(p.items)})
	p.items = p.items[:0]
	p.pending = 0
	p.next++
}

func queueInsert[Text string | []byte](tx *postgres.Tx, checkID string, page, pending int, items Text) {
	tx.Queue(insertPage, pgx.StrictNamedArgs{
		"bucket": cis.Bucket(checkID), "check_id": checkID, "page": page, "pending": pending, "items": items,
	})
}

// pageSpool holds pages that must be stored in one transaction, and may be too many for memory.
type pageSpool struct {
	files.Spool
	pages []spooledPage
}

type spooledPage struct{ number, pending, bytes int }

func (s *pageSpool) add(page fullPage) error {
	s.pages = append(s.pages, spooledPage{page.number, page.pending, len(page.text)})
	_, err := s.Write(page.text)
	return err
}

// take moves the builder's full pages to the spool.
func (s *pageSpool) take(from *pageBuilder) error {
	for _, page := range from.full {
		if err := s.add(page); err != nil {
			return err
		}
	}
	from.full = nil
	return nil
}

// send lets addStatement add a statement for each page to the transaction. It sends a window of them at a time.
func (s *pageSpool) send(ctx context.Context, tx *postgres.Tx, addStatement func(page spooledPage, text string)) error {
	texts, err := s.Reader()
	if err != nil {
		return err
	}
	for i, page := range s.pages {
		text := make([]byte, page.bytes)
		if _, err := io.ReadFull(texts, text); err != nil {
			return err
		}
		addStatement(page, string(text))
		if (i+1)%windowSize == 0 {
			if err := tx.Flush(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}
