package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/go-faster/jx"

	"sverka/internal/calendar"
	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/postgres/storable"
)

var errAnswer = errors.New("not a JSON object")

// eachField visits the keys of an answer's cisInfo. The answer may be the cisInfo alone, a whole item, or an array of one item.
func eachField(answer []byte, visit func(key string, value jx.Raw)) (notFound bool, err error) {
	d := jx.DecodeBytes(answer)
	switch d.Next() {
	case jx.Null:
		return false, nil
	case jx.String: // It was encoded twice.
		inner, err := d.StrBytes()
		if err != nil {
			return false, err
		}
		d = jx.DecodeBytes(inner)
	default:
	}
	if d.Next() == jx.Array {
		if some, err := d.Elem(); err != nil || !some {
			return false, err
		}
	}
	if d.Next() != jx.Object {
		return false, errAnswer
	}
	err = d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		name := string(key)
		value, err := d.Raw()
		if err != nil {
			return err
		}
		value = bytes.TrimSpace(value)
		switch {
		case name == "cisInfo" && value.Type() == jx.Object:
			err = jx.DecodeBytes(value).Obj(func(d *jx.Decoder, key string) error {
				value, err := d.Raw()
				visit(key, bytes.TrimSpace(value))
				return err
			})
		case name == "errorCode":
			notFound = strings.Trim(string(value), `"`) == "404"
		case name != "errorMessage" && name != "cisInfo":
			visit(name, value)
		}
		return err
	})
	return notFound, err
}

// parseState makes a row's answer and its columns into one state. A column that is not null wins.
func (s *Source) parseState(r *row, v values) error {
	var (
		e       jx.Encoder
		tracked = make([]jx.Raw, len(field.Tracked)) // the answer's values, by position
		gtin    = cis.GTIN(r.cis)
	)
	e.Grow(len(v[colInfo]) + 200)
	e.ObjStart()
	status, err := s.copyAnswer(&e, r, v[colInfo], tracked)
	if err != nil {
		return fmt.Errorf("%s is %w", s.mapping[colInfo], errAnswer)
	}
	hasAnswer := status != ""
	status = normalStatus(cmp.Or(v.text(columnOf(field.Status.Field)), status))
	if status == "" {
		return nil
	}

	known := []string{field.Status.Name}
	for _, f := range field.Tracked[field.Status.Position+1:] {
		text := v.text(columnOf(f))
		switch {
		case text != "":
			e.FieldStart(f.Key)
			if err := s.writeField(&e, f, text); err != nil {
				return fmt.Errorf("%s %w: %s", s.mapping[columnOf(f)], err, cis.Redact(text))
			}
		case tracked[f.Position] != nil:
			e.FieldStart(f.Key)
			s.copyField(&e, f, tracked[f.Position])
		}
		nullMeansEmpty := s.mapping.has(columnOf(f)) && !f.RarelyCleared
		if text != "" || nullMeansEmpty || hasAnswer && s.inAnswers[f] || status == field.NotFound {
			known = append(known, f.Name)
		}
	}
	if gtin == "" {
		gtin = v.text(colGTIN)
	}
	writeText(&e, field.Status.Key, status)
	writeText(&e, field.GTIN.Key, gtin)
	writeText(&e, field.ImportMark, strings.Join(known, " "))
	e.ObjEnd()

	info, err := storable.JSON(jx.DecodeBytes(e.Bytes()))
	if err != nil {
		return fmt.Errorf("%s is %w", s.mapping[colInfo], errAnswer)
	}
	state, err := field.Parse(storable.Text(status), info)
	if err != nil {
		return err
	}
	r.state = state
	r.hash = state.Hash()
	r.info = string(info)
	return nil
}

// writeText writes a key with its value, unless that is empty.
func writeText(e *jx.Encoder, key, value string) {
	if value != "" {
		e.FieldStart(key)
		e.Str(value)
	}
}

// copyAnswer writes an answer's untracked fields, collects the tracked ones in tracked, and returns its status.
func (s *Source) copyAnswer(e *jx.Encoder, r *row, answer []byte, tracked []jx.Raw) (status string, err error) {
	if len(bytes.TrimSpace(answer)) == 0 {
		return "", nil
	}
	notFound, err := eachField(answer, func(key string, value jx.Raw) {
		f := field.ByKey([]byte(key))
		switch {
		case f != nil && f.Tracked():
			tracked[f.Position] = value
		case key == "requestedCis", key == "cis": // They may have been sent with their tails.
			e.FieldStart(key)
			e.Str(r.cis)
		case key != field.ImportMark:
			e.FieldStart(key)
			e.Raw(value)
		}
	})
	if notFound {
		return field.NotFound, err
	}
	status, _ = jx.DecodeBytes(tracked[field.Status.Position]).Str() // Any other type is no status.
	return status, err
}

