package files

import (
	"context"
	"io"
)

type seekable interface {
	io.ReaderAt
	Size() int64
}

// contextReader fails once its context has ended.
type contextReader struct {
	ctx context.Context
	io.Reader
}

func (r contextReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// zipSource is what the zip package reads from. It fails once its context has ended, or
// when a read would exceed the limit in left.
type zipSource struct {
	ctx context.Context
	io.ReaderAt
	left int64
}

func (s *zipSource) ReadAt(p []byte, offset int64) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	s.left -= int64(len(p))
	if s.left < 0 {
		return 0, errManyFiles
	}
	return s.ReaderAt.ReadAt(p, offset)
}
