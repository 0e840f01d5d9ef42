package check

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"sverka/internal/code/rules"
)

// Each line of a check is written and read as JSON several times, and encoding/json is too slow for millions of lines.
// The code here gives the same JSON as the tags of Item. A test fails if it lacks one of Item's fields.

// encodePage returns the items as a JSON array.
func encodePage(items []Item) []byte {
	e := jx.GetEncoder()
	defer jx.PutEncoder(e)
	e.ArrStart()
	for i := range items {
		items[i].encode(objectWriter{e: e})
	}
	e.ArrEnd()
	return bytes.Clone(e.Bytes())
}

// decodePage appends the items of a JSON array to items.
func decodePage(items []Item, text []byte) ([]Item, error) {
	err := jx.DecodeBytes(text).Arr(func(d *jx.Decoder) error {
		items = append(items, Item{})
		return d.ObjBytes(items[len(items)-1].decodeField)
	})
	return items, err
}

// jsonLine returns the item's JSON and a line break, in the encoder's buffer.
func (i *Item) jsonLine(e *jx.Encoder) []byte {
	e.Reset()
	i.encode(objectWriter{e: e})
	return append(e.Bytes(), '\n')
}

func (i *Item) encode(o objectWriter) {
	o.e.ObjStart()
	o.optionalText("file", i.File)
	o.optionalText("sheet", i.Sheet)
	o.number("line", i.Line)
	o.text("cis", i.CIS)
	o.text("verdict", string(i.Verdict))
	o.reasons("reasons", i.Reasons)
	o.optionalText("detail", i.Detail)
	writeRare(o, "message", i.Message)
	writeRare(o, "first", i.First)
	o.optionalFlag("scanned", i.Scanned)
	o.optionalFlag("simulated", i.Simulated)

	o.textOrNull("status", string(i.Status))
	o.textOrNull("owner_inn", string(i.OwnerINN))
	o.optionalText("status_ex", i.StatusEx)
	o.timeOrNull("checked_at", i.CheckedAt)
	o.numberOrNull("age_seconds", i.AgeSeconds)
	o.optionalNumber("lifecycle_num", i.Version)
	o.optionalText("product", i.Product)

	o.optionalNumber("goods", i.Goods)
	o.optionalText("expected_owner", i.ExpectedOwner)
	o.optionalText("buyer", i.Buyer)
	o.optionalFlag("other_buyer", i.OtherBuyer)
	o.optionalFlag("outgoing", i.Outgoing)
	o.optionalFlag("miswritten", i.Miswritten)
	o.optionalNumber("pieces", i.Pieces)
	o.optionalFlag("repeated", i.Repeated)
	o.optionalText("gtin", i.GTIN)

	o.optionalFlag("transport", i.IsBox)
	o.optionalNumber("holds", i.Holds)
	if len(i.Inside) > 0 {
		o.reasons("inside", i.Inside)
	}
	o.optionalText("parent", i.Parent)
	o.optionalText("box", i.Box)
	o.optionalNumber("depth", i.Depth)
	o.e.ObjEnd()
}

// decodeField reads the value of one key. It skips a null, and the value of an unknown key.
func (i *Item) decodeField(d *jx.Decoder, key []byte) (err error) {
	if d.Next() == jx.Null {
		return d.Null()
	}
	switch string(key) {
	case "file":
		i.File, err = d.Str()
	case "sheet":
		i.Sheet, err = d.Str()
	case "line":
		i.Line, err = d.Int()
	case "cis":
		i.CIS, err = d.Str()
	case "verdict":
		err = readText(d, &i.Verdict)
	case "reasons":
		i.Reasons, err = readReasons(d)
	case "detail":
		i.Detail, err = d.Str()
	case "message":
		err = readRare(d, &i.Message)
	case "first":
		err = readRare(d, &i.First)
	case "scanned":
		i.Scanned, err = d.Bool()
	case "simulated":
		i.Simulated, err = d.Bool()
	case "status":
		err = readText(d, &i.Status)
	case "owner_inn":
		err = readText(d, &i.OwnerINN)
	case "status_ex":
		i.StatusEx, err = d.Str()
	case "checked_at":
		i.CheckedAt, err = readTime(d)
	case "age_seconds":
		i.AgeSeconds = new(int)
		*i.AgeSeconds, err = d.Int()
	case "lifecycle_num":
		i.Version, err = d.Int()
	case "product":
		i.Product, err = d.Str()
	case "goods":
		i.Goods, err = d.Int()
	case "expected_owner":
		i.ExpectedOwner, err = d.Str()
	case "buyer":
		i.Buyer, err = d.Str()
	case "other_buyer":
		i.OtherBuyer, err = d.Bool()
	case "outgoing":
		i.Outgoing, err = d.Bool()
	case "miswritten":
		i.Miswritten, err = d.Bool()
	case "pieces":
		i.Pieces, err = d.Int()
	case "repeated":
		i.Repeated, err = d.Bool()
	case "gtin":
		i.GTIN, err = d.Str()
	case "transport":
		i.IsBox, err = d.Bool()
	case "holds":
		i.Holds, err = d.Int()
	case "inside":
		i.Inside, err = readReasons(d)
	case "parent":
		i.Parent, err = d.Str()
	case "box":
		i.Box, err = d.Str()
	case "depth":
		i.Depth, err = d.Int()
	default:
		err = d.Skip()
	}
	return err
}

