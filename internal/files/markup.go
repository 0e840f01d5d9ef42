package files

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"golang.org/x/net/html/charset"
)

const (
	mostNesting = 50
	// maxName is the bytes of a name that is kept while the XML is read. Real ones have a few dozen.
	maxName = 1000
)

var errOddXML = errors.New("the XML has an element of over 1 MiB, or nests over 50 deep")

// markup reads XML in bounded memory, and knows the elements that it is inside.
type markup struct {
	decoder *xml.Decoder
	source  io.LimitedReader
	open    []string
	// start is the element that the last step entered, and end the one that it left.
	start xml.StartElement
	end   string
	text  []byte // since the last start
	err   error
}

func newMarkup(r io.Reader) *markup {
	m := &markup{source: io.LimitedReader{R: r}}
	m.decoder = xml.NewDecoder(&m.source)
	m.decoder.CharsetReader = charset.NewReaderLabel
	return m
}

// step goes to the next start or end of an element. When it returns false, err tells why: it is nil at the end.
func (m *markup) step() bool {
	m.start, m.end, m.source.N = xml.StartElement{}, "", maxLine
	for {
		token, err := m.decoder.RawToken()
		if m.source.N == 0 || len(m.open) > mostNesting || len(m.text) > maxLine {
			m.err = errOddXML
			return false
		}
		switch token := token.(type) {
		case xml.CharData:
			m.text = append(m.text, token...)
			continue
		case xml.StartElement:
			if len(token.Name.Space)+len(token.Name.Local) <= maxName {
				m.start, m.open, m.text = token, append(m.open, token.Name.Local), m.text[:0]
				return true
			}
		case xml.EndElement:
			if m.inside(token.Name.Local) {
				m.end, m.open = token.Name.Local, m.open[:len(m.open)-1]
				return true
			}
		case nil:
			_, malformed := errors.AsType[*xml.SyntaxError](err)
			if ended := errors.Is(err, io.EOF); ended && len(m.open) == 0 {
				return false
			} else if !ended && !malformed {
				m.err = err
				return false
			}
		default:
			continue
		}
		// The decoder's own words may quote a code.
		line, _ := m.decoder.InputPos()
		m.err = fmt.Errorf("line %d: the XML is damaged or cut short: get the file again", line)
		return false
	}
}

// inside reports whether the innermost open element has the name.
func (m *markup) inside(name string) bool { return len(m.open) > 0 && m.open[len(m.open)-1] == name }

// attr returns the first of the named attributes that the element just entered has.
func (m *markup) attr(names ...string) string {
	for _, name := range names {
		for _, a := range m.start.Attr {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}
