package lookup

import (
	"slices"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/document"
	"sverka/internal/known"
	"sverka/internal/roster"
)

// A StepKind says what happened in a step of a story.
type StepKind string

// The kinds of steps.
const (
	StateSeen           StepKind = "state"
	Came                StepKind = "came"
	Left                StepKind = "left"
	Shipped             StepKind = "shipped"
	DiscrepancyOpened   StepKind = "opened"
	DiscrepancyAccepted StepKind = "accepted"
	DiscrepancyClosed   StepKind = "closed"
)

// A Step is one thing that happened to a code.
type Step struct {
	At           time.Time          `json:"at"`
	Kind         StepKind           `json:"kind" enum:"state,came,left,shipped,opened,accepted,closed" doc:"The last three are of a discrepancy"`
	LifecycleNum int                `json:"lifecycle_num,omitempty" doc:"Of a state: which of the versions it is"`
	Place        string             `json:"place,omitempty"`
	Account      string             `json:"account,omitempty" doc:"Absent while there is only one"`
	Document     *document.Document `json:"document,omitempty" doc:"The one that moved the code"`
	By           string             `json:"by,omitempty" doc:"Who moved the code, or accepted the discrepancy"`
	Reason       rules.Reason       `json:"reason,omitempty"`
	Was          []rules.Reason     `json:"was,omitempty" nullable:"false" doc:"Of sold_unfit, why the goods were unfit"`
	Note         string             `json:"note,omitempty" doc:"Of an acceptance"`
}

// A teller tells the part of a code's past that concerns some accounts.
type teller struct {
	past
	within roster.Set
	labels roster.Labels
}

// tell returns the steps in order, up to a time. The zero time means all.
func (t *teller) tell(periods []Period, until time.Time) []Step {
	steps := []Step{}
	for _, p := range periods {
		steps = append(steps, Step{At: p.FirstSeenAt, Kind: StateSeen, LifecycleNum: p.LifecycleNum})
	}
	steps = append(steps, t.moves()...)
	steps = append(steps, t.discrepancySteps()...)
	slices.SortStableFunc(steps, func(a, b Step) int { return a.At.Compare(b.At) })
	return slices.DeleteFunc(steps, func(s Step) bool { return !until.IsZero() && s.At.After(until) })
}

func (t *teller) moves() (steps []Step) {
	for i, stay := range t.stays {
		if !t.within.Has(stay.Account) {
			continue
		}
		steps = append(steps, t.move(Came, stay.Since, stay.PlaceID, stay.CameBy))
		if !stay.Until.IsZero() {
			steps = append(steps, t.departure(stay, t.stays[i+1:]))
		}
	}
	// A company that keeps no stock ships from no place.
	if s := t.shipment; s != nil && t.within.Has(s.Account) {
		if !slices.ContainsFunc(t.stays, func(stay known.Stay) bool { return stay.LeftBy == s.Document }) {
			steps = append(steps, t.move(Shipped, s.Since, known.PlaceID{Account: s.Account}, s.Document))
		}
	}
	return steps
}

// departure tells how a stay ended. If another company took the code, it does not say who did it.
func (t *teller) departure(stay known.Stay, later []known.Stay) Step {
	step := t.move(Left, stay.Until, stay.PlaceID, stay.LeftBy)
	wasMoved := len(later) > 0 && later[0].Since.Equal(stay.Until)
	switch {
	case wasMoved && !t.within.Has(later[0].Account):
		step.By = ""
	case !wasMoved && stay.LeftBy != "":
		step.Kind = Shipped
	}
	return step
}

func (t *teller) move(kind StepKind, at time.Time, place known.PlaceID, documentID string) Step {
	step := Step{At: at, Kind: kind, Place: place.Place, Account: t.labels.Of(place.Account), By: t.actors[at.UnixMicro()]}
	d, hasDocument := t.documents[documentID]
	switch {
	case !hasDocument:
	case t.within.Has(d.Account):
		d.Account = t.labels.Of(d.Account)
		step.Document = &d
	default:
		step.By = ""
	}
	return step
}

func (t *teller) discrepancySteps() (steps []Step) {
	for _, d := range t.discrepancies {
		if !t.within.Has(d.Account) {
			continue
		}
		account := t.labels.Of(d.Account)
		opened := Step{At: d.Since, Kind: DiscrepancyOpened, Account: account, Reason: d.Reason, Was: d.Was}
		if d.Reason == rules.SoldUnfit { // Any other moves with the code, so its place may be a later one.
			opened.Place = d.Place
		}
		steps = append(steps, opened)
		if d.AcceptedAt != nil {
			steps = append(steps, Step{
				At: *d.AcceptedAt, Kind: DiscrepancyAccepted, Account: account, Reason: d.Reason, By: d.AcceptedBy, Note: d.Note,
			})
		}
		if d.ClosedAt != nil {
			steps = append(steps, Step{At: *d.ClosedAt, Kind: DiscrepancyClosed, Account: account, Reason: d.Reason})
		}
	}
	return steps
}

// stayAt returns the stay that lasted at a time, or the zero value.
func (t *teller) stayAt(at time.Time) known.Stay {
	for _, stay := range t.stays {
		if t.within.Has(stay.Account) && !stay.Since.After(at) && (stay.Until.IsZero() || stay.Until.After(at)) {
			return stay
		}
	}
	return known.Stay{}
}

// discrepanciesAt returns those that were open at a time, the worst first.
func (t *teller) discrepanciesAt(at time.Time) (open []known.OpenDiscrepancy) {
	hasCome := func(moment *time.Time) bool { return moment != nil && !moment.After(at) }
	for _, d := range t.discrepancies {
		if t.within.Has(d.Account) && hasCome(&d.Since) && !hasCome(d.ClosedAt) {
			open = append(open, known.OpenDiscrepancy{
				Reason: d.Reason, Alarm: d.Reason.IsAlarm(), Since: d.Since, Accepted: hasCome(d.AcceptedAt),
			})
		}
	}
	slices.SortFunc(open, func(a, b known.OpenDiscrepancy) int { return rules.CompareDiscrepancies(a.Reason, b.Reason) })
	return open
}
