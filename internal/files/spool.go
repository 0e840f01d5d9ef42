package files

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
)

// A spool holds no more than this in memory.
const spoolMemory = 16 << 20

type seekable interface {
	io.ReaderAt
	Size() int64
}

// A spool takes bytes that must later be read out of order.
type spool struct {
	memory []byte
	file   *os.File
	disk   *bufio.Writer
	size   int64
}

func (s *spool) Write(p []byte) (n int, err error) {
	if s.size += int64(len(p)); s.size <= spoolMemory {
		s.memory = append(s.memory, p...)
		return len(p), nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "sverka-"); err != nil {
			return 0, fmt.Errorf("a large file needs room for a temporary one: %w", err)
		}
		_ = os.Remove(s.file.Name()) // It holds crypto tails, so not even a kill may leave it. Windows refuses.
		s.disk = bufio.NewWriterSize(s.file, bufferSize)
		_, _ = s.disk.Write(s.memory) // The next write reports a failure.
		s.memory = nil
	}
	return s.disk.Write(p)
}

// written ends the writing.
func (s *spool) written() (seekable, error) {
	if s.file == nil {
		return bytes.NewReader(s.memory), nil
	}
	return io.NewSectionReader(s.file, 0, s.size), s.disk.Flush()
}

func (s *spool) close() {
	if s.file != nil {
		s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
