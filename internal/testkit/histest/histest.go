// Package histest writes history for a test through the real claim and finish, with no registry.
package histest

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/go-faster/jx"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/code/field"
	"sverka/internal/code/packed"
	"sverka/internal/queue"
	"sverka/internal/testkit/apitest"
)

// Info is the part of the registry's answer that tests vary.
type Info struct {
	Status   string   `json:"status"`
	OwnerINN string   `json:"ownerInn,omitempty"`
	Parent   string   `json:"parent,omitempty"`
	GTIN     string   `json:"gtin,omitempty"`
	Child    []string `json:"child,omitempty"`
}

// Check adds the codes, and then gives every code in the database the answer that truth has for it.
func Check(ctx context.Context, pool *pgxpool.Pool, codes []string, truth func(code string) Info) error {
	return CheckJSON(ctx, pool, codes, func(code string) json.RawMessage {
		raw, _ := json.Marshal(truth(code))
		return raw
	})
}

// CheckJSON is Check for answers with any keys.
func CheckJSON(ctx context.Context, pool *pgxpool.Pool, codes []string, truth func(code string) json.RawMessage) error {
	if _, err := queue.Add(ctx, pool, codes, queue.AddOptions{}); err != nil {
		return err
	}
	queue := batch.NewQueue(pool, batch.Options{})
	want := batch.Want{Lanes: []batch.Lane{batch.New, batch.Recheck}, Due: batch.Due{Since: time.Now(), All: true}, Size: 200}
	for {
		b, err := queue.Claim(ctx, want)
		if b == nil {
			return err
		}
		var answers []api.Answer
		for _, code := range b.Codes() {
			answer, err := AnswerOf(code.CIS, truth(code.CIS))
			if err != nil {
				return err
			}
			answers = append(answers, answer)
		}
		if _, err := b.Finish(ctx, answers); err != nil {
			return err
		}
	}
}

// AnswerOf returns what the client makes of the registry's JSON about a code.
func AnswerOf(code string, raw []byte) (answer api.Answer, err error) {
	var info struct{ Status string }
	if err := json.Unmarshal(raw, &info); err != nil {
		return answer, err
	}
	state, err := field.Parse(info.Status, raw)
	if err != nil {
		return answer, err
	}
	answer = api.Answer{Hash: state.Hash(), Status: info.Status}
	answer.Info, err = new(packed.Splitter).Pack(code, state, *jx.DecodeBytes(raw))
	return answer, err
}

// All is the truth in which every code has the same answer.
func All(info Info) func(string) Info { return func(string) Info { return info } }

// Pallet is the answer for a pallet of 30,000 codes, whose state takes a megabyte.
func Pallet(status string) Info {
	return Info{Status: status, OwnerINN: "7700000001", Child: apitest.Codes(1_000_000, 1_030_000)}
}

// Long returns an answer with the given keys that is long enough to be packed. Of equal keys, the last counts.
func Long(keys ...string) json.RawMessage {
	var members map[string]json.RawMessage
	_ = json.Unmarshal([]byte("{"+strings.Join(keys, "")+`, "brand": "`+strings.Repeat("x", 256)+`"}`), &members)
	answer, _ := json.Marshal(members)
	return answer
}

// SSCC returns a box's number with a right check digit, and without the 00 of its label.
func SSCC(n int) string {
	digits, sum := fmt.Sprintf("1460999%010d", n), 0
	for i, digit := range digits {
		sum += int(digit-'0') * (3 - i%2*2)
	}
	return fmt.Sprint(digits, (10-sum%10)%10)
}
