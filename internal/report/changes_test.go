package report

import (
	"testing"

	"sverka/internal/code/field"
	"sverka/internal/history"
	"sverka/internal/report/words"
	"sverka/internal/testkit/pgtest"
)

func TestAChangeOfAKegInWords(t *testing.T) {
	t.Parallel()
	before, err := field.Parse("INTRODUCED", []byte(`{"partialSaleInfo": {"innerUnitCount": 15, "soldUnitCount": 2}}`))
	pgtest.Must(t, err)
	after, err := field.Parse("INTRODUCED", []byte(`{"partialSaleInfo": {"innerUnitCount": 15, "soldUnitCount": 14, "rest": 1},
		"expirations": ["2030-01-01", "2030-02-01"], "isMultipleSales": true, "isTracking": false}`))
	pgtest.Must(t, err)
	for lang, want := range map[words.Lang]string{
		words.English: "Expires, by storage condition: none → 2030-01-01, 2030-02-01; Sale by parts: 2 of 15 sold, ? left → 14 of 15 sold, 1 left; " +
			"Sold more than once: no → yes; Traced by the registry: not stated → no",
		words.Russian: "Годен до, по условиям хранения: нет → 2030-01-01, 2030-02-01; Частичное выбытие: продано 2 из 15, осталось ? → продано 14 из 15, осталось 1; " +
			"Продан несколько раз: нет → да; Прослеживается: не указано → нет",
	} {
		pgtest.Equal(t, "the details", Options{Lang: lang}.describe(history.Change{Old: before, New: after}), want)
	}
}
