package check

import (
	"bytes"
	"context"
	"encoding/binary"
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
	// orderPart holds no lines, but the part of each line, in two bytes.
	orderPart = passedPart + 1
)

// A sorter has a check's lines judged bucket by bucket, and a merger then reads them in their own order.
// Each statement thus carries many codes, whose rows lie together. The lines wait outside memory. Close it afterwards.
type sorter struct {
	// Each part has JSON, with a line break after each line of the check. In judged, a mark stands before each.
	waiting, judged files.PartSpool
	inPart          [passedPart]int
	lines           int
	encoder         jx.Encoder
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
	item.encode(objectWriter{e: &s.encoder, omitsNulls: true})
	s.waiting.Append(part, append(s.encoder.Bytes(), '\n'))
	s.inPart[part]++
	s.noteOrder(part)
}

// pass takes a line that has its verdict.
func (s *sorter) pass(item *Item, m mark) {
	s.judged.Append(passedPart, appendMarked(nil, m, item, &s.encoder))
	s.noteOrder(passedPart)
}

func (s *sorter) noteOrder(part int) {
	s.judged.Append(orderPart, binary.BigEndian.AppendUint16(nil, uint16(part)))
	s.lines++
}

func appendMarked(text []byte, m mark, item *Item, e *jx.Encoder) []byte {
	text = append(text, byte(m))
	return append(text, item.jsonLine(e)...)
}

// judge calls judgeGroup with the lines of some parts at a time, from several goroutines. The lines of one code keep their order.
// Each goroutine has buckets of its own, since answers are stored under a bucket's lock.
func (s *sorter) judge(ctx context.Context, judgeGroup func(context.Context, []*Item) error) error {
	groups := s.groups()
	tasks, ctx := errgroup.WithContext(ctx)
	for i := range parallelGroups {
		tasks.Go(func() error {
			for _, g := range groups[i*len(groups)/parallelGroups : (i+1)*len(groups)/parallelGroups] {
				if err := s.judgeParts(ctx, g, judgeGroup); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return tasks.Wait()
}

// A group is some parts whose lines are judged together.
type group struct {
	parts []int
	lines int
}

func (s *sorter) groups() (groups []group) {
	for part, lines := range s.inPart {
		if lines == 0 {
			continue
		}
		if len(groups) == 0 || groups[len(groups)-1].lines >= groupLines {
			groups = append(groups, group{})
		}
		last := &groups[len(groups)-1]
		last.parts = append(last.parts, part)
		last.lines += lines
	}
	return groups
}

func (s *sorter) judgeParts(ctx context.Context, g group, judgeGroup func(context.Context, []*Item) error) error {
	items := make([]*Item, 0, g.lines)
	var decoder jx.Decoder
	for _, part := range g.parts {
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
	for _, part := range g.parts {
		for some := range slices.Chunk(items[:s.inPart[part]], pageSize) {
			text = text[:0]
			for _, item := range some {
				text = appendMarked(text, markOf(item), item, &encoder)
			}
			s.judged.Append(part, text)
		}
		items = items[s.inPart[part]:]
	}
	return nil
}

// merge starts to read the judged lines from the first. Judging must have ended.
func (s *sorter) merge() *merger { return &merger{judged: &s.judged, linesLeft: s.lines} }
