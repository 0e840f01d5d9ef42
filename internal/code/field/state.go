package field

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"sverka/internal/calendar"
)

// NotFound is the Status of a code that the registry does not know. Such a state has no other tracked field.
const NotFound = "NOT_FOUND"

// A State has room for this many values. Arrays let a reply be decoded with no allocation.
const maxTexts, maxLists = 17, 4

// These are how State.texts, and so the hash, holds a flag. Only an OptionalFlag is ever flagUnset.
const flagSet, flagUnset = "true", "false"

// State holds a value for each field of the table. Absent, null, empty and "EMPTY" are all
// the zero value, and so is false, except in an OptionalFlag. A nil State reads as an empty one.
type State struct {
	texts [maxTexts]string
	lists [maxLists][]string

	// Known names the fields that the source of an imported state had; the others are unknown.
	// It is nil for an answer that sverka got itself.
	Known []string `json:"imported_fields,omitempty" doc:"Of an imported state, the fields that its source had. The others are unknown"`
}

// Text returns a field's value.
func (s *State) Text(f Text) string { return s.Format(f.Field) }

// Flag returns a field's value.
func (s *State) Flag(f Flag) bool { return isSet(s.Format(f.Field)) }

func isSet(value string) bool { return value == flagSet }

// IsFalse reports whether the registry said false. It does not if the field is absent.
func (s *State) IsFalse(f OptionalFlag) bool { return s.Format(f.Field) == flagUnset }

// List returns a field's value.
func (s *State) List(f List) []string {
	if s == nil {
		return nil
	}
	return s.lists[f.slot]
}

// Status returns the value of the field Status.
func (s *State) Status() string { return s.Text(Status) }

// MaxProductLength is the number of characters of a product's name that reports show.
const MaxProductLength = 200

// Product returns the start of the product's name.
func (s *State) Product() string {
	name := s.Text(ProductName)
	if len(name) > MaxProductLength && utf8.RuneCountInString(name) > MaxProductLength {
		return string([]rune(name)[:MaxProductLength])
	}
	return name
}

// Format returns the value of any field as text: a list with spaces between its items, and a flag as "true" or "".
func (s *State) Format(f *Field) string {
	switch {
	case s == nil:
		return ""
	case f.Kind.IsList():
		return strings.Join(s.lists[f.slot], " ")
	}
	return s.texts[f.slot]
}

// Len returns the number of items in a field whose Kind is a list.
func (s *State) Len(f *Field) int { return len(s.List(List{f})) }

// SetText sets a field's value.
func (s *State) SetText(f Text, value string) { s.texts[f.slot] = value }

// SetList sets a field's value, which must be sorted.
func (s *State) SetList(f List, value []string) { s.lists[f.slot] = value }

// SetFlag sets a field's value.
func (s *State) SetFlag(f Flag, value bool) {
	s.texts[f.slot] = ""
	if value {
		s.texts[f.slot] = flagSet
	}
}

// Clone returns a copy that shares no memory with s. The strings of a parsed state point into its whole answer.
func (s *State) Clone() *State {
	if s == nil {
		return nil
	}
	clone := &State{Known: cloneStrings(s.Known)}
	for i, text := range s.texts {
		clone.texts[i] = strings.Clone(text)
	}
	for i, list := range s.lists {
		clone.lists[i] = cloneStrings(list)
	}
	return clone
}

func cloneStrings(list []string) []string {
	list = slices.Clone(list)
	for i := range list {
		list[i] = strings.Clone(list[i])
	}
	return list
}

// Hash identifies the values of the tracked fields, and is never 0.
//
// Hashes are stored, so a change of the recipe would give every code a new version.
// An empty field adds nothing.
func (s *State) Hash() int64 { return s.HashOfFirst(len(Tracked)) }

// HashOfStatus returns the hash of a state that has nothing but this status.
func HashOfStatus(status string) int64 {
	var s State
	s.SetText(Status, status)
	return s.Hash()
}

// HashOfFirst returns the hash that the state had when only the first n fields were tracked.
func (s *State) HashOfFirst(n int) int64 {
	buf := make([]byte, 0, 256)
	for _, f := range Tracked[:n] {
		if f.Kind.IsList() {
			for _, item := range s.lists[f.slot] {
				buf = appendValue(buf, f.Position, item)
			}
		} else if value := s.texts[f.slot]; value != "" {
			buf = appendValue(buf, f.Position, value)
		}
	}
	if sum := xxhash.Sum64(buf); sum != 0 {
		return int64(sum)
	}
	return 1
}

func appendValue(buf []byte, position int, value string) []byte {
	buf = binary.AppendUvarint(append(buf, byte(position)), uint64(len(value)))
	return append(buf, value...)
}

// Imported reports whether the state came from another system, and no answer has confirmed it.
func (s *State) Imported() bool { return s != nil && s.Known != nil }

// knows reports whether the state says anything about a field. An imported state may have a value that is
// not among the Known, because the field was not tracked at the time of the import.
func (s *State) knows(f *Field) bool {
	return !s.Imported() || slices.Contains(s.Known, f.Name) || f.Tracked() && s.Format(f) != ""
}

// Changed names the fields that are known to differ from old. Either state may be nil.
func (s *State) Changed(old *State) []string {
	changed := []string{}
	for _, f := range All {
		if s.differs(old, f) {
			changed = append(changed, f.Name)
		}
	}
	return changed
}

func (s *State) differs(old *State, f *Field) bool {
	after, before := s.Format(f), old.Format(f)
	switch {
	case after == before || !s.knows(f) || !old.knows(f):
		return false
	case !s.Imported() && !old.Imported():
		return true
	// The other system may have kept only the day, or the time without its zone.
	case f.Kind == Date:
		return !withinADay(after, before)
	case f.Kind == Dates:
		return !slices.EqualFunc(s.List(List{f}), old.List(List{f}), withinADay)
	}
	return true
}

func withinADay(a, b string) bool {
	first, firstOK := calendar.ParseDate(a)
	second, secondOK := calendar.ParseDate(b)
	return firstOK && secondOK && first.Sub(second).Abs() < 24*time.Hour
}
