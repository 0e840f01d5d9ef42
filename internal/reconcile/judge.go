package reconcile

import (
	"slices"
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/code/rules"
)

// needsPast reports whether the judgment of the code, or its contents, depend on its earlier versions.
func (c *code) needsPast() bool {
	return c.position != nil && c.number > 1 && (rules.IsSold(c.state) || c.isUnpacked() && c.state.Len(field.Child.Field) == 0)
}

func (c *code) isUnpacked() bool { return rules.IsDisaggregated(c.state.Status()) }

func (r *round) facts(c *code) rules.Facts {
	parsed, _ := cis.Parser{}.Parse(c.cis)
	return rules.Facts{
		Policy: r.scope.Policy, ExpectedOwners: r.scope.Owners, Now: r.tx.Now,
		State: c.state, Holds: c.state.Len(field.Child.Field), Box: parsed.Shape == cis.Box,
	}
}

// judge returns the reasons of the code's discrepancies.
func (r *round) judge(c *code) []rules.Reason {
	switch {
	case c.position == nil && c.forgotten:
		return nil
	case c.position == nil:
		reason := rules.JudgeOutOfStock(r.facts(c))
		if reason == "" || reason == rules.NotInStock && !slices.Contains(r.scope.complete, c.account) {
			return nil
		}
		return []rules.Reason{reason}
	}
	reasons := rules.JudgeInPlace(r.facts(c))
	if soldAt := c.soldAt(); soldAt.After(c.loadedAt) && soldAt.After(c.position.Since) {
		reasons = []rules.Reason{rules.SoldSinceLoad}
	}
	if c.inError && c.state != nil { // What was last known still stands: a failure must not hide a block.
		reasons = append(reasons, rules.NotChecked)
	}
	return reasons
}

// soldAt returns when the code was seen to change to sold. It is the zero time for a code that is not
// sold, or that was sold when sverka first saw it.
func (c *code) soldAt() time.Time {
	if !rules.IsSold(c.state) {
		return time.Time{}
	}
	at := c.seenAt
	for _, v := range c.earlier {
		if !rules.IsSold(v.state) {
			return at
		}
		at = v.seenAt
	}
	return time.Time{}
}

// nextReview returns when the code's shelf life calls for a review, or the zero time.
func (r *round) nextReview(c *code) time.Time {
	if c.position == nil {
		return time.Time{}
	}
	return new(r.facts(c)).NextChange()
}
