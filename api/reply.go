package api

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/go-faster/jx"

	"sverka/internal/code/field"
	"sverka/internal/code/packed"
	"sverka/internal/secret"
)

// The error codes of an item.
const (
	itemRefusedToken = "401"
	itemForbidden    = "403"
	itemNotFound     = "404"
	itemTimedOut     = "504"
	itemWrongPrice   = "701"
)

var (
	errNoArray  = errors.New("not a JSON array")
	errTrailing = errors.New("text after the array")
)

// outcome is the result of one request.
type outcome struct {
	answers       []Answer
	tokenRefused  bool // by the reply or by some item
	tokenAccepted bool // by some item
}

// decodeReply matches items to codes in one pass. The outcome shares no memory
// with the reply.
func decodeReply(resp response, codes []Code) (outcome, error) {
	d := jx.DecodeBytes(resp.body)
	if d.Next() != jx.Array {
		return outcome{}, errNoArray
	}
	position := make(map[string]int, len(codes))
	for i, code := range codes {
		position[code.CIS] = i
	}
	got := outcome{answers: make([]Answer, len(codes))}
	best := make([]rank, len(codes))
	repeats := len(position) < len(codes)

	var (
		it       item
		splitter packed.Splitter
	)
	err := d.Arr(func(d *jx.Decoder) error {
		it = item{}
		if err := it.decode(d); err != nil {
			return err
		}
		i, asked := position[it.requested]
		if it.errorCode == itemRefusedToken {
			got.tokenRefused = true
		} else if asked {
			got.tokenAccepted = true
		}
		if !asked || !it.rank().beats(best[i]) {
			return nil
		}
		known := codes[i].Hash
		if repeats {
			known = 0 // another copy of the code may need the Info
		}
		var err error
		best[i] = it.rank()
		got.answers[i], err = it.answer(known, &splitter, resp.secrets)
		return err
	})
	if err != nil {
		return outcome{}, err
	}
	if d.Skip() != io.EOF { //nolint:errorlint // a wrapped EOF means an incomplete value
		return outcome{}, errTrailing
	}

	for i, code := range codes {
		answer := &got.answers[i]
		if repeats {
			*answer = got.answers[position[code.CIS]]
		}
		if answer.Hash == code.Hash {
			answer.Info = nil
		}
		if answer.Hash == 0 && answer.Failure == nil {
			answer.Failure = missingItemFailure(resp.status)
		}
	}
	return got, nil
}

func missingItemFailure(status int) *Failure {
	if status == http.StatusGatewayTimeout {
		return &Failure{Cause: CauseTimeout}
	}
	return &Failure{Cause: CauseMissing}
}

// rank chooses between the two items that the registry can return for a tobacco code. Any item
// beats the zero rank.
type rank struct {
	score int
	cis   string
}

func (r rank) beats(other rank) bool {
	return r.score > other.score || r.score == other.score && r.cis < other.cis
}

func (it *item) rank() rank {
	r := rank{score: 1, cis: it.cis}
	if it.succeeded() {
		r.score += 2
	}
	if it.cis == it.requested {
		r.score++
	}
	return r
}

func (it *item) succeeded() bool {
	return it.errorCode == "" && it.errorMessage == "" && it.wrongTypeKey == "" && it.state.Status() != ""
}

// answer converts the item to an Answer. It leaves Info out if the state's hash is the known one.
func (it *item) answer(known int64, splitter *packed.Splitter, secrets secret.Redactor) (Answer, error) {
	state := &it.state
	switch {
	case it.errorCode == itemNotFound, it.succeeded() && state.Status() == StatusNotFound:
		state = &field.State{}
		state.SetText(field.Status, StatusNotFound)
	case !it.succeeded():
		return Answer{Failure: it.failure(secrets)}, nil
	}
	answer := Answer{Hash: state.Hash(), Status: strings.Clone(state.Status())}
	if answer.Hash == known {
		return answer, nil
	}
	var err error
	answer.Info, err = splitter.Pack(it.requested, state, it.info)
	return answer, err
}

func (it *item) failure(secrets secret.Redactor) *Failure {
	words := quote(it.errorMessage, secrets)
	switch {
	case it.errorCode == itemTimedOut:
		return &Failure{Cause: CauseTimeout, Detail: words}
	case it.errorCode == itemForbidden:
		group := cmp.Or(quote(it.productGroup, secrets), "of this code")
		detail := strings.TrimSuffix("you have no contract for the product group "+group+": "+words, ": ")
		return &Failure{Cause: CauseForbidden, Detail: detail, Final: true}
	case it.errorCode == itemWrongPrice:
		return &Failure{Cause: causePrice, Detail: words, Permanent: true}
	case it.errorCode != "" || it.errorMessage != "":
		return &Failure{Cause: causeOther, Detail: quote(it.errorCode+" "+it.errorMessage, secrets)}
	case it.wrongTypeKey != "":
		return &Failure{Cause: causeUnreadable, Detail: it.wrongTypeKey + " has an unexpected type"}
	default:
		return &Failure{Cause: causeUnreadable, Detail: "neither a status nor an error"}
	}
}
