package balance

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"sverka/internal/files"
	"sverka/internal/queue"
)

// takenFiles are the files of a result that are done.
type takenFiles struct {
	count int
	sums  []string
}

// takeFiles takes in the result's parts, and then its main file. The main file of a split
// export may be one more part, a copy of a part, or missing.
func (p *pull) takeFiles(ctx context.Context) error {
	parts := p.ready.Parts
	for ; p.files.count <= len(parts); p.files.count++ {
		partID := ""
		if p.files.count < len(parts) {
			partID = parts[p.files.count].ID
		}
		err := p.takeFile(ctx, partID)
		status := statusOf(err)
		isMainOfSplit := partID == "" && len(parts) > 0
		if isMainOfSplit && (status == http.StatusBadRequest || status == http.StatusNotFound) {
			continue
		}
		switch {
		case status == http.StatusForbidden && time.Since(p.readyAt) < maxRefusalTime:
			p.tell("the export is ready, and its file is not given out yet")
			return errNotYet
		case status == http.StatusForbidden, status == http.StatusNotFound:
			return p.giveUp(ctx, fmt.Errorf("the export's file is not given out: %s", err.Error()))
		case err != nil:
			return err
		}
	}
	return nil
}

func (p *pull) takeFile(ctx context.Context, partID string) error {
	file := files.Spool{MaxMemory: 1 << 20}
	defer file.Close()
	hash := sha256.New()
	if err := p.dispenser.download(ctx, p.ready.ID, partID, io.MultiWriter(&file, hash)); err != nil {
		return err
	}
	sum := string(hash.Sum(nil))
	if slices.Contains(p.files.sums, sum) {
		return nil
	}
	content, err := file.Reader()
	if err != nil {
		return err
	}
	p.reading.Lock()
	defer p.reading.Unlock()
	p.files.sums = append(p.files.sums, sum)
	return p.readFile(ctx, content)
}

func (p *pull) readFile(ctx context.Context, content *io.SectionReader) error {
	const maxUnpacked = 64 << 30 // A row has 35 columns, and takes half a kilobyte.
	var (
		codes    []string
		rejected int
		sawCode  bool
		tally    Tally
	)
	add := func() error {
		err := p.result.Queue(ctx, p.Pool, p.Account, codes)
		codes = codes[:0]
		p.tell(fmt.Sprintf("read %d codes, of which %d are new", p.result.Read, p.result.Added))
		return err
	}
	opts := files.Options{Name: "the export", MaxUnpacked: maxUnpacked, CheckFilter: p.checkFilter, OnlyCodes: true}
	for entry, err := range files.Read(ctx, content, opts) {
		tally.Count(entry)
		switch {
		case errors.Is(err, files.ErrEmptyExport):
			p.tell("the export says that there are no codes")
			return nil
		case err != nil:
			return cmp.Or(ctx.Err(), p.giveUp(ctx, fmt.Errorf("the export cannot be read: %w", err)))
		case entry.Err != nil:
			rejected++
			if rejected == 1 {
				p.tell(fmt.Sprintf("%s: %v", entry.Where(), entry.Err))
			}
		default:
			sawCode = true
			codes = append(codes, entry.Code.CIS)
			if len(codes) == queue.ChunkSize {
				if err := add(); err != nil {
					return err
				}
			}
		}
	}
	if !sawCode {
		return p.giveUp(ctx, errors.New("the export holds no codes, and does not say that there are none"))
	}
	p.result.Add(Result{Read: rejected, Rejected: rejected})
	if err := add(); err != nil {
		return err
	}
	if err := tally.Err(); err != nil {
		return p.giveUp(ctx, err)
	}
	return nil
}

var filterStatus = regexp.MustCompile(`\bstatus=(\[[^]]*]|\w+)`)

// checkFilter refuses an export that is not the one we need. findTask may have picked one that
// the company's other software ordered at about the same time.
func (p *pull) checkFilter(filter string) error {
	if status := filterStatus.FindString(filter); status != "" && !p.ordered && !strings.Contains(status, "INTRODUCED") {
		return errors.New("it is of codes with another status")
	}
	return OnlyOf(p.INN)(filter)
}
