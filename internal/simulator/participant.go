package simulator

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
)

// A Participant is a company with its own tokens, rate limit and contracts.
type Participant struct {
	INN string
	// RequestsPerSecond is by default that of the Options.
	RequestsPerSecond int
	// ProductGroups are those that it has contracts for. With none, it has all.
	ProductGroups []string
}

func (p Participant) tokenSuffix() string {
	if p.INN == "" {
		return ""
	}
	return "_" + p.INN
}

func (p Participant) mayAsk(s *State) bool {
	return len(p.ProductGroups) == 0 || s.Status == notFound || slices.Contains(p.ProductGroups, s.ProductGroup)
}

// Participant returns the part of the simulator that serves one company.
// Its faults and its Stats are that company's alone.
func (s *Simulator) Participant(inn string) *Simulator { return s.participants[inn] }

func (s *Simulator) addParticipants() {
	for _, p := range s.opts.Participants {
		opts := s.opts
		opts.Participants = nil
		opts.RequestsPerSecond = cmp.Or(p.RequestsPerSecond, opts.RequestsPerSecond)
		if s.participants == nil {
			s.participants = map[string]*Simulator{}
		}
		s.participants[p.INN] = New(opts)
		s.participants[p.INN].self = p
	}
}

func (s *Simulator) forParticipants(do func(*Simulator)) {
	for _, p := range s.participants {
		do(p)
	}
}

// route passes a request to the participant that makes it. A request for a challenge
// names no participant, so it counts against nobody's limit.
func (s *Simulator) route(w http.ResponseWriter, r *http.Request) {
	var inn string
	switch r.URL.Path {
	case BasePath + "/auth/key":
		serveChallenge(w)
		return
	case BasePath + "/auth/simpleSignIn":
		inn = s.signer(w, r)
	case GatewayPath:
		inn = r.URL.Query().Get("inn")
	default:
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		inn = token[strings.LastIndexByte(token, '_')+1:]
		if s.participants[inn] == nil {
			refuseToken(w, r, token)
			return
		}
	}
	if p := s.participants[inn]; p != nil {
		p.ServeHTTP(w, r)
	} else {
		writeError(w, http.StatusForbidden, "Участник оборота не найден")
	}
}

// signer returns the tax number that a sign-in names, or else the one in its signature, where a certificate has it.
func (s *Simulator) signer(w http.ResponseWriter, r *http.Request) string {
	body, _ := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	r.Body = io.NopCloser(bytes.NewReader(body))
	var req signInRequest
	_ = json.Unmarshal(body, &req) // A bad body names nobody.
	signature, _ := base64.StdEncoding.DecodeString(req.Signature)
	for _, p := range s.opts.Participants {
		if req.INN == "" && bytes.Contains(signature, []byte(p.INN)) {
			return p.INN
		}
	}
	return req.INN
}

// countForeign returns how many of the codes the participant has no contract for, and adds them to its Stats.
func (s *Simulator) countForeign(codes []string) (n int) {
	if len(s.self.ProductGroups) == 0 {
		return 0
	}
	day := s.today()
	for _, code := range codes {
		if !s.self.mayAsk(new(Truth(code, day))) {
			n++
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stats.NoContract += n
	return n
}
