package simulator

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

const (
	// A token carries its generation, expiry and serial number in the open. So it
	// costs no memory, and outlives the process that issued it.
	tokenLayout = "simulated-%d-%d-%d"
	timeLayout  = "2006-01-02T15:04:05.000Z"
)

type challengeReply struct {
	UUID string `json:"uuid"`
	Data string `json:"data"`
}

type signInRequest struct {
	UUID        string `json:"uuid"`
	Signature   string `json:"data"`
	UnitedToken bool   `json:"unitedToken"`
	INN         string `json:"inn"`
}

type signInReply struct {
	JWT        string `json:"token,omitempty"`
	UUIDToken  string `json:"uuidToken,omitempty"`
	ExpireDate string `json:"expireDate,omitempty"`
}

type gatewayReply struct {
	Token   string `json:"token"`
	ValidTo string `json:"validTo"`
}

// RevokeTokens ends every token issued so far, except StaticToken.
func (s *Simulator) RevokeTokens() {
	s.forParticipants((*Simulator).RevokeTokens)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.generation++
}

func serveChallenge(w http.ResponseWriter) {
	uuid := makeUUID(rand.Uint32())
	writeJSON(w, http.StatusOK, challengeReply{UUID: uuid, Data: challengeFor(uuid)})
}

// makeUUID returns a UUID whose first group is n. The other groups follow from n, so issued can recognise it.
func makeUUID(n uint32) string {
	rest := mix(uint64(n))
	return fmt.Sprintf("%08x-%04x-4000-8000-%012x", n, rest>>48, rest&(1<<48-1))
}

func issued(uuid string) bool {
	first, _, _ := strings.Cut(uuid, "-")
	n, err := strconv.ParseUint(first, 16, 32)
	return err == nil && makeUUID(uint32(n)) == uuid
}

func challengeFor(uuid string) string {
	seed := xxhash.Sum64String(uuid)
	letters := make([]byte, 30)
	for i := range letters {
		letters[i] = 'A' + byte(mix(seed+uint64(i))%26)
	}
	return string(letters)
}

func (s *Simulator) signIn(w http.ResponseWriter, r *http.Request) {
	var req signInRequest
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&req)
	if err != nil || !issued(req.UUID) {
		writeError(w, http.StatusBadRequest, "Не найден запрос авторизации с указанным uuid")
		return
	}
	_, err = base64.StdEncoding.DecodeString(req.Signature)
	if err != nil || req.Signature == "" || strings.ContainsAny(req.Signature, "\r\n") {
		writeError(w, http.StatusBadRequest, "Подпись должна быть в base64 без переносов строк")
		return
	}
	if s.opts.Verify != nil {
		if err := s.opts.Verify(challengeFor(req.UUID), req.Signature); err != nil {
			writeError(w, http.StatusForbidden, "Подпись невалидна: "+err.Error())
			return
		}
	}
	token, expires := s.issueToken()
	if req.UnitedToken {
		writeJSON(w, http.StatusOK, signInReply{UUIDToken: token, ExpireDate: expires.Format(timeLayout)})
	} else {
		writeJSON(w, http.StatusOK, signInReply{JWT: asJWT(token, expires)})
	}
}

// asJWT gives the older form, with the token in place of a signature.
func asJWT(token string, expires time.Time) string {
	encode := base64.RawURLEncoding.EncodeToString
	header := encode([]byte(`{"alg":"none"}`))
	claims := encode(fmt.Appendf(nil, `{"exp":%d}`, expires.Unix()))
	return header + "." + claims + "." + token
}

func (s *Simulator) gateway(w http.ResponseWriter) {
	token, expires := s.issueToken()
	writeJSON(w, http.StatusOK, gatewayReply{Token: token, ValidTo: expires.Format(timeLayout)})
}

func (s *Simulator) issueToken() (token string, expires time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stats.SignIns++
	expires = time.Now().Add(s.opts.TokenLife).UTC()
	return fmt.Sprintf(tokenLayout, s.generation, expires.UnixMilli(), s.stats.SignIns) + s.self.tokenSuffix(), expires
}

func (s *Simulator) accepts(token string) bool {
	if token == StaticToken+s.self.tokenSuffix() {
		return true
	}
	var generation, serial int
	var expires int64
	token = token[strings.LastIndexByte(token, '.')+1:]
	if _, err := fmt.Sscanf(token, tokenLayout, &generation, &expires, &serial); err != nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return generation == s.generation && time.Now().UnixMilli() < expires
}
