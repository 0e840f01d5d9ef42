package receipt

import (
	"slices"
	"sync"
	"time"

	"sverka/internal/check"
	"sverka/internal/check/delivery"
	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/known"
	"sverka/internal/message"
)

// latestScans is the number of scans that Receiving lists, for undoing them.
const latestScans = 20

var errNotCheckedYet = message.New("not_checked_yet", "not checked yet: the scan is kept, and gets its verdict when the registry answers")

// A Scan is the answer to one scan.
type Scan struct {
	CIS      string           `json:"cis" doc:"The code without its crypto tail; of an unreadable scan, its start"`
	Verdict  rules.Verdict    `json:"verdict,omitempty" doc:"The worst of the code and its contents. Absent while the contents of a box are being asked for"`
	Reasons  []rules.Reason   `json:"reasons" nullable:"false"`
	Detail   string           `json:"detail,omitempty" doc:"Why the scan is unreadable, or not checked; or where the stock has the code"`
	Message  *message.Message `json:"message,omitempty" doc:"The detail, by its code"`
	Repeated bool             `json:"repeated,omitempty" doc:"It was counted before, itself or by a box around it that is not refused"`
	Checking bool             `json:"checking,omitempty" doc:"The registry has not answered yet. The scan is kept, and its verdict follows in latest"`
	Items    int              `json:"items" doc:"The number of items that it stands for"`
	Goods    int              `json:"goods,omitempty" doc:"The place of its line among the check's goods, from 1"`
	Product  string           `json:"product,omitempty"`
	Faulty   int              `json:"faulty,omitempty" doc:"Of a box, the number of items in it that are bad or cannot be checked"`
	Faults   []Fault          `json:"faults,omitempty" doc:"The first 20 of them"`
	ID       string           `json:"id,omitempty" doc:"The one that its request gave it"`
	By       string           `json:"by,omitempty" doc:"The name of the key that sent it"`
}

// Receiving is how far the scanning of a delivery has come.
type Receiving struct {
	check.Check
	Revision       int    `json:"revision" doc:"It grows with each change of the scans, so it tells which of two replies is the newer"`
	ScannedByGoods []int  `json:"scanned_by_goods" nullable:"false" doc:"The number of scanned items on each line of goods"`
	ListedByGoods  []int  `json:"listed_by_goods" nullable:"false" doc:"The number of items to scan on each"`
	Latest         []Scan `json:"latest" nullable:"false" doc:"The last 20 scans, the newest first"`
	Refused        int    `json:"refused" doc:"The number of scanned codes that may not be taken, and that nobody has set aside"`
	Refusals       []Scan `json:"refusals" nullable:"false" doc:"The last 100 of them, the newest first"`
	Unanswered     int    `json:"unanswered" doc:"The number of scanned codes that wait for the registry"`
	Answers        []Scan `json:"answers,omitempty" doc:"One for each line of the request"`

	// Only the route that reads the scans gives these.
	Place   string     `json:"place,omitempty" doc:"In a read, where the goods were received, or shipped from"`
	MovedAt *time.Time `json:"moved_at,omitempty"`
}

// summary returns the check with the counts and the verdict of the delivery.
func (r *receipt) summary() check.Check {
	c := *r.check
	filling := r.fillQuantities()
	c.Matched = new(r.matched.Plus(filling.matched))
	c.Counts = r.counts
	c.Counts.Add(filling.counts)
	r.countOpened(&c, filling)
	c.Lines = c.Counts.Total()
	c.Judged = c.Lines
	if len(filling.isCounted) > 0 {
		goods := slices.Clone(r.goods)
		filling.markCounted(goods)
		c.Verdict = delivery.Verdict(goods)
	}
	c.Verdict = rules.Worse(c.Verdict, c.Counts.Worst())
	if !r.isSettled() {
		c.ShowAsRunning()
	}
	return c
}

// receiving returns the state of the scanning. It completes the given answers, which have only their codes and ids.
func (r *receipt) receiving(answers ...Scan) *Receiving {
	refused, unanswered := r.sortOut()
	result := &Receiving{
		Check: r.summary(), Revision: r.rowsRead, ScannedByGoods: r.scannedByGoods(), ListedByGoods: r.listedByGoods(),
		Latest: []Scan{}, Refusals: []Scan{}, Unanswered: unanswered, Answers: answers,
	}
	// A refused box is left out whole, so the scan of an item from it is not one too many.
	ofRefused := sync.OnceValue(func() map[known.Key]int { return r.coversOfRefused(refused) })
	describe := func(m *mark) Scan {
		answer, boxes := r.describe(m.scan), r.boxesAround(m.scan)
		answer.ID, answer.By = m.id, m.by
		answer.Repeated = m != m.marks[0] || boxes > 0 && boxes > ofRefused()[known.KeyOf(m.cis)]
		return answer
	}
	for i := len(r.marks) - 1; i >= 0 && len(result.Latest) < latestScans; i-- {
		if m := r.marks[i]; m.cis != "" && !m.isUndone {
			result.Latest = append(result.Latest, describe(m))
		}
	}
	for _, s := range refused {
		if s.isSetAside {
			continue
		}
		result.Refused++
		if result.Refused <= maxRefusals {
			result.Refusals = append(result.Refusals, describe(s.marks[len(s.marks)-1]))
		}
	}
	for i, given := range answers {
		if m := r.markOf(given); m != nil {
			answers[i] = describe(m)
			answers[i].Repeated = answers[i].Repeated || given.Repeated
		}
	}
	return result
}

