package cli

import (
	"io"
	"os"
	"sync/atomic"
)

// countingReader and countingFile add the bytes that are read to n, for the progress bar.
type countingReader struct {
	io.Reader
	n *atomic.Int64
}

func (r countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.n.Add(int64(n))
	return n, err
}

type countingFile struct {
	file *os.File
	n    *atomic.Int64
}

func (f countingFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.file.ReadAt(p, offset)
	f.n.Add(int64(n))
	return n, err
}
