package reconcile

import (
	"slices"
	"time"

	"sverka/internal/code/rules"
)

// needsPast reports whether the judgment of the code, or its contents, depend on its earlier versions.
func (c *code) needsPast() bool {
	mayHaveHeld := c.IsBox() || c.isUnpacked() || rules.IsPack(c.State) || len(c.contents) > 0
	return c.Position != nil && c.Version > 1 && (rules.IsSold(c.State) || c.Holds == 0 && mayHaveHeld)
}

func (c *code) isUnpacked() bool { return rules.IsDisaggregated(c.State.Status()) }

func (r *round) facts(c *code) rules.Facts {
	facts := c.Facts(r.scope.Policy, r.now, r.scope.ownersOf(c)...)
	facts.Box = facts.Box || c.Holds == 0 && len(c.lastContents()) > 0
	return facts
}

// judge returns the reasons of the code's discrepancies.
func (r *round) judge(c *code) []rules.Reason {
	if c.Position == nil {
		return r.judgeOutOfStock(c)
	}
	if c.State == nil || c.isUnsettled && !c.had(rules.NotFound) {
		return []rules.Reason{rules.NotChecked}
	}
	reasons := rules.JudgeInPlace(r.facts(c), r.scope.ours)
	if soldAt := c.soldAt(); soldAt.After(c.loadedAt) && soldAt.After(c.Position.Since) {
		reasons = []rules.Reason{rules.SoldSinceLoad}
	}
	if r.scope.isUnchecked(c.Record, r.now) { // What was last known still stands: a failure must not hide a block.
		reasons = append(reasons, rules.NotChecked)
	}
	return reasons
}

func (r *round) judgeOutOfStock(c *code) []rules.Reason {
	if c.Forgotten || c.Imported {
		return nil
	}
	reason := rules.JudgeOutOfStock(r.facts(c))
	if reason == "" || reason == rules.NotInStock && !slices.Contains(r.scope.complete, c.Account) {
		return nil
	}
	return []rules.Reason{reason}
}

// had reports whether the last review of the code found the reason.
func (c *code) had(reason rules.Reason) bool {
	return slices.ContainsFunc(c.discrepancies, func(d Discrepancy) bool { return d.Reason == reason })
}

// soldAt returns when the code was seen to change to sold. It is the zero time for a code that is not
// sold, or that was sold when sverka first saw it.
func (c *code) soldAt() time.Time {
	if !rules.IsSold(c.State) {
		return time.Time{}
	}
	at := c.FirstSeenAt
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
	if c.Position == nil {
		return time.Time{}
	}
	return new(r.facts(c)).NextChange()
}
