package importer

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
)

// parseRow parses a row of a table whose text columns are given as pairs of name and value. An empty value is a null.
func parseRow(t *testing.T, pairs ...string) row {
	t.Helper()
	theirs, cells := []column{{"cis", "text"}}, map[string]string{"cis": cis.Example}
	for i := 0; i < len(pairs); i += 2 {
		theirs, cells[pairs[i]] = append(theirs, column{pairs[i], "text"}), pairs[i+1]
	}
	m, err := mapColumns(theirs, nil)
	if err != nil {
		t.Fatal(err)
	}
	v := make(values, len(m))
	for ours, c := range m {
		if cells[c.name] != "" {
			v[ours] = []byte(cells[c.name])
		}
	}
	s := Source{opts: Options{Zone: time.UTC}, mapping: m, now: time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)}
	return s.parse(v)
}

func TestEveryTrackedFieldHasAColumn(t *testing.T) {
	t.Parallel()
	samples := map[field.Kind]struct{ given, want string }{
		field.Word: {"retail", "RETAIL"}, field.INN: {"12345678901", "012345678901"}, field.Bool: {"да", "true"},
		field.Date: {"1.2.2030", "2030-02-01T00:00:00.000Z"}, field.Words: {"{RPN,FNS}", "FNS RPN"},
		field.Code: {cis.Example + "\x1d93abcd", cis.Example}, field.Codes: {`["b", "a"]`, "a b"},
		field.Dates:       {"2030-03-01; 1.2.2030", "2030-02-01T00:00:00.000Z 2030-03-01T00:00:00.000Z"},
		field.Sale:        {`{"innerUnitCount": 15, "sold_unit_count": "14", "rest": 1.0}`, "15/14/1"},
		field.LenientBool: {"t", "true"}, field.OptionalBool: {"f", "false"},
		field.Certificates: {`[{"statusGroup": 3}]`, "revoked"},
	}
	for _, f := range field.Tracked {
		for _, name := range append([]string{f.Name, f.Key}, f.Aliases...) {
			pairs := []string{name, samples[f.Kind].given}
			if f != field.Status.Field {
				pairs = append(pairs, "status", "APPLIED")
			}
			r := parseRow(t, pairs...)
			if got := r.state.Format(f); r.err != nil || got == "" || got != samples[f.Kind].want {
				t.Errorf("column %s: got %q, %v; want %q", name, got, r.err, samples[f.Kind].want)
			}
		}
	}
}

func TestANullOwnerOrDateIsUnknownAndNotEmpty(t *testing.T) {
	t.Parallel()
	r := parseRow(t, "status", "applied", "owner_inn", "", "expiration_date", "", "parent", "")
	if got := strings.Join(r.state.Known, " "); got != "status parent" {
		t.Errorf("the known fields are %q", got)
	}
}

func TestAColumnWinsOverTheAnswer(t *testing.T) {
	t.Parallel()
	r := parseRow(t, "status", "RETIRED", "info", `[{"cisInfo": {"status": "APPLIED", "ownerInn": "77", "brand": "b"}}]`)
	if r.state.Status() != "RETIRED" || r.state.Text(field.OwnerINN) != "77" || !strings.Contains(r.info, `"brand":"b"`) {
		t.Errorf("got %s, %v", r.info, r.err)
	}
}

func TestAnUnreadableValueNamesItsColumn(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"lifecycle_num", "is_current", "updated_at", "info", "expiration_date", "mark_withdraw"} {
		if r := parseRow(t, "status", "APPLIED", name, "garbage"); r.err == nil || !strings.HasPrefix(r.err.Error(), name+" is not") {
			t.Errorf("%s: got %v", name, r.err)
		}
	}
}

func TestRepair(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		rows     string // each is "number status day is_current"
		versions string
		repairs  Repairs
	}{
		{"2 B 2 t, 1 A 1 f", "[A B]", Repairs{}},
		{"1 A 1 f, 2 A 2 f, 3 B 3 t", "[A B]", Repairs{EqualNeighbours: 1}},
		{"1 A 1 t, 3 B 2 t", "[A B]", Repairs{SeveralCurrent: 1, NumberingGaps: 1}},
		{"1 A 1 t, 2 B 2 f", "[A B]", Repairs{NoCurrent: 1}},
		{"1 A 1 f, 1 C 3 t, 2 B 2 f", "[A B C]", Repairs{RepeatedNumbers: 1}},
	} {
		var (
			c        code
			repairs  Repairs
			statuses []string
		)
		for text := range strings.SplitSeq(tt.rows, ",") {
			v := strings.Fields(text)
			c.rows = append(c.rows, new(parseRow(t, "lifecycle_num", v[0], "status", v[1], "updated_at", v[2]+".1.2026", "is_current", v[3])))
		}
		c.repair(&repairs)
		for _, v := range c.versions {
			statuses = append(statuses, v.Status())
		}
		if fmt.Sprint(statuses) != tt.versions || repairs != tt.repairs {
			t.Errorf("%s: got %v with %+v", tt.rows, statuses, repairs)
		}
	}
}

func TestNoTailIsKeptInAnAnswer(t *testing.T) {
	t.Parallel()
	const full = cis.Example + `\u001d93TAIL`
	r := parseRow(t, "info", `{"status": "INTRODUCED", "cis": "`+full+`", "parent": "`+full+`", "child": ["`+full+`", "`+cis.Example[1:]+`93TAIL"]}`)
	if r.err != nil || strings.Contains(r.info, "TAIL") || r.state.Text(field.Parent) != cis.Example || len(r.state.List(field.Child)) != 2 {
		t.Errorf("got %s, %v", r.info, r.err)
	}
}
