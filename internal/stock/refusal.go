package stock

import (
	"slices"

	"sverka/internal/message"
)

// smallPlace is the size up to which a load may take most of a place's codes without Force.
const smallPlace = 100

// ErrDifferenceChanged refuses a change whose difference is no longer the one that its dry run showed.
var ErrDifferenceChanged = message.New("difference_changed",
	"nothing was changed, because the difference is no longer the one that the dry run showed: look at it again")

// A RefusedError says why a list looks wrong.
type RefusedError struct{ Why error }

func (e RefusedError) Error() string { return "nothing was changed, because " + e.Why.Error() }

func (e RefusedError) Unwrap() error { return e.Why }

// refusal returns a RefusedError if the list looks wrong. That keeps a bad file, or a wrong name, from emptying a place.
func (c *comparison) refusal() error {
	if c.IfDigest != "" && c.IfDigest != c.digestText() {
		return ErrDifferenceChanged
	}
	if why := c.doubt(); why != nil && !c.Force {
		return RefusedError{why}
	}
	return nil
}

func (c *comparison) doubt() error {
	switch {
	case c.List.conflict != nil:
		return c.List.conflict
	case !c.Load:
		return nil
	case c.Removed > 0 && c.Unreadable > 0:
		return message.New("load_unreadable",
			"not every line could be read, and the load would remove codes (unreadable lines: %d, codes to remove: %d)",
			c.Unreadable, c.Removed)
	case c.Removed > 0 && c.List.entries.len() == 0:
		return message.New("load_empty", "the list has no codes, and the load would empty the place")
	}
	for _, p := range c.directory.places {
		name := c.directory.Label(p.PlaceID)
		if n := c.removed[p.PlaceID] - c.opened[p.PlaceID]; p.isMostOf(n) {
			return message.New("load_removes_most", "the load would remove over half of the codes in %q: %d of %d", name, n, p.Listed)
		}
		if n := c.taken[p.PlaceID]; p.isMostOf(n) && !c.isLoaded[p.PlaceID] {
			return message.New("load_takes_most", "the load would take over half of the codes of another place, %q: %d of %d", name, n, p.Listed)
		}
	}
	return nil
}

// removesMost reports whether the load removes most of some place's list. That is no loss if the list has the boxes' items in their place.
func (c *comparison) removesMost() bool {
	return slices.ContainsFunc(c.directory.places, func(p Place) bool { return p.isMostOf(c.removed[p.PlaceID]) })
}

func (p Place) isMostOf(codes int) bool { return p.Listed > smallPlace && 2*codes > p.Listed }
