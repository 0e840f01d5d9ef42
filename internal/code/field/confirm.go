package field

// Confirms reports whether the answer s shows no change from the stored state old, which was last
// checked when only the given number of fields were tracked.
//
// A field that was not tracked then is stored as the version's first answer had it. If only one of the two states
// has such a field, that is no change: the registry may have begun or ceased to send it at any time.
// The exception is a new value that is Alarming.
func (s *State) Confirms(old *State, trackedFields int) bool {
	if old.Imported() {
		trackedFields = basicFields
	}
	for _, f := range Tracked {
		if !s.differs(old, f) {
			continue
		}
		value := s.Format(f)
		wasTracked := f.Position < trackedFields
		inBoth := value != "" && old.Format(f) != ""
		alarming := f.Alarming != nil && f.Alarming(value)
		if wasTracked || inBoth || alarming {
			return false
		}
	}
	return true
}
