package server

import (
	"errors"
	"net/url"
	"testing"

	"sverka/internal/testkit/pgtest"
)

func TestASortKeyComesBackFromNext(t *testing.T) {
	t.Parallel()
	for _, want := range [][3]string{
		{"", "", ""},
		{"Склад № 1.2_a", "not_in_stock", `0104609990000012215+&%41"/=?#`},
	} {
		next := *nextKey(want[:]...)
		pgtest.Equal(t, "next in a URL", url.QueryEscape(next), next)
		var got [3]string
		pgtest.Must(t, Paging{next}.startKey(&got[0], &got[1], &got[2]))
		pgtest.Equal(t, "the key", got, want)
	}
}

// A client that was generated from an earlier /openapi.json sends next as an integer.
func TestANumberStaysANumberInNext(t *testing.T) {
	t.Parallel()
	pgtest.Equal(t, "next", *nextNumber(1 << 40), "1099511627776")
	pgtest.Equal(t, "next after the last page", nextNumber(0), nil)
	for next, want := range map[string]int64{"": 0, "0": 0, "1099511627776": 1 << 40} {
		got, err := Paging{next}.startNumber()
		pgtest.Must(t, err)
		pgtest.Equal(t, "the start of "+next, got, want)
	}
}

func TestAWrongNextIsRefused(t *testing.T) {
	t.Parallel()
	for _, next := range []string{"-1", "x", "1.2", "99999999999999999999"} {
		if _, err := (Paging{next}).startNumber(); !errors.Is(err, errBadNext) {
			t.Errorf("the number %q gave %v", next, err)
		}
	}
	for _, next := range []string{"a", "a.b.c", "a._00", "a._FF", "a._Z"} {
		if err := (Paging{next}).startKey(new(""), new("")); !errors.Is(err, errBadNext) {
			t.Errorf("the key %q gave %v", next, err)
		}
	}
}
