package files

import (
	"bytes"
	"io"
	"sync"
)

// partsMemory is the number of bytes above which the parts of a PartSpool go to its file.
const partsMemory = 3 << 20

// A PartSpool is many spools, its parts, in one temporary file. They are written in any order, and read one by one.
// That sorts a long list by bucket in little memory. The zero value is ready for use, also by several goroutines. Close it afterwards.
type PartSpool struct {
	mu       sync.Mutex
	parts    map[int]*spoolPart
	inMemory int
	file     Spool
	err      error
}

type spoolPart struct {
	written []extent // of the file
	rest    []byte
	size    int64
}

type extent struct{ offset, size int64 }

// Append adds bytes to a part. If that fails, the next read returns the error.
func (s *PartSpool) Append(number int, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.parts == nil {
		s.parts = map[int]*spoolPart{}
		s.file.MaxMemory = partsMemory / 4
	}
	part := s.parts[number]
	if part == nil {
		part = new(spoolPart)
		s.parts[number] = part
	}
	part.size += int64(len(data))
	if len(data) > partsMemory/64 && len(part.rest) == 0 {
		s.write(part, data)
		return
	}
	part.rest = append(part.rest, data...)
	s.inMemory += len(data)
	if s.inMemory > partsMemory {
		s.moveToFile()
	}
}

func (s *PartSpool) moveToFile() {
	for _, part := range s.parts {
		s.write(part, part.rest)
		part.rest = make([]byte, 0, len(part.rest)+len(part.rest)/4)
	}
	s.inMemory = 0
}

func (s *PartSpool) write(part *spoolPart, data []byte) {
	if len(data) > 0 && s.err == nil {
		part.written = append(part.written, extent{s.file.Size(), int64(len(data))})
		_, s.err = s.file.Write(data)
	}
}

// Reader returns what a part holds now, and its size.
func (s *PartSpool) Reader(number int) (_ io.Reader, size int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	part := s.parts[number]
	if s.err != nil || part == nil {
		return io.MultiReader(), 0, s.err
	}
	file, err := s.file.Reader()
	var pieces []io.Reader
	for _, e := range part.written {
		pieces = append(pieces, io.NewSectionReader(file, e.offset, e.size))
	}
	return io.MultiReader(append(pieces, bytes.NewReader(part.rest))...), part.size, err
}

// ReadAll returns what a part holds now.
func (s *PartSpool) ReadAll(number int) ([]byte, error) {
	reader, size, err := s.Reader(number)
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err = io.ReadFull(reader, data)
	return data, err
}

// Close deletes the temporary file, if there is one.
func (s *PartSpool) Close() { s.file.Close() }
