package files

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
)

const (
	spoolMemory     = 16 << 20
	spoolBufferSize = 64 << 10
)

// A Spool holds bytes that must be written whole before they are read: in memory while they are
// few, and then in a temporary file. Its zero value is ready for use. Close it afterwards.
type Spool struct {
	// MaxMemory is the size in bytes above which the data moves to a file; 16 MiB by default.
	MaxMemory int64

	memory bytes.Buffer
	file   *os.File
	disk   *bufio.Writer
	size   int64
}

func (s *Spool) Write(p []byte) (n int, err error) {
	s.size += int64(len(p))
	if s.size <= cmp.Or(s.MaxMemory, spoolMemory) {
		return s.memory.Write(p)
	}
	if s.file == nil {
		s.file, err = os.CreateTemp("", "sverka-")
		if err != nil {
			return 0, fmt.Errorf("a large file needs room for a temporary one: %w", err)
		}
		// The file may hold crypto tails, so it must not remain after a kill. On Windows only Close can remove it.
		_ = os.Remove(s.file.Name())
		s.disk = bufio.NewWriterSize(s.file, spoolBufferSize)
		_, _ = s.disk.Write(s.memory.Bytes()) // The next write reports a failure.
		s.memory = bytes.Buffer{}
	}
	return s.disk.Write(p)
}

// Size returns the number of bytes written.
func (s *Spool) Size() int64 { return s.size }

// Reader ends the writing, and returns all that was written.
func (s *Spool) Reader() (*io.SectionReader, error) {
	if s.file == nil {
		return io.NewSectionReader(bytes.NewReader(s.memory.Bytes()), 0, s.size), nil
	}
	return io.NewSectionReader(s.file, 0, s.size), s.disk.Flush()
}

// Close deletes the temporary file, if there is one.
func (s *Spool) Close() {
	if s.file != nil {
		s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
