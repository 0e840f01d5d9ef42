package feed

import (
	"reflect"
	"testing"
	"time"

	"sverka/internal/code/field"
)

func TestValidatingAConsumer(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		name, part, partBy string
		valid              bool
	}{
		{"склад-1", "1/1", "", true},
		{"erp", "256/256", "", true},
		{"", "1/1", "", false},
		{"a b", "1/1", "", false},
		{"erp", "0/2", "", false},
		{"erp", "3/2", "", false},
		{"erp", "1/257", "", false},
		{"erp", "half", "", false},
		{"erp", "1/2", field.OwnerINN.Name, true},
		{"erp", "1/2", field.OwnerINN.Key, false},
	} {
		c := Consumer{Name: tt.name, PartBy: tt.partBy}
		c.SetPart(tt.part)
		if err := c.Validate(); (err == nil) != tt.valid {
			t.Errorf("%+v: got %v", tt, err)
		}
	}
}

func TestACursorAsText(t *testing.T) {
	t.Parallel()
	cursor := Cursor{generation: 7}
	for _, id := range []EventID{{3, 1}, {3, 2}, {255, 9}} {
		cursor.MoveTo(Event{Bucket: id.Bucket, Seq: id.Seq, At: time.UnixMicro(5)})
	}
	text, _ := cursor.MarshalText()
	var back Cursor
	if err := back.UnmarshalText(text); err != nil || !reflect.DeepEqual(back, Cursor{7, []mark{{3, 2, 5}, {255, 9, 5}}}) {
		t.Errorf("got %+v, %v", back, err)
	}
	for _, broken := range []string{"", "not base64!", string(text[:len(text)-4])} {
		if back.UnmarshalText([]byte(broken)) == nil {
			t.Errorf("%q was accepted", broken)
		}
	}
}
