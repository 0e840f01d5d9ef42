package check

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"

	"sverka/internal/files"
)

// A merger reads a sorter's judged lines in their own order.
type merger struct {
	judged    *files.PartSpool
	linesLeft int
	readers   [orderPart + 1]*bufio.Reader
}

// nextPages returns the next few pages, which get the numbers from first on.
func (m *merger) nextPages(first int) (pages []page, err error) {
	for len(pages) < pagesAtOnce && m.linesLeft > 0 {
		p, err := m.nextPage(first+len(pages), pageSize)
		if err != nil {
			return nil, err
		}
		pages = append(pages, p)
	}
	return pages, nil
}

// nextPage returns a page with so many of the next lines, or with all that are left.
func (m *merger) nextPage(number, lines int) (page, error) {
	const usualLineBytes = 350
	lines = min(lines, m.linesLeft)
	p := page{number: number, text: append(make([]byte, 0, lines*usualLineBytes), '[')}
	for range lines {
		text, lineMark, err := m.appendLine(p.text)
		if err != nil {
			return p, err
		}
		p.text = text
		p.text[len(p.text)-1] = ','
		p.given.count(lineMark)
		if lineMark == stillPending {
			p.pending++
		}
	}
	p.text[len(p.text)-1] = ']'
	return p, nil
}

// appendLine appends the next line's JSON and its line break to text.
func (m *merger) appendLine(text []byte) ([]byte, mark, error) {
	reader, err := m.nextPart()
	var first byte
	if err == nil {
		first, err = reader.ReadByte()
	}
	for goesOn := err == nil; goesOn; goesOn = errors.Is(err, bufio.ErrBufferFull) {
		var piece []byte
		piece, err = reader.ReadSlice('\n')
		text = append(text, piece...)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("sort the check's lines: %w", err)
	}
	m.linesLeft--
	return text, mark(first), nil
}

// nextPart returns the reader of the part that has the next line.
func (m *merger) nextPart() (*bufio.Reader, error) {
	const numberBytes = 2
	order, err := m.reader(orderPart)
	if err != nil {
		return nil, err
	}
	number, err := order.Peek(numberBytes)
	if err != nil {
		return nil, err
	}
	_, _ = order.Discard(numberBytes) // It cannot fail after Peek.
	return m.reader(int(binary.BigEndian.Uint16(number)))
}

// reader returns the one reader of a part.
func (m *merger) reader(part int) (*bufio.Reader, error) {
	const maxBufferBytes = 4 << 10
	if m.readers[part] == nil {
		reader, size, err := m.judged.Reader(part)
		if err != nil {
			return nil, err
		}
		m.readers[part] = bufio.NewReaderSize(reader, int(min(size, maxBufferBytes)))
	}
	return m.readers[part], nil
}
