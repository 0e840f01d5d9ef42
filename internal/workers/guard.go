package workers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/code/field"
	"sverka/internal/control"
	"sverka/internal/history"
)

// guard keeps a registry that is wrong, rather than down, from writing false history. It pauses
// a lane when too many of the known codes that this process has checked lately differ.
type guard struct {
	*accountSession
	recent recentFindings
}

const (
	// windowSize is the number of recent answers that the guard judges. A larger batch is judged alone.
	windowSize = 250
	// Among fewer known codes than this, any share may truly change.
	minJudged   = 100
	maxExamples = 3
)

var notFound = api.State{Status: api.StatusNotFound}.Hash()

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

// activeRules returns the rules that are neither turned off nor set aside by an operator.
func (g *guard) activeRules() []guardRule {
	state := g.state()
	if state.AcceptChanges {
		return nil
	}
	resume := control.ResumeCommand(g.account.Label)
	accept := fmt.Sprintf("once the registry is right again, run `%s`, or if it is true, `%[1]s --accept-changes`", resume)
	rules := []guardRule{
		{
			matches: func(f finding) bool { return f.vanished && !state.AcceptNotFound }, share: g.settings.Recheck.NotFoundShare,
			what:   "came back NOT_FOUND",
			advice: fmt.Sprintf("check api.url and api.product_group, then run `%s`, or if it is true, `%[1]s --accept-not-found`", resume),
		},
		{
			matches: func(f finding) bool { return f.lostFields }, share: g.settings.Recheck.NotFoundShare,
			what: "came back without their owner or expiration date", advice: accept,
		},
		{
			matches: func(f finding) bool { return f.changed && (!f.vanished || !state.AcceptNotFound) }, share: g.settings.Recheck.ChangedShare,
			what: "changed, which is more than recheck.changed_share", advice: accept, sampled: true,
		},
	}
	return slices.DeleteFunc(rules, func(r guardRule) bool { return r.share >= 1 })
}

// matching returns the findings of the rule's kind, and whether they are too many.
func (r guardRule) matching(findings []finding) (matches []finding, tooMany bool) {
	for _, f := range findings {
		if r.matches(f) {
			matches = append(matches, f)
		}
	}
	return matches, float64(len(matches)) > r.share*float64(len(findings))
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
		_, batchOver := rule.matching(own)
		if _, windowOver := rule.matching(window); batchOver && windowOver && len(window) >= minJudged {
			broken = append(broken, rule)
		}
	}
	if len(broken) == 0 {
		r.last = window
	}
	return window, broken
}

// allows reports whether a batch's answers may be written. If not, it has paused their lane, or
// it returns the error that kept it from judging them.
func (g *guard) allows(asking, writing context.Context, b *batch.Batch, answers []api.Answer) (bool, error) {
	rules := g.activeRules()
	if len(rules) == 0 {
		return true, nil
	}
	own, err := g.compare(writing, b, answers, rules)
	if err != nil {
		return false, err
	}
	window, broken := g.recent.judge(own, rules)
	for _, rule := range broken {
		if rule.sampled {
			if confirmed, err := g.sampleAgrees(asking, rule); err != nil {
				return false, err
			} else if !confirmed {
				continue
			}
		}
		examples, _ := rule.matching(own)
		all, _ := rule.matching(window)
		g.pause(asking, writing, mainLane(examples), fmt.Sprintf("%d of the last %d known codes %s, such as %s. The last batch was not written: %s",
			len(all), len(window), rule.what, describeExamples(examples), rule.advice))
		return false, nil
	}
	return true, nil
}

// compare returns a finding for each answer about a known code.
func (g *guard) compare(ctx context.Context, b *batch.Batch, answers []api.Answer, rules []guardRule) ([]finding, error) {
	var (
		findings  []finding
		differing []string
		answerOf  = map[string]api.Answer{}
	)
	for i, code := range b.Codes() {
		if code.Hash == 0 || code.Hash == notFound || answers[i].Hash == 0 {
			continue
		}
		f := finding{cis: code.CIS, lane: b.Lane(i)}
		if b.Differs(i, answers[i]) {
			f.changed = code.Hash != history.Unconfirmed // An imported state has no hash to differ from.
			differing, answerOf[code.CIS] = append(differing, code.CIS), answers[i]
		}
		findings = append(findings, f)
	}
	if !slices.ContainsFunc(rules, func(r guardRule) bool { return float64(len(differing)) > r.share*float64(len(findings)) }) {
		return findings, nil // The usual batch breaks no rule, whatever its few differences are.
	}

	stored, err := history.Outlines(ctx, g.pool, differing)
	for i := range findings {
		f := &findings[i]
		if old, differs := stored[f.cis]; differs && old.Status != api.StatusNotFound {
			now := history.OutlineOf(parseAnswer(answerOf[f.cis]))
			f.vanished = now.Status == api.StatusNotFound
			f.lostFields = now.Status == old.Status && (old.HasOwner && !now.HasOwner || old.HasExpiration && !now.HasExpiration)
		}
	}
	return findings, err
}

// parseAnswer reads an answer whose hash differs from the stored one, so that it has its Info.
func parseAnswer(answer api.Answer) *field.State {
	state, err := field.Parse(answer.Status, answer.Info)
	if err != nil {
		return new(field.State) // The client has read it once already.
	}
	return state
}

// sampleAgrees asks about codes picked by chance, and reports whether too many of them break the rule too.
func (g *guard) sampleAgrees(ctx context.Context, rule guardRule) (bool, error) {
	sample, err := history.Sample(ctx, g.pool, g.account.Name, g.size.current())
	if err != nil || len(sample) == 0 {
		return err == nil, err
	}
	codes := make([]api.Code, len(sample))
	for i := range sample {
		codes[i] = sample[i].Code
	}
	l := g.registry.newLookup(codes)
	if err := l.run(ctx); err != nil {
		return false, err
	}
	var findings []finding
	for i, answer := range l.answers {
		if answer.Hash != 0 && codes[i].Hash != notFound {
			findings = append(findings, finding{changed: sample[i].Differs(answer), vanished: answer.Hash == notFound})
		}
	}
	_, tooMany := rule.matching(findings)
	return tooMany || len(findings) == 0, nil
}

// mainLane returns the lane that most of the findings came from.
func mainLane(findings []finding) batch.Lane {
	rechecks := 0
	for _, f := range findings {
		if f.lane == batch.Recheck {
			rechecks++
		}
	}
	if 2*rechecks < len(findings) {
		return batch.New
	}
	return batch.Recheck
}

func describeExamples(findings []finding) string {
	var codes []string
	for _, f := range findings[:min(len(findings), maxExamples)] {
		codes = append(codes, f.cis)
	}
	return strings.Join(codes, " and ")
}

// pause pauses the lane in every process, and ends the account's part of a single run.
func (g *guard) pause(asking, writing context.Context, lane batch.Lane, reason string) {
	request := control.Request{Accounts: []string{g.account.Name}, Lanes: []string{string(lane)}, By: "sverka", Automatic: true, Reason: reason}
	g.logError(writing, request.Pause(writing, g.pool))
	if !g.session.opts.outlastFaults {
		g.abort(errors.New(control.Pause{Lane: string(lane), By: request.By, Reason: reason}.String()))
	}
	g.session.heartbeat.beatNow(asking)
}