// copyField writes a value of an answer as it is, except for the tails of the codes in it.
func (s *Source) copyField(e *jx.Encoder, f *field.Field, value jx.Raw) {
	var (
		code  string
		codes []string
	)
	holdsCodes := f.Kind == field.Code || f.Kind == field.Codes
	switch {
	case holdsCodes && value.Type() == jx.String && json.Unmarshal(value, &code) == nil:
		e.Str(s.identity(code))
	case holdsCodes && value.Type() == jx.Array && json.Unmarshal(value, &codes) == nil:
		s.writeCodes(e, codes)
	default:
		e.Raw(value)
	}
}

func normalStatus(status string) string {
	status = strings.ToUpper(strings.TrimSpace(status))
	if status == "NOT FOUND" || status == "NOTFOUND" || status == "404" {
		return field.NotFound
	}
	return status
}

// writeField spells a column's value as the registry would, or the first answer would look like a change.
func (s *Source) writeField(e *jx.Encoder, f *field.Field, text string) error {
	switch f.Kind {
	case field.INN:
		sqlType := s.mapping[columnOf(f)].sqlType
		isText := sqlType == "text" || strings.HasPrefix(sqlType, "character")
		if len(text) == 11 || len(text) == 9 && !isText {
			text = "0" + text // It lost its leading zero when it was stored as a number.
		}
	case field.Code:
		text = s.identity(text)
	case field.Date:
		return writeDate(e, text)
	case field.Dates:
		return writeDates(e, text)
	case field.Sale:
		return writeSale(e, text)
	case field.Bool, field.LenientBool, field.OptionalBool:
		value, ok := parseBool(text)
		if !ok {
			return errors.New("is not true or false")
		}
		e.Bool(value)
		return nil
	case field.Words, field.Codes:
		return s.writeList(e, f, text)
	case field.Certificates:
		if jx.Valid([]byte(text)) { // It is the registry's list of documents.
			e.RawStr(text)
			return nil
		}
		text = strings.ToLower(text)
	case field.Word:
		text = strings.ToUpper(text)
	}
	e.Str(text)
	return nil
}

func writeDate(e *jx.Encoder, text string) error {
	date, ok := calendar.ParseDate(text)
	if !ok {
		return errors.New("is not a date")
	}
	e.Str(date.UTC().Format("2006-01-02T15:04:05.000Z"))
	return nil
}

// writeDates takes the registry's JSON, a JSON list of dates, or dates with commas or semicolons between them.
func writeDates(e *jx.Encoder, text string) error {
	dates := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;{}", r) })
	if jx.Valid([]byte(text)) {
		var state field.State
		_ = state.Decode(jx.DecodeStr(text), field.Expirations.Field) // It accepts any valid JSON.
		dates = state.List(field.Expirations)
	}
	e.ArrStart()
	for _, date := range dates {
		e.ObjStart()
		e.FieldStart(field.DateKey)
		if writeDate(e, strings.TrimSpace(date)) != nil {
			return errors.New("is not a list of dates")
		}
		e.ObjEnd()
	}
	e.ArrEnd()
	return nil
}

func writeSale(e *jx.Encoder, text string) error {
	if !jx.Valid([]byte(text)) || text[0] != '{' && text != "null" {
		return errors.New("is not a JSON object")
	}
	e.RawStr(text)
	return nil
}

func (s *Source) writeList(e *jx.Encoder, f *field.Field, text string) error {
	items := strings.Fields(text) // A serial may hold commas.
	if text[0] == '[' || text == "null" {
		if json.Unmarshal([]byte(text), &items) != nil {
			return errors.New("is not a list of texts")
		}
	} else if f.Kind == field.Words {
		items = strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,;{}", r) })
	}
	s.writeCodes(e, items)
	return nil
}

func (s *Source) writeCodes(e *jx.Encoder, codes []string) {
	e.ArrStart()
	for _, code := range codes {
		e.Str(s.identity(code))
	}
	e.ArrEnd()
}

// identity drops a code's tail, and keeps other text up to where a tail could begin.
func (s *Source) identity(text string) string {
	if code, err := s.opts.Parser.Parse(text); err == nil {
		return code.CIS
	}
	return cis.Redact(text)
}
