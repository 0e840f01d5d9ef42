// Package lookup answers questions about codes from the database alone: the last known states of
// many codes, or one code with its history. It never asks the registry.
package lookup

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/roster"
)

const (
	// maxContents is the number of codes that one request reads from inside boxes. The contents of further boxes are unknown.
	maxContents = 200_000
	// readSize is the number of those that are read at once.
	readSize = 10_000
)

// A Judge gives verdicts on stored answers.
type Judge struct {
	Policy rules.Policy
	// Schedule says when an answer is too old.
	Schedule known.Schedule
}

// Judgement is the verdict on a code.
type Judgement struct {
	Verdict       rules.Verdict           `json:"verdict" doc:"On the last known state, whoever owns the code, and on those of its contents"`
	Reasons       []rules.Reason          `json:"reasons" nullable:"false"`
	Doubt         string                  `json:"doubt,omitempty" doc:"Why the last known state is not trusted"`
	Message       *message.Message        `json:"message,omitempty" doc:"The doubt or the cause, by its code"`
	Discrepancies []known.OpenDiscrepancy `json:"discrepancies,omitempty" nullable:"false" doc:"The open ones. Unlike the verdict, they depend on the owner and the place"`
}

// alone judges a code by its own last answer. The reasons of its contents may be empty.
func (j Judge) alone(r *known.Record, contents rules.Set, now time.Time) Judgement {
	reasons := rules.Amend(r.Judge(j.Policy, j.Schedule, now), rules.Surroundings{Contents: contents})
	judgement := Judgement{Verdict: reasons.Verdict(), Reasons: reasons.List(), Discrepancies: r.Discrepancies}
	if doubt := r.Doubt(j.Schedule, now); doubt != nil && r.Stored {
		judgement.Doubt, judgement.Message = doubt.Error(), message.Of(doubt)
	}
	return judgement
}

// withContents judges codes, and each box or pack among them also by what is stored of its contents.
func (j Judge) withContents(
	ctx context.Context, pool *pgxpool.Pool, within roster.Set, records []*known.Record, now time.Time,
) ([]Judgement, error) {
	o := opener{Judge: j, pool: pool, within: within}
	var boxes []*known.Record
	for _, r := range records {
		if r.Holds > 0 && o.add(r, now) {
			boxes = append(boxes, r)
		}
	}
	for depth := 0; len(boxes) > 0; depth++ {
		var err error
		if boxes, err = o.open(ctx, boxes, depth); err != nil {
			return nil, err
		}
	}
	judgements := make([]Judgement, len(records))
	for i, r := range records {
		judgements[i] = j.alone(r, o.tree.Inside(o.tree.Find(known.KeyOf(r.CIS))).Reasons, now)
	}
	return judgements, nil
}

// An opener puts boxes and their stored contents in a tree.
type opener struct {
	Judge
	pool   *pgxpool.Pool
	within roster.Set
	tree   known.Tree
}

func (o *opener) add(r *known.Record, now time.Time) (isNew bool) {
	_, isNew = o.tree.Add(known.KeyOf(r.CIS), known.Entry{Reasons: r.Judge(o.Policy, o.Schedule, now)})
	return isNew
}

// open adds the codes directly inside the boxes, and returns those of them that hold others.
func (o *opener) open(ctx context.Context, boxes []*known.Record, depth int) (inner []*known.Record, err error) {
	var wanted []string
	contents := make([][]string, len(boxes))
	for i, box := range boxes {
		if depth < known.MaxDepth && o.tree.Len()+len(wanted)+box.Holds <= maxContents {
			contents[i] = box.Contents()
			wanted = append(wanted, contents[i]...)
		}
	}
	for codes := range slices.Chunk(wanted, readSize) {
		records, err := known.Read(ctx, o.pool, known.Query{Codes: codes, Contents: true})
		if err != nil {
			return nil, err
		}
		records = records.Within(o.within)
		for _, code := range codes {
			if r := records.Of(code); o.add(r, records.Now) && r.Holds > 0 {
				inner = append(inner, r)
			}
		}
	}
	for i, box := range boxes {
		node := o.tree.Find(known.KeyOf(box.CIS))
		if len(contents[i]) < box.Holds {
			o.tree.MarkIncomplete(node)
		}
		for _, code := range contents[i] {
			o.tree.Link(node, o.tree.Find(known.KeyOf(code)))
		}
	}
	return inner, nil
}
