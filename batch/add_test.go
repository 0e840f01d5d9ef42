package batch_test

import (
	"strings"
	"testing"
	"time"

	"sverka/batch"
	"sverka/internal/code/cis"
	"sverka/internal/testkit/pgtest"
)

const cryptoTail = "\x1d91EE06\x1d92dGVzdHRlc3R0ZXN0dGVzdHRlc3R0ZXN0dGVzdHRlc3Q="

func TestAddStoresACodeWithoutItsTail(t *testing.T) {
	f := setUp(t, nil, batch.Options{})
	const beer = "0104609990000029215Ab3dE7"
	forms := []string{cis.Example, cis.Example + cryptoTail, "]d2" + cis.Example + cryptoTail + "\r\n", "(01)04609990000012(21)5Ab3dE7gH9jKm", beer + "93dGVz"}
	opts := batch.AddOptions{Priority: 9, At: time.Now().Add(time.Hour), Ref: "delivery 41", SerialLength: 7}

	result, err := f.Add(t.Context(), forms, opts)
	pgtest.Must(t, err)
	pgtest.Equal(t, "result", result, batch.AddResult{Added: 2, Known: 3})
	pgtest.Equal(t, "codes", f.value("SELECT string_agg(cis, ' ' ORDER BY cis) FROM sverka.codes WHERE ref = 'delivery 41'"), cis.Example+" "+beer)
	pgtest.Equal(t, "scheduled", f.value("SELECT count(*) FROM sverka.versions WHERE priority = 9 AND scheduled_at > now()"), "2")
	pgtest.Audit(t, f.pool)
}

func TestAddStoresNothingIfAnythingIsInvalid(t *testing.T) {
	f := setUp(t, nil, batch.Options{})
	for _, tt := range []struct {
		second string
		opts   batch.AddOptions
		want   string
	}{
		{"", batch.AddOptions{}, "codes[1] is not valid: empty"},
		{"4609990000012", batch.AddOptions{}, "codes[1] is not valid: too short"},
		{"0104609990000012215Фи3вУ7пР9оЛь" + cryptoTail, batch.AddOptions{}, "codes[1] is not valid: Cyrillic"},
		{cis.Example, batch.AddOptions{Ref: "a\x00"}, "Ref must be UTF-8"},
		{cis.Example, batch.AddOptions{At: time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)}, "At must be before"},
	} {
		_, err := f.Add(t.Context(), []string{cis.Example, tt.second}, tt.opts)
		if err == nil || !strings.Contains(err.Error(), tt.want) || strings.Contains(err.Error(), "EE06") {
			t.Errorf("got %v, want %q and no tail", err, tt.want)
		}
	}
	pgtest.Equal(t, "codes", f.value("SELECT count(*) FROM sverka.codes"), "0")
}
