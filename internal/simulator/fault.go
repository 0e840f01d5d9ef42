package simulator

import (
	"context"
	"fmt"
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
)

// SetFault makes every look-up meet the fault, until SetFault(NoFault).
func (s *Simulator) SetFault(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if fault != s.fault {
		close(s.faultOver)
		s.fault, s.faultOver = fault, make(chan struct{})
	}
}

func (s *Simulator) nextFault() Fault {
	if s.fault == NoFault && s.dice.Float64() < s.opts.FaultRate {
		return Outage + Fault(s.dice.IntN(int(AllUnknown-Outage)))
	}
	return s.fault
}

// wait sits out the latency and a Hang, and reports whether the client stayed.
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
