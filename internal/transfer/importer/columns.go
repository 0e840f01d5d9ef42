package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/field"
)

// Our columns, to which the source's are mapped. A column for each tracked field follows these.
const (
	colCIS = iota
	colGTIN
	colNumber
	colCurrent
	colRecord
	colFirstSeen
	colUpdated
	colValidTo
	colInfo
	colID
	colForgotten
	colAccount
	firstFieldColumn
)

// columnOf returns our column for a tracked field.
func columnOf(f *field.Field) int { return firstFieldColumn + f.Position }

// columns has the names of each of our columns: its own, and then others that mean the same, the best first.
// Case and underscores do not count.
var columns = func() [][]string {
	names := [][]string{
		colCIS:       {"cis", "code", "marking_code", "mark_code", "ki", "kiz"},
		colGTIN:      {field.GTIN.Name},
		colNumber:    {"lifecycle_num", "version_num", "version_no", "version_number"},
		colCurrent:   {"is_current"},
		colRecord:    {"record_status"},
		colFirstSeen: {"first_seen_at", "valid_from", "effective_from", "dbt_valid_from", "created_at"},
		colUpdated:   {"updated_at", "checked_at", "last_seen_at", "changed_at", "modified_at"},
		colValidTo:   {"valid_to", "effective_to", "dbt_valid_to"},
		colInfo:      {"info", "cis_info", "answer", "response", "api_response"},
		colID:        {"id"},
		colForgotten: {"forgotten"},
		colAccount:   {"account"},
	}
	for _, f := range field.Tracked {
		names = append(names, append([]string{f.Name}, f.Aliases...))
	}
	return names
}()

// A MappingError is a mistake in the table's name or in --column.
type MappingError struct{ error }

func mappingErrorf(format string, args ...any) error {
	return MappingError{fmt.Errorf(format, args...)}
}

// column is a column of the source.
type column struct{ name, sqlType string }

// mapping has the source's column for each of ours, or the zero column if the source has none.
type mapping []column

func normalizeName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "")
}

func findColumn(theirs []column, name string) int {
	if i := slices.IndexFunc(theirs, func(c column) bool { return c.name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(theirs, func(c column) bool { return normalizeName(c.name) == normalizeName(name) })
}

// mapColumns maps the columns that are given as pairs of our name and theirs, and finds the other columns by name.
func mapColumns(theirs []column, given map[string]string) (m mapping, err error) {
	m = make(mapping, len(columns))
	mapped := make([]bool, len(columns))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		ours := slices.IndexFunc(columns, func(names []string) bool {
			return slices.ContainsFunc(names, func(n string) bool { return normalizeName(n) == normalizeName(name) })
		})
		if ours < 0 {
			ourNames := joinNames(columns, func(n []string) string { return n[0] })
			return m, mappingErrorf("--column %s=…: the name before = must be one of %s", name, ourNames)
		}
		if i := findColumn(theirs, given[name]); i >= 0 {
			m[ours] = theirs[i]
		} else if given[name] != "" {
			return m, mappingErrorf("--column %s=%s: the table has no such column, only %s", name, given[name], joinNames(theirs, column.String))
		}
		mapped[ours] = true
	}
	for ours, names := range columns {
		for _, name := range names {
			if i := findColumn(theirs, name); i >= 0 && !mapped[ours] && !slices.Contains(m, theirs[i]) {
				m[ours] = theirs[i]
				mapped[ours] = true
			}
		}
	}
	if !m.has(colCIS) {
		return m, mappingErrorf("name the column of codes with --column cis=NAME; the table has %s", joinNames(theirs, column.String))
	}
	return m, nil
}

func (c column) String() string { return c.name }

func joinNames[T any](items []T, name func(T) string) string {
	var names []string
	for _, item := range items {
		names = append(names, name(item))
	}
	return strings.Join(names, ", ")
}

func (m mapping) has(ours int) bool { return m[ours].name != "" }

// expression gives a column as text. An array comes as JSON, and a whole number with no fraction.
func (c column) expression() string {
	name := pgx.Identifier{c.name}.Sanitize()
	switch {
	case c.name == "":
		return "NULL::text"
	case strings.HasSuffix(c.sqlType, "[]"):
		return "to_json(" + name + ")::text"
	case c.sqlType == "numeric", c.sqlType == "double precision":
		return "regexp_replace(" + name + `::numeric::text, '\.0+$', '')`
	case c.sqlType == "bytea":
		return "convert_from(" + name + ", 'UTF8')"
	default:
		return name + "::text"
	}
}
