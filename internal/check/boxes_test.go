package check

import (
	"fmt"
	"testing"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestALineOfGoodsTakesTheVerdictOfItsContents(t *testing.T) {
	t.Parallel()
	f, items := newFixture(t, time.Minute), apitest.Codes(0, 3)
	f.answer(append(items, box(1), box(2), box(3)), map[string]histest.Info{
		box(1): holding(items[0], items[1]), box(2): holding(box(3)), box(3): holding(items[2], box(2)), // Each of two boxes lies in the other.
		items[2]: {Status: "RETIRED", OwnerINN: seller},
	})
	check := f.checkDelivery(box(1), box(2))
	pgtest.Equal(t, "verdicts", f.verdicts(check),
		"1 ok []; 2 unknown [contents_unknown]; 1 ok []; 1 ok []; 2 unknown [contents_unknown]; 2 bad [retired]")
	goods, err := f.Goods(t.Context(), check)
	pgtest.Must(t, err)
	for i, want := range []string{"ok [] 2 false", "bad [retired contents_unknown] 1 false"} {
		pgtest.Equal(t, "a line of goods", fmt.Sprint(goods[i].Verdict, " ", goods[i].Reasons, goods[i].Found, goods[i].Differs), want)
	}
}

func TestABoxThatLiesTooDeepIsNotChecked(t *testing.T) {
	t.Parallel()
	f, boxes, answers := newFixture(t, time.Minute), []string{}, map[string]histest.Info{}
	for i := range known.MaxDepth + 1 {
		boxes, answers[box(i)] = append(boxes, box(i)), holding(box(i+1))
	}
	f.answer(boxes, answers)
	pgtest.Equal(t, "in a document", f.checkDelivery(box(0)).Counts, rules.Counts{Unknown: known.MaxDepth + 1})
	pgtest.Equal(t, "in a list", f.finish(f.submit(Request{MaxAge: time.Hour}, box(0))).Counts, rules.Counts{Unknown: 1})
}
