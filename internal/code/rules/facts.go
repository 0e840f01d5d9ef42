package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sverka/internal/calendar"
	"sverka/internal/code/field"
)

// Policy is the part of the settings that the rules depend on. A check stores it as JSON.
// Its product groups are in lower case, as the registry writes them.
type Policy struct {
	// MinShelfLife decides the reason "expiring": it applies if less time than this is left until an expiration date.
	MinShelfLife time.Duration `json:"-"`
	// MinShelfLifeByGroup replaces MinShelfLife for some product groups.
	MinShelfLifeByGroup map[string]time.Duration `json:"expiring_by_group,omitempty"`
	// OwnerUntrackedGroups are the product groups in which the registry's owner stays the producer.
	OwnerUntrackedGroups []string `json:"owner_untracked_groups,omitempty"`
}

// Facts are all that the rules know when they judge one code.
type Facts struct {
	Policy
	// State is from a fresh answer of the registry. It is nil if there is no such answer.
	// A check leaves out its field Child, which takes a megabyte for a pallet.
	State *field.State
	// Holds is the number of codes that the registry lists directly inside the code.
	Holds int
	Now   time.Time

	// ExpectedOwners are the tax numbers that the code may belong to. If there are none, any owner will do.
	ExpectedOwners []string
	// Box is set for a transport box. See IsBox.
	Box bool
	// Unreadable is set if the user's text is not a code.
	Unreadable bool
	// Duplicate is set if the user's list has the same code on an earlier line.
	Duplicate bool
	Document  DocumentFacts
	// AwaitsSignature is set for a code that was received from the one who still owns it, and Shipped for one that is on its way out.
	AwaitsSignature, Shipped bool

	// Only Amend sets these.
	around                   Surroundings
	badInside, unknownInside bool
}

// DocumentFacts are what a delivery document says about one of its codes. In a list they are the zero value.
type DocumentFacts struct {
	// Lists is set for any code that the document lists, itself or by a box.
	Lists bool
	// Buyers are the tax numbers that the document is addressed to.
	Buyers []string
	// OtherBuyer is set if neither side of the document is one of our companies.
	OtherBuyer bool
	// Miswritten is set if the document gives the code with brackets, a tail or an encoding.
	Miswritten bool
}

// Surroundings are the facts that depend on other codes. They are known only when those codes have been judged.
type Surroundings struct {
	// Contents are the reasons of the codes inside a box or a pack, at any depth.
	Contents Set
	// OtherProduct is set if the document names a GTIN that the code, the packs around it and its contents do not have.
	OtherProduct bool
	// OtherQuantity is set for a line of goods whose codes do not add up to its number of pieces.
	OtherQuantity bool
	// NoCodes is set for a line of goods in which nothing was checked.
	NoCodes bool
	// NotInPlace is set for an outgoing code that is not where it leaves from, and AlreadyInStock for an incoming one that is here.
	NotInPlace, AlreadyInStock bool
}

// packageType returns the type of package from the registry's current field, or else from its deprecated one.
func packageType(state *field.State) string {
	return cmp.Or(state.Text(field.GeneralPackageType), state.Text(field.PackageType))
}

// IsBox reports whether the registry calls a code a transport box, a pallet or a customs aggregate.
// A group pack or a set is not a box: it is a product, with a GTIN of its own.
func IsBox(state *field.State) bool {
	kind := packageType(state)
	return kind == "BOX" || kind == "ATK" || strings.HasPrefix(kind, "LEVEL")
}

// IsBlocked reports whether an authority forbids the sale of the goods.
func IsBlocked(state *field.State) bool { return len(state.List(field.OGVs)) > 0 }

// IsPack reports whether the registry calls a code a group pack.
func IsPack(state *field.State) bool { return packageType(state) == "GROUP" }

// isBoxWithNoContents reports whether the registry lists nothing inside a box or a group pack.
// A box that was unpacked or retired does not count, since its status explains why it is empty.
func (f *Facts) isBoxWithNoContents() bool {
	isBox := f.Box || IsBox(f.State) || IsPack(f.State)
	return isBox && f.Holds == 0 && !IsDisaggregated(f.status()) && !IsRetired(f.status())
}

