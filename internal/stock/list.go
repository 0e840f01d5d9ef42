package stock

import (
	"cmp"
	"slices"
	"strings"

	"sverka/internal/code/cis"
	"sverka/internal/files"
	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/roster"
)

// maxPlaces limits the places of a list. No company has so many, so more means that the wrong column was taken.
const maxPlaces = 100_000

var errTooManyPlaces = message.New("many_places", "the list names over %d places: check the column of places", maxPlaces)

// A List says where codes are to be. The zero value is empty. Close it afterwards.
type List struct {
	// Ref is kept with the code of a text that is not settled yet, if it was set when Put was given that text.
	Ref string

	entries entrySpool
	// named are the places as they were given, so some may have no account. places are those that they stand for.
	named, places []known.PlaceID
	numbers       map[known.PlaceID]int32 // each place's index, by its key and by every spelling seen so far
	// repeats counts the entries whose codes have a later one. If one of them named another place than the
	// entry that was kept, conflict says so.
	repeats  int
	conflict error
	rejected []files.Entry // the entries that were dropped after a look at the stock

	ambiguous []ambiguous       // the entries that wait for settle
	queuedAs  map[string]string // see CodeToQueue
	unsettled map[known.Asker][]string
}

// Close deletes the temporary file that a long list has.
func (l *List) Close() { l.entries.spool.Close() }

// Name adds a place to the list, even if no code goes there. It returns an error for a bad name.
// A place with no account is the one that Directory.Resolve gives.
func (l *List) Name(place known.PlaceID) error {
	_, err := l.number(place)
	return err
}

// Put says that a code is in a place. It returns an error for a bad name.
func (l *List) Put(code string, place known.PlaceID) error { return l.put(code, place, 0) }

func (l *List) put(code string, place known.PlaceID, line int) error {
	n, err := l.number(place)
	if err == nil {
		l.addText(entry{code: code, place: n, line: int32(line)})
	}
	return err
}

// PutEntry is Put for a line of a file. It returns the entry, as a rejection if the place is bad.
func (l *List) PutEntry(e files.Entry, place known.PlaceID) files.Entry {
	if err := l.put(e.Typed(), place, e.Line); err != nil {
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
		l.ambiguous = append(l.ambiguous, ambiguous{e, l.Ref})
	} else {
		l.entries.add(e)
	}
}

// number returns the index of a place, and adds the place if it is new.
func (l *List) number(given known.PlaceID) (int32, error) {
	if n, ok := l.numbers[given]; ok {
		return n, nil
	}
	name, err := ParsePlace(given.Place)
	if err != nil {
		return 0, err
	}
	if l.numbers == nil {
		l.numbers = map[known.PlaceID]int32{}
	}
	given.Place = strings.Clone(given.Place) // The name may be a part of a large text.
	byKey := known.PlaceID{Place: key(given.Place), Account: given.Account}
	n, ok := l.numbers[byKey]
	if !ok {
		if len(l.named) == maxPlaces {
			return 0, errTooManyPlaces
		}
		n = int32(len(l.named))
		l.named = append(l.named, known.PlaceID{Place: strings.Clone(name), Account: given.Account})
	}
	l.numbers[byKey] = n
	l.numbers[given] = n
	return n, nil
}

// resolve finds the places that the names stand for.
func (l *List) resolve(d *Directory, accounts roster.Roster) error {
	l.places = make([]known.PlaceID, len(l.named))
	firstSpelling := map[known.PlaceID]known.PlaceID{} // A new place may be named both with its account and without.
	for i, named := range l.named {
		place, err := d.Resolve(accounts, named.Account, named.Place)
		if err != nil {
			return err
		}
		byKey := known.PlaceID{Place: key(place.Place), Account: place.Account}
		firstSpelling[byKey] = cmp.Or(firstSpelling[byKey], place)
		l.places[i] = firstSpelling[byKey]
	}
	return nil
}

// placeOf returns the zero value for a removal.
func (l *List) placeOf(e entry) known.PlaceID {
	if e.place == nowhere {
		return known.PlaceID{}
	}
	return l.places[e.place]
}

// index counts the repeated codes, and makes has know all entries.
func (l *List) index(d *Directory) error {
	l.repeats = 0
	return l.entries.index(func(a, b entry) {
		if l.placeOf(a) != l.placeOf(b) {
			l.conflict = message.New("two_places", "a code can be in only one place, and %s is both in %q and in %q",
				a.code, d.Label(l.placeOf(a)), d.Label(l.placeOf(b)))
		}
		if a.line != otherReading {
			l.repeats++
		}
	})
}

// has reports whether the indexed list has an entry for the code.
func (l *List) has(code string) bool { return l.entries.has(code) }

// reject drops some entries, and keeps the cause.
func (l *List) reject(entries []entry, cause error) {
	if len(entries) == 0 {
		return
	}
	isRejected := map[string]bool{}
	for _, e := range entries {
		isRejected[e.code] = true
		if e.line != otherReading {
			l.rejected = append(l.rejected, files.Entry{Line: int(e.line), Text: cis.Redact(e.code), Err: cause})
		}
	}
	l.drop(isRejected)
	slices.SortStableFunc(l.rejected, func(a, b files.Entry) int { return a.Line - b.Line })
}

func (l *List) drop(codes map[string]bool) {
	for code, isDropped := range codes {
		if isDropped {
			l.entries.drop(code)
		}
	}
	for asker, texts := range l.unsettled {
		l.unsettled[asker] = slices.DeleteFunc(texts, func(text string) bool { return codes[text] })
	}
}

// Rejected returns the lines that a change has left out after a look at the stock. They have no file and no sheet.
func (l *List) Rejected() []files.Entry { return l.rejected }

// chunkSize is about how many codes are queued at once. It is small to save memory. A chunk has whole
// buckets, so the rows of new codes are still stored next to each other.
const chunkSize = 25_000

// eachChunk passes the entries to take, whole buckets at a time.
func (l *List) eachChunk(take func([]entry) error) error {
	var chunk []entry
	for bucket := range int16(cis.Buckets) {
		entries, err := l.entries.read(bucket, nil)
		if err != nil {
			return err
		}
		chunk = append(chunk, entries...)
		if len(chunk) >= chunkSize || bucket == cis.Buckets-1 && len(chunk) > 0 {
			if err := take(chunk); err != nil {
				return err
			}
			chunk = chunk[:0]
		}
	}
	return nil
}
