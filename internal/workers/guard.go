package workers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/code/field"
	"sverka/internal/control"
	"sverka/internal/history"
	"sverka/internal/known"
)

// guard keeps a registry that is wrong, rather than down, from writing false history. It pauses
// a lane when too many of the known codes that this process has checked lately differ.
type guard struct {
	pool           *pgxpool.Pool
	account, label string
	shares         guardShares
	view           accountView
	// These are for the request about a sample of the codes.
	size     *batchSize
	registry *registry
	gate     api.Gate
	// abort ends the account's work. It is nil if the work goes on while a lane is paused.
	abort  func(error)
	faults faultLog

	recent recentFindings
}

// maxExamples is how many codes the reason of a pause names.
const maxExamples = 3

var notFound = field.HashOfStatus(api.StatusNotFound)

// allows reports whether a batch's answers may be written. If not, it has paused their lane, or
// it returns the error that kept it from judging them.
func (g *guard) allows(ctx stages, b *batch.Batch, answers []api.Answer) (bool, error) {
	rules := g.shares.rules(g.view.state().AccountRow, control.ResumeCommand(g.label))
	if len(rules) == 0 {
		return true, nil
	}
	own, err := g.compare(ctx.writing, b, answers, rules)
	if err != nil {
		return false, err
	}
	window, broken := g.recent.judge(own, rules)
	for _, rule := range broken {
		if rule.sampled {
			confirmed, err := g.sampleAgrees(ctx.asking, rule)
			if err != nil {
				return false, err
			}
			if !confirmed {
				continue
			}
		}
		examples := rule.matching(own)
		reason := fmt.Sprintf("%d of the last %d known codes %s, such as %s. The last batch was not written: %s",
			len(rule.matching(window)), len(window), rule.what, describeExamples(examples), rule.advice)
		g.pause(ctx, mainLane(examples), reason)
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
			differing = append(differing, code.CIS)
			answerOf[code.CIS] = answers[i]
		}
		findings = append(findings, f)
	}
	if !slices.ContainsFunc(rules, func(r guardRule) bool { return r.tooMany(len(differing), len(findings)) }) {
		return findings, nil // The usual batch breaks no rule, whatever its few differences are.
	}

	stored, err := known.Read(ctx, g.pool, known.Query{Codes: differing})
	if err != nil {
		return nil, err
	}
	for i := range findings {
		f := &findings[i]
		old := stored.Of(f.cis).State
		if old == nil || old.Status() == api.StatusNotFound {
			continue
		}
		now := parseAnswer(answerOf[f.cis])
		lostOwner := old.Text(field.OwnerINN) != "" && now.Text(field.OwnerINN) == ""
		lostExpiration := hasExpiration(old) && !hasExpiration(now)
		f.vanished = now.Status() == api.StatusNotFound
		f.lostFields = now.Status() == old.Status() && (lostOwner || lostExpiration)
	}
	return findings, nil
}

func hasExpiration(s *field.State) bool {
	return s.Text(field.ExpirationDate) != "" || len(s.List(field.Expirations)) > 0
}

// parseAnswer reads an answer whose hash differs from the stored one, so that it has its Info.
func parseAnswer(answer api.Answer) *field.State {
	state, err := answer.Info.State(answer.Status)
	if err != nil {
		return new(field.State) // The client has read it once already.
	}
	return state
}

// sampleAgrees asks about codes picked by chance, and reports whether too many of them break the rule too.
func (g *guard) sampleAgrees(ctx context.Context, rule guardRule) (bool, error) {
	sample, err := history.Sample(ctx, g.pool, g.account, g.size.current())
	if err != nil {
		return false, err
	}
	if len(sample) == 0 {
		return true, nil
	}
	codes := make([]api.Code, len(sample))
	for i := range sample {
		codes[i] = sample[i].Code
	}
	answers, err := g.registry.ask(ctx, api.Limits{Gate: g.gate}, codes)
	if err != nil {
		return false, err
	}
	var findings []finding
	for i, answer := range answers {
		if answer.Hash != 0 && codes[i].Hash != notFound {
			findings = append(findings, finding{changed: sample[i].Differs(answer), vanished: answer.Hash == notFound})
		}
	}
	return len(findings) == 0 || rule.brokenBy(findings), nil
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
func (g *guard) pause(ctx stages, lane batch.Lane, reason string) {
	request := control.Request{
		Accounts: []string{g.account}, Lanes: []string{string(lane)},
		By: "sverka", Automatic: true, Reason: reason,
	}
	g.faults.note(ctx.writing, request.Pause(ctx.writing, g.pool))
	if g.abort != nil {
		pause := control.Pause{Lane: string(lane), By: request.By, Reason: reason}
		g.abort(errors.New(pause.String()))
	}
	g.view.refresh(ctx.asking)
}
