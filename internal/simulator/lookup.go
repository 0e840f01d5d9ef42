package simulator

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-faster/jx"
)

const (
	maxRequestBytes = 1 << 20
	maxCodes        = 1000
	minCodeLength   = 18
	maxCodeLength   = 74

	noContract = "Отсутствует действующий договор по товарной группе"
)

// scratch is the memory of one look-up.
type scratch struct {
	request bytes.Buffer
	codes   []string
	reply   itemWriter
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *Simulator) lookup(w http.ResponseWriter, r *http.Request, v visit) {
	token, bearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !bearer || !s.accepts(token) {
		refuseToken(w, r, token)
		return
	}
	m := scratches.Get().(*scratch)
	defer scratches.Put(m)
	if status, message := m.readCodes(w, r); status != http.StatusOK {
		writeError(w, status, message)
		return
	}
	v.meetPoison(m.codes)
	if !v.wait(r.Context()) {
		return
	}
	switch v.fault {
	case HTMLPage:
		writePage(w, http.StatusOK)
		return
	case ServerError:
		writeError(w, http.StatusInternalServerError, "Внутренняя ошибка сервера")
		return
	case Forbidden:
		writeError(w, http.StatusForbidden, noContract)
		return
	}
	if s.countForeign(m.codes) == len(m.codes) {
		writeError(w, http.StatusForbidden, noContract)
		return
	}
	if slices.Contains(m.codes, HiddenCode) {
		writeError(w, http.StatusUnprocessableEntity, "Отсутствует доступ к сведениям")
		return
	}

	status := m.answer(v, s.today(), r.URL.Query().Get("pg"))
	body := m.reply.Buf
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	if v.fault == CutOff {
		body = body[:len(body)/2] // net/http closes the connection after a short body
	} else {
		s.mu.Lock()
		s.stats.Codes += len(m.codes)
		s.mu.Unlock()
	}
	_, _ = w.Write(body) // fails only if the client has left
}

// refuseToken answers in XML, token and all, to a client that does not name JSON.
func refuseToken(w http.ResponseWriter, r *http.Request, token string) {
	if token == "" || strings.Contains(r.Header.Get("Accept"), "json") {
		writeError(w, http.StatusUnauthorized, "Токен не действителен")
		return
	}
	w.Header().Set("Content-Type", "application/xml")
	w.WriteHeader(http.StatusUnauthorized)
	fmt.Fprintf(w, "<InvalidTokenException><error>invalid_token</error>"+
		"<error_description>%s</error_description></InvalidTokenException>",
		html.EscapeString(token))
}

var errCodeLength = errors.New("code too short or too long")

func (m *scratch) readCodes(w http.ResponseWriter, r *http.Request) (status int, message string) {
	m.request.Reset()
	if _, err := m.request.ReadFrom(http.MaxBytesReader(w, r.Body, maxRequestBytes)); err != nil {
		return http.StatusRequestURITooLong, "Слишком большой запрос"
	}
	m.codes = m.codes[:0]
	d := jx.DecodeBytes(m.request.Bytes())
	err := d.Arr(func(d *jx.Decoder) error {
		code, err := d.Str()
		if err != nil {
			return err
		}
		if len(code) < minCodeLength || len(code) > maxCodeLength {
			return errCodeLength
		}
		m.codes = append(m.codes, code)
		return nil
	})
	switch {
	case errors.Is(err, errCodeLength):
		return http.StatusBadRequest, "Длина КИ должна быть от 18 до 74 символов"
	case err != nil || d.Next() != jx.Invalid:
		return http.StatusBadRequest, "Тело запроса должно быть массивом строк"
	case len(m.codes) == 0 || len(m.codes) > maxCodes:
		return http.StatusBadRequest, "Количество КИ в запросе должно быть от 1 до 1000"
	}
	return http.StatusOK, ""
}

// answer writes the items to m.reply and returns the status that goes with them.
// If a product group is given, the codes of other groups are not found.
func (m *scratch) answer(v visit, day int, group string) (status int) {
	dice := rand.New(rand.NewPCG(v.seed, 0))
	shuffle(dice, m.codes)
	m.reply.start(dice)
	var unknown, timedOut int
	for i, code := range m.codes {
		unlucky := i%10 == 0
		if v.fault == SomeMissing && unlucky {
			continue
		}
		state := Truth(code, day)
		switch {
		case v.fault == SomeTimeOut && unlucky, v.fault == AllTimeOut:
			timedOut++
			m.reply.timedOut(code)
		case v.fault == NoContract, v.poisons[code] == NoContract, !v.self.mayAsk(&state):
			m.reply.forbidden(code)
		case state.Status == notFound, group != "" && group != state.ProductGroup, v.fault == AllUnknown:
			unknown++
			m.reply.unknown(code)
		case state.price > 0 && state.Code != code && code[tobaccoLength:] != spellPrice(state.price):
			m.reply.wrongPrice(code)
		default:
			v.fault.distort(&state)
			m.reply.foundWithTwin(code, &state)
		}
	}
	m.reply.ArrEnd()
	switch len(m.codes) {
	case unknown:
		return http.StatusNotFound
	case timedOut:
		return http.StatusGatewayTimeout
	default:
		return http.StatusOK
	}
}

func shuffle(dice *rand.Rand, codes []string) {
	dice.Shuffle(len(codes), func(i, j int) { codes[i], codes[j] = codes[j], codes[i] })
}
