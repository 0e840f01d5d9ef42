package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// The columns that an import knows. The tracked fields come first.
const (
	colStatus = iota
	colStatusEx
	colOwner
	colOGVs
	colParent
	colChild
	colExpiration
	colWithdrawReason
	colMarkWithdraw
	colCIS
	colGTIN
	colNumber
	colCurrent
	colRecord
	colFirstSeen
	colUpdated
	colInfo
	colID
	colForgotten
	columnCount

	trackedCount = colCIS
)

// columns have our name first, and then others that mean the same. Case and underscores do not count.
var columns = [columnCount][]string{
	colStatus: {"status", "cis_status"}, colStatusEx: {"status_ex"}, colOwner: {"owner_inn", "owner"}, colOGVs: {"ogvs"},
	colParent: {"parent"}, colChild: {"child", "children"}, colExpiration: {"expiration_date"},
	colWithdrawReason: {"withdraw_reason"}, colMarkWithdraw: {"mark_withdraw"},
	colCIS: {"cis", "code", "marking_code", "mark_code", "ki", "kiz"}, colGTIN: {"gtin"},
	colNumber: {"lifecycle_num"}, colCurrent: {"is_current"}, colRecord: {"record_status"},
	colFirstSeen: {"first_seen_at", "created_at"}, colUpdated: {"updated_at", "checked_at"},
	colInfo: {"info", "cis_info", "answer", "response", "api_response"}, colID: {"id"}, colForgotten: {"forgotten"},
}

// registryKeys are the tracked fields' names in an answer.
var registryKeys = [trackedCount]string{"status", "statusEx", "ownerInn", "ogvs", "parent", "child", "expirationDate", "withdrawReason", "markWithdraw"}

// A MappingError is a mistake in the table's name or in --column.
type MappingError struct{ error }

func mappingErrorf(format string, args ...any) error {
	return MappingError{fmt.Errorf(format, args...)}
}

// column is one of the source's.
type column struct{ name, kind string }

// mapping has the zero column for each that the source lacks.
type mapping [columnCount]column

func fold(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "")
}

func find(theirs []column, name string) int {
	if i := slices.IndexFunc(theirs, func(c column) bool { return c.name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(theirs, func(c column) bool { return fold(c.name) == fold(name) })
}

// mapColumns follows the given pairs of our names and theirs, and finds the rest by their names.
func mapColumns(theirs []column, given map[string]string) (m mapping, err error) {
	var settled [columnCount]bool
	for _, name := range slices.Sorted(maps.Keys(given)) {
		ours := slices.IndexFunc(columns[:], func(names []string) bool {
			return slices.ContainsFunc(names, func(n string) bool { return fold(n) == fold(name) })
		})
		if ours < 0 {
			return m, mappingErrorf("--column %s=…: the name before = must be one of %s", name, list(columns[:], func(n []string) string { return n[0] }))
		}
		if i := find(theirs, given[name]); i >= 0 {
			m[ours] = theirs[i]
		} else if given[name] != "" {
			return m, mappingErrorf("--column %s=%s: the table has no such column, only %s", name, given[name], list(theirs, column.String))
		}
		settled[ours] = true
	}
	for ours, names := range columns {
		for _, name := range names {
			if i := find(theirs, name); i >= 0 && !settled[ours] && !slices.Contains(m[:], theirs[i]) {
				m[ours], settled[ours] = theirs[i], true
			}
		}
	}
	if !m.has(colCIS) {
		return m, mappingErrorf("name the column of codes with --column cis=NAME; the table has %s", list(theirs, column.String))
	}
	return m, nil
}

func (c column) String() string { return c.name }

func list[T any](items []T, name func(T) string) string {
	var names []string
	for _, item := range items {
		names = append(names, name(item))
	}
	return strings.Join(names, ", ")
}

func (m *mapping) has(ours int) bool { return m[ours].name != "" }

// expression gives a column as text. An array comes as JSON, and a whole number with no fraction.
func (c column) expression() string {
	switch name := (pgx.Identifier{c.name}).Sanitize(); {
	case c.name == "":
		return "NULL::text"
	case strings.HasSuffix(c.kind, "[]"):
		return "to_json(" + name + ")::text"
	case c.kind == "numeric", c.kind == "double precision":
		return "regexp_replace(" + name + `::numeric::text, '\.0+$', '')`
	case c.kind == "bytea":
		return "convert_from(" + name + ", 'UTF8')"
	default:
		return name + "::text"
	}
}
