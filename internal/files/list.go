package files

import (
	"iter"
	"strings"

	"sverka/internal/code/cis"
)

// List returns an entry for each of texts. Unlike Read, it skips no heading and no empty text.
func List(texts []string, opts Options) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		sample := texts[:min(len(texts), sampleLines)]
		known := 0
		for _, text := range sample {
			if code, _ := opts.Parser.Parse(text); code.Shape.Known() {
				known++
			}
		}
		mostAreKnown := 2*known > len(sample)
		for i, text := range texts {
			entry := newEntry(opts.Parser, i+1, text)
			if !yield(entry.withWarning(mostAreKnown), nil) {
				return
			}
		}
	}
}

// Pasted is List for texts that may be a column of a table. It skips the column's header, with a note.
func Pasted(texts []string, opts Options) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for entry := range List(texts, opts) {
			text := strings.TrimSpace(texts[entry.Line-1])
			mayBeHeader := entry.Line == 1 && len(texts) > 1 && entry.Code.Shape == cis.Unrecognized
			switch {
			case mayBeHeader && (isColumnName(text) || goodsName.MatchString(text) || entry.Err == nil && joinedWords.MatchString(text)):
				file{Options: opts}.skip(entry.Line, errTitle)
				continue
			case entry.isUnrecognized() && isColumnName(text):
				entry = Entry{Line: entry.Line, Text: cis.Redact(text), Err: errHeader}
			}
			if !yield(entry, nil) {
				return
			}
		}
	}
}
