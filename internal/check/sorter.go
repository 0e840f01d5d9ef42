package check

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-faster/jx"
	"golang.org/x/sync/errgroup"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/known"
)

const (
	// groupLines is the number of lines that are judged together, or more to end a part.
	groupLines = 4000
	// parallelGroups lets one group be judged while the other is read, or waits for its answers.
	parallelGroups = 2
	// partsInBucket makes a part of the longest list about one group, so that memory does not grow with the list.
	partsInBucket = 4
	// passedPart follows those of the buckets, and holds the lines which need no judging.
	passedPart = cis.Buckets * partsInBucket
)

// A sorter has a check's lines judged bucket by bucket, and then puts them on pages in their own order.
// Each statement thus carries many codes, whose rows lie together. The lines wait outside memory. Close it afterwards.
type sorter struct {
	// Each part has JSON, with a line break after each line of the check. In judged, a mark stands before each.
	waiting, judged files.PartSpool
	inPart          [passedPart]int
	order           []uint16 // the part of each line that is not on a page yet

	encoder jx.Encoder
	readers [passedPart + 1]*bufio.Reader
}

// A mark says what a line adds to its check's counts, so that it need not be decoded for that.
type mark byte

const (
	// The low bits of a mark are one of these, or firstVerdict plus the index in rules.Verdicts.
	stillPending mark = iota
	countedBefore
	firstVerdict

	holdsOthers mark = 0x80
)

func markOf(item *Item) mark {
	if item.pending() {
		return stillPending
	}
	m := firstVerdict + mark(slices.Index(rules.Verdicts, item.Verdict))
	if item.Holds > 0 {
		m |= holdsOthers
	}
	return m
}

func (s *sorter) close() {
	s.waiting.Close()
	s.judged.Close()
}

// add takes a line to judge. All forms and readings of one code go to one part.
func (s *sorter) add(item *Item) {
	code := cis.WithoutTariff(item.CIS)
	if readings, hasTwo := known.ReadingsOf(code); hasTwo {
		code = readings.Shorter
	}
	part := int(cis.Bucket(code))*partsInBucket + int(known.KeyOf(code)/cis.Buckets%partsInBucket)
	s.encoder.Reset()
	item.Encode(&s.encoder)
	s.waiting.Append(part, append(s.encoder.Bytes(), '\n'))
	s.inPart[part]++
	s.order = append(s.order, uint16(part))
}

// pass takes a line that has its verdict.
func (s *sorter) pass(item *Item, m mark) {
	s.judged.Append(passedPart, appendMarked(nil, m, item, &s.encoder))
	s.order = append(s.order, passedPart)
}

func appendMarked(text []byte, m mark, item *Item, e *jx.Encoder) []byte {
	e.Reset()
	item.Encode(e)
	text = append(text, byte(m))
	text = append(text, e.Bytes()...)
	return append(text, '\n')
}

// judge calls judgeGroup with the lines of some parts at a time, from several goroutines. The lines of one code keep their order.
func (s *sorter) judge(ctx context.Context, judgeGroup func(context.Context, []*Item) error) error {
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.SetLimit(parallelGroups)
	for next := 0; next < passedPart && ctx.Err() == nil; {
		var (
			parts []int
			lines int
		)
		for ; next < passedPart && lines < groupLines; next++ {
			if s.inPart[next] > 0 {
				parts = append(parts, next)
				lines += s.inPart[next]
			}
		}
		if lines > 0 {
			tasks.Go(func() error { return s.judgeParts(ctx, parts, lines, judgeGroup) })
		}
	}
	if err := ctx.Err(); err != nil {
		return cmp.Or(tasks.Wait(), err)
	}
	return tasks.Wait()
}

func (s *sorter) judgeParts(ctx context.Context, parts []int, lines int, judgeGroup func(context.Context, []*Item) error) error {
	items := make([]*Item, 0, lines)
	var decoder jx.Decoder
	for _, part := range parts {
		text, err := s.waiting.ReadAll(part)
		if err != nil {
			return fmt.Errorf("sort the check's lines: %w", err)
		}
		for line := range bytes.Lines(text) {
			item := new(Item)
			decoder.ResetBytes(line)
			if err := decoder.ObjBytes(item.decodeField); err != nil {
				return fmt.Errorf("sort the check's lines: %w", err)
			}
			items = append(items, item)
		}
	}
	if err := judgeGroup(ctx, items); err != nil {
		return err
	}
	var (
		encoder jx.Encoder
		text    []byte
	)
	for _, part := range parts {
		text = text[:0]
		for _, item := range items[:s.inPart[part]] {
			text = appendMarked(text, markOf(item), item, &encoder)
		}
		s.judged.Append(part, text)
		items = items[s.inPart[part]:]
	}
	return nil
}

// linesLeft returns the number of lines that are not on a page yet.
func (s *sorter) linesLeft() int { return len(s.order) }

// nextPage returns a page with so many of the next lines, or with all that are left. Judging must have ended.
func (s *sorter) nextPage(number, lines int) (page, error) {
	const usualLineBytes = 350
	lines = min(lines, len(s.order))
	p := page{number: number, text: append(make([]byte, 0, lines*usualLineBytes), '[')}
	for _, part := range s.order[:lines] {
		if err := s.readLine(int(part), &p); err != nil {
			return p, fmt.Errorf("sort the check's lines: %w", err)
		}
	}
	p.text[len(p.text)-1] = ']'
	s.order = s.order[lines:]
	return p, nil
}

// readLine adds a part's next line to a page, with a comma after it.
func (s *sorter) readLine(part int, p *page) error {
	const maxBufferBytes = 4 << 10
	if s.readers[part] == nil {
		reader, size, err := s.judged.Reader(part)
		if err != nil {
			return err
		}
		s.readers[part] = bufio.NewReaderSize(reader, int(min(size, maxBufferBytes)))
	}
	first, err := s.readers[part].ReadByte()
	for isPart := err == nil; isPart; isPart = errors.Is(err, bufio.ErrBufferFull) {
		var text []byte
		text, err = s.readers[part].ReadSlice('\n')
		p.text = append(p.text, text...)
	}
	if err != nil {
		return err
	}
	p.text[len(p.text)-1] = ','
	switch m := mark(first); m {
	case stillPending:
		p.pending++
	case countedBefore:
	default:
		*p.given.Of(rules.Verdicts[m&^holdsOthers-firstVerdict])++
		p.given.anyHolder = p.given.anyHolder || m&holdsOthers != 0
	}
	return nil
}
