package receipt

import (
	"slices"

	"sverka/internal/check"
	"sverka/internal/known"
)

// A mark is one press of a scanner's trigger. A code is counted for as long as it has any.
type mark struct {
	*scan
	id, by   string
	isUndone bool
}

// apply takes in the next row of the log. A row with an id that has come before changes nothing.
func (r *receipt) apply(row check.ScanRow) {
	s, earlier := r.scanOf(row.CIS), r.markByID[row.ScanID]
	switch {
	case row.Undo && row.ScanID != "":
		r.undoByID(row.ScanID)
	case earlier != nil:
	case !row.Undo && !row.SetAside && !row.AskedAgain:
		r.await(r.addMark(row), row.Inquiry)
	case s == nil:
	case row.Undo:
		for _, m := range slices.Clone(s.marks) {
			r.undo(m)
		}
	case row.SetAside:
		s.isSetAside = true
	default:
		r.await(s, row.Inquiry)
	}
}

func (r *receipt) addMark(row check.ScanRow) *scan {
	s := r.scanOf(row.CIS)
	if s == nil {
		key := known.KeyOf(row.CIS)
		s = &scan{cis: row.CIS, node: r.tree.Find(key)}
		r.scans[key] = r.order.PushBack(s)
		r.countScan(s, plus)
		if s.node == known.NoNode || !isFit(r.codes[s.node].withContents) {
			r.suspects = append(r.suspects, s)
		}
	}
	s.isSetAside = false // The goods are in someone's hands again.
	s.lastMark = len(r.marks)
	m := &mark{scan: s, id: row.ScanID, by: row.ScannedBy}
	if m.id != "" {
		r.markByID[m.id] = m
	} else if i := slices.IndexFunc(s.marks, func(m *mark) bool { return m.id == "" }); i >= 0 {
		s.marks[i].isUndone = true // Scans with no ids cannot be told apart, so the last one stands for all.
		s.marks = slices.Delete(s.marks, i, i+1)
	}
	s.marks = append(s.marks, m)
	r.marks = append(r.marks, m)
	return s
}

func (r *receipt) await(s *scan, inquiry string) {
	if s.node == known.NoNode && inquiry != "" {
		s.inquiry = inquiry
		r.waiting[inquiry] = append(r.waiting[inquiry], s)
	}
}

func (r *receipt) undoByID(id string) {
	switch m := r.markByID[id]; {
	case m == nil:
		r.markByID[id] = &mark{isUndone: true} // The scan itself may still be on its way.
	case !m.isUndone:
		r.undo(m)
	}
}

func (r *receipt) undo(m *mark) {
	m.isUndone = true
	s := m.scan
	s.marks = slices.DeleteFunc(s.marks, func(other *mark) bool { return other == m })
	if len(s.marks) > 0 {
		return
	}
	key := known.KeyOf(s.cis)
	r.countScan(s, minus)
	r.order.Remove(r.scans[key])
	delete(r.scans, key)
	if s.inquiry != "" {
		r.undone = append(r.undone, check.ScanRow{CIS: s.cis, Inquiry: s.inquiry})
	}
	s.inquiry = ""
}
