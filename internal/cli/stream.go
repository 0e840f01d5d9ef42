package cli

import (
	"bytes"
	"context"
	"os"
	"sync/atomic"
	"time"
)

// stallGrace is how long a read or a write may still take after a signal. So a command
// can print its last messages, unless the reader has stalled.
const stallGrace = time.Second

// stream is a file that may be a pipe or a terminal. Its other end can stall for ever, and the
// system call cannot be cancelled, so after a signal a stream stops waiting for that call.
type stream struct {
	file      *os.File
	signalled <-chan struct{}
	stalled   atomic.Bool
}

func (a *app) stream(file *os.File) *stream { return &stream{file: file, signalled: a.signalled} }

// open is os.OpenFile for a name that may be a FIFO, which does not open until its other end does.
func (a *app) open(name string, flag int) (*stream, error) {
	s := a.stream(nil)
	_, err := s.await(func() (_ int, err error) {
		s.file, err = os.OpenFile(name, flag, 0)
		return 0, err
	})
	return s, err
}

// Read implements io.Reader. Like Write it uses a buffer of its own, because a system call
// that it has stopped waiting for may still use the buffer.
func (s *stream) Read(p []byte) (int, error) {
	buffer := make([]byte, len(p))
	n, err := s.await(func() (int, error) { return s.file.Read(buffer) })
	return copy(p, buffer[:n]), err
}

func (s *stream) Write(p []byte) (int, error) {
	buffer := bytes.Clone(p)
	return s.await(func() (int, error) { return s.file.Write(buffer) })
}

// await returns what call does, or context.Canceled if it stalls after a signal.
func (s *stream) await(call func() (int, error)) (int, error) {
	if s.stalled.Load() {
		return 0, context.Canceled
	}
	var (
		n    int
		err  error
		done = make(chan struct{})
	)
	go func() {
		defer close(done)
		n, err = call()
	}()
	select {
	case <-done:
		return n, err
	case <-s.signalled:
	}
	select {
	case <-done:
		return n, err
	case <-time.After(stallGrace):
		s.stalled.Store(true)
		return 0, context.Canceled
	}
}

// isFile reports whether the stream is the file that info describes.
func (s *stream) isFile(info os.FileInfo) bool {
	own, _ := s.file.Stat()
	return os.SameFile(own, info)
}
