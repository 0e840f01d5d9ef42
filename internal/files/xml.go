package files

import (
	"encoding/xml"
	"errors"
	"io"

	"golang.org/x/net/html/charset"

	"sverka/internal/message"
)

const (
	maxDepth = 50
	// maxName limits the bytes of a name that is kept while the XML is read. Real names have a few dozen.
	maxName = 1000
)

var errXMLLimit = message.New("xml_limit", "the XML has an element of over 1 MiB, or nests over 50 deep")

// xmlReader reads XML in bounded memory, and knows the elements that it is inside.
type xmlReader struct {
	decoder *xml.Decoder
	source  io.LimitedReader
	open    []string
	// start is the element that the last call of next entered, and end the one that it left.
	start xml.StartElement
	end   string
	text  []byte // since the last start
	err   error
}

func newXMLReader(r io.Reader) *xmlReader {
	x := &xmlReader{source: io.LimitedReader{R: r}}
	x.decoder = xml.NewDecoder(&x.source)
	x.decoder.CharsetReader = charset.NewReaderLabel
	return x
}

// next goes to the next start or end of an element. When it returns false, err tells why: it is nil at the end.
func (x *xmlReader) next() bool {
	x.start, x.end, x.source.N = xml.StartElement{}, "", maxLineBytes
	for {
		token, err := x.decoder.RawToken()
		if x.source.N == 0 || len(x.open) > maxDepth || len(x.text) > maxLineBytes {
			x.err = errXMLLimit
			return false
		}
		switch token := token.(type) {
		case xml.CharData:
			x.text = append(x.text, token...)
			continue
		case xml.StartElement:
			if len(token.Name.Space)+len(token.Name.Local) <= maxName {
				x.start, x.open, x.text = token, append(x.open, token.Name.Local), x.text[:0]
				return true
			}
		case xml.EndElement:
			if x.inside(token.Name.Local) {
				x.end, x.open = token.Name.Local, x.open[:len(x.open)-1]
				return true
			}
		case nil:
			_, malformed := errors.AsType[*xml.SyntaxError](err)
			if ended := errors.Is(err, io.EOF); ended && len(x.open) == 0 {
				return false
			} else if !ended && !malformed {
				x.err = err
				return false
			}
		default:
			continue
		}
		// The decoder's own message may quote a code, so it is not shown.
		line, _ := x.decoder.InputPos()
		x.err = message.New("broken_xml", "line %d: the XML is damaged or cut short: get the file again", line)
		return false
	}
}

// inside reports whether the innermost open element has the name.
func (x *xmlReader) inside(name string) bool { return len(x.open) > 0 && x.open[len(x.open)-1] == name }

// attr returns the first of the named attributes that the element just entered has.
func (x *xmlReader) attr(names ...string) string {
	for _, name := range names {
		for _, a := range x.start.Attr {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}
