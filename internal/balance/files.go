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

// takeFiles takes in the result's parts, and then its main file. That may be one more part, a copy of one, or missing.
func (p *pull) takeFiles(ctx context.Context) error {
	for parts := p.ready.Parts; p.files.count <= len(parts); p.files.count++ {
		partID := ""
		if p.files.count < len(parts) {
			partID = parts[p.files.count].ID
		}
		err := p.takeFile(ctx, partID)
		switch status := statusOf(err); {
		case partID == "" && len(parts) > 0 && (status == http.StatusBadRequest || status == http.StatusNotFound):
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
	file, sum := files.Spool{MaxMemory: 1 << 20}, sha256.New()
	defer file.Close()
	if err := p.dispenser.download(ctx, p.ready.ID, partID, io.MultiWriter(&file, sum)); err != nil {
		return err
	} else if slices.Contains(p.files.sums, string(sum.Sum(nil))) {
		return nil
	}
	content, err := file.Reader()
	if err != nil {
		return err
	}
	p.reading.Lock()
	defer p.reading.Unlock()
	p.files.sums = append(p.files.sums, string(sum.Sum(nil)))
	return p.readFile(ctx, content)
}

func (p *pull) readFile(ctx context.Context, content *io.SectionReader) error {
	const maxUnpacked = 64 << 30 // A row has 35 columns, and takes half a kilobyte.
	var (
		codes    []string
		rejected int
		sawCode  bool
	)
	add := func() error {
		err := p.result.Queue(ctx, p.Pool, p.Account, codes)
		codes = codes[:0]
		p.tell(fmt.Sprintf("read %d codes, of which %d are new", p.result.Read, p.result.Added))
		return err
	}
	for entry, err := range files.Read(ctx, content, files.Options{Name: "the export", MaxUnpacked: maxUnpacked, CheckFilter: p.checkFilter}) {
		switch {
		case errors.Is(err, files.ErrEmptyExport):
			p.tell("the export says that there are no codes")
			return nil
		case err != nil:
			return cmp.Or(ctx.Err(), p.giveUp(ctx, fmt.Errorf("the export cannot be read: %w", err)))
		case entry.Err != nil:
			if rejected++; rejected == 1 {
				p.tell(fmt.Sprintf("%s: %v", entry.Where(), entry.Err))
			}
		default:
			if codes, sawCode = append(codes, entry.Code.CIS), true; len(codes) == queue.ChunkSize {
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
	return add()
}

var filterStatus = regexp.MustCompile(`\bstatus=(\[[^]]*]|\w+)`)

// checkFilter tells our export from one of the company's other software, which findTask may have taken for ours.
func (p *pull) checkFilter(filter string) error {
	if status := filterStatus.FindString(filter); status != "" && !p.ordered && !strings.Contains(status, "INTRODUCED") {
		return errors.New("it is of codes with another status")
	}
	return OnlyOf(p.INN)(filter)
}
