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
	jsonStart     = regexp.MustCompile(`^[\[{][\s\[{]*("|$|//|/\*|#)`)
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
	comments := &commentFinder{Reader: r}
	err := f.readValues(&gsEscaper{source: bufio.NewReader(comments)})
	if errors.Is(err, errBrokenJSON) && comments.found {
		return errJSONComment
	}
	return err
}

func (f file) readValues(r io.Reader) error {
	j := jsonFile{file: f, source: io.LimitedReader{R: r, N: maxLineBytes}}
	d := jx.Decode(&j.source, bufferSize)
	for d.Next() != jx.Invalid {
		err := j.value(d, 0, &jsonList{plain: true}, new(cis.Code))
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

// A jsonList is an array that may be a list of codes.
type jsonList struct {
	plain   bool    // it is the whole file
	ofCodes bool    // its key or its content says that it is one
	held    []Entry // the first texts that came before that was known
	dropped int     // the count of the texts after those
}

// listUnder returns the list that a key's array may be, or nil.
func listUnder(key string) *jsonList {
	if !isColumnName(key) {
		return nil
	}
	return &jsonList{ofCodes: namesMarkingCodes(key) || bareCodeName.MatchString(key)}
}

// value reads the next value. In a list of codes, it takes every text. Elsewhere it takes only
// text that is clearly a code. It skips a code that the same object has just given under another key.
func (j *jsonFile) value(d *jx.Decoder, depth int, list *jsonList, previous *cis.Code) error {
	j.source.N = maxLineBytes
	if depth > maxDepth {
		return errBrokenJSON
	}
	switch d.Next() {
	case jx.Array:
		if list != nil && list.plain && depth > 0 {
			list = &jsonList{} // It may be a row of a table.
		}
		return d.Arr(func(d *jx.Decoder) error { return j.value(d, depth+1, list, new(cis.Code)) })
	case jx.Object:
		previous = new(cis.Code)
		return d.Obj(func(d *jx.Decoder, key string) error {
			if relatedColumn.MatchString(key) && previous.CIS != "" {
				return d.Skip()
			}
			if d.Next() == jx.Array {
				return j.value(d, depth+1, listUnder(key), previous)
			}
			return j.value(d, depth+1, nil, previous)
		})
	case jx.String:
		text, err := d.Str()
		if err != nil {
			return err
		}
		return j.text(text, list, previous)
	case jx.Number:
		number, err := d.Num()
		if err != nil || list == nil {
			return err
		}
		return j.text(number.String(), list, previous)
	default:
		return d.Skip()
	}
}

func (j *jsonFile) text(text string, list *jsonList, previous *cis.Code) error {
	entry := newEntry(j.Parser, 0, text)
	isClear := entry.Code.Shape.Known() || codeFragment.MatchString(text)
	isRepeat := entry.Err == nil && entry.Code == *previous
	switch {
	case isRepeat, list == nil && !isClear:
		return nil
	case list == nil, list.ofCodes:
	case isClear, list.plain && entry.Err == nil && !isOtherText(text) && !joinedWords.MatchString(text):
		list.ofCodes = true
		if err := j.take(list.release()...); err != nil {
			return err
		}
	default:
		list.hold(entry)
		return nil
	}
	*previous = entry.Code
	return j.take(entry)
}

func (l *jsonList) hold(entry Entry) {
	if len(l.held) == sampleLines {
		l.dropped++
		return
	}
	l.held = append(l.held, entry)
}

// release returns the entries that were held, and one rejection for the texts that did not fit.
func (l *jsonList) release() []Entry {
	if l.dropped == 0 {
		return l.held
	}
	unread := message.New("unread_texts", "texts before the list's first code that were not read: %d", l.dropped)
	return append(l.held, Entry{Err: unread, MoreLines: l.dropped - 1})
}

// take numbers the entries, and returns them to the caller.
func (j *jsonFile) take(entries ...Entry) error {
	for _, entry := range entries {
		entry.Line = j.number + 1
		j.number += 1 + entry.MoreLines
		j.err = j.emit(entry)
		if j.err != nil {
			break
		}
	}
	return j.err
}
