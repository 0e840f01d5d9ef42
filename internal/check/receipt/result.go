package receipt

import (
	"slices"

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
	Detail   string           `json:"detail,omitempty" doc:"Why the scan is unreadable, or not checked"`
	Message  *message.Message `json:"message,omitempty" doc:"The detail, by its code"`
	Repeated bool             `json:"repeated,omitempty" doc:"It was counted before, itself or by a box around it"`
	Checking bool             `json:"checking,omitempty" doc:"The registry has not answered yet. The scan is kept, and its verdict follows in latest"`
	Items    int              `json:"items" doc:"The number of items that it stands for"`
	Goods    int              `json:"goods,omitempty" doc:"The place of its line among the check's goods, from 1"`
	Product  string           `json:"product,omitempty"`
}

// Receiving is how far the scanning of a delivery has come.
type Receiving struct {
	check.Check
	ScannedByGoods []int  `json:"scanned_by_goods" nullable:"false" doc:"The number of scanned items on each line of goods"`
	Latest         []Scan `json:"latest" nullable:"false" doc:"The last 20 scans, the newest first"`
	Answers        []Scan `json:"answers,omitempty" doc:"One for each line of the request"`
}

// summary returns the check with the counts and the verdict of the delivery.
func (r *receipt) summary() check.Check {
	c := *r.check
	filling := r.fillQuantities()
	c.Matched = new(r.matched.Plus(filling.matched))
	c.Counts = r.counts
	c.Counts.Add(filling.counts)
	c.Lines = c.Counts.Total()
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

func (r *receipt) receiving() *Receiving {
	result := &Receiving{Check: r.summary(), ScannedByGoods: r.scannedByGoods(), Latest: []Scan{}}
	for element := r.order.Back(); element != nil && len(result.Latest) < latestScans; element = element.Prev() {
		if s := element.Value.(*scan); s.cis != "" {
			result.Latest = append(result.Latest, r.describe(s))
		}
	}
	return result
}

func (r *receipt) scannedByGoods() []int {
	scanned := slices.Clone(r.byGoods)
	for number, items := range r.fillQuantities().scanned {
		scanned[number-1] += items
	}
	return scanned
}

// describe says what a scan means.
func (r *receipt) describe(s *scan) Scan {
	answer := Scan{CIS: s.cis, Checking: r.waiting[s.inquiry] != nil}
	var reasons rules.Set
	switch {
	case s.node != known.NoNode:
		code := &r.codes[s.node]
		reasons = r.reasonsWithin(s.node)
		answer.Items, answer.Product, answer.Goods = int(code.units), code.product, int(code.goods)
	case s.found != nil:
		reasons = r.reasonsOf(s.found)
		answer.Items = int(s.found.units)
		if len(s.found.unlisted) > 0 {
			answer.CIS = s.found.unlisted[0].cis // The registry has told which reading it is.
			answer.Product = s.found.unlisted[0].item.Product
			answer.Goods = r.fillQuantities().goodsOf[known.KeyOf(answer.CIS)]
		}
	case r.parents[known.KeyOf(s.cis)] || cis.GTIN(s.cis) == "":
		return Scan{CIS: s.cis, Reasons: []rules.Reason{}, Checking: true} // It may hold the document's items.
	case r.isByQuantity(s.cis):
		reasons = notChecked
	default:
		reasons = r.markOfUnlisted()
		answer.Checking = true
	}
	answer.Verdict, answer.Reasons = reasons.Verdict(), reasons.List()
	if reasons.Has(rules.NotChecked) {
		answer.Checking = true
		answer.Detail, answer.Message = errNotCheckedYet.Error(), message.Of(errNotCheckedYet)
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
		reasons |= u.shown(r.reasonsToday(&u.line)) | r.fillQuantities().markOf(u)
	}
	for _, node := range f.listed {
		reasons |= r.reasonsWithin(node)
	}
	return reasons
}

func (r *receipt) reasonsToday(l *line) rules.Set {
	if reasons, isOutdated := r.outdated[l]; isOutdated {
		return reasons
	}
	return l.reasons
}
