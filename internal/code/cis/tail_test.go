package cis

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// secret is what the tails are made of. Nothing else in the test has these letters, so one of them in an output is a leak.
const secret = "HVW"

func TestNoFormOfACodeGivesAnotherCodeOrATail(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(3, 4))
	random := func(n int, from string) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = from[rng.IntN(len(from))]
		}
		return string(text)
	}
	serial := func(n int) string { return random(n, `abcZ0139999!"%&'()*+,-./_:;=<>?`) }
	var (
		short = []string{"93" + random(4, secret)}
		cut   = []string{"91" + random(4, secret)}
		long  = []string{cut[0], "92" + random(43, secret) + "="}
		shoes = []string{cut[0], "92" + random(87, secret) + "="}
		tails = [][]string{
			nil, short, cut, long, shoes,
			{short[0], "3103000450"},
			{cut[0], long[1], "3103000450"},
			{"8005125000", short[0]},
			{"8005125000", short[0], "240FA01.22"},
			{short[0], "3353000500"},
			{cut[0], long[1], "3012"},
			{cut[0], long[1], "97ab"},
			{"2406403", cut[0], shoes[1]},
			{"2406403990000", cut[0], shoes[1]},
		}
		spellings = append([]string{"", " ", "?", "_", "{FNC1}", "↔", "␝", "\x1c", "è", `\x_GS`, "^]", "~d029", "%1D"}, separators...)
	)
	read, rejected := 0, 0
	try := func(id, text string) {
		prefix := []string{"", " ", "]d2", "]Q3", "è", "\x1d", `"`, "KI:"}[rng.IntN(8)]
		// After KI:, a code with no head looks just like a code of no known shape.
		if isAmbiguous(id, text) || !hasHead(id) && prefix == "KI:" {
			return
		}
		code, err := Parser{}.Parse(prefix + text)
		if err == nil && code.CIS != id || strings.ContainsAny(Redact(prefix+text), secret) {
			t.Fatalf("%q gives %q, and is shown as %q", prefix+text, code.CIS, Redact(prefix+text))
		}
		read++
		if err != nil {
			rejected++
		}
	}
	for range 12 {
		for _, id := range []string{
			head + serial(6), head + serial(7), head + serial(8), head + serial(13), head + serial(20),
			"04609990000036" + serial(7), "146099970994866496", "00146099970994866496", "BY-123456-ABC0000001", datedBox,
		} {
			for _, tail := range tails {
				for _, gs := range spellings {
					try(id, strings.Join(append([]string{id}, tail...), gs))
				}
			}
		}
	}
	if rejected > read*2/3 {
		t.Errorf("%d of %d forms were rejected", rejected, read)
	}
}

// isAmbiguous reports whether the identity and its tail are, to the letter, a whole code with a longer serial.
// A beer code that lost its GS is one such case, and a GS that became ? or _ makes others.
// A tariff code can make a serial as long as that of shoes, too.
func isAmbiguous(id, text string) bool {
	rest, _ := strings.CutPrefix(text, id)
	if isDatedBox(id) {
		return rest != "" && isDatedBox(text) && inAlphabet(text)
	}
	if len(id) == headLen+6 && strings.HasPrefix(rest, "240640391") {
		return true
	}
	return hasHead(id) && rest != "" && gsLen(rest) == 0 && inAlphabet(text) &&
		(isItem(text) || rest[0] == '?' || rest[0] == '_')
}