func readText[T ~string](d *jx.Decoder, into *T) error {
	text, err := d.Str()
	*into = T(text)
	return err
}

func readReasons(d *jx.Decoder) ([]rules.Reason, error) {
	reasons := []rules.Reason{}
	err := d.Arr(func(d *jx.Decoder) error {
		name, err := d.Str()
		reasons = append(reasons, rules.Reason(name))
		return err
	})
	return reasons, err
}

func readTime(d *jx.Decoder) (*time.Time, error) {
	text, err := d.StrBytes()
	if err != nil {
		return nil, err
	}
	t := new(time.Time)
	return t, t.UnmarshalText(text)
}

// readRare reads a value that few lines have, so encoding/json is fast enough for it.
func readRare[T any](d *jx.Decoder, into *T) error {
	text, err := d.Raw()
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// objectWriter writes the keys of a JSON object. A method named optional… leaves out a zero value, as omitempty does.
type objectWriter struct {
	e          *jx.Encoder
	omitsNulls bool
}

func (o objectWriter) text(key, value string) {
	// Str would copy invalid UTF-8, and U+2028 and U+2029, at which some programs split JSON Lines.
	const separatorPrefix = "\xe2\x80"
	o.e.FieldStart(key)
	if utf8.ValidString(value) && !strings.Contains(value, separatorPrefix) {
		o.e.Str(value)
	} else {
		o.e.StrEscape(value)
	}
}

func (o objectWriter) optionalText(key, value string) {
	if value != "" {
		o.text(key, value)
	}
}

func (o objectWriter) textOrNull(key, value string) {
	if value == "" {
		o.null(key)
		return
	}
	o.text(key, value)
}

func (o objectWriter) number(key string, value int) {
	o.e.FieldStart(key)
	o.e.Int(value)
}

func (o objectWriter) optionalNumber(key string, value int) {
	if value != 0 {
		o.number(key, value)
	}
}

func (o objectWriter) numberOrNull(key string, value *int) {
	if value == nil {
		o.null(key)
		return
	}
	o.number(key, *value)
}

func (o objectWriter) optionalFlag(key string, value bool) {
	if value {
		o.e.FieldStart(key)
		o.e.Bool(true)
	}
}

func (o objectWriter) timeOrNull(key string, value *time.Time) {
	if value == nil {
		o.null(key)
		return
	}
	var buffer [len(time.RFC3339Nano)]byte
	o.e.FieldStart(key)
	o.e.ByteStr(value.AppendFormat(buffer[:0], time.RFC3339Nano))
}

func (o objectWriter) reasons(key string, reasons []rules.Reason) {
	if reasons == nil {
		o.null(key)
		return
	}
	o.e.FieldStart(key)
	o.e.ArrStart()
	for _, reason := range reasons {
		o.e.Str(string(reason))
	}
	o.e.ArrEnd()
}

func (o objectWriter) null(key string) {
	if !o.omitsNulls {
		o.e.FieldStart(key)
		o.e.Null()
	}
}

// writeRare writes a value that few lines have, unless it is nil.
func writeRare[T any](o objectWriter, key string, value *T) {
	if value != nil {
		text, _ := json.Marshal(value) // Its fields are only texts and numbers.
		o.e.FieldStart(key)
		o.e.Raw(text)
	}
}
