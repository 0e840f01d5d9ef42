package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	bufferSize    = 64 << 10
	signatureSize = 64 // leaves room for blank lines before a signature
)

type format struct{ signature, name string }

var (
	binaryFormats = []format{
		{"PK\x03\x04", "an Excel workbook (.xlsx) or a zip archive"},
		{"PK\x05\x06", "a zip archive"},
		{"\xd0\xcf\x11\xe0", "an old Excel workbook (.xls)"},
		{"%PDF-", "a PDF"},
	}
	markupFormats = []format{
		{"<?xml", "an XML document"},
		{"<Файл", "an XML document"},
		{"<!DOCTYPE", "a web page"},
		{"<html", "a web page"},
	}
)

// decode returns the file as UTF-8, or an error if it is not plain text. Codes
// are ASCII, so it does no harm that windows-1251 letters come out as U+FFFD.
func decode(r io.Reader) (*bufio.Reader, error) {
	raw, err := refuse(r, binaryFormats)
	if err != nil {
		return nil, err
	}
	return refuse(transform.NewReader(raw, unicode.BOMOverride(unicode.UTF8.NewDecoder())), markupFormats)
}

// refuse fails if r starts as one of the formats, and otherwise returns all of r.
func refuse(r io.Reader, formats []format) (*bufio.Reader, error) {
	buffered := bufio.NewReaderSize(r, bufferSize)
	start, err := buffered.Peek(signatureSize)
	if errors.Is(err, io.EOF) {
		// A terminal would wait for more if it were read again.
		buffered = bufio.NewReader(bytes.NewReader(start))
	} else if err != nil {
		return nil, fmt.Errorf("read line 1: %w", err)
	}
	for _, f := range formats {
		if strings.HasPrefix(strings.TrimSpace(string(start)), f.signature) {
			return nil, fmt.Errorf("cannot read %s: save the codes as CSV or text", f.name)
		}
	}
	return buffered, nil
}
