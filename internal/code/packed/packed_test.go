package packed_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-faster/jx"

	"sverka/internal/code/packed"
)

const code = `0104609990000012215Ab"dE7gH9jKm`

func answer(parent, emitted string) jx.Decoder {
	return *jx.DecodeStr(fmt.Sprintf(`{"requestedCis": %q, "cis": %[1]q, "gtin": "04609990000012", "productName": "Молоко пастеризованное «Заречье», 2,5%%, 450 г",
		"productGroup": "milk", "productGroupId": 8, "brand": "Заречье", "tnVedEaes": "0401201100", "country": "РОССИЯ", "emissionType": "LOCAL",
		"certDoc": [{"type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.10000/24", "date": "2024-01-01T00:00:00.000Z"}],
		"emissionDate": %[3]q, "producedDate": "2026-01-02T03:04:05.678Z", "status": "INTRODUCED", "ogvs": [] %[2]s}`, code, parent, emitted))
}

// The first two lines that are expected here must never change: databases hold them. The third is what is read of them.
func TestTheStoredForm(t *testing.T) {
	var s packed.Splitter
	base, _ := s.Split(code, answer(`, "parent": "box"`, "2026-01-01T00:00:00.000Z"))
	other, _ := s.Split(code, answer(`, "statusEx": null`, "2026-01-01T00:00:00.001Z"))
	diff, _ := other.Diff(base)
	got := strings.ReplaceAll(fmt.Sprint(base.BaseID == other.BaseID, " ", base.Keys, "\n", diff, "\n", string(base.Fields(diff))), "\x1f", "|")
	want := `true brand|certDoc|country|emissionDate|emissionType|producedDate|productGroupId|tnVedEaes
null|||-|||||||||||||||||||||@19b76daa801
{"statusEx":null,"gtin":"04609990000012","ogvs":[],"productGroup":"milk","productName":"Молоко пастеризованное «Заречье», 2,5%, 450 г","status":"INTRODUCED",` +
		`"certDoc":[{"type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.10000/24", "date": "2024-01-01T00:00:00.000Z"}]}`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestWhatJSONBMightRefuseIsNotPacked(t *testing.T) {
	var s packed.Splitter
	for _, keys := range []string{
		`, "a": "\u0000"`, `, "a": 1e99999`, ", \"a\": \"\xff\"", ", \"a\": \"\x1f\"", `, "a": "\x"`, `, "a": 01`, `, "a": -`, `, "a": [1,]`,
		`, "a": nul`, `, "a": *`, `,`, `, "a": 1.`, `, "a": {"b" 1}`, `, "a": {1: 1}`,
	} {
		if _, ok := s.Split(code, answer(keys, "")); ok {
			t.Errorf("packed %s", keys)
		}
	}
}

func BenchmarkSplit(b *testing.B) {
	var s packed.Splitter
	text := answer(`, "parent": "box"`, "2026-01-01T00:00:00.000Z")
	for b.Loop() {
		s.Split(code, text)
	}
}
