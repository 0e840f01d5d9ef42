package workers

import (
	"fmt"
	"slices"
	"sync"

	"sverka/batch"
	"sverka/internal/quota"
)

const (
	// windowSize is the number of recent answers that the guard judges. A larger batch is judged alone.
	windowSize = 250
	// minJudged is the fewest known codes that the guard judges. Among fewer, any share may truly change.
	minJudged = 100
)

// A finding is how the answer for a known code differs from its stored state.
type finding struct {
	cis                           string
	lane                          batch.Lane
	changed, vanished, lostFields bool
}

// A guardRule is one kind of difference that must not come in bulk.
type guardRule struct {
	matches      func(finding) bool
	share        float64
	what, advice string
	// sampled says that a random sample of all codes must show the same. Goods that were added
	// together are re-checked together, and they may well have been sold together.
	sampled bool
}

// guardShares are recheck.not_found_share and recheck.changed_share. A share of 1 turns its rules off.
type guardShares struct{ notFound, changed float64 }

// rules returns those that are neither turned off nor set aside by an operator. Their advice names the command resume.
func (s guardShares) rules(account quota.AccountRow, resume string) []guardRule {
	if account.AcceptChanges {
		return nil
	}
	accept := fmt.Sprintf("once the registry is right again, run `%s`, or if it is true, `%[1]s --accept-changes`", resume)
	rules := []guardRule{
		{
			matches: func(f finding) bool { return f.vanished && !account.AcceptNotFound },
			share:   s.notFound,
			what:    "came back NOT_FOUND",
			advice:  fmt.Sprintf("check api.url and api.product_group, then run `%s`, or if it is true, `%[1]s --accept-not-found`", resume),
		},
		{
			matches: func(f finding) bool { return f.lostFields },
			share:   s.notFound,
			what:    "came back without their owner or expiration date",
			advice:  accept,
		},
		{
			matches: func(f finding) bool { return f.changed && (!f.vanished || !account.AcceptNotFound) },
			share:   s.changed,
			what:    "changed, which is more than recheck.changed_share",
			advice:  accept,
			sampled: true,
		},
	}
	return slices.DeleteFunc(rules, func(r guardRule) bool { return r.share >= 1 })
}

// matching returns the findings of the rule's kind.
func (r guardRule) matching(findings []finding) []finding {
	var matches []finding
	for _, f := range findings {
		if r.matches(f) {
			matches = append(matches, f)
		}
	}
	return matches
}

// tooMany reports whether n of so many codes are more than the rule allows.
func (r guardRule) tooMany(n, of int) bool { return float64(n) > r.share*float64(of) }

func (r guardRule) brokenBy(findings []finding) bool {
	return r.tooMany(len(r.matching(findings)), len(findings))
}

// recentFindings are those of the last answers that this process wrote.
type recentFindings struct {
	mu   sync.Mutex
	last []finding
}

// judge returns a batch's findings together with the recent ones, and the rules that they break.
// If they break none, they become the recent ones.
func (r *recentFindings) judge(own []finding, rules []guardRule) (window []finding, broken []guardRule) {
	r.mu.Lock()
	defer r.mu.Unlock()
	window = slices.Concat(r.last, own)
	window = window[max(0, len(window)-max(windowSize, len(own))):]
	for _, rule := range rules {
		// The batch itself must be over the share too, or a registry that is right again would be stopped.
		if len(window) >= minJudged && rule.brokenBy(own) && rule.brokenBy(window) {
			broken = append(broken, rule)
		}
	}
	if len(broken) == 0 {
		r.last = window
	}
	return window, broken
}
