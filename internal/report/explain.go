package report

import (
	"slices"
	"strconv"
	"strings"

	"sverka/internal/check"
	"sverka/internal/check/delivery"
	"sverka/internal/code/rules"
	"sverka/internal/report/words"
)

// An Explanation tells a person what a reason means, and what to do about it.
type Explanation struct {
	Reason  string        `json:"reason"`
	Verdict rules.Verdict `json:"verdict"`
	Text    string        `json:"text"`
	Advice  string        `json:"advice" doc:"What to do with goods that have the reason"`
}

// VoiceOf returns the voice for the side that we are on in a check.
func VoiceOf(c *check.Check, lang words.Lang) words.Voice {
	return words.Voice{Lang: lang, Outgoing: c.Outgoing}
}

// Explain returns the explanation of a reason.
func Explain(reason rules.Reason, voice words.Voice) Explanation {
	name := string(reason)
	return Explanation{
		Reason:  name,
		Verdict: reason.Verdict(),
		Text:    voice.Say("reason." + name),
		Advice:  voice.Say("advice." + name),
	}
}

// Findings are the reasons that a check's lines have, apart for the buyer and for the seller.
type Findings struct{ incoming, outgoing rules.Set }

// Add notes the reasons of a line, or of a line of goods, with its field Outgoing.
func (f *Findings) Add(reasons []rules.Reason, isOutgoing bool) {
	if isOutgoing {
		f.outgoing |= rules.SetOf(reasons...)
	} else {
		f.incoming |= rules.SetOf(reasons...)
	}
}

// Has reports whether any line has the reason.
func (f *Findings) Has(reason rules.Reason) bool { return (f.incoming | f.outgoing).Has(reason) }

// Explain returns a reason's explanation for each side that has it. The voice is that of the whole check.
func (f *Findings) Explain(reason rules.Reason, voice words.Voice) (all []Explanation) {
	if f.incoming.Has(reason) {
		all = append(all, Explain(reason, voice))
	}
	if f.outgoing.Has(reason) {
		all = append(all, Explain(reason, voice.ToSeller(true)))
	}
	return slices.Compact(all)
}

// Unchecked returns a sentence for each thing that a check of these lines of goods could not look at.
func Unchecked(c *check.Check, goods []delivery.Goods, lang words.Lang) (sentences []string) {
	voice := VoiceOf(c, lang)
	for _, g := range delivery.WithoutCodes(goods) {
		sentences = append(sentences, voice.Say("goods.nothing_checked", g.Document))
	}
	for _, g := range delivery.Documents(goods) {
		if c.Owner == "" && g.Seller == "" {
			sentences = append(sentences, voice.Say("goods.no_seller", g.Document))
		}
	}
	return sentences
}

func (o Options) documentName(g delivery.Goods) string {
	if g.Revision != "" {
		return o.say("goods.revised", g.Document, g.Date, g.Revision)
	}
	return o.say("goods.named", g.Document, g.Date)
}

// conclusion sums a check up in one sentence. Its verdict may come from the lines of goods, and not from any code.
func (r *checkReport) conclusion() string {
	c := r.check
	n := *c.Counts.Of(c.Verdict)
	switch {
	case n > 0 && r.reasons[rules.Unreadable] == c.Lines:
		return r.say("conclusion.no_codes")
	case n > 0:
		return r.say("conclusion."+string(c.Verdict), strconv.Itoa(n), strconv.Itoa(c.Lines))
	case c.Lines == 0:
		return r.say("conclusion.empty")
	case c.Verdict == rules.Warn:
		return r.say("conclusion.quantity")
	}
	return r.say("conclusion.some_empty")
}

// specialStateColumn is the last column of a table of codes, so that the others keep their numbers.
func (o Options) specialStateColumn() column { return column{o.say("field.status_ex"), 32} }

func (o Options) specialState(statusEx string) cell { return text(o.Lang.Value("status_ex", statusEx)) }

func (o Options) reasonTexts(reasons []rules.Reason) (all []string) {
	for _, reason := range reasons {
		all = append(all, Explain(reason, o.voice()).Text)
	}
	return all
}

// advice gives the advice for the reasons of the worst verdict only. "Accept" must not stand beside "refuse".
func (o Options) advice(reasons []rules.Reason) cell {
	var all []string
	set := rules.SetOf(reasons...)
	for _, reason := range set.Only(set.Verdict()).List() {
		all = append(all, Explain(reason, o.voice()).Advice)
	}
	return cell{text: strings.Join(all, " "), style: wrapped}
}
