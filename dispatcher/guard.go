package dispatcher

import (
	"errors"
	"fmt"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/control"
)

// With fewer known codes than this in a batch, any share of them may truly vanish.
const largeBatch = 100

var notFound = api.State{Status: api.StatusNotFound}.Hash()

// implausible reports whether so many known codes have turned NOT_FOUND that a wrong
// setting is likelier than the truth. It then pauses the lane that they came from.
func (s *shift) implausible(b *batch.Batch, answers []api.Answer) bool {
	if s.state.Load().AcceptNotFound {
		return false
	}
	known, vanished := 0, map[batch.Lane]int{}
	for i, code := range b.Codes() {
		if code.Hash != 0 && code.Hash != notFound && answers[i].Hash != 0 {
			known++
			if answers[i].Hash == notFound {
				vanished[b.Lane(i)]++
			}
		}
	}
	total := vanished[batch.New] + vanished[batch.Recheck]
	if known < largeBatch || float64(total) <= s.opts.NotFoundShare*float64(known) {
		return false
	}

	lane := batch.Recheck
	if vanished[batch.New] > vanished[lane] {
		lane = batch.New
	}
	order := control.Order{
		Lanes: []string{string(lane)}, By: "sverka", Automatic: true,
		Reason: fmt.Sprintf("%d of %d known codes came back NOT_FOUND, and none of it was written: "+
			"check api.url and api.product_group, then run `sverka resume`, or if it is true, `sverka resume --accept-not-found`", total, known),
	}
	s.complain(s.writing, order.Pause(s.writing, s.pool))
	if !s.node.Serving {
		s.abort(errors.New(control.Pause{Lane: string(lane), By: order.By, Reason: order.Reason}.String()))
	}
	s.catchUp()
	return true
}
