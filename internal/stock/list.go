package stock

import (
	"cmp"
	"slices"
	"strings"

	"sverka/internal/code/cis"
	"sverka/internal/config"
	"sverka/internal/files"
	"sverka/internal/known"
	"sverka/internal/message"
)

// maxPlaces limits the places of a list. No company has so many, so more means that the wrong column was taken.
const maxPlaces = 100_000

var errTooManyPlaces = message.New("many_places", "the list names over %d places: check the column of places", maxPlaces)

// A List says where codes are to be. The zero value is empty.
type List struct {
	// Account is recorded with each place that Name or Put is given after it is set. By default it is the default account.
	Account string
	// Ref is kept with the code of a text that is not settled yet, if it was set when Put was given that text.
	Ref string

	buckets [cis.Buckets][]entry
	places  []string
	numbers map[string]int32 // each place's index in places, by its key and by every spelling seen so far
	named   map[naming]bool
	// repeats counts the entries that sort has dropped. If one of them named another place than the
	// entry that was kept, conflict says so.
	repeats  int
	conflict error
	rejected []files.Entry // the entries that were dropped after a look at the stock

	ambiguous []ambiguous       // the entries that wait for Settle
	queuedAs  map[string]string // see CodeToQueue
	unsettled map[known.Asker][]string
}

type entry struct {
	code  string
	place int32 // an index of List.places, or nowhere
	line  int32 // of the input, or 0, or otherReading
}

const (
	nowhere = -1
	// otherReading marks the second entry of a removal, which takes out both readings of a text.
	otherReading = -1
)

// A naming says that an account has put codes in a place.
type naming struct {
	place   int32
	account string
}

// Name adds a place to the list, even if no code goes there. It returns an error for a bad name.
func (l *List) Name(place string) error {
	n, err := l.number(place)
	if err != nil {
		return err
	}
	l.named[naming{n, cmp.Or(l.Account, config.DefaultAccount)}] = true
	return nil
}

// Put says that a code is in a place. It returns an error for a bad name.
func (l *List) Put(code, place string) error { return l.put(code, place, 0) }

func (l *List) put(code, place string, line int) error {
	if err := l.Name(place); err != nil {
		return err
	}
	l.addText(entry{code: code, place: l.numbers[place], line: int32(line)})
	return nil
}

// PutEntry is Put for a line of a file. The place is the given one, or else the line's own. It returns
// the entry, as a rejection if the place is bad.
func (l *List) PutEntry(e files.Entry, place string) files.Entry {
	if e.Err != nil {
		return e
	}
	if err := l.put(e.Typed(), cmp.Or(place, e.Place), e.Line); err != nil {
		e.Err = err
		e.Text = e.Code.CIS
	}
	return e
}

// Remove says that a code is in no place.
func (l *List) Remove(code string) { l.addText(entry{code: code, place: nowhere}) }

// RemoveEntry is Remove for a line of a file.
func (l *List) RemoveEntry(e files.Entry) {
	l.addText(entry{code: e.Typed(), place: nowhere, line: int32(e.Line)})
}

func (l *List) addText(e entry) {
	if _, hasTwo := known.ReadingsOf(e.code); hasTwo {
		l.ambiguous = append(l.ambiguous, ambiguous{e, known.Asker{Account: l.Account, Ref: l.Ref, Listed: true}})
	} else {
		l.add(e)
	}
}

func (l *List) add(e entry) {
	id := cis.Bucket(e.code)
	l.buckets[id] = append(l.buckets[id], e)
}

// number returns the index of a place in l.places, and adds the place if it is new.
func (l *List) number(text string) (int32, error) {
	if n, ok := l.numbers[text]; ok {
		return n, nil
	}
	name, err := ParsePlace(text)
	if err != nil {
		return 0, err
	}
	n, ok := l.numbers[key(name)]
	if !ok {
		if len(l.places) == maxPlaces {
			return 0, errTooManyPlaces
		}
		n = int32(len(l.places))
		l.places = append(l.places, strings.Clone(name)) // The name may be a part of a large text.
	}
	if l.numbers == nil {
		l.numbers = map[string]int32{}
		l.named = map[naming]bool{}
	}
	l.numbers[key(l.places[n])] = n
	l.numbers[strings.Clone(text)] = n
	return n, nil
}

func (l *List) placeOf(e entry) string {
	if e.place == nowhere {
		return ""
	}
	return l.places[e.place]
}

func (l *List) len() (n int) {
	for _, entries := range l.buckets {
		n += len(entries)
	}
	return n
}

// sort orders each bucket by code. Of a code's entries, it keeps the last.
func (l *List) sort() {
	for id, entries := range l.buckets {
		slices.Reverse(entries)
		slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.code, b.code) })
		l.buckets[id] = slices.CompactFunc(entries, func(a, b entry) bool {
			if a.code == b.code && a.place != b.place {
				l.conflict = message.New("two_places", "a code can be in only one place, and %s is both in %q and in %q",
					a.code, l.placeOf(a), l.placeOf(b))
			}
			if a.code == b.code && a.line != otherReading {
				l.repeats++
			}
			return a.code == b.code
		})
	}
}

// has reports whether the list has an entry for the code.
func (l *List) has(code string) bool {
	return slices.ContainsFunc(l.buckets[cis.Bucket(code)], func(e entry) bool { return e.code == code })
}

// reject drops an entry, and keeps the cause.
func (l *List) reject(e entry, cause error) {
	id := cis.Bucket(e.code)
	l.buckets[id] = slices.DeleteFunc(l.buckets[id], func(other entry) bool { return other.code == e.code })
	for asker, texts := range l.unsettled {
		l.unsettled[asker] = slices.DeleteFunc(texts, func(text string) bool { return text == e.code })
	}
	l.rejected = append(l.rejected, files.Entry{Line: int(e.line), Text: cis.Redact(e.code), Err: cause})
}

// Rejected returns the lines that a change has left out after a look at the stock. They have no file and no sheet.
func (l *List) Rejected() []files.Entry { return l.rejected }

// respell gives the places the spelling that they are stored with.
func (l *List) respell(stored []Place) {
	for _, p := range stored {
		if n, ok := l.numbers[key(p.Name)]; ok {
			l.places[n] = p.Name
		}
	}
}

// chunkSize is about how many codes are queued at once. It is small to save memory. A chunk has whole
// buckets, so the rows of new codes are still stored next to each other.
const chunkSize = 25_000

// eachChunk passes the codes that go to some place to take, whole buckets at a time.
func (l *List) eachChunk(take func(codes []string) error) error {
	var codes []string
	for id, entries := range l.buckets {
		for _, e := range entries {
			if code := l.CodeToQueue(e.code); e.place != nowhere && code != "" {
				codes = append(codes, code)
			}
		}
		if len(codes) >= chunkSize || id == cis.Buckets-1 && len(codes) > 0 {
			if err := take(codes); err != nil {
				return err
			}
			codes = codes[:0]
		}
	}
	return nil
}
