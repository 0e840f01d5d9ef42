package check

import (
	"context"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	insertPage    = sql.Query("insert_page")
	countVerdicts = sql.Query("count_verdicts")
)

// pagesAtOnce is the number of pages in one round trip to the database.
const pagesAtOnce = 4

// pagesFor returns the number of pages that so many lines take.
func pagesFor(lines int) int { return (lines + pageSize - 1) / pageSize }

// A page is some lines of a check, as they are stored.
type page struct {
	number  int
	text    []byte
	pending int // its lines with no verdict
	given   newVerdicts
}

func (p page) queueInsert(tx *postgres.Tx, checkID string) {
	tx.Queue(insertPage, pgx.StrictNamedArgs{
		"bucket": cis.Bucket(checkID), "check_id": checkID, "page": p.number, "pending": p.pending, "items": p.text,
	})
}

// newVerdicts are those that a check's counts do not include yet.
type newVerdicts struct {
	rules.Counts
	anyHolder bool // one of their codes holds others
}

// count adds the verdict of a line, if that is new.
func (v *newVerdicts) count(m mark) {
	if m != stillPending && m != countedBefore {
		*v.Of(rules.Verdicts[m&^holdsOthers-firstVerdict])++
		v.anyHolder = v.anyHolder || m&holdsOthers != 0
	}
}

func (v *newVerdicts) add(more newVerdicts) {
	for _, verdict := range rules.Verdicts {
		*v.Of(verdict) += *more.Of(verdict)
	}
	v.anyHolder = v.anyHolder || more.anyHolder
}

func (v newVerdicts) queueCount(tx *postgres.Tx, checkID string) {
	tx.Queue(countVerdicts, pgx.StrictNamedArgs{
		"id": checkID, "ok": v.OK, "warn": v.Warn, "unknown": v.Unknown, "bad": v.Bad, "has_boxes": v.anyHolder,
	})
}

// pageSpool holds pages outside the database. They may be too many for memory.
type pageSpool struct {
	files.Spool
	pages []spooledPage
}

type spooledPage struct {
	number       int
	offset, size int64
}

func (s *pageSpool) add(p page) error {
	s.pages = append(s.pages, spooledPage{p.number, s.Size(), int64(len(p.text))})
	_, err := s.Write(p.text)
	return err
}

// read returns the page that was added as the i-th.
func (s *pageSpool) read(i int) (page, error) {
	texts, err := s.Reader()
	if err != nil {
		return page{}, err
	}
	at := s.pages[i]
	p := page{number: at.number, text: make([]byte, at.size)}
	_, err = texts.ReadAt(p.text, at.offset)
	return p, err
}

// send lets addStatement add a statement for each page to the transaction.
func (s *pageSpool) send(ctx context.Context, tx *postgres.Tx, addStatement func(page)) error {
	for i := range s.pages {
		p, err := s.read(i)
		if err != nil {
			return err
		}
		addStatement(p)
		if (i+1)%pagesAtOnce == 0 {
			if err := tx.Flush(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}
