package importer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/go-faster/jx"

	"sverka/internal/calendar"
	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/files"
	"sverka/internal/roster"
)

var errSpelling = errors.New("a spelling that cannot be sorted beside the code's other rows: fix it in a view")

// row is a row of the source.
type row struct {
	id           string
	cis          string // "" if the code is unreadable
	redactedCode string // the code without a crypto tail, for the list of rejected rows
	spellingHash uint64
	err          error

	number       int64
	numbered     bool
	current      bool
	forgotten    bool
	recordStatus string
	account      string // "" if none is named
	// If the row has only one of these times, both get its value. If it has neither, both are zero.
	firstSeen, updated time.Time
	future             bool
	// stated has those two times as the source gives them, even if they are in the future.
	stated struct{ firstSeen, updated time.Time }
	// validTo is when the next version replaced this one, or else openEnd.
	validTo time.Time

	state *field.State // nil for a row with no status
	hash  int64
	info  string
}

// values are a row's columns as text, indexed by our columns. A null is nil.
type values [][]byte

func (v values) text(ours int) string { return strings.TrimSpace(string(v[ours])) }

// escapedColumns are those in which a CSV export puts an apostrophe before a formula.
var escapedColumns = []int{
	colCIS, colGTIN,
	columnOf(field.Status.Field), columnOf(field.StatusEx.Field), columnOf(field.OwnerINN.Field), columnOf(field.Parent.Field),
}

// unescape removes the apostrophe that a CSV export puts before a formula. If the row's
// answer has the same text with the apostrophe, the apostrophe is part of the value and stays.
func (v values) unescape() {
	for _, ours := range escapedColumns {
		plain := files.UnescapeFormula(v[ours])
		if len(plain) == len(v[ours]) {
			continue
		}
		var quoted jx.Encoder
		quoted.ByteStr(v[ours])
		if !bytes.Contains(v[colInfo], quoted.Bytes()) {
			v[ours] = plain
		}
	}
}

func (s *Source) parse(v values) (r row) {
	if !strings.HasPrefix(s.table, "sverka.") { // The views of another sverka escape nothing.
		v.unescape()
	}
	r.id = v.text(colID)
	r.spellingHash = xxhash.Sum64(v[colCIS])
	code, err := s.opts.Parser.Parse(string(v[colCIS]))
	if err != nil {
		return row{id: r.id, redactedCode: cis.Redact(string(v[colCIS])), err: err}
	}
	known := s.opts.Accounts
	r.account = cmp.Or(s.opts.Account, v.text(colAccount))
	if r.account != "" && !slices.Contains(known, r.account) {
		return row{id: r.id, redactedCode: code.CIS, err: roster.UnknownError{Name: cis.Redact(r.account), Known: known}}
	}
	r.cis = code.CIS
	r.redactedCode = code.CIS
	r.recordStatus = strings.ToUpper(v.text(colRecord))
	require := func(ours int, ok bool, kind string) {
		if !ok {
			r.err = cmp.Or(r.err, fmt.Errorf("%s is not %s: %s", s.mapping[ours], kind, cis.Redact(v.text(ours))))
		}
	}
	if text := v.text(colNumber); text != "" {
		r.number, err = strconv.ParseInt(text, 10, 64)
		r.numbered = true
		require(colNumber, err == nil, "a whole number")
	}
	var ok bool
	r.current, ok = parseBool(v.text(colCurrent))
	require(colCurrent, ok, "true or false")
	r.forgotten, ok = parseBool(v.text(colForgotten))
	require(colForgotten, ok, "true or false")
	r.firstSeen, ok = s.parseTime(v.text(colFirstSeen))
	require(colFirstSeen, ok, "a time")
	r.updated, ok = s.parseTime(v.text(colUpdated))
	require(colUpdated, ok, "a time")
	r.validTo, ok = s.parseTime(v.text(colValidTo))
	require(colValidTo, ok, "a time")
	r.validTo = cmp.Or(r.validTo, openEnd)

	r.firstSeen, r.updated = cmp.Or(r.firstSeen, r.updated), later(r.firstSeen, r.updated)
	r.stated.firstSeen = r.firstSeen
	r.stated.updated = r.updated
	r.future = r.updated.After(s.now)
	if r.future { // A code with a future time would never be due for a re-check.
		r.updated = s.now
		if r.firstSeen.After(s.now) {
			r.firstSeen = s.now
		}
	}
	r.err = cmp.Or(r.err, s.parseState(&r, v))
	return r
}

// parseTime returns the zero time for no time, and for either end of a period that is open.
func (s *Source) parseTime(text string) (time.Time, bool) {
	if text == "infinity" || text == "-infinity" {
		return time.Time{}, true
	}
	return calendar.ParseTimestamp(text, s.opts.Zone)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func parseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "t", "1", "y", "yes", "да":
		return true, true
	case "false", "f", "0", "n", "no", "нет", "":
		return false, true
	}
	return false, false
}
