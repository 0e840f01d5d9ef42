package importer

import (
	"cmp"
	"slices"
	"time"

	"sverka/internal/code/field"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/sql"
)

var readStored = sql.Query("read_stored")

// stored is what sverka has of a code.
type stored struct {
	queue.StoredCode
	hash     int64     // of the current version
	versions []version // by number; those that a purge has deleted have no State
}

// kept returns the versions that no purge has deleted.
func (s *stored) kept() []version {
	return s.versions[max(0, slices.IndexFunc(s.versions, func(v version) bool { return v.State != nil })):]
}

// purged reports whether some of the code's versions are purged.
func (s *stored) purged() bool { return len(s.kept()) < len(s.versions) }

// storedCodes is what one bucket has of some codes, by identity. The next Flush fills it.
type storedCodes struct {
	codes map[string]*stored
	err   error
}

func readStoredCodes(tx *postgres.Tx, bucket int16, codes []*code) *storedCodes {
	var (
		s                  = &storedCodes{codes: map[string]*stored{}}
		names              = make([]string, len(codes))
		name               string
		found              stored
		number             *int
		firstSeen, updated *time.Time
		state              history.Stored
	)
	for i, c := range codes {
		names[i] = c.cis
	}
	row := []any{
		&name, &found.ID, &found.Forgotten, &found.Processed, &found.InError, &found.Account, &found.hash,
		&number, &firstSeen, &updated, &state.Status, &state.Info,
	}
	tx.Each(row, func() {
		if s.codes[name] == nil {
			s.codes[name] = new(found)
		}
		if number == nil { // The code has no state.
			return
		}
		parsed, err := state.Parse()
		s.err = cmp.Or(s.err, err)
		c := s.codes[name]
		for len(c.versions) < *number {
			c.versions = append(c.versions, version{})
		}
		c.versions[*number-1] = version{State: parsed, firstSeen: *firstSeen, updated: *updated}
	}, readStored, bucket, names)
	return s
}

// answered reports whether any version came from the registry. If so, the feed may have told consumers of the code.
func (s *stored) answered() bool {
	return slices.ContainsFunc(s.kept(), func(v version) bool { return !v.Imported() })
}

// matches reports whether a stored version is the source's one. An answer may have replaced the imported state since.
func (v version) matches(source version) bool {
	if v.Imported() {
		return agree(v.State, source.State)
	}
	return v.Confirms(source.State, len(field.Tracked))
}

// missing returns the source's versions that come after the stored ones. same is the source's
// version that agrees with the last stored one, if there is one.
func (s *stored) missing(source []version) (same *version, newer []version) {
	n := len(s.versions)
	if n == 0 || len(source) == 0 {
		return nil, source
	}
	last := s.versions[n-1]
	answered := s.answered()
	if !answered && n <= len(source) && last.matches(source[n-1]) {
		return &source[n-1], source[n:]
	}
	for i, v := range slices.Backward(source) {
		if last.matches(v) {
			return &source[i], newer
		}
		if v.firstSeen.After(last.updated) {
			newer = source[i:]
			continue
		}
		// Some sources overwrite a code's row. The new state then keeps the old firstSeen,
		// and has a later time of the last check, or no times at all.
		overwritten := v.updated.After(last.updated) || !answered && v.updated.Equal(unknownTime)
		if i == len(source)-1 && overwritten {
			v.updated = later(v.updated, last.updated)
			v.firstSeen = v.updated
			return nil, []version{v}
		}
		break
	}
	return nil, newer
}

// tooOld returns the source's versions that are older than all the stored ones, and differ from the first.
// They cannot be inserted, because events refer to versions by their numbers.
func (s *stored) tooOld(source []version) []version {
	if s.purged() { // Those versions may be the very ones that the purge deleted.
		return nil
	}
	return slices.DeleteFunc(slices.Clone(source), func(v version) bool { return !s.startsAfter(v) })
}

func (s *stored) startsAfter(v version) bool {
	kept := s.kept()
	return len(kept) > 0 && v.firstSeen.Before(kept[0].firstSeen) && !kept[0].matches(v)
}
