package history

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"sverka/internal/config/calendar"
)

// Stored data depends on both of these.
const (
	// ImportMark is the key, in an imported state's info, of the fields that it knows.
	ImportMark = "sverkaImported"
	// Unconfirmed stands for the hash of an imported current version. No answer matches it, so
	// the first one is compared field by field, and no check takes the version for an answer.
	Unconfirmed = 2
)

// knownFields finds the mark as PostgreSQL prints it. Inside a string its quotes would be escaped.
func knownFields(info []byte) []string {
	_, rest, marked := bytes.Cut(info, []byte(`"`+ImportMark+`": "`))
	if !marked {
		return nil
	}
	names, _, _ := bytes.Cut(rest, []byte(`"`))
	return strings.Fields(string(names))
}

// Imported reports whether the state came from another system, and no answer has confirmed it.
func (s *State) Imported() bool { return s != nil && s.Known != nil }

func (s *State) knows(field string) bool { return !s.Imported() || slices.Contains(s.Known, field) }

// sameDate allows for a system that kept only the day, or the time without its zone.
func sameDate(a, b string) bool {
	first, ok := calendar.ParseDate(a)
	second, alsoOK := calendar.ParseDate(b)
	return ok && alsoOK && first.Sub(second).Abs() < 24*time.Hour
}
