package field

// The first release tracked only the fields before this position. This file calls the others the later fields.
// A stored answer may lack a later field or hold an old value of it, because its change made no new version.
const firstLaterPosition = 9

func (f *Field) isLater() bool { return f.Position >= firstLaterPosition }

// PartialHash returns the hash that the first release gave the state. It equals Hash if no later field has a value.
func (s *State) PartialHash() int64 { return s.hash(Tracked[:firstLaterPosition]) }

// WithoutLaterFields returns a copy in which the later fields are empty.
func (s *State) WithoutLaterFields() *State {
	without := *s
	for _, f := range Tracked[firstLaterPosition:] {
		without.Clear(f)
	}
	return &without
}

// Confirms reports whether s shows no change from a state that was imported, or stored by the first release.
//
// A later field that only one of the two has is no change: the registry may have begun or ceased to send
// it at any time. Such fields are returned as outdated. The exception is a sale that only s shows.
func (s *State) Confirms(old *State) (outdated []*Field, ok bool) {
	for _, f := range Tracked {
		if !s.differs(old, f) {
			continue
		}
		inBoth := s.Format(f) != "" && old.Format(f) != ""
		if !f.isLater() || inBoth || s.showsSale(f) {
			return nil, false
		}
		outdated = append(outdated, f)
	}
	return outdated, true
}

func (s *State) showsSale(f *Field) bool {
	return f == PartialSaleInfo.Field && s.PartlySold() || f == IsMultipleSales.Field && s.Flag(IsMultipleSales)
}
