package files

import (
	"bufio"
	"errors"
	"io"
	"regexp"

	"github.com/go-faster/jx"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

var (
	// jsonStart matches the start of JSON, but not a GS that is spelled {FNC1} or [GS].
	jsonStart     = regexp.MustCompile(`^[\[{][\s\[{]*("|$)`)
	errBrokenJSON = message.New("broken_json",
		"the JSON is damaged or cut short, has a value of over 1 MiB, or nests over 50 deep: get the file again")
)

// jsonFile reads the codes in JSON, such as the ordering station's reply.
type jsonFile struct {
	file
	source io.LimitedReader
	number int   // the count of codes so far; an entry has it as its line
	err    error // from emit. The decoder's own errors may quote a code, so they are not shown.
}

// readJSON reads one JSON value, or several in a row.
func (f file) readJSON(r io.Reader) error {
	f.expectsKnownShapes = true
	j := jsonFile{file: f, source: io.LimitedReader{R: &gsEscaper{source: bufio.NewReader(r)}, N: maxLineBytes}}
	d := jx.Decode(&j.source, bufferSize)
	for d.Next() != jx.Invalid {
		err := j.value(d, 0, true, new(cis.Code))
		if j.err != nil {
			return j.err
		}
		if err != nil {
			return errBrokenJSON
		}
	}
	if !errors.Is(d.Skip(), io.EOF) || j.source.N == 0 {
		return errBrokenJSON
	}
	if j.number == 0 {
		return errNoCodesInFile
	}
	return nil
}

// value reads the next value. In a list of codes, it takes every text. Elsewhere it takes only
// text that is clearly a code. It skips a code that the same object has just given under another key.
func (j *jsonFile) value(d *jx.Decoder, depth int, inList bool, previous *cis.Code) error {
	j.source.N = maxLineBytes
	if depth > maxDepth {
		return errBrokenJSON
	}
	switch d.Next() {
	case jx.Array:
		return d.Arr(func(d *jx.Decoder) error { return j.value(d, depth+1, inList, new(cis.Code)) })
	case jx.Object:
		previous = new(cis.Code)
		return d.Obj(func(d *jx.Decoder, key string) error {
			if relatedColumn.MatchString(key) && previous.CIS != "" {
				return d.Skip()
			}
			isListOfCodes := d.Next() == jx.Array && columnName.MatchString(key)
			return j.value(d, depth+1, isListOfCodes, previous)
		})
	case jx.String:
		text, err := d.Str()
		if err != nil {
			return err
		}
		return j.text(text, inList, previous)
	case jx.Number:
		number, err := d.Num()
		if err != nil || !inList {
			return err
		}
		return j.text(number.String(), inList, previous)
	default:
		return d.Skip()
	}
}

func (j *jsonFile) text(text string, inList bool, previous *cis.Code) error {
	entry := newEntry(j.Parser, j.number+1, text)
	isRepeat := entry.Err == nil && entry.Code == *previous
	if isRepeat || !inList && !entry.Code.Shape.Known() && !codeFragment.MatchString(text) {
		return nil
	}
	j.number = entry.Line
	*previous = entry.Code
	j.err = j.emit(entry)
	return j.err
}
