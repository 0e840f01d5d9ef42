package check

import (
	"fmt"
	"testing"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestALineOfGoodsTakesTheVerdictOfItsContents(t *testing.T) {
	t.Parallel()
	f, items := newFixture(t, time.Minute), apitest.Codes(0, 3)
	f.answer(append(items, box(1), box(2), box(3)), map[string]histest.Info{
		box(1): holding(items[0], items[1]), box(2): holding(box(3)), box(3): holding(items[2], box(2)),
		items[2]: {Status: "RETIRED", OwnerINN: seller},
	})
	check := f.checkDelivery(box(1), box(2))
	pgtest.Equal(t, "verdicts", f.verdicts(check), "1 ok []; 2 ok []; 1 ok []; 1 ok []; 2 ok []; 2 bad [retired]")
	goods, err := f.Goods(t.Context(), check)
	pgtest.Must(t, err)
	for i, want := range []string{"ok [] 2 false", "bad [retired] 1 true"} {
		pgtest.Equal(t, "a line of goods", fmt.Sprint(goods[i].Verdict, " ", goods[i].Reasons, goods[i].Found, goods[i].Differs), want)
	}
}

func TestABoxThatLiesTooDeepIsNotChecked(t *testing.T) {
	t.Parallel()
	f, boxes, answers := newFixture(t, time.Minute), []string{}, map[string]histest.Info{}
	for i := range maxBoxDepth + 1 {
		boxes, answers[box(i)] = append(boxes, box(i)), holding(box(i+1))
	}
	f.answer(boxes, answers)
	pgtest.Equal(t, "counts", f.checkDelivery(box(0)).Counts, Counts{OK: maxBoxDepth + 1, Unknown: 1})
}

func TestWhenAQuantityDiffers(t *testing.T) {
	t.Parallel()
	item, pack := Item{Verdict: rules.OK}, Item{Verdict: rules.OK, Holds: 2}
	for name, c := range map[string]struct {
		goods Goods
		items []Item
		want  bool
	}{
		"as many items":       {Goods{Declared: "2,000"}, []Item{item, item}, false},
		"fewer items":         {Goods{Declared: "3"}, []Item{item, item}, true},
		"as many packs":       {Goods{Declared: "1"}, []Item{pack, item, item}, false},
		"a box is no item":    {Goods{Declared: "1"}, []Item{{Verdict: rules.OK, Transport: true}}, true},
		"nor is a duplicate":  {Goods{Declared: "2"}, []Item{item, {Verdict: rules.Warn, Reasons: []rules.Reason{rules.Duplicate}}}, true},
		"counted by quantity": {Goods{Declared: "3", ByQuantity: true}, []Item{item}, false},
		"no codes":            {Goods{Declared: "3"}, nil, false},
		"no number":           {Goods{Declared: "-"}, []Item{item}, false},
	} {
		for _, item := range c.items {
			c.goods.count(item)
		}
		c.goods.finish()
		pgtest.Equal(t, name, c.goods.Differs, c.want)
	}
}
