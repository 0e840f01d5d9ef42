package feed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sverka/internal/code/field"
	"sverka/internal/code/inn"
	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/postgres"
)

// Conditions are a filter as a user gives it: in a query, in flags or in a webhook's settings. An event must
// meet all that are set. In a list, any one value is enough, and a text may hold several with commas between them.
type Conditions struct {
	Kinds        []string `query:"kinds,explode" doc:"Only these kinds: first_seen, changed, forgotten"`
	Fields       []string `query:"fields,explode" doc:"Only events that change one of these fields, and those of the kind forgotten"`
	Owner        []string `query:"owner,explode" doc:"Only codes whose old or new owner is one of these tax numbers, or ours"`
	ProductGroup []string `query:"product_group,explode" doc:"Only codes of these product groups"`
	InStock      string   `query:"in_stock" doc:"With true, only codes that are in a place when the event is read. With false, only the others"`
	Becomes      []string `query:"becomes,explode" doc:"Only events whose new state has one of these reasons, which the old state had not"`
	From         string   `query:"from" enum:"start,end" doc:"Where a new consumer begins; by default at the start. It does not move one that exists"`
}

// A Filter says which events a reader wants. The zero value wants all.
type Filter struct {
	kinds, fields, owners, groups []string
	inStock                       *bool
	fromEnd                       bool

	becomes rules.Set
	policy  rules.Policy
	ours    []string // the expected owners, if a reason in becomes needs them
}

// Parse returns the filter, or an error that names the wrong condition. The function ours
// returns the tax numbers of the reader's companies, and is called only if they are needed.
func (c Conditions) Parse(policy rules.Policy, ours func() ([]string, error)) (f Filter, err error) {
	f = Filter{
		kinds:   words[string](c.Kinds),
		fields:  words[string](c.Fields),
		groups:  words[string](c.ProductGroup),
		fromEnd: c.From == "end",
		policy:  policy,
	}
	reasons := words[rules.Reason](c.Becomes)
	err = cmp.Or(
		allAmong("kinds", f.kinds, Kinds),
		allAmong("fields", f.fields, field.Names(field.All)),
		allAmong("becomes", reasons, rules.OfState),
		allAmong("from", []string{cmp.Or(c.From, "start")}, []string{"start", "end"}),
	)
	if err != nil {
		return f, err
	}
	if c.InStock != "" {
		inStock, err := strconv.ParseBool(c.InStock)
		if err != nil {
			return f, errors.New("in_stock must be true or false")
		}
		f.inStock = &inStock
	}
	if f.owners, err = inn.ParseList(c.Owner, ours); err != nil {
		return f, fmt.Errorf("owner %w", err)
	}
	f.becomes = rules.SetOf(reasons...)
	if f.becomes&rules.AboutOwner != 0 {
		if f.ours, err = ours(); err != nil {
			return f, fmt.Errorf("becomes needs a tax number to judge the owner, but %w", err)
		}
	}
	return f, nil
}

// words splits texts at commas and spaces, and returns the words in lower case.
func words[Word ~string](texts []string) (all []Word) {
	for word := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(strings.Join(texts, " "), ",", " "))) {
		all = append(all, Word(word))
	}
	return all
}

// allAmong returns an error that names the condition if one of the given words is not allowed.
func allAmong[Word ~string](name string, given, allowed []Word) error {
	if slices.ContainsFunc(given, func(word Word) bool { return !slices.Contains(allowed, word) }) {
		return fmt.Errorf("%s must be one of %q", name, allowed)
	}
	return nil
}

// narrows reports whether the filter can leave an event out.
func (f Filter) narrows() bool {
	return len(f.kinds)+len(f.fields)+len(f.owners)+len(f.groups) > 0 || f.inStock != nil || f.becomes != 0
}

// matcher returns a function that says whether the filter lets one of the events through.
func (f Filter) matcher(ctx context.Context, tx *postgres.Tx, events []Event) (func(Event) bool, error) {
	if f.inStock == nil {
		return f.matches, nil
	}
	var codes []string
	for _, e := range events {
		if f.matches(e) {
			codes = append(codes, e.CIS)
		}
	}
	positions := known.Locate(tx, codes)
	matches := func(e Event) bool {
		isInStock := positions[e.CIS] != nil
		return isInStock == *f.inStock && f.matches(e)
	}
	return matches, tx.Flush(ctx)
}

// matches tests all conditions that need only the event.
func (f Filter) matches(e Event) bool {
	oldGroup := strings.ToLower(e.Old.Text(field.ProductGroup))
	newGroup := strings.ToLower(e.New.Text(field.ProductGroup))
	return anyAmong(f.kinds, e.Kind) &&
		(e.Kind == Forgotten || anyAmong(f.fields, e.Changed...)) &&
		anyAmong(f.owners, e.Old.Text(field.OwnerINN), e.New.Text(field.OwnerINN)) &&
		anyAmong(f.groups, oldGroup, newGroup) &&
		(f.becomes == 0 || f.wantedReasons(e, e.New)&^f.wantedReasons(e, e.Old) != 0)
}

// anyAmong reports whether one of the values is wanted. An empty list wants every value.
func anyAmong(wanted []string, values ...string) bool {
	return len(wanted) == 0 || slices.ContainsFunc(values, func(value string) bool { return slices.Contains(wanted, value) })
}

// wantedReasons returns the reasons of a state that the filter asks for. It judges the state at the
// time of the event, so the result does not depend on when the event is read.
func (f Filter) wantedReasons(e Event, state *field.State) rules.Set {
	return rules.Judge(known.InState(e.CIS, state).Facts(f.policy, e.At, f.ours...)) & f.becomes
}
