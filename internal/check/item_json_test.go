package check

import (
	"encoding/json"
	"reflect"
	"strconv"
	"testing"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/testkit/pgtest"
)

// fill gives every exported field a value of its own that is not zero. It follows pointers a few levels deep.
func fill(t *testing.T, v reflect.Value, count *int, depth int) {
	t.Helper()
	*count++
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Date(2026, 12, 25, 9, 30, *count, 123456000, time.UTC)))
	case v.Kind() == reflect.String:
		v.SetString("текст \"" + strconv.Itoa(*count) + "\"\\\n")
	case v.Kind() == reflect.Int:
		v.SetInt(int64(*count))
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(t, v.Index(0), count, depth)
		fill(t, v.Index(1), count, depth)
	case v.Kind() == reflect.Pointer:
		if depth < 2 {
			v.Set(reflect.New(v.Type().Elem()))
			fill(t, v.Elem(), count, depth+1)
		}
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				fill(t, value, count, depth)
			}
		}
	default:
		t.Fatalf("cannot fill a %v", v.Type())
	}
}

func TestAPageHasTheSameJSONAsItemsTags(t *testing.T) {
	t.Parallel()
	var full Item
	fill(t, reflect.ValueOf(&full).Elem(), new(0), 0)
	items := []Item{{}, full, {Reasons: []rules.Reason{}, AgeSeconds: new(0)}}
	// Each field is also set alone, so that two flags cannot be swapped unnoticed.
	for i := range reflect.TypeFor[Item]().NumField() {
		var one Item
		reflect.ValueOf(&one).Elem().Field(i).Set(reflect.ValueOf(full).Field(i))
		items = append(items, one)
	}
	want, err := json.Marshal(items)
	pgtest.Must(t, err)
	pgtest.Equal(t, "the JSON", string(encodePage(items)), string(want))

	got, err := decodePage(nil, want)
	pgtest.Must(t, err)
	if !reflect.DeepEqual(got, items) {
		t.Errorf("got %+v\nwant %+v", got, items)
	}
}

func TestOddTextOnAPage(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"a<b>&c":      `"a<b>&c"`,
		"a\xff\xfeb":  `"a\ufffd\ufffdb"`,
		"a\u2028b":    `"a\u2028b"`,
		"a\x00\x1db—": `"a\u0000\u001db—"`,
	} {
		pgtest.Contains(t, string(encodePage([]Item{{CIS: text}})), `"cis":`+want)
	}
	if _, err := decodePage(nil, []byte(`[{"line": "one"}]`)); err == nil {
		t.Error("a damaged page was read")
	}
}
