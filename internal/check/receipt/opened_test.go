package receipt

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sverka/internal/check"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/roster"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

// checkPallet checks a document whose one line is two items, in box(1).
func (f fixture) checkPallet(req check.Request) *check.Check {
	f.Helper()
	text := `<Файл><СвПрод><СвЮЛУч ИННЮЛ="` + seller + `"/></СвПрод><ТаблСчФакт><СведТов КолТов="2"><ДопСведТов ГТИН="04609990000012">` +
		`<НомСредИдентТов ИдентТрансУпак="` + box(1) + `"/></ДопСведТов></СведТов></ТаблСчФакт></Файл>`
	req.MaxAge = time.Hour
	c, err := f.checks.Submit(f.Context(), req, files.Read(f.Context(), strings.NewReader(text), files.Options{AllGoods: true}))
	pgtest.Must(f, err)
	return f.wait(c.ID)
}

func TestTheItemsOfABlindBoxStandForIt(t *testing.T) {
	t.Parallel()
	const one, two, stolen = "0104609990000012215Ab3dE7gH9jK1", "0104609990000012215Ab3dE7gH9jK2", "0104609990000012215Ab3dE7gH9jK3"
	f := newFixture(t)
	f.answer([]string{one, two, stolen, box(1), box(2)},
		map[string]histest.Info{box(1): holding(box(2)), stolen: {Status: "INTRODUCED", OwnerINN: "7700000099"}})
	f.keepRunning()
	id := f.checkPallet(check.Request{}).ID
	scan := func(code string) *check.Check {
		_, err := f.Scan(f.Context(), id, Sender{}, files.List([]string{code}, files.Options{}))
		pgtest.Must(t, err)
		f.missingAndExtra(id)
		return f.wait(id)
	}
	pgtest.Equal(t, "with one item", *scan(one).Matched, check.Matched{Listed: 2, Scanned: 1, Missing: 1})
	pgtest.Equal(t, "with another company's item", scan(stolen).Verdict, rules.Bad)
	_, err := f.Undo(f.Context(), id, files.List([]string{stolen}, files.Options{}))
	pgtest.Must(t, err)
	whole := scan(two)
	pgtest.Equal(t, "with both", fmt.Sprint(*whole.Matched, whole.Verdict), "{2 2 0 0}ok")
	outcome, err := f.Outcome(f.Context(), id, false)
	pgtest.Must(t, err)
	pgtest.Equal(t, "accepted", fmt.Sprint(slices.Sorted(slices.Values(outcome.Accepted))), fmt.Sprint([]string{one, two}))
}

func TestTheItemsOfAnUnpackedBoxAreReceivedAndTheBoxStaysBad(t *testing.T) {
	t.Parallel()
	items := []string{"0104609990000012215Ab3dE7gH9jK1", "0104609990000012215Ab3dE7gH9jK2"}
	f := newFixture(t)
	f.answer(append([]string{box(1)}, items...), map[string]histest.Info{box(1): {Status: "DISAGGREGATION", OwnerINN: seller}})
	f.keepRunning()
	id := f.checkPallet(check.Request{}).ID
	_, err := f.Scan(f.Context(), id, Sender{}, files.List(items, files.Options{}))
	pgtest.Must(t, err)
	pgtest.Equal(t, "missing and extra", f.missingAndExtra(id), "[] []")
	outcome, err := f.Outcome(f.Context(), id, false)
	pgtest.Must(t, err)
	pgtest.Equal(t, "the counts", outcome.Check.Counts, rules.Counts{OK: 2, Bad: 1})
	pgtest.Equal(t, "accepted", fmt.Sprint(outcome.Accepted), fmt.Sprint(items))
}

func TestTheLaterReceiptJoinsTheEarlierOfItsOwnAccounts(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.answer([]string{box(1)}, nil)
	f.keepRunning()
	receiving := check.Request{Side: check.Side{Receiving: true}}
	plain, first, second := f.checkPallet(check.Request{}), f.checkPallet(receiving), f.checkPallet(receiving)
	others := func(of *check.Check, within roster.Set) string {
		found, err := f.Others(f.Context(), of.ID, within)
		pgtest.Must(t, err)
		var ids []string
		for _, c := range found {
			ids = append(ids, c.ID)
		}
		return strings.Join(ids, " ")
	}
	pgtest.Equal(t, "of the first", others(first, roster.Everyone), "")
	pgtest.Equal(t, "of the second", others(second, roster.Everyone), first.ID)
	pgtest.Equal(t, "of a plain check", others(plain, roster.Everyone), first.ID+" "+second.ID)
	pgtest.Equal(t, "for another company's key", others(second, roster.SetOf("dairy")), "")
}
