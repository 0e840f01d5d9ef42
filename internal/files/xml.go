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
	// isMalformed is set if the error is that the text is not XML.
	isMalformed bool
}

func newXMLReader(r io.Reader) *xmlReader {
	x := &xmlReader{source: io.LimitedReader{R: r}}
	x.decoder = xml.NewDecoder(&x.source)
	x.decoder.CharsetReader = charset.NewReaderLabel
	return x
}

// next goes to the next start or end of an element. When it returns false, err tells why: it is nil at the end.
func (x *xmlReader) next() bool {
	x.start = xml.StartElement{}
	x.end = ""
	x.source.N = maxLineBytes
	for {
		token, err := x.decoder.RawToken()
		if x.source.N == 0 || len(x.open) > maxDepth || len(x.text) > maxLineBytes {
			x.err = errXMLLimit
			return false
		}
		if token == nil {
			x.err = x.explain(err)
			return false
		}
		switch token := token.(type) {
		case xml.CharData:
			x.text = append(x.text, token...)
		case xml.StartElement:
			x.err = x.enter(token)
			return x.err == nil
		case xml.EndElement:
			x.err = x.leave(token.Name.Local)
			return x.err == nil
		}
	}
}

func (x *xmlReader) enter(element xml.StartElement) error {
	if len(element.Name.Space)+len(element.Name.Local) > maxName {
		return x.damaged()
	}
	x.start = element
	x.open = append(x.open, element.Name.Local)
	x.text = x.text[:0]
	return nil
}

func (x *xmlReader) leave(name string) error {
	if !x.inside(name) {
		return x.damaged()
	}
	x.end = name
	x.open = x.open[:len(x.open)-1]
	return nil
}

// explain turns the decoder's error into the one to show. It returns nil at the end of a whole document.
func (x *xmlReader) explain(err error) error {
	ended := errors.Is(err, io.EOF)
	if ended && len(x.open) == 0 {
		return nil
	}
	if _, x.isMalformed = errors.AsType[*xml.SyntaxError](err); x.isMalformed || ended {
		return x.damaged() // The decoder's own message may quote a code, so it is not shown.
	}
	return err
}

func (x *xmlReader) damaged() error {
	line, _ := x.decoder.InputPos()
	return message.New("broken_xml", "line %d: the XML is damaged or cut short: get the file again", line)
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
