// Package simulator plays the registry's True API over HTTP, for the demo, for
// trying commands without a certificate, and for tests.
//
// It remembers neither codes nor tokens: a state is a function of the code and
// a simulated day. It shares no code with the client, so that each checks the other.
//
// Its goods are a wholesaler's. catalog.go has the products, layout.go how items
// lie in lots and boxes, and story.go what happens to them. Truth gives the state
// of any code, and Find gives a test the goods that it needs.
package simulator

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"time"
)

const (
	// BasePath is where the True API is served.
	BasePath = "/api/v3/true-api"
	// GatewayPath is where a company's own gateway hands out tokens.
	GatewayPath = "/getToken"
	// StaticToken is always accepted. A participant's is this, an underscore and its tax number.
	StaticToken = "simulator"

	lookupPath       = BasePath + "/cises/info"
	defaultTokenLife = 10 * time.Hour
)

// Options configure a Simulator. The zero value is a fast, healthy registry on day 0.
type Options struct {
	Latency           time.Duration // of each look-up
	TokenLife         time.Duration // 10 hours if 0
	RequestsPerSecond int           // any more get 429, and count too; 0 is no limit
	// FaultRate is the share of look-ups that meet a fault, from a fixed seed.
	// It is never a false answer, which no client can tell from the truth.
	FaultRate float64
	Day       int           // the first simulated day
	DayLength time.Duration // if positive, days pass by themselves
	// Verify checks a sign-in's base64 signature. If nil, any will do.
	Verify  func(challenge, signature string) error
	Exports Exports
	// Participants are the companies that may sign in. With none, every caller is one and the same company.
	Participants []Participant
	// ArrivedAt tells when a request reached the machine. If nil, that is when the simulator sees it.
	ArrivedAt func(*http.Request) time.Time
}

// Stats count what a Simulator has seen.
type Stats struct {
	Lookups       int // requests for a look-up, whatever became of them
	Codes         int // in the look-ups that were answered with a whole array
	SignIns       int // tokens issued, by the gateway too
	Exports       int // tasks that were made, each of which sends the company an e-mail
	Throttled     int // replies with 429
	NoContract    int // codes that a participant asked about with no contract for their product group
	PeakPerSecond int // of all True API requests, over any sliding second
}

// Simulator is an http.Handler. Its methods may be called while it serves.
type Simulator struct {
	opts         Options
	self         Participant           // the zero value unless this is a participant's own simulator
	participants map[string]*Simulator // by tax number
	dispenser    dispenser
	exportRoutes *http.ServeMux

	mu         sync.Mutex
	day        int
	daySet     time.Time
	latency    time.Duration
	fault      Fault
	faultOver  chan struct{} // closed when the fault is replaced
	poisons    map[string]Fault
	dice       *rand.Rand
	generation int // of tokens; older ones are revoked
	arrivals   arrivals
	stats      Stats
}

// New returns a Simulator, which needs no closing.
func New(opts Options) *Simulator {
	opts.TokenLife = cmp.Or(opts.TokenLife, defaultTokenLife)
	if opts.ArrivedAt == nil {
		opts.ArrivedAt = func(*http.Request) time.Time { return time.Now() }
	}
	s := &Simulator{
		opts:      opts,
		day:       opts.Day,
		daySet:    time.Now(),
		latency:   opts.Latency,
		faultOver: make(chan struct{}),
		dice:      rand.New(rand.NewPCG(1, 2)),
	}
	s.dispenser.faults = map[int]ExportFault{}
	s.dispenser.calls = map[string][]time.Time{}
	s.exportRoutes = s.dispenserRoutes()
	s.addParticipants()
	return s
}

// SetDay starts the given day now.
func (s *Simulator) SetDay(day int) {
	s.forParticipants(func(p *Simulator) { p.SetDay(day) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.day = day
	s.daySet = time.Now()
}

// SetLatency applies to the look-ups that arrive from now on.
func (s *Simulator) SetLatency(latency time.Duration) {
	s.forParticipants(func(p *Simulator) { p.SetLatency(latency) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latency = latency
}

// Stats returns the counts since New. With participants, those are their sums, and the highest of their peaks.
func (s *Simulator) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.stats
	s.forParticipants(func(p *Simulator) {
		own := p.Stats()
		all.Lookups += own.Lookups
		all.Codes += own.Codes
		all.SignIns += own.SignIns
		all.Exports += own.Exports
		all.Throttled += own.Throttled
		all.NoContract += own.NoContract
		all.PeakPerSecond = max(all.PeakPerSecond, own.PeakPerSecond)
	})
	return all
}

func (s *Simulator) today() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.opts.DayLength <= 0 {
		return s.day
	}
	return s.day + int(time.Since(s.daySet)/s.opts.DayLength)
}

func (s *Simulator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.participants != nil {
		s.route(w, r)
		return
	}
	v := s.admit(r.URL.Path, s.opts.ArrivedAt(r))
	switch v.fault {
	case Outage:
		writePage(w, http.StatusServiceUnavailable)
		return
	case Throttle:
		w.Header().Set("Retry-After", "1")
		writeError(w, http.StatusTooManyRequests, "Превышено количество запросов")
		return
	}
	if strings.HasPrefix(r.URL.Path, dispenserPath) {
		s.exportRoutes.ServeHTTP(w, r)
		return
	}
	switch r.Method + " " + r.URL.Path {
	case "POST " + lookupPath:
		s.lookup(w, r, v)
	case "GET " + BasePath + "/auth/key":
		serveChallenge(w)
	case "POST " + BasePath + "/auth/simpleSignIn":
		s.signIn(w, r)
	case "GET " + GatewayPath, "POST " + GatewayPath:
		s.gateway(w)
	default:
		writeError(w, http.StatusNotFound, "Метод с указанным URL не найден")
	}
}

// visit is what is decided about a request when it arrives.
type visit struct {
	fault     Fault
	faultOver <-chan struct{}
	poisons   map[string]Fault
	latency   time.Duration
	self      Participant
	seed      uint64 // of the reply's order and noise
}

func (s *Simulator) admit(path string, arrivedAt time.Time) visit {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := visit{faultOver: s.faultOver, poisons: s.poisons, latency: s.latency, self: s.self}
	if path == lookupPath {
		s.stats.Lookups++
		v.fault = s.nextFault()
		v.seed = s.dice.Uint64()
	} else if s.fault == Outage {
		v.fault = Outage
	}
	if strings.HasPrefix(path, BasePath+"/") {
		rate := s.arrivals.add(arrivedAt)
		s.stats.PeakPerSecond = max(s.stats.PeakPerSecond, rate)
		if limit := s.opts.RequestsPerSecond; limit > 0 && rate > limit {
			v.fault = Throttle
		}
	}
	if v.fault == Throttle {
		s.stats.Throttled++
	}
	return v
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has left
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, struct {
		Message string `json:"error_message"`
	}{message})
}
