package simulator

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"time"
)

// Fault is a way for a look-up to go wrong.
type Fault int

// The faults. The two that hit some items pick about one in ten, anew for each
// request, and always at least one.
const (
	NoFault     Fault = iota
	Outage            // 503 with HTML, for sign-in and the gateway too
	Throttle          // 429 with Retry-After
	Hang              // no reply until the client leaves or the fault is replaced
	CutOff            // the connection ends halfway through the reply
	HTMLPage          // 200 with HTML
	AllTimeOut        // 504 with an array
	SomeTimeOut       // items with the error 504
	SomeMissing       // items left out
	Forbidden         // 403
	AllUnknown        // as with a wrong product group

	// FaultRate never picks those from AllUnknown on.
	NoOwners      // every item lacks its owner
	AllWrittenOff // every item says WRITTEN_OFF
	ServerError   // 500
	NoContract    // items with the error 403
)

// SetFault makes every look-up meet the fault, until SetFault(NoFault).
func (s *Simulator) SetFault(fault Fault) {
	s.forParticipants(func(p *Simulator) { p.SetFault(fault) })
	s.mu.Lock()
	defer s.mu.Unlock()
	if fault != s.fault {
		close(s.faultOver)
		s.fault = fault
		s.faultOver = make(chan struct{})
	}
}

// Poison makes every look-up that holds the code meet the fault, until Poison(code, NoFault).
// A Hang lasts until the client leaves, and NoContract concerns only the code's own item.
func (s *Simulator) Poison(code string, fault Fault) {
	s.forParticipants(func(p *Simulator) { p.Poison(code, fault) })
	s.mu.Lock()
	defer s.mu.Unlock()
	poisons := map[string]Fault{} // Look-ups under way still read the old map.
	maps.Copy(poisons, s.poisons)
	poisons[code] = fault
	s.poisons = poisons
}

// meetPoison gives the visit the fault of a poison code among the codes, unless it has a fault already.
func (v *visit) meetPoison(codes []string) {
	for _, code := range codes {
		if fault := v.poisons[code]; v.fault == NoFault && fault != NoFault && fault != NoContract {
			v.fault = fault
			v.faultOver = nil
		}
	}
}

func (s *Simulator) nextFault() Fault {
	if s.fault == NoFault && s.dice.Float64() < s.opts.FaultRate {
		return Outage + Fault(s.dice.IntN(int(AllUnknown-Outage)))
	}
	return s.fault
}

// wait waits until a Hang and the latency are over, and reports whether the client is still there.
func (v visit) wait(ctx context.Context) bool {
	if v.fault == Hang {
		select {
		case <-v.faultOver:
		case <-ctx.Done():
		}
	}
	if v.latency > 0 {
		select {
		case <-time.After(v.latency):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

func writePage(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprint(w, "<html><body><h1>Ведутся технические работы</h1></body></html>")
}

// distort changes the state to what a registry with this fault says.
func (f Fault) distort(s *State) {
	switch f {
	case NoOwners:
		s.OwnerINN = ""
	case AllWrittenOff:
		s.Status = writtenOff
	}
}
