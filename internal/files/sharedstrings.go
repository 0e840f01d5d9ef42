package files

import (
	"encoding/binary"
	"io"
	"math"
	"strconv"
	"strings"

	"sverka/internal/message"
)

const (
	maxStrings         = 20_000_000
	maxOffsetsInMemory = 1 << 20
	offsetSize         = 4
)

var errManyStrings = message.New("many_strings",
	"the workbook has over 20,000,000 different texts, or 4 GiB of them: save the column of codes alone")

// sharedStrings are the texts that a workbook's cells refer to by number. Both the texts and
// their offsets are spooled, so memory does not grow with them.
type sharedStrings struct {
	// The texts lie end to end. The offsets are where each starts, and where the last ends.
	textSpool, offsetSpool Spool
	texts, offsets         *io.SectionReader
	count                  int
	offset                 [offsetSize]byte // a buffer for writeOffset
}

// load reads the workbook's part that holds the strings.
func (s *sharedStrings) load(x *xmlReader) (err error) {
	s.offsetSpool.MaxMemory = maxOffsetsInMemory * offsetSize
	if err := s.writeOffset(); err != nil {
		return err
	}
	for x.next() {
		switch {
		case x.endsText():
			_, err = s.textSpool.Write(x.text)
		case x.end == "si":
			s.count++
			err = s.writeOffset()
		}
		if err != nil {
			return err
		}
	}
	if s.texts, err = s.textSpool.Reader(); err != nil {
		return err
	}
	if s.offsets, err = s.offsetSpool.Reader(); err != nil {
		return err
	}
	return x.err
}

// writeOffset records where the texts so far end, which is where the next one starts.
func (s *sharedStrings) writeOffset() error {
	if s.count > maxStrings || s.textSpool.Size() > math.MaxUint32 {
		return errManyStrings
	}
	binary.LittleEndian.PutUint32(s.offset[:], uint32(s.textSpool.Size()))
	_, err := s.offsetSpool.Write(s.offset[:])
	return err
}

// get returns the string whose number a cell holds.
func (s *sharedStrings) get(number string) (string, error) {
	i, err := strconv.Atoi(strings.TrimSpace(number))
	if err != nil || i < 0 || i >= s.count {
		return "", errBrokenZip
	}
	var bounds [2 * offsetSize]byte
	if _, err := s.offsets.ReadAt(bounds[:], int64(i)*offsetSize); err != nil {
		return "", err
	}
	start, end := binary.LittleEndian.Uint32(bounds[:]), binary.LittleEndian.Uint32(bounds[offsetSize:])
	if end-start > maxLineBytes {
		return "", errLongLine
	}
	if end == start {
		return "", nil
	}
	text := make([]byte, end-start)
	_, err = s.texts.ReadAt(text, int64(start))
	return string(text), err
}

func (s *sharedStrings) close() {
	s.textSpool.Close()
	s.offsetSpool.Close()
}
