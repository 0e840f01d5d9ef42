package stock

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"sverka/internal/code/cis"
	"sverka/internal/files"
)

// An entry puts one code in a place.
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

// An entrySpool holds a list's entries by bucket, outside memory if they are many.
type entrySpool struct {
	spool   files.PartSpool
	dropped map[string]bool
	// hashes are those of each bucket's codes, sorted. See index.
	hashes [cis.Buckets][]uint64
}

func (s *entrySpool) add(e entry) {
	record := make([]byte, 0, 100)
	record = binary.BigEndian.AppendUint32(record, uint32(e.place))
	record = binary.BigEndian.AppendUint32(record, uint32(e.line))
	record = binary.BigEndian.AppendUint32(record, uint32(len(e.code)))
	s.spool.Append(int(cis.Bucket(e.code)), append(record, e.code...))
}

// read returns a bucket's entries in the order of their codes. Of a code's entries it keeps
// the last, and passes each other one to onRepeat, which may be nil.
func (s *entrySpool) read(bucket int16, onRepeat func(a, b entry)) ([]entry, error) {
	data, err := s.spool.ReadAll(int(bucket))
	if err != nil {
		return nil, fmt.Errorf("read the list: %w", err)
	}
	type numbered struct {
		entry
		number int
	}
	var all []numbered
	for len(data) > 0 {
		place, line, size := binary.BigEndian.Uint32(data), binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
		all = append(all, numbered{entry{string(data[12 : 12+size]), int32(place), int32(line)}, len(all)})
		data = data[12+size:]
	}
	slices.SortFunc(all, func(a, b numbered) int { return cmp.Or(strings.Compare(a.code, b.code), b.number-a.number) })

	entries := make([]entry, 0, len(all))
	for i, e := range all {
		switch isRepeat := i > 0 && e.code == all[i-1].code; {
		case isRepeat && onRepeat != nil:
			onRepeat(e.entry, all[i-1].entry)
		case !isRepeat && !s.dropped[e.code]:
			entries = append(entries, e.entry)
		}
	}
	return entries, nil
}

// index makes has and len know the entries that were added so far.
func (s *entrySpool) index(onRepeat func(a, b entry)) error {
	for bucket := range int16(cis.Buckets) {
		entries, err := s.read(bucket, onRepeat)
		if err != nil {
			return err
		}
		hashes := make([]uint64, len(entries))
		for i, e := range entries {
			hashes[i] = xxhash.Sum64String(e.code)
		}
		slices.Sort(hashes)
		s.hashes[bucket] = hashes
	}
	return nil
}

func (s *entrySpool) has(code string) bool {
	_, found := slices.BinarySearch(s.hashes[cis.Bucket(code)], xxhash.Sum64String(code))
	return found && !s.dropped[code]
}

func (s *entrySpool) len() (n int) {
	for _, hashes := range s.hashes {
		n += len(hashes)
	}
	return n
}

func (s *entrySpool) drop(code string) {
	if s.dropped == nil {
		s.dropped = map[string]bool{}
	}
	s.dropped[code] = true
	hashes := &s.hashes[cis.Bucket(code)]
	if i, found := slices.BinarySearch(*hashes, xxhash.Sum64String(code)); found {
		*hashes = slices.Delete(*hashes, i, i+1)
	}
}
