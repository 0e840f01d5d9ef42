package storable_test

import (
	"testing"

	"github.com/go-faster/jx"

	"sverka/internal/postgres/storable"
)

func TestTextLosesOnlyWhatPostgreSQLRefuses(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{"Куртка\n": "Куртка\n", "a\x00b": "a\ufffdb", "a\xffb": "a\ufffdb"} {
		if got := storable.Text(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestJSONLosesOnlyWhatPostgreSQLRefuses(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`{"a": [1, 2e308, "Куртка"]}`: `{"a": [1, 2e308, "Куртка"]}`,
		`{"a\u0000":["\u0000",null]}`: "{\"a\ufffd\":[\"\ufffd\",null]}",
		`["\ud800"]`:                  "[\"\ufffd\"]",
		"[\"\xff\"]":                  "[\"\ufffd\"]",
		`[1e999999,2]`:                `["1e999999",2]`,
	} {
		if got, err := storable.JSON(jx.DecodeStr(text)); string(got) != want || err != nil {
			t.Errorf("%q: got %q and %v, want %q", text, got, err, want)
		}
	}
	if got, err := storable.JSON(jx.DecodeStr(`{"a":`)); err == nil {
		t.Errorf("broken JSON gave %q", got)
	}
}
