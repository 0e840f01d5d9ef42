package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

const (
	// maxLineBytes is enough for a row of the registry's export that lists all of a pallet's codes.
	maxLineBytes = 1 << 20

	// A sample ends at whichever of these comes first.
	sampleLines = 1000
	sampleBytes = 1 << 20
	// longSample is how many times longer a sample may grow, if it does not show whether its text is codes.
	longSample = 4
)

var errLongLine = message.New("long_line", "the line is longer than 1 MiB")

type line struct {
	number  int
	text    string
	tooLong bool     // text is then only its redacted start
	unended bool     // the file ends in this line, with no line break
	cells   []string // set for a sheet's row, whose text is the cells joined by tabs
}

var codeFragment = regexp.MustCompile(`(01\)?|\b1)\d{14}\(?21|\d[.,]\d+E\+?(1[78]|2\d)\b`)

// looksLikeCode reports whether the line holds something that can only be a code, even if it is damaged.
func (l line) looksLikeCode() bool { return codeFragment.MatchString(l.text) }

// A lineReader gives the lines that are not blank, and can look ahead. Lines
// end in LF, CRLF or CR.
type lineReader struct {
	text    *bufio.Reader
	sheet   *sheet // if set, it is read in place of text
	ahead   []line
	err     error // the error that ended the reading; io.EOF at the end of the file
	number  int
	afterCR bool
	buf     []byte
}

func (r *lineReader) next() (line, bool) {
	if len(r.ahead) == 0 {
		return r.read()
	}
	l := r.ahead[0]
	r.ahead = r.ahead[1:]
	return l, true
}

// failure returns the error that ended the reading, or nil if the file was read to its end.
func (r *lineReader) failure() error {
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

// peek returns the line that next would give after i others.
func (r *lineReader) peek(i int) (line, bool) {
	for len(r.ahead) <= i {
		l, ok := r.read()
		if !ok {
			return line{}, false
		}
		r.ahead = append(r.ahead, l)
	}
	return r.ahead[i], true
}

// sample returns the coming lines without consuming them.
func (r *lineReader) sample() []line { return r.sampleOf(sampleLines, sampleBytes) }

func (r *lineReader) sampleOf(maxLines, maxBytes int) []line {
	size := 0
	for i := 0; i < maxLines && size < maxBytes; i++ {
		l, ok := r.peek(i)
		if !ok {
			break
		}
		size += len(l.text)
	}
	return r.ahead
}

func (r *lineReader) read() (l line, ok bool) {
	if r.sheet != nil && r.err == nil {
		l, r.err = r.sheet.nextRow()
		return l, r.err == nil
	}
	for r.err == nil {
		r.number++
		r.err = r.readIntoBuf()
		switch {
		case r.err != nil && !errors.Is(r.err, io.EOF):
			// The part that did arrive is dropped: a code cut short can still parse.
			r.err = fmt.Errorf("read line %d: %w", r.number, r.err)
		case len(r.buf) > maxLineBytes:
			return line{number: r.number, text: cis.Redact(string(r.buf)), tooLong: true}, true
		case bytes.ContainsFunc(r.buf, isContent):
			return line{number: r.number, text: string(r.buf), unended: r.err != nil}, true
		}
	}
	return line{}, false
}

// readIntoBuf consumes one line, and keeps at most maxLineBytes+1 bytes of it in buf.
func (r *lineReader) readIntoBuf() error {
	r.buf = r.buf[:0]
	for {
		if _, err := r.text.Peek(1); err != nil {
			return err
		}
		chunk, _ := r.text.Peek(r.text.Buffered())
		if r.afterCR && chunk[0] == '\n' {
			r.afterCR = false
			_, _ = r.text.Discard(1)
			continue
		}
		end := bytes.IndexAny(chunk, "\r\n")
		ended := end >= 0
		if !ended {
			end = len(chunk)
		}
		r.afterCR = ended && chunk[end] == '\r'
		r.buf = append(r.buf, chunk[:min(end, maxLineBytes+1-len(r.buf))]...)
		_, _ = r.text.Discard(min(end+1, len(chunk)))
		if ended {
			return nil
		}
	}
}

// isContent is false for the characters of an empty row: spaces, separators and quotes. It is also
// false for Ctrl-Z and a byte order mark (BOM), which remain where two files were joined.
func isContent(r rune) bool {
	return !unicode.IsSpace(r) && !strings.ContainsRune(separators+"\"\x1a\ufeff", r)
}