// markOf returns nil for a scan that is unreadable, or has been taken back meanwhile.
func (r *receipt) markOf(given Scan) *mark {
	s := r.scanOf(given.CIS)
	if s == nil || given.Verdict != "" {
		return nil
	}
	if i := slices.IndexFunc(s.marks, func(m *mark) bool { return m.id == given.ID }); i >= 0 {
		return s.marks[i]
	}
	return nil
}

func (d *document) listedByGoods() []int {
	listed := make([]int, len(d.goods))
	for i := range d.goods {
		listed[i] = d.goods[i].Found
	}
	for _, quantities := range d.quantities {
		for _, q := range quantities {
			listed[q.goods-1] += q.items
		}
	}
	return listed
}

func (r *receipt) scannedByGoods() []int {
	scanned := slices.Clone(r.byGoods)
	for number, items := range r.fillQuantities().scanned {
		scanned[number-1] += items
	}
	return scanned
}

// reasonsOfScan returns today's reasons of a scanned code and of its contents. They are not known while it may be a box of the document's items.
func (r *receipt) reasonsOfScan(s *scan) (reasons rules.Set, isKnown bool) {
	switch {
	case s.node != known.NoNode:
		return r.reasonsWithin(s.node) &^ r.lostBy(s.node), true
	case s.found != nil:
		return r.reasonsOf(s.found), true
	case r.parents[known.KeyOf(s.cis)] || cis.GTIN(s.cis) == "":
		return 0, false
	case r.isByQuantity(s.cis):
		return notChecked, true
	}
	return r.markOfUnlisted(), true
}

// describe says what a scan means.
func (r *receipt) describe(s *scan) Scan {
	reasons, isKnown := r.reasonsOfScan(s)
	if !isKnown {
		return Scan{CIS: s.cis, Reasons: []rules.Reason{}, Checking: true}
	}
	answer := Scan{CIS: s.cis, Verdict: reasons.Verdict(), Reasons: reasons.List(), Checking: r.waiting[s.inquiry] != nil}
	switch {
	case s.node != known.NoNode:
		code := &r.codes[s.node]
		answer.Items, answer.Product, answer.Goods = int(code.units), code.product, int(code.goods)
		answer.Detail, answer.Message = r.places[s.node].english, r.places[s.node].coded
	case s.found != nil:
		answer.Items = int(s.found.units)
		if len(s.found.unlisted) > 0 {
			answer.CIS = s.found.unlisted[0].cis // The registry has told which reading it is.
			answer.Product = s.found.unlisted[0].item.Product
			answer.Goods = r.fillQuantities().goodsOf[known.KeyOf(answer.CIS)]
		}
	default:
		answer.Checking = true
	}
	if reasons.Has(rules.NotChecked) {
		answer.Checking = true
		answer.Detail, answer.Message = errNotCheckedYet.Error(), message.Of(errNotCheckedYet)
	}
	if !isFit(reasons) {
		r.addFaults(&answer, s)
	}
	return answer
}

// reasonsWithin returns today's reasons of one of the document's codes and of its contents.
func (r *receipt) reasonsWithin(node known.Node) (reasons rules.Set) {
	if !r.needsRefresh {
		return r.codes[node].withContents
	}
	for _, l := range r.linesWithin(node) {
		reasons |= r.reasonsToday(l)
	}
	return reasons
}

func (r *receipt) reasonsOf(f *finding) (reasons rules.Set) {
	for _, u := range f.unlisted {
		reasons |= r.reasonsOfUnlisted(u)
	}
	for _, node := range f.listed {
		reasons |= r.reasonsWithin(node)
	}
	return reasons
}

func (r *receipt) reasonsOfUnlisted(u *unlistedCode) rules.Set {
	return u.shown(r.reasonsToday(&u.line)) | r.fillQuantities().markOf(u)
}

func (r *receipt) reasonsToday(l *line) rules.Set {
	if reasons, isOutdated := r.outdated[l]; isOutdated {
		return reasons
	}
	return l.reasons
}