func (f *Facts) status() string   { return f.State.Status() }
func (f *Facts) statusEx() string { return f.State.Text(field.StatusEx) }
func (f *Facts) owner() string    { return f.State.Text(field.OwnerINN) }
func (f *Facts) group() string    { return strings.ToLower(f.State.Text(field.ProductGroup)) }

func (f *Facts) ownerDiffers() bool {
	return len(f.ExpectedOwners) > 0 && f.owner() != "" && !slices.Contains(f.ExpectedOwners, f.owner())
}

func (f *Facts) buyerOwns() bool { return slices.Contains(f.Document.Buyers, f.owner()) }

// IsUsualInDocument reports whether arriving goods normally have the special state. A seller of beer sets it by shipping.
func IsUsualInDocument(statusEx string) bool { return statusEx == "MOVING_BY_UD" }

func (f *Facts) isInSpecialState() bool {
	state := f.statusEx()
	isUsual := state == "" || f.Document.Lists && IsUsualInDocument(state)
	return !isUsual && !isUnusable(state)
}

func (f *Facts) isOwnerTracked() bool {
	return !f.State.IsFalse(field.IsTracking) && !slices.Contains(f.OwnerUntrackedGroups, f.group())
}

// ExpiresAt returns when the goods expire, or the zero time if that is unknown. See isExpired.
func ExpiresAt(state *field.State) time.Time {
	at, _ := calendar.ParseDate(state.Text(field.ExpirationDate))
	var last time.Time
	for _, date := range state.List(field.Expirations) {
		end, readable := calendar.ParseDate(date)
		if !readable {
			return at
		}
		if end.After(last) {
			last = end
		}
	}
	if at.IsZero() || !last.IsZero() && last.Before(at) {
		return last
	}
	return at
}

// isExpired reports whether the expiration date has passed. Some goods have a date for each way of
// storing them. All of those must have passed, since it is unknown how the goods were stored.
func (f *Facts) isExpired() bool {
	isAhead := func(date string) bool { return !f.hasPassed(date) }
	dates := f.State.List(field.Expirations)
	return f.hasPassed(f.State.Text(field.ExpirationDate)) || (len(dates) > 0 && !slices.ContainsFunc(dates, isAhead))
}

func (f *Facts) isExpiring() bool {
	anyIsNear := f.isNear(f.State.Text(field.ExpirationDate)) ||
		slices.ContainsFunc(f.State.List(field.Expirations), f.isNear)
	return anyIsNear && !f.isExpired()
}

func (f *Facts) hasPassed(date string) bool {
	if date == "" {
		return false
	}
	end, readable := calendar.ParseDate(date)
	return readable && !end.After(f.Now)
}

// isNear reports whether less than the minimum shelf life is left until the date. That includes a
// date that has passed. A date that cannot be read counts too, so that it is never taken for a good one.
func (f *Facts) isNear(date string) bool {
	if date == "" {
		return false
	}
	end, readable := calendar.ParseDate(date)
	return !readable || !end.After(f.Now) || end.Sub(f.Now) < f.minShelfLife()
}

func (f *Facts) minShelfLife() time.Duration {
	if own, ok := f.MinShelfLifeByGroup[f.group()]; ok {
		return own
	}
	return f.MinShelfLife
}

// NextChange returns the first time after Now at which the code may become expiring or expired, or the zero time.
func (f *Facts) NextChange() (next time.Time) {
	for _, date := range append([]string{f.State.Text(field.ExpirationDate)}, f.State.List(field.Expirations)...) {
		end, readable := calendar.ParseDate(date)
		if !readable {
			continue
		}
		// The database keeps microseconds. A time that it rounds down would come before the change.
		for _, t := range []time.Time{end.Add(time.Microsecond - f.minShelfLife()), end.Add(time.Microsecond)} {
			t = t.Truncate(time.Microsecond)
			if t.After(f.Now) && (next.IsZero() || t.Before(next)) {
				next = t
			}
		}
	}
	return next
}
